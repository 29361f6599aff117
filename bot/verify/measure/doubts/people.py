"""The doubt about whose readings they are, where a household shares a scale or a cuff."""

import re
from collections.abc import Iterator

from bot.core.text import listing
from bot.records.table import Choice, Doubt, Notes, code
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.extras.extra import columns_named

MAX_PEOPLE = 4
_PERSON = re.compile("(?:user|person|profile|member|benutzer)(?:name|id|no)?|who")


def several_people(case: Case) -> Iterator[Doubt]:
    """Doubt a measure of the body over a table whose rows name several people."""
    if case.counts or not case.is_of_the_body:
        return
    for table in case.rows.timeline.tables:
        for column in columns_named(table, _PERSON):
            name = table.names[column]
            people = sorted(set(table.cells(column)) - {""})
            is_chosen = any(_PERSON.fullmatch(re.sub(r"[\W_]", "", each.field.lower())) for each in case.spec.where)
            is_plain = all(re.fullmatch(r"\w[\w -]*", person) for person in people)
            if isinstance(table, Notes) or is_chosen or not is_plain or not 1 < len(people) <= MAX_PEOPLE:
                continue
            # Leaving the others out keeps what `log` wrote, which names nobody.
            choices = [Choice.of(*(f"where: {name} != {other}" for other in people if other != own)) for own in people]
            choices.append(Choice.of(f"where: {name} in {', '.join(people)}", as_read=True))
            cause = f"{table.file.path} has readings of {listing(list(map(code, people)))}."
            yield Doubt.between(choices, cause, table.cite(0))
