"""What a goal's first criteria come with: its deadline, and the registers that they read."""

import re
from calendar import month_name
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Measure
from bot.core.saving import saved_as_before
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import decode, one_line
from bot.goal.inline import plain
from bot.goal.values import read_date
from bot.llm.quotes import locate_quote
from bot.records.names import key
from bot.threads.declaring import Declaration, declare
from bot.threads.frontmatter import with_values
from bot.threads.types import STAGE, EntryType, read_types
from bot.verify.measure.formula import likely_fields

MAX_REGISTERS = 3
_MONTH_AND_YEAR = re.compile(rf"\b({'|'.join(month_name[1:])})\b(?: \d\d?[a-z]*\b,?)?(?: (20\d\d)\b)?")
"""Captures the month and the year, if any, of `June`, `June 2027` or `June 1st, 2027`."""


@dataclass(frozen=True)
class Groundwork:
    deadline: date | None = None
    quote: str = ""
    """The person's words that give the deadline."""
    registers: Sequence[EntryType] = ()
    changes: Mapping[str, bytes] = field(default_factory=dict)
    """The registers' READMEs."""


def read_groundwork(answer: Mapping[str, Any], scope: Scope) -> Groundwork:
    """Check the deadline and the registers in the model's answer. The error says what it must correct."""
    if len(answer["registers"]) > MAX_REGISTERS:
        raise IdyllError(f"The limit is {MAX_REGISTERS} registers.")
    registers = {}
    changes: dict[str, bytes] = {}
    for written in answer["registers"]:
        kinds = {each["name"]: each["kind"] for each in written["fields"]}
        wanted = Declaration(written["name"], written["stages"], written["final"], kinds)
        entry_type, change = declare(wanted, scope.snapshot.with_changes(changes), scope.idyll.folder)
        if change:
            registers[entry_type.name] = entry_type
            changes |= change
    quote = plain(one_line(answer["deadline_quote"]))
    return Groundwork(_deadline(answer["deadline"], quote, scope), quote, list(registers.values()), changes)


def _deadline(written: str, quote: str, scope: Scope) -> date | None:
    """Return the deadline to set, if the goal has none and its own words give one."""
    if not written.strip() or scope.idyll.settings.deadline:
        return None
    deadline = read_date(written.strip())
    prose = scope.idyll.prose
    by_line = "\n".join(map(plain, prose.split("\n")))
    if not locate_quote(by_line, quote) and not locate_quote(plain(prose), quote):  # Emphasis may span lines.
        raise IdyllError("`deadline_quote` must be a whole sentence of the goal, word for word. Else give no deadline.")
    if not scope.today <= deadline < date.max:
        raise IdyllError(f"The deadline {deadline} isn't ahead. Give none if theirs has passed.")
    if not any(_agrees(day, quote) for day in (deadline, deadline + timedelta(days=1))):  # "before June" is 31 May
        raise IdyllError(f"The deadline {deadline} isn't in the month or the year that its quote names.")
    return deadline


def _agrees(day: date, quote: str) -> bool:
    """Return whether a day is in a month that the quote names, and in the year beside it. It may name none."""
    named = _MONTH_AND_YEAR.findall(quote)
    return not named or any(month == month_name[day.month] and year in ("", str(day.year)) for month, year in named)


def with_deadline(data: bytes, deadline: date | None, path: str) -> bytes:
    """Return the content of IDEAL.md with its `deadline` setting."""
    if not deadline:
        return data
    text = with_values(decode(data), {"deadline": deadline.isoformat()}, path)
    return saved_as_before(Snapshot().with_changes({path: data}), path, text)


def check_registers(criteria: Sequence[Criterion], snapshot: Snapshot, folder: str) -> None:
    """Refuse a measure that no entry could ever meet: one of a register, a field or a stage that isn't declared."""
    types, _ = read_types(snapshot, folder)
    for criterion in criteria:
        for source in criterion.sources:
            home, _, rest = paths.relative(folder, paths.resolve(folder, source)).partition("/")
            name = rest.partition("/")[0]
            if home != paths.REGISTERS or not isinstance(criterion.procedure, Measure):
                continue
            if name in types:
                _check_measure(criterion.procedure, types[name])
            elif not paths.select(snapshot, folder, [source]):
                raise IdyllError(f"There is no register at `{source}`. Declare it in `registers`.")


def _check_measure(measure: Measure, entry_type: EntryType) -> None:
    if measure.field:
        for name in likely_fields(measure.field):
            entry_type.field(name)
    for condition in measure.where:
        if key(condition.field) != "date":
            entry_type.field(condition.field)
        if key(condition.field) == STAGE and condition.operator in ("=", "!=", "in"):
            for stage in condition.values:
                entry_type.stage.accept(stage, STAGE, date.min)
