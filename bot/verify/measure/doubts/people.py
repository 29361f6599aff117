"""The doubt about whose readings they are: a household shares a scale or a cuff, and one sheet has every account."""

import re
from collections.abc import Iterator

from bot.core.text import listing
from bot.records.names import key
from bot.records.table import Choice, Doubt, Notes, code
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.doubts.repeats import ACCOUNT, OF_A_MOMENT
from bot.verify.measure.extras.extra import columns_named

MAX_PEOPLE = 4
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
            people = sorted(set(table.cells(column)) - {""})
            is_plain = all(re.fullmatch(r"\w[\w .@-]*", person) for person in people)
            if isinstance(table, Notes) or not is_plain or not 1 < len(people) <= MAX_PEOPLE:
                continue
            # Leaving the others out keeps what `log` wrote, which names nobody.
            choices = [Choice.of(*(f"where: {name} != {other}" for other in people if other != own)) for own in people]
            choices.append(Choice.of(f"where: {name} in {', '.join(people)}", as_read=True))
            cause = f"{table.file.path} has readings of {listing(list(map(code, people)))}."
            yield Doubt.between(choices, cause, table.cite(0))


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
