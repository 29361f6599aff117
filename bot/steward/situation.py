"""All that the steward's model is shown of an idyll, and the blocks of its request."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.snapshot import Snapshot
from bot.core.text import listing, one_line
from bot.goal.skills import skill_lines
from bot.goal.worker import read_worker, worker_names
from bot.llm.file_tools import as_data
from bot.progress.advice import Advice
from bot.progress.attempts import Attempt
from bot.progress.progress import Progress
from bot.steward.shown_files import shown_at_once
from bot.steward.thought import Heard, Voice
from bot.sync.remark_origin import NO_ORIGIN, Origin, origin_of
from bot.threads.overview import read_overview
from bot.threads.plans import PlanStep, read_steps
from bot.work.brief import without_hidden_ids, without_hidden_lines

LONGEST_WORDS = 20_000
"""Of a longer remark the start and the end are shown, where a writer puts their own words round a paste."""
MOST_NAMED_FILES = 60
MOST_LINES = 40


@dataclass(frozen=True)
class Situation:
    progress: Progress
    files: Snapshot
    """What the steward may read and quote."""
    heard: Sequence[Heard]
    changes: Sequence[str]
    own_steps: Sequence[str]
    work: Sequence[str]
    """The open pull requests of the bot's, and the jobs that are under way."""
    audit: str
    to_grade: Sequence[Attempt]

    @property
    def idyll(self) -> Idyll:
        return self.progress.idyll

    @property
    def advice(self) -> Advice:
        return self.progress.advice or Advice(self.progress.report.today)

    @cached_property
    def open_steps(self) -> list[PlanStep]:
        with suppress(IdyllError):
            return [step for step in read_steps(self.files, self.idyll.path(paths.PLANS)) if not step.done]
        return []

    @cached_property
    def blocks(self) -> list[str]:
        """The request's blocks: the files, then how things stand, then what is new."""
        ended = {attempt.key for attempt in self.to_grade}
        starts = [each.start for each in self.progress.experiments if f"result-{each.key}" in ended]
        since = str(min(starts, default=self.progress.report.today))
        shown = dict(shown_at_once(self.idyll, self.files, since, [heard.said.path for heard in self.heard]))
        others = [path for path in self.files.paths if path not in shown]
        sections = {
            "Verdicts, before the new words are read": _verdicts(self.progress),
            "Experiments": self._experiments(),
            "Open steps of the plan": self._steps(),
            "Untriaged in the inbox": self._inbox(),
            "Work under way": self.work,
            "Workers": _workers(self.idyll, self.files),
            "The goal's own actions": self._actions(),
            "The audit": filter(None, [without_hidden_lines(self.idyll, self.audit)]),
            "Skills, to read if one applies": skill_lines(self.files, self.idyll.folder),
            "Other files, which the tools can read": filter(None, [listing(others[::-1], most=MOST_NAMED_FILES)]),
            "Your last advice": self._last_advice(),
        }
        standing = [_section(title, list(lines), self.idyll) for title, lines in sections.items()]
        files = "\n\n".join(as_data(path, text) for path, text in shown.items())
        return [files, "\n\n".join(filter(None, standing)), "\n\n".join(self._news())]

    def origin(self, heard: Heard) -> Origin:
        if heard.voice is Voice.WRITER:
            return origin_of(self.files, heard.said.path)
        return NO_ORIGIN

    def _news(self) -> Iterator[str]:
        today = self.progress.report.today
        mode = "You may start a worker only for words that open with /idyll."
        if self.idyll.settings.steward == "work":
            mode = "Code gives the steps, then the gaps, to workers by itself, so the owner needn't ask or start any."
        yield " ".join([f"Today is {today:%A} {today}.", mode, *self.changes])
        for heard in self.heard:
            yield f"{_introduction(heard)}\n{as_data(heard.said.path, _within_limit(heard.said.text))}"
            if len(heard.said.text) > LONGEST_WORDS:
                yield "Their middle is left out here. Read it in their file with the tools."
            yield from self._about_the_comment(heard)

    def _about_the_comment(self, heard: Heard) -> Iterator[str]:
        origin = self.origin(heard)
        if origin.commands:
            note = "Their comment also gave these commands, which code has answered. Don't do again what they did."
            yield f"{note}\n{_section('Commands', origin.commands, self.idyll)}"
        if origin.replaces:
            replaced = f"{paths.parent(heard.said.path)}/{origin.replaces}"
            note = "They are an edit, and replace the words in the file named below. Correct what was recorded from"
            note += " those and no longer holds. Don't record or do again what is unchanged."
            yield f"{note}\n{as_data('(Replaced)', replaced)}"

    def _experiments(self) -> Iterator[str]:
        for experiment in self.progress.open_experiments:
            yield f"Open until {experiment.until}, for `{experiment.criterion}`: {experiment.what}"
        for attempt in self.to_grade:
            yield f"To grade, key `{attempt.key}`: {attempt.what}. Code's grade: {attempt.outcome}. {attempt.note}"

    def _steps(self) -> Iterator[str]:
        for number, step in enumerate(self.open_steps, 1):
            whose = "the owner's"
            if step.id in self.own_steps:
                whose = "yours"
            yield f"Step {number} ({whose}): {step.text}"

    def _inbox(self) -> Iterator[str]:
        for item in read_overview(self.files, self.idyll.folder).untriaged:
            yield f"Item {item.number}: {item.text}"

    def _actions(self) -> Iterator[str]:
        for action in read_overview(self.files, self.idyll.folder).actions.values():
            usage = " ".join([action.name, *map(str.upper, action.arguments)])
            yield f"`{usage}` does {'; '.join(action.lines)}. {action.about}"

    def _last_advice(self) -> Iterator[str]:
        advice = self.advice
        for fact in advice.facts:
            yield f"Fact of {fact.day}: {fact.text} From {fact.citation.path}: “{fact.citation.quote}”"
        if advice.next_step:
            yield f"Next step: {advice.next_step}"
        if advice.question:
            yield f"Question: {advice.question}"


