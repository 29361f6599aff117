"""Reads and grades attempts. ATTEMPTS.md has one line for each, and is only ever appended to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from html import unescape

from bot.core.result import Verdict
from bot.progress.comparison import Comparison, Move

LONGEST_LINE = 5000
STALL_LENGTH = 3
"""How many attempts in a row make a stall."""
OUTSIDER_TITLE = "An outsider's change"
"""Stands for the title of an unmerged pull request by someone without write permission. It is a word of the
stored format, like the three grades, and can't be reworded."""
NOT_TRIED = "Not tried"
"""Starts the note of a plan that was never put to the test. It too is a word of the stored format."""
NARROWED = "Narrowed"
"""Starts the note of an attempt that mended only part of a finding. It too is a word of the stored format."""
OWN_GRADE_KEY = "grade-"
"""Starts the key of a line that tells of a person's own grade of an earlier attempt."""


class Grade(StrEnum):
    WORKED = "worked"
    FAILED = "did not work"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Attempt:
    """Something that was tried, and its grade. It is stored by field name."""

    day: date
    what: str
    outcome: Grade
    note: str = ""
    criterion: str = ""
    key: str = ""
    """Tells the bot's attempts apart: 'pr-12', 'job-…', or 'try-…' and later 'result-…'. A person's own have none."""

    @property
    def graded(self) -> bool:
        """Whether it has a grade. The line that only opens an experiment has none."""
        return not self.key.startswith("try-")

    @property
    def informative(self) -> bool:
        """Whether briefs and rules go by it."""
        return self.graded and not self.what.startswith(OUTSIDER_TITLE)

    @property
    def counts_towards_stall(self) -> bool:
        """Whether it shows anything about its criterion. A plan that wasn't tried doesn't."""
        untried = self.outcome is Grade.UNCLEAR and self.note.startswith(NOT_TRIED)
        return self.informative and not untried

    @property
    def made_progress(self) -> bool:
        narrowed = self.outcome is Grade.UNCLEAR and self.note.startswith(f"{NARROWED}:")
        return narrowed or self.outcome is Grade.WORKED


# As in "- 2027-01-04 Walk to work -> did not work. Still 81 kg."
_LINE = re.compile(
    r"[-*+] +\**(\d{4}-\d\d-\d\d)\**:? +(.*?) *(?:->|→) *"
    r"\**(worked|did not work|didn['’]t work|unclear)\b\**[.:,]? *(.*)",
    re.I,
)
_REFERENCE = re.compile(r"(?<!\\)&#\d{3,7};")
"""A reference such as "&#8594;" stands for a character that the file's encoding lacks."""
# The end of a note, as in "(for `weight`, `pr-12`)", or "(`grade-1a2b`)" where the attempt names no criterion.
_TAG = re.compile(rf"\((?:for `([^`]+)`(?:, `([^`]+)`)?|`({OWN_GRADE_KEY}\w+)`)\)$")


def read_attempts(text: str) -> list[Attempt]:
    """Return the attempts in the text of an ATTEMPTS.md. Lines of any other form are a person's own, and skipped."""
    attempts = []
    for line in text.split("\n"):
        if attempt := _read_line(line):
            attempts.append(attempt)
    return attempts


def _read_line(line: str) -> Attempt | None:
    if len(line) >= LONGEST_LINE:
        return None
    decoded = _REFERENCE.sub(lambda reference: unescape(reference[0]), line.strip())
    match = _LINE.fullmatch(decoded)
    if not match:
        return None
    day, what, grade, note = match.groups()
    criterion = key = ""
    if tag := _TAG.search(note):
        note = note[: tag.start()].strip()
        criterion = tag[1] or ""
        key = tag[2] or tag[3] or ""
    try:
        return Attempt(date.fromisoformat(day), _unescaped(what), read_grade(grade), _unescaped(note), criterion, key)
    except ValueError:
        return None


def read_grade(words: str) -> Grade:
    """Return the grade that is spelled 'worked', 'unclear', or 'did not work' in any of its forms."""
    if words.lower().startswith("did"):
        return Grade.FAILED
    return Grade(words.lower())


def _unescaped(markdown: str) -> str:
    """Remove the backslashes that escape punctuation, except in code spans."""
    return re.sub(r"(`[^`]+`)|\\([^\w\s]|_)", r"\1\2", markdown)


def with_pending(written: Sequence[Attempt], pending: Iterable[Attempt]) -> list[Attempt]:
    """Return the written attempts, then the pending ones that aren't among them, oldest first."""
    written_keys = {attempt.key for attempt in written}
    unwritten: dict[str, Attempt] = {}
    for attempt in pending:
        if attempt.key and attempt.key not in written_keys:
            unwritten.setdefault(attempt.key, attempt)
    return [*written, *sorted(unwritten.values(), key=lambda attempt: attempt.day)]


def grade_attempt(aim: Comparison, others: Iterable[Comparison] = (), doubt: str = "") -> tuple[Grade, str]:
    """Return an attempt's grade and the sentence behind it. `doubt` says why a gain wouldn't prove anything."""
    fact = aim.words[0].upper() + aim.words[1:]
    if broken := [other.criterion.id for other in others if other.regressed and other.criterion != aim.criterion]:
        return Grade.FAILED, f"{fact}, and `{broken[0]}` regressed."
    has_no_verdict = aim.after.verdict is Verdict.NOT_VERIFIABLE and not aim.by_findings
    if has_no_verdict or aim.move is Move.UNCLEAR:
        return Grade.UNCLEAR, f"{fact}."
    had_no_gap = aim.before.satisfied and aim.after.satisfied and not aim.criterion.open_ended
    if doubt or (had_no_gap and not aim.regressed):
        return Grade.UNCLEAR, f"{fact}, but {doubt or 'there was no gap to close'}."
    if aim.move is Move.BETTER:
        return Grade.WORKED, f"{fact}."
    if aim.only_narrowed:
        return Grade.UNCLEAR, f"{NARROWED}: {aim.words}."
    return Grade.FAILED, f"{fact}."


def stalled(attempts: Iterable[Attempt], criterion: str) -> bool:
    """Return whether the last three attempts at a criterion had the same grade, and made no progress."""
    counted = [attempt for attempt in attempts if attempt.criterion == criterion and attempt.counts_towards_stall]
    latest = counted[-STALL_LENGTH:]
    if len(latest) < STALL_LENGTH or any(attempt.made_progress for attempt in latest):
        return False
    return len({attempt.outcome for attempt in latest}) == 1
