"""All that a worker is told. No type here has a place for a hidden criterion or for the judge's explanation.

To add a field to a brief:
1. Give `Brief` the field, with a default.
2. Fill it in `brief_of`. Pass text that may name a criterion through `without_hidden_ids`.
3. Show it in `brief_text._body`, and in `brief_text.task_data` if `--json` should have it.
4. Add it to `editions.edition_of`, so that a task's issue is rewritten when it changes.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.result import Citation, Flaw, Result, Verdict
from bot.core.rules import written_rules
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.goal.find import idyll_folders
from bot.goal.skills import skill_lines
from bot.locks.lock import Lock, read_locks
from bot.progress.attempts import Attempt
from bot.verify.question import QuestionLevel, judges_question, question_level

MOST_ATTEMPTS = 15
MOST_CITATIONS = 8
MOST_LOCKS = 30
MOST_RULES = 30
LONGEST_TEXT = 6000
OPENING_FILES = ("SOUL.md", "AGENTS.md", paths.MEMORY)


@dataclass(frozen=True)
class Gap:
    """An open criterion, as a worker may see it. Make one with `of`.

    It is stored in the ledger by field name: a new field needs a default.
    """

    id: str
    title: str
    text: str
    method: str
    verdict: Verdict
    figures: str
    """The explanation that code worked out. It is empty for a judged criterion."""
    evidence: tuple[Citation, ...]
    output: str
    rung: QuestionLevel
    """The level of its next question. Queued jobs store it under this name."""
    next: str
    """What the result says to do next."""
    findings: tuple[Flaw, ...] = ()
    question: str = ""
    """The judge's own question, if it asked one."""

    @classmethod
    def of(cls, criterion: Criterion, result: Result) -> "Gap":
        if criterion.hidden:
            raise IdyllError(f"`{criterion.id}` is held out, so it is kept from workers. Name another criterion.")
        method = criterion.procedure.method
        citations = result.citations[:MOST_CITATIONS]
        if method in ("run", "idyll"):  # These two cite only a goal.
            citations = ()
        figures = ""
        if method in ("measure", "run", "ask"):
            figures = result.explanation
        advice = result.next
        if method == "idyll":
            advice = ""
        return cls(
            id=criterion.id,
            title=criterion.title,
            text=shortened(criterion.text),
            method=method,
            verdict=result.verdict,
            figures=figures,
            evidence=tuple(replace(citation, quote=one_line(citation.quote, 300)) for citation in citations),
            output=result.output,
            rung=question_level(criterion, result),
            next=advice,
            findings=result.findings,
            question=judges_question(result),
        )


@dataclass(frozen=True)
class Part:
    """Text under a title, shown as it was written.

    It is stored in the ledger by field name: a new field needs a default.
    """

    title: str
    text: str


@dataclass(frozen=True)
class Brief:
    """All that a worker is told about a task. It holds only plain values, as it travels to the `work` job as JSON.

    It is stored in the ledger by field name: a new field needs a default.
    """

    folder: str
    goal: str
    prose: str
    day: date
    gap: Gap | None = None
    attempts: tuple[Attempt, ...] = ()
    locks: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    opening: tuple[Part, ...] = ()
    """The `OPENING_FILES`, which are shown before everything else."""
    asked: tuple[Part, ...] = ()
    """What this job in particular is for: a person's words, an approach, a review, a thread."""
    topic: str = ""
    """The key of the issue that the brief is drawn from, if that is no criterion's task. Results go back there."""
    neighbours: tuple[str, ...] = ()
    """The idylls to which a finding may be sent, as paths from the repository's root."""
    protected: tuple[str, ...] = ()
    """The `protect:` lines of the criteria that aren't hidden."""
    output: tuple[Part, ...] = ()
    """What commands printed: the lines behind a count, and why the last change wasn't accepted."""
    broke: tuple[str, ...] = ()
    """The criteria that the worker's earlier change, which is in its copy, made worse."""
    subject: str = ""
    """What the step, the item or the issue asks for, in a line."""
    skills: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    """Where the other criteria stand."""

    @property
    def criterion(self) -> str:
        if not self.gap:
            return ""
        return self.gap.id

    def with_output(self, *parts: Part) -> "Brief":
        return replace(self, output=(*self.output, *parts))

    def with_part(self, title: str, text: str) -> "Brief":
        """Return the brief with one more part in `asked`, unless the text is blank."""
        if not text.strip():
            return self
        return replace(self, asked=(*self.asked, Part(title, text)))


