"""The doubt about whose readings they are: a household shares a scale or a cuff, and one sheet has every account."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from bot.core.text import listing
from bot.records.names import key
from bot.records.table import Choice, Doubt, Notes, Table, code
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.doubts.repeats import ACCOUNT, OF_A_MOMENT
from bot.verify.measure.doubts.values import STEADY
from bot.verify.measure.extras.extra import columns_named
from bot.verify.measure.scale import factor_between

MAX_PEOPLE = 4
GONE_DAYS = 90
_PERSON = re.compile("(?:user|person|profile|(?:family)?member|patient|benutzer)(?:name|id|no)?|who|nickname|email")
_PERSON_OR_NAME = re.compile(f"{_PERSON.pattern}|name")
_WEIGHT = re.compile("(?i)weight|gewicht|poids|peso")


def several_people(case: Case) -> Iterator[Doubt]:
    """Doubt a measure of the body over rows that name several people, or the latest balance of several accounts."""
    owner = _name_of_owner(case)
    if not owner or any(owner.fullmatch(key(each.field)) for each in case.spec.where):
        return
    for table in case.rows.timeline.tables:
        for column in columns_named(table, owner):
            name = table.names[column]
            if isinstance(table, Notes) or len(set(table.cells(column)) - {""}) < 2:
                continue
            readings = _readings_by_owner(case, table, column)
            people = sorted(readings)
            is_plain = all(re.fullmatch(r"\w[\w .@-]*", person) for person in people)
            if not is_plain or not 1 < len(people) <= MAX_PEOPLE or _is_one_renamed(case, list(readings.values())):
                continue
            # Leaving the others out keeps what `log` wrote, which names nobody.
            choices = [Choice.of(*(f"where: {name} != {other}" for other in people if other != own)) for own in people]
            choices.append(Choice.of(f"where: {name} in {', '.join(people)}", as_read=True))
            cause = f"{table.file.path} has readings of {listing(list(map(code, people)))}."
            yield Doubt.between(choices, cause, table.cite(0))


def _readings_by_owner(case: Case, table: Table, column: int) -> dict[str, list[int]]:
    """Return the indexes in the scaled series of each owner's readings. A guest who has long been gone is left out."""
    series = case.scaled.series
    first = 0
    if case.is_of_the_body:
        first = bisect_left(series.days, case.used.days[0] - GONE_DAYS)
    cells = table.cells(column)
    spellings: dict[str, str] = {}
    readings = defaultdict(list)
    for index in range(first, case.span.stop):
        own, row = case.rows.timeline.row(series.positions[index])
        if own is table and cells[row]:
            readings[spellings.setdefault(cells[row].casefold(), cells[row])].append(index)
    return readings


def _is_one_renamed(case: Case, readings: list[list[int]]) -> bool:
    """Return whether each name's readings begin after the last one's have ended, and go on from the same level."""
    series = case.scaled.series
    leap = STEADY
    if case.is_of_the_body:
        leap = Decimal("1.02")
    return all(
        min(len(old), len(new)) > 1
        and series.days[old[-1]] < series.days[new[0]]
        and factor_between(series.values[old[-1]], series.values[new[0]]) <= leap
        for old, new in pairwise(readings)
    )


def _name_of_owner(case: Case) -> re.Pattern[str] | None:
    """Return the names of the columns that may say whose a value is. `Name` does only beside weights that leap."""
    if case.counts:
        return None
    if not case.is_of_the_body:
        if case.spec.statistic == "latest" and not case.adds_up and OF_A_MOMENT.search(case.spec.field):
            return ACCOUNT
        return None
    recent = case.scaled.series.values[-8:]
    if _WEIGHT.match(case.spec.field) and max(recent, default=0) * 10 > min(recent, default=0) * 11:
        return _PERSON_OR_NAME
    return _PERSON
