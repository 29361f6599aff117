"""All that a worker is told. No type here has a place for a hidden criterion or for the judge's explanation."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.markdown import read_page
from bot.core.result import Citation, Result, Verdict
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.goal.find import idyll_folders
from bot.locks.lock import Lock, read_locks
from bot.progress.attempts import Attempt
from bot.verify.question import QuestionLevel, question_level

MOST_ATTEMPTS, MOST_CITATIONS, MOST_SETTLED = 15, 8, 30
LONGEST_TEXT = 6000
OPENING = ("SOUL.md", "AGENTS.md", paths.MEMORY)
RULE_SOURCES = "## Seen in"


@dataclass(frozen=True)
class Gap:
    """An open criterion, as a worker may see it. Make one with `of`."""

    id: str
    title: str
    text: str
    method: str
    verdict: Verdict
    figures: str
    """What code worked out. Empty for a judged criterion."""
    evidence: tuple[Citation, ...]
    output: str
    rung: QuestionLevel
    next: str

    @classmethod
    def of(cls, criterion: Criterion, result: Result) -> "Gap":
        if criterion.hidden:
            raise IdyllError(f"`{criterion.id}` is held out, so it is kept from workers. Name another criterion.")
        method = criterion.procedure.method
        cited = () if method in ("run", "idyll") else result.citations  # those two only cite a goal
        return cls(
            id=criterion.id,
            title=criterion.title,
            text=shortened(criterion.text),
            method=method,
            verdict=result.verdict,
            figures=result.explanation if method in ("measure", "run", "ask") else "",
            evidence=tuple(replace(c, quote=one_line(c.quote, 300)) for c in cited[:MOST_CITATIONS]),
            output=result.output,
            rung=question_level(criterion, result),
            next="" if method == "idyll" else result.next,
        )


@dataclass(frozen=True)
class Part:
    """Text under a title, shown as it was written."""

    title: str
    text: str


@dataclass(frozen=True)
class Brief:
    """Plain values only: it travels to the `work` job as JSON."""

    folder: str
    goal: str
    prose: str
    day: date
    gap: Gap | None = None
    attempts: tuple[Attempt, ...] = ()
    locks: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    opening: tuple[Part, ...] = ()
    """What comes before everything else."""
    asked: tuple[Part, ...] = ()
    """What this job in particular is for: a person's words, an approach, a review, a thread."""
    topic: str = ""
    """The key of the issue that it is drawn from, if that is no criterion's task. Results go back there."""
    neighbours: tuple[str, ...] = ()
    """The idylls to which a finding may be sent, as paths from the repository's root."""

    def with_part(self, title: str, text: str) -> "Brief":
        return replace(self, asked=(*self.asked, Part(title, text))) if text.strip() else self


def brief_of(scope: Scope, gap: Gap | None = None, attempts: Iterable[Attempt] = ()) -> Brief:
    """Every brief is made here."""
    idyll, snapshot = scope.idyll, scope.snapshot
    tried = [a for a in attempts if gap and a.informative and a.criterion in (gap.id, "")][-MOST_ATTEMPTS:]
    locks = list(read_locks(snapshot, idyll.folder))
    folders = tuple(f"/{folder}".removesuffix(".") for folder in idyll_folders(snapshot))
    return Brief(
        folder=idyll.folder,
        goal=idyll.title,
        prose=_prose(idyll),
        day=scope.today,
        gap=gap,
        attempts=tuple(
            replace(a, what=without_hidden_ids(idyll, a.what), note=without_hidden_ids(idyll, a.note)) for a in tried
        ),
        locks=tuple(without_hidden_ids(idyll, _settled(lock)) for lock in locks[:MOST_SETTLED]),
        rules=tuple(without_hidden_ids(idyll, rule) for rule in rules(snapshot, idyll)[:MOST_SETTLED]),
        opening=_opening(scope),
        neighbours=folders if len(folders) > 1 or idyll.path(paths.INBOX) in snapshot else (),
    )


def _settled(lock: Lock) -> str:
    places = dict.fromkeys([*lock.pins, *(passage.path for passage in lock.passages if passage.path)])
    pins = ", ".join(f"`{place}`" for place in places)
    return one_line(lock.decision, 400) + (f" (pins {pins})" if pins else "")


def _opening(scope: Scope) -> tuple[Part, ...]:
    """MEMORY.md only grows, so it is its oldest lines that are left out."""
    parts = []
    for name in OPENING:
        with suppress(IdyllError):
            text = without_hidden_ids(scope.idyll, scope.snapshot.text(scope.idyll.path(name))).strip()
            if name == paths.MEMORY and len(text) > LONGEST_TEXT:
                text = f"[older lines are in {name}]\n" + text[100 - LONGEST_TEXT :].split("\n", 1)[-1]
            if text:
                parts.append(Part(name, shortened(text)))
    return tuple(parts)


def _prose(idyll: Idyll) -> str:
    """Without a last heading that only the criteria stood under."""
    rest, _, last = idyll.prose.rpartition("\n")
    return shortened(rest if last.startswith("##") else idyll.prose)


def rules(snapshot: Snapshot, idyll: Idyll) -> list[str]:
    """What each file in registers/rules/ says, without the results that it cites."""
    found = []
    for path in snapshot.under(idyll.path(paths.RULES)):
        if path.lower().endswith(".md") and not path.lower().endswith("/readme.md"):
            with suppress(IdyllError):
                found.append(one_line(read_page(snapshot.text(path), path).body.partition(RULE_SOURCES)[0], 600))
    return list(filter(None, found))


def without_hidden_ids(idyll: Idyll, text: str) -> str:
    """The bot's own notes name the criterion that got worse, and that may be a hidden one."""
    for criterion in idyll.criteria:
        if criterion.hidden:
            text = text.replace(f"`{criterion.id}`", "a held-out criterion")
    return text


def shortened(text: str, limit: int = LONGEST_TEXT) -> str:
    return text.strip() if len(text) <= limit else text[:limit].strip() + "\n[cut here]"