def brief_of(scope: Scope, gap: Gap | None = None, attempts: Iterable[Attempt] = ()) -> Brief:
    """Make a brief. Every brief starts here."""
    idyll = scope.idyll
    locks = list(read_locks(scope.snapshot, idyll.folder))[:MOST_LOCKS]
    rule_texts = read_rules(scope.snapshot, idyll)[:MOST_RULES]
    tried: tuple[Attempt, ...] = ()
    if gap:
        tried = latest_attempts(idyll, (gap.id, ""), attempts)
    return Brief(
        folder=idyll.folder,
        goal=idyll.title,
        prose=_goal_prose(idyll),
        day=scope.today,
        gap=gap,
        attempts=tried,
        locks=tuple(without_hidden_ids(idyll, _describe_lock(lock)) for lock in locks),
        rules=tuple(without_hidden_ids(idyll, rule) for rule in rule_texts),
        opening=_opening_parts(scope),
        neighbours=_neighbours(scope),
        protected=_protected_patterns(idyll),
        skills=tuple(without_hidden_ids(idyll, line) for line in skill_lines(scope.snapshot, idyll.folder)),
    )


def _protected_patterns(idyll: Idyll) -> tuple[str, ...]:
    patterns = [pattern for criterion in idyll.criteria if not criterion.hidden for pattern in criterion.protect]
    return tuple(dict.fromkeys(patterns))


def _goal_prose(idyll: Idyll) -> str:
    """Return the goal's prose, without a last heading that only the criteria stood under."""
    rest, _, last_line = idyll.prose.rpartition("\n")
    if last_line.startswith("##"):
        return shortened(rest)
    return shortened(idyll.prose)


def latest_attempts(idyll: Idyll, task_ids: Collection[str], attempts: Iterable[Attempt]) -> tuple[Attempt, ...]:
    """Return the latest informative attempts at these tasks. An empty id stands for no task in particular."""
    relevant = [attempt for attempt in attempts if attempt.informative and attempt.criterion in task_ids]
    return tuple(
        replace(attempt, what=without_hidden_ids(idyll, attempt.what), note=without_hidden_ids(idyll, attempt.note))
        for attempt in relevant[-MOST_ATTEMPTS:]
    )


def _describe_lock(lock: Lock) -> str:
    """Return a lock's decision, with the places that it pins and the very words that it holds."""
    description = one_line(lock.decision, 400)
    pinned = [*lock.pins, *(passage.path for passage in lock.passages if passage.path)]
    if pinned:
        pins = ", ".join(f"`{path}`" for path in dict.fromkeys(pinned))
        description += f" (pins {pins})"
    if not lock.passages:
        return description
    quotes = " ".join(f"“{passage.text}”" for passage in lock.passages)
    return f"{description} Keep these words as they are: {one_line(quotes, LONGEST_TEXT)}"


def _opening_parts(scope: Scope) -> tuple[Part, ...]:
    parts = []
    for name in OPENING_FILES:
        try:
            text = scope.snapshot.text(scope.idyll.path(name))
        except IdyllError:
            continue
        text = without_hidden_ids(scope.idyll, text).strip()
        if name == paths.MEMORY:
            text = _newest_memory(text)
        if text:
            parts.append(Part(name, shortened(text)))
    return tuple(parts)


def _newest_memory(text: str) -> str:
    """Shorten MEMORY.md from the top. It only grows, so its oldest lines are the ones to leave out."""
    if len(text) <= LONGEST_TEXT:
        return text
    room = LONGEST_TEXT - 100
    whole_lines = text[-room:].split("\n", 1)[-1]
    return f"[older lines are in {paths.MEMORY}]\n{whole_lines}"


def _neighbours(scope: Scope) -> tuple[str, ...]:
    """Return every idyll's folder, unless this idyll is the only one and has no inbox."""
    folders = tuple(f"/{folder}".removesuffix(".") for folder in idyll_folders(scope.snapshot))
    if len(folders) > 1 or scope.idyll.path(paths.INBOX) in scope.snapshot:
        return folders
    return ()


def read_rules(snapshot: Snapshot, idyll: Idyll) -> list[str]:
    """Return what each rule says, but for those about a hidden criterion."""
    hidden_ids = {criterion.id for criterion in idyll.criteria if criterion.hidden}
    return [rule.words for rule in written_rules(snapshot, idyll) if rule.criterion not in hidden_ids]


def without_hidden_ids(idyll: Idyll, text: str) -> str:
    """Mask the ids of hidden criteria. The bot's own notes name the criterion that got worse, which may be hidden."""
    for criterion in idyll.criteria:
        if criterion.hidden:
            text = text.replace(f"`{criterion.id}`", "a held-out criterion")
    return text


def without_hidden_lines(idyll: Idyll, text: str) -> str:
    """Leave out each line that has the title or the id of a hidden criterion, as whole words."""
    names = [name for criterion in idyll.criteria if criterion.hidden for name in (criterion.title, criterion.id)]
    lines = text.split("\n")
    return "\n".join(line for line in lines if not any(re.search(rf"\b{re.escape(name)}\b", line) for name in names))


def shortened(text: str, limit: int = LONGEST_TEXT) -> str:
    """Cut a text that is over the limit, and mark the cut."""
    if len(text) <= limit:
        return text.strip()
    return text[:limit].strip() + "\n[cut here]"
