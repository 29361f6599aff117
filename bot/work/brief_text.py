"""Write a brief out: for a task's issue, for `idyll next`, and for a worker's standard input."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Any

from bot.core import paths
from bot.core.doc import Block, Code, Command, Doc, Heading, Line, Pre, Strong, titled
from bot.core.result import Verdict
from bot.core.text import day_name, listing
from bot.gate.checks.contract import places_for_new_files
from bot.goal.worker import Worker
from bot.progress.aim import Aim
from bot.progress.page import attempt_data, attempt_line, stall_notice
from bot.render.report import evidence, findings, findings_data, other_citations
from bot.render.terminal import terminal
from bot.verify.question import QuestionLevel
from bot.work.brief import Brief, Gap, Part
from bot.work.job import Job
from bot.work.tasks import Task

OFF_LIMITS = (
    "Leave alone IDEAL.md, SOUL.md, STATE.md, ATTEMPTS.md, contact/, the sources of a `measure:`, the files that a "
    "`protect:` line names, the locks, rules, corrections, workers and actions in registers/, and .github/."
)
HOW_TO_ADD_FINDINGS = (
    "For anything else that you noticed, add a line to it: `Finding: ...`, or `Finding for PATH: ...`."
)
HOW_TO_DO_ITEM: Line = ("Do it, or hand it to a worker with ", Command("work"), ". Closing its issue marks it done.")


def task_doc(task: Task) -> Doc:
    """Return a task as a person reads it, in its issue or from `idyll next`."""
    brief = task.brief
    if task.personal:  # It changes no code, so the protected files are beside the point.
        brief = replace(brief, protected=())
    blocks = [*_body(brief), *_what_to_do(task)]
    if task.paused:
        return [stall_notice(task.id), *blocks]
    return blocks


def worker_text(brief: Brief, worker: Worker) -> str:
    """Return the text for a worker that is given a copy of the files."""
    terms = titled("How to hand it back", _worker_terms(brief, worker))
    return _plain_text([*_body(brief, worker.instructions), *terms])


def hosted_text(job: Job) -> str:
    """Return the text for a hosted agent, which has the repository itself and opens its own pull request.

    The last line names the criterion, if there is one, so that a workflow can copy it into the description.
    """
    brief = job.brief
    body = _body(brief, job.worker.instructions)
    if brief.gap:
        return _plain_text([*body, *_how_to_check(brief.folder, brief.gap), job.aim.line])
    return _plain_text([*body, OFF_LIMITS])


def task_data(task: Task) -> dict[str, Any]:
    """Return a task for `--json`."""
    brief = task.brief
    data: dict[str, Any] = {
        "id": task.id,
        "idyll": brief.folder,
        "title": task.title,
        "kind": "work",
        "for": "anyone",
        "paused": task.paused,
        "criterion": None,
        "verdict": None,
        "evidence": [],
        "findings": [],
        "question": None,
        "attempts": [attempt_data(attempt) for attempt in brief.attempts],
        "locks": brief.locks,
        "rules": brief.rules,
        "protected": brief.protected,
        "brief": terminal(task_doc(task)),
    }
    if task.personal:
        data["for"] = "person"
    if brief.gap:
        data.update(_gap_data(brief.gap))
    if brief.topic:
        data["title"] = task.title
    return data


def _gap_data(gap: Gap) -> dict[str, Any]:
    data: dict[str, Any] = {
        "title": gap.title,
        "criterion": gap.text,
        "verdict": gap.verdict,
        "evidence": [{"path": cited.path, "line": cited.line, "quote": cited.quote} for cited in gap.evidence],
        "findings": findings_data(gap.findings),
        "question": gap.question or f"{gap.rung.words(gap.method)} {gap.next}".strip(),
    }
    if gap.verdict is Verdict.NOT_VERIFIABLE:
        data["kind"] = "measure"
    return data


def _body(brief: Brief, instructions: str = "") -> list[Block]:
    """Return the sections that every reader of a brief gets."""
    blocks = _sections(brief.opening)
    if instructions:
        blocks += _sections([Part("Your instructions", instructions)])
    if brief.gap:
        if blocks:
            blocks.append(Heading("The gap", 3))
        blocks += _gap_blocks(brief.gap, brief.day)
    return [
        *blocks,
        *_sections(brief.asked),
        *_sections(brief.output),
        *_sections([Part("The goal", brief.prose or brief.goal)]),
        *titled("The other criteria: make none worse", brief.verdicts),
        *titled("What was tried", [attempt_line(attempt, date.min) for attempt in brief.attempts]),
        *titled("Protected: these measure the work", [Code(pattern) for pattern in brief.protected]),
        *titled("Settled: don't undo these", brief.locks),
        *titled("Rules", brief.rules),
        *titled("Skills: read those that fit", brief.skills),
    ]


def _gap_blocks(gap: Gap, day: date) -> list[Block]:
    verdict = Strong(f"{gap.verdict.words.capitalize()} on {day_name(day)}:")
    citations = other_citations(gap.evidence, gap.findings)
    return [
        (verdict, f" {gap.title} (", Code(gap.id), f"). {gap.figures}"),
        findings(gap.findings),
        evidence(citations, len(citations)),
        Pre(gap.output),
        (Strong("Next question:"), f" {_next_question(gap)}"),
        *_sections([Part("The criterion", gap.text)]),
    ]


def _next_question(gap: Gap) -> str:
    """Return the judge's own question, or else the level's with the result's advice."""
    if gap.verdict is Verdict.SATISFIED:
        return "Which change makes the value better? The target has no end, so there is still work to do."
    sentences = [gap.question or gap.rung.words(gap.method)]
    if gap.verdict is Verdict.NOT_VERIFIABLE:
        sentences.append("The task is to get a verdict, not yet to improve it.")
    if not gap.question:
        sentences.append(gap.next)
    return " ".join(sentences)


