"""Tells what a source is about, from its name and from the fields that it has beside the measured one."""

import re

from bot.core.units import dimension
from bot.records.names import key
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.doubts.sources import Source

DISTANCE = re.compile("(?i)dist|strecke|afstand|km|kilomet|mile")
_VEHICLE = re.compile(
    r"(?i)(?<![a-z])(?:cars?|van|auto(?!.?(?:export|sync))|kfz|voiture|coche|driving|drives)(?![a-z])"
    r"|vehicle|odometer|fahrtenbuch|fahrzeug|kilometerstand"
)
_OF_A_DRIVE = re.compile("(?i)mileage|purpose|zweck|fuel|lit(?:re|er)s|gallons|mpg|toll|parking|reimburs|deduct")
_OF_A_SPORT = re.compile("(?i)(?<![a-z])(?:run|jog|walk|bike|cycl|hik)|pace|shoe|heart|sport|activity|workout")
_IN_ANY_FILE = re.compile("(?:note|comment|remark|tag|unit)s?|description|id|name|title|source|time|column[0-9]+")


def are_unrelated(case: Case, first: Source, second: Source) -> bool:
    """Return whether each source has fields of its own beside the measured one, and they share none."""
    own = [_other_fields(case, source) for source in (first, second)]
    return bool(case.spec.field) and first.pattern != second.pattern and all(own) and own[0].isdisjoint(own[1])


def is_of_a_vehicle(case: Case, source: Source) -> bool:
    """Return whether a source's distances are driven. Runners keep a mileage log too, and then say so."""
    if dimension(case.scaled.unit) != "length" and not DISTANCE.match(case.spec.field):
        return False
    words = " ".join([*source.pattern.split("/")[-2:], *_other_fields(case, source)])
    may_be_driven = not source.is_notes and _OF_A_DRIVE.search(words) and not _OF_A_SPORT.search(words)
    return bool(may_be_driven or _VEHICLE.search(words))


def _other_fields(case: Case, source: Source) -> set[str]:
    measured = {key(table.names[column]) for table, columns in case.rows.columns.items() for column in columns}
    return {name for name in source.shape - measured if not _IN_ANY_FILE.fullmatch(name)}