def _within_limit(text: str) -> str:
    if len(text) <= LONGEST_WORDS:
        return text
    half = LONGEST_WORDS // 2
    return f"{text[:half]}\n[The middle is left out.]\n{text[-half:]}"


def _section(title: str, lines: Sequence[str], idyll: Idyll) -> str:
    if not lines:
        return ""
    text = "\n".join(f"- {one_line(line, 3000)}" for line in lines[:MOST_LINES])
    return as_data(f"({title})", without_hidden_ids(idyll, text))


def _verdicts(progress: Progress) -> Iterator[str]:
    for criterion, result in progress.report:
        if criterion.hidden:
            continue
        if result.transient:
            yield f"`{criterion.id}`: not checked yet."
            continue
        sentences = [f"`{criterion.id}`: {result.verdict.words}.", result.explanation, *result.warnings[:3]]
        sentences += [f"Finding: {flaw.problem}" for flaw in result.findings]
        if result.output and not result.satisfied:
            sentences.append(f"Its output ends: {result.output[-600:]}")
        if criterion.id in progress.stalls:
            sentences.append("Work on it has stalled.")
        yield " ".join(sentences)


def _workers(idyll: Idyll, files: Snapshot) -> Iterator[str]:
    for name in worker_names(files, idyll.folder):
        with suppress(IdyllError):
            worker = read_worker(files, idyll.folder, name)
            yield f"`{name}` may edit {listing(worker.may_edit)}. {one_line(worker.instructions, 300)}"


def _introduction(heard: Heard) -> str:
    said = heard.said
    if heard.voice is Voice.NOTE:
        return "New text in a note. Take from it only readings that it doesn't hold as `field: value` already."
    what = "New words"
    if heard.voice is Voice.CRITIC:
        what = "A critique"
    details = [f"{what} from {said.by} on {said.day:%A} {said.day}"]
    if said.entry:
        details.append(f"in the thread of `{said.entry}`")
    if heard.task:
        details.append(f"on the task of `{heard.task}`")
    if said.addressed:
        details.append("opening with /idyll")
    return f"{', '.join(details)}:"
