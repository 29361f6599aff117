"""A person's own grades. Each is a decision that names an attempt, and stands in place of the grade that it had."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from bot.core.decisions import read_decisions
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line, slug
from bot.progress.attempts import OWN_GRADE_KEY, Attempt, Grade


@dataclass(frozen=True)
class OwnGrade:
    attempt: str
    """The name of the attempt."""
    grade: Grade
    why: str
    by: str
    day: date
    path: str

    @property
    def note(self) -> str:
        return f"{self.by or 'A person'} graded it: “{one_line(self.why, 500)}”"


def read_own_grades(snapshot: Snapshot, folder: str) -> list[OwnGrade]:
    """Return the grades that people gave, oldest first. A decision with a missing or malformed field is skipped."""
    grades = []
    for decision in read_decisions(snapshot, folder, "grade"):
        with suppress(KeyError, ValueError):
            grade = Grade(slug(decision.fields["grade"]).replace("-", " "))
            attempt = decision.fields["attempt"]
            grades.append(OwnGrade(attempt, grade, decision.note, decision.by, decision.day, decision.path))
    return grades


def by_name(attempts: Iterable[Attempt]) -> dict[str, Attempt]:
    """Return the attempts by name, in order. A name is the key, or is made from the day and words of a line with none.

    Lines that would share a name are numbered from the second on.
    """
    named = {}
    uses: Counter[str] = Counter()
    for attempt in attempts:
        name = attempt.key or f"own-{digest(attempt.day, attempt.what)[:6]}"
        uses[name] += 1
        if uses[name] > 1:
            name += f".{uses[name]}"
        named[name] = attempt
    return named


def regraded(record: Iterable[Attempt], grades: Iterable[OwnGrade]) -> list[Attempt]:
    """Return the attempts on record, each with the last grade that a person gave it.

    The line that tells of such a grade is no attempt, and is left out.
    """
    latest = {grade.attempt: grade for grade in grades}
    attempts = []
    for name, attempt in by_name(line for line in record if not line.key.startswith(OWN_GRADE_KEY)).items():
        if own := latest.get(name):
            attempt = replace(attempt, outcome=own.grade, note=_note_after(own, attempt))
        attempts.append(attempt)
    return attempts


def _note_after(own: OwnGrade, attempt: Attempt) -> str:
    if not attempt.note:
        return own.note
    return f"{own.note} The earlier note: {attempt.note}"


def grade_lines(record: Sequence[Attempt], grades: Iterable[OwnGrade]) -> list[Attempt]:
    """Return the line for ATTEMPTS.md that tells of each grade. One whose attempt is gone has none."""
    named = by_name(record)
    lines = []
    for own in grades:
        if attempt := named.get(own.attempt):
            key = OWN_GRADE_KEY + digest(own.path.rpartition("/")[2])[:8]
            note = f"{own.note} This replaces the grade of {attempt.day}."
            lines.append(Attempt(own.day, attempt.what, own.grade, note, attempt.criterion, key))
    return lines