def _sections(parts: Iterable[Part]) -> list[Block]:
    return [block for part in parts for block in (Heading(part.title, 3), Pre(part.text))]


def _what_to_do(task: Task) -> Doc:
    gap = task.brief.gap
    if task.brief.topic and task.personal:
        return ["Only a person can do this one. Closing its issue marks it done."]
    if task.brief.topic or not gap:
        return [HOW_TO_DO_ITEM]
    if task.personal:
        closing = f"Only a person can move this one. {_how_it_ends(gap, 'the task')}"
        return [*titled("What you can do", _options_for_a_person(gap)), closing]
    how_to_check = _how_to_check(task.brief.folder, gap)
    if task.paused:
        return how_to_check
    hand_over = ("Or hand it to a worker: ", Command(f"work --for {gap.id}"), f". {_how_it_ends(gap, 'this task')}")
    return [*how_to_check, hand_over]


def _how_it_ends(gap: Gap, task: str) -> str:
    if gap.verdict is Verdict.SATISFIED:
        return f"The target has no end, so close {task} when the value is good enough."
    return f"The verdict closes {task}."


def _how_to_check(folder: str, gap: Gap) -> Doc:
    verify = f"idyll verify --only {gap.id}"
    if folder != ".":
        verify += f" --in {shlex.quote('/' + folder)}"
    lines: list[Line] = [
        ("Check it in a shell with ", Code(verify), ", then commit and run ", Code("idyll gate --base BRANCH"), "."),
        f"Open a pull request with this line in its description: {Aim(folder, gap.id).line}",
        OFF_LIMITS,
    ]
    return titled("How to check the result", lines)


def _options_for_a_person(gap: Gap) -> list[Line]:
    if gap.method == "ask":
        return [("Answer with ", Command(f"attest {gap.id} yes"), " or ", Code("no"), ".")]
    if gap.rung is QuestionLevel.MEASURE:
        sharpen = Command(f"sharpen {gap.id}")
        return [("Say in IDEAL.md how to check it. With a model key, ", sharpen, " proposes the lines.")]
    if any(paths.REGISTERS in citation.path.split("/") for citation in gap.evidence):  # `log` never reaches these.
        move = ("Move an entry on: say ", Command("set stage=STAGE"), " in its thread.")
        return [move, ("Start another: ", Command("open SET/NAME"), ".")]
    record = ("Record what happened: ", Command("log FIELD=VALUE"), ", or add a file where the criterion looks.")
    if gap.verdict is Verdict.NOT_VERIFIABLE:
        return [record]
    experiment = ("Try one change, and have it graded: ", Command(f'try "what" --for {gap.id} --until DATE'), ".")
    return [experiment, record]


def _worker_terms(brief: Brief, worker: Worker) -> list[str]:
    terms = ["You are in a copy of the idyll's folder. Edit its files in place, and don't commit."]
    if places := listing([_place_name(place) for place in worker.may_edit], most=50):
        terms.append(f"You may change {places}, and nothing else.")
    else:
        terms.append("Change no file: only your message is wanted.")
    terms.append(
        f"{OFF_LIMITS} Add no link, and write no key anywhere. A patch that does any of this is thrown away whole."
    )
    if brief.protected and (places := listing([f"`{place}`" for place in places_for_new_files(worker)], most=50)):
        terms.append(f"You may add new files in {places}, even where those are protected.")
    if brief.folder != ".":
        terms.append(f"Cited paths start at the repository's root. This folder is `{brief.folder}`.")
    terms += [
        "Your change is verified from scratch against every criterion, and nothing that you say about it counts.",
        "End with a short message for the owner. Its first line says what the whole change does.",
    ]
    if neighbours := listing([f"`{path}`" for path in brief.neighbours], "or", 30):
        terms.append(f"{HOW_TO_ADD_FINDINGS} PATH is {neighbours}.")
    return terms


def _place_name(place: str) -> str:
    if place == ".":
        return "this folder"
    return f"`{place}`"


def _plain_text(doc: Doc) -> str:
    """Render as for a terminal, but with Markdown's headings."""
    blocks: list[Block] = []
    for block in doc:
        if isinstance(block, Heading):
            blocks.append(f"## {block.line}")
        else:
            blocks.append(block)
    return terminal(blocks) + "\n"
