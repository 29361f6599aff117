"""A brief: in a task's issue, from `idyll next`, and on a worker's standard input."""

import shlex
from collections.abc import Iterable
from typing import Any

from bot.core.doc import Block, Code, Command, Doc, Heading, Line, Pre, Strong, titled
from bot.core.result import Verdict
from bot.core.text import day_name, listing
from bot.goal.worker import Worker
from bot.progress.aim import Aim
from bot.progress.page import attempt_data, attempt_line, stall_notice
from bot.render.report import evidence
from bot.render.terminal import terminal
from bot.verify.question import QuestionLevel
from bot.work.brief import Brief, Gap, Part
from bot.work.job import Job
from bot.work.tasks import Task

OFF_LIMITS = (
    "Leave alone IDEAL.md, STATE.md, ATTEMPTS.md, contact/, the sources of a `measure:`, the files that a `protect:` "
    "line names, the locks, rules, corrections, workers and actions in registers/, and .github/."
)
FINDINGS = "For anything else that you noticed, add a line to it: `Finding: ...`, or `Finding for PATH: ...`."
LISTED: Line = ("Do it, or hand it to a worker with ", Command("work"), ". Closing its issue marks it done.")


def task_doc(task: Task) -> Doc:
    brief, gap = task.brief, task.brief.gap
    steps: Doc = [LISTED]
    if gap:
        steps = _for_a_person(gap) if task.personal else _for_anyone(brief.folder, gap)
    if gap and not (task.personal or task.paused):
        steps = [
            *steps,
            ("Or hand it to a worker: ", Command(f"work --for {gap.id}"), ". The verdict closes this task."),
        ]
    return [stall_notice(task.id) if task.paused else "", *_body(brief), *steps]


def settled(why: str) -> Doc:
    return [f"{why} This issue opens again if it is needed."]


def worker_text(brief: Brief, worker: Worker) -> str:
    """Plain text, with Markdown's headings."""
    places = listing(["this folder" if place == "." else f"`{place}`" for place in worker.may_edit], most=50)
    neighbours = listing([f"`{path}`" for path in brief.neighbours], "or", 30)
    terms = [
        "You are in a copy of the idyll's folder. Edit its files in place, and don't commit.",
        f"You may change {places}, and nothing else." if places else "Change no file: only your message is wanted.",
        f"{OFF_LIMITS} Add no link, and write no key anywhere. A patch that does any of this is thrown away whole.",
        "" if brief.folder == "." else f"Cited paths start at the repository's root. This folder is `{brief.folder}`.",
        "Your change is verified from scratch against every criterion, and nothing that you say about it counts.",
        "End with a short message for the owner. Its first line says what you changed.",
        f"{FINDINGS} PATH is {neighbours}." if neighbours else "",
    ]
    return _plain([*_body(brief, worker.instructions), *titled("How to hand it back", list(filter(None, terms)))])


def hosted_text(job: Job) -> str:
    """For an agent that has the repository itself, and opens its own pull request."""
    brief = job.brief
    steps = _for_anyone(brief.folder, brief.gap) if brief.gap else [OFF_LIMITS]
    return _plain([*_body(brief, job.worker.instructions), *steps])


def _plain(doc: Doc) -> str:
    return terminal([f"## {block.line}" if isinstance(block, Heading) else block for block in doc]) + "\n"


def _body(brief: Brief, instructions: str = "") -> list[Block]:
    opening = [*brief.opening, Part("Your instructions", instructions)] if instructions else brief.opening
    return [
        *_parts(opening),
        Heading("The gap", 3) if opening and brief.gap else "",
        *(_gap(brief, brief.gap) if brief.gap else ()),
        *_parts(brief.asked),
        *_parts([Part("The goal", brief.prose or brief.goal)]),
        *titled("What was tried", [attempt_line(attempt, attempt.day.min) for attempt in brief.attempts]),
        *titled("Settled: don't undo these", brief.locks),
        *titled("Rules", brief.rules),
    ]


def _gap(brief: Brief, gap: Gap) -> list[Block]:
    verdict = Strong(f"{gap.verdict.words.capitalize()} on {day_name(brief.day)}:")
    unknown = " The task is to get a verdict, not yet to improve it." if gap.verdict is Verdict.NOT_VERIFIABLE else ""
    return [
        (verdict, f" {gap.title} (", Code(gap.id), f"). {gap.figures}"),
        evidence(gap.evidence, len(gap.evidence)),
        Pre(gap.output),
        (Strong("Next question:"), f" {gap.rung.words}{unknown} {gap.next}"),
        *_parts([Part("The criterion", gap.text)]),
    ]


def _parts(parts: Iterable[Part]) -> list[Block]:
    return [block for part in parts for block in (Heading(part.title, 3), Pre(part.text))]


def _for_anyone(folder: str, gap: Gap) -> Doc:
    where = "" if folder == "." else f" --in {shlex.quote('/' + folder)}"
    check = Code(f"idyll verify --only {gap.id}{where}")
    steps: list[Line] = [
        ("Check it in a shell with ", check, ", then commit and run ", Code("idyll gate --base BRANCH"), "."),
        f"Open a pull request with this line in its description: {Aim(folder, gap.id).line}",
        OFF_LIMITS,
    ]
    return titled("How to check the result", steps)


def _for_a_person(gap: Gap) -> Doc:
    record: Line = ("Record what happened: ", Command("log FIELD=VALUE"), ", or add a file where the criterion looks.")
    experiment: Line = ("Try one change, and have it graded: ", Command(f'try "what" --for {gap.id} --until DATE'), ".")
    if gap.method == "ask":
        steps: list[Line] = [("Answer with ", Command(f"attest {gap.id} yes"), " or ", Code("no"), ".")]
    elif gap.rung is QuestionLevel.MEASURE:
        steps = [("Say in IDEAL.md how to check it. ", Command(f"sharpen {gap.id}"), " proposes the lines.")]
    else:
        steps = [record] if gap.verdict is Verdict.NOT_VERIFIABLE else [experiment, record]
    return [*titled("What you can do", steps), "Only a person can move this one. The verdict closes the task."]


def task_data(task: Task) -> dict[str, Any]:
    brief, gap = task.brief, task.brief.gap
    return {
        "id": task.id,
        "idyll": brief.folder,
        "title": gap.title if gap else task.title,
        "kind": "measure" if gap and gap.verdict is Verdict.NOT_VERIFIABLE else "work",
        "for": "person" if task.personal else "anyone",
        "paused": task.paused,
        "criterion": gap and gap.text,
        "verdict": gap and gap.verdict,
        "evidence": [{"path": c.path, "line": c.line, "quote": c.quote} for c in (gap.evidence if gap else ())],
        "question": gap and f"{gap.rung.words} {gap.next}".strip(),
        "attempts": list(map(attempt_data, brief.attempts)),
        "locks": brief.locks,
        "rules": brief.rules,
        "brief": terminal(task_doc(task)),
    }
