"""ATTEMPTS.md: what was tried, and what it yielded. One line each, and only ever appended to."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from html import unescape

from bot.core.result import Verdict
from bot.progress.comparison import Comparison, Move

STALL = 3
OUTSIDERS = "An outsider's change"
"""Stands for the title of an unmerged pull request by someone without write permission. It is a word of the
stored format, like the three grades, and can't be reworded."""


class Grade(StrEnum):
    WORKED = "worked"
    FAILED = "did not work"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Attempt:
    day: date
    what: str
    outcome: Grade
    note: str = ""
    criterion: str = ""
    key: str = ""
    """Tells the bot's entries apart: 'pr-12', 'job-…', or 'try-…' and later 'result-…'. A person's own have none."""

    @property
    def graded(self) -> bool:
        """False for the entry that only opens an attempt in the world."""
        return not self.key.startswith("try-")

    @property
    def informative(self) -> bool:
        """Whether briefs, stalls and rules go by it."""
        return self.graded and not self.what.startswith(OUTSIDERS)


_LINE = re.compile(
    r"[-*+] +\**(\d{4}-\d\d-\d\d)\**:? +(.*?) *(?:->|→) *"
    r"\**(worked|did not work|didn['’]t work|unclear)\b\**[.:,]? *(.*)",
    re.I,
)
_REFERENCE = re.compile(r"(?<!\\)&#\d{3,7};")
"""Stands for a character that the file's encoding lacks."""
_TAG = re.compile(r"\(for `([^`]+)`(?:, `([^`]+)`)?\)$")


def read_attempts(text: str) -> list[Attempt]:
    """The lines that have the form of an entry. Whatever else a person wrote there is theirs."""
    found = []
    for line in text.split("\n"):
        if len(line) < 5000 and (
            match := _LINE.fullmatch(_REFERENCE.sub(lambda found: unescape(found[0]), line.strip()))
        ):
            day, what, outcome, note = match.groups()
            tag = _TAG.search(note)
            note, criterion, key = (note[: tag.start()].strip(), tag[1], tag[2] or "") if tag else (note, "", "")
            with suppress(ValueError):
                kind = Grade.FAILED if outcome.lower().startswith("did") else Grade(outcome.lower())
                found.append(Attempt(date.fromisoformat(day), _plain(what), kind, _plain(note), criterion, key))
    return found


def _plain(markdown: str) -> str:
    return re.sub(r"(`[^`]+`)|\\([^\w\s]|_)", r"\1\2", markdown)


def joined(written: Sequence[Attempt], found: Iterable[Attempt]) -> list[Attempt]:
    """What is written, then each found attempt that isn't, in the order in which they happened."""
    known, new = {attempt.key for attempt in written}, dict[str, Attempt]()
    for attempt in found:
        if attempt.key and attempt.key not in known:
            new.setdefault(attempt.key, attempt)
    return [*written, *sorted(new.values(), key=lambda attempt: attempt.day)]


def grade_attempt(aim: Comparison, others: Iterable[Comparison] = (), doubt: str = "") -> tuple[Grade, str]:
    """An attempt's outcome, and the sentence that supports it. `doubt` says why a gain wouldn't prove anything."""
    fact = aim.words[0].upper() + aim.words[1:]
    if broken := [other.criterion.id for other in others if other.regressed and other.criterion != aim.criterion]:
        return Grade.FAILED, f"{fact}, and `{broken[0]}` regressed."
    if aim.after.verdict is Verdict.NOT_VERIFIABLE or aim.move is Move.UNCLEAR:
        return Grade.UNCLEAR, f"{fact}."
    if doubt or (aim.before.satisfied and aim.after.satisfied):
        return Grade.UNCLEAR, f"{fact}, but {doubt or 'there was no gap to close'}."
    return Grade.WORKED if aim.move is Move.BETTER else Grade.FAILED, f"{fact}."


def stalled(attempts: Iterable[Attempt], criterion: str) -> bool:
    """Whether the last three attempts at a criterion had the same result, and it wasn't progress."""
    last = [a.outcome for a in attempts if a.criterion == criterion and a.informative][-STALL:]
    return len(last) == STALL and len(set(last)) == 1 and last[0] is not Grade.WORKED
