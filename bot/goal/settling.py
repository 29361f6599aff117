"""Reads `treat:` and `once-per:`, the lines that settle a doubt about the records where no other line can."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.core.errors import IdyllError, did_you_mean
from bot.core.idyll import Measure
from bot.core.text import listing
from bot.goal.lines import is_settling
from bot.goal.reader import LineReader
from bot.goal.values import plain_value, read_list, unquoted

WRITTEN = "written"
MISSING = "missing"
MATCHES = "matches"
SIMILAR = "similar values"
WAYS = {
    "balances": (MISSING, WRITTEN),
    "blank rows": (MISSING, WRITTEN),
    "blank weeks": (MISSING,),
    "copies": (MISSING, WRITTEN),
    "credits": ("refunds", WRITTEN),
    "failed payments": (WRITTEN,),
    "files": ("snapshots", WRITTEN),
    "goals": (MISSING, WRITTEN),
    "negatives": ("spending", WRITTEN),
    "nested values": (MISSING, WRITTEN),
    "overlaps": (MISSING, WRITTEN),
    "plans": (MISSING, WRITTEN),
    "repeats": (WRITTEN,),
    SIMILAR: (MATCHES, WRITTEN),
    "totals": (MISSING, WRITTEN),
    "undated values": (MISSING, WRITTEN),
    "values": ("fractions", "cents", WRITTEN),
}
"""What `treat:` can name besides a number, and the ways in which each can be treated."""
NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")


def with_settling_lines(reader: LineReader, measure: Measure) -> Measure:
    """Add a criterion's `treat:` and `once-per:` lines to its measure."""
    for line in reader.lines("treat"):
        if is_settling(line):
            measure = replace(measure, treat=measure.treat + reader.parse_raw(line, read_treatments))
    return replace(measure, once_per=reader.value("once-per", read_fields) or ())


def corrections_of(measure: Measure) -> dict[Decimal, Decimal]:
    """Return the numbers that `treat:` takes for others, each with that other."""
    return {Decimal(old): Decimal(new) for old, new in measure.treat if NUMBER.fullmatch(new)}


def read_fields(text: str) -> tuple[str, ...]:
    return tuple(unquoted(field) for field in read_list(text))


def read_treatments(markdown: str) -> tuple[tuple[str, str], ...]:
    """Read a value such as "8.12 as 81.2, copies as written"."""
    return tuple(_read_treatment(plain_value(part)) for part in read_list(markdown))


def _read_treatment(text: str) -> tuple[str, str]:
    subject, _, way = " ".join(text.lower().split()).partition(" as ")
    if NUMBER.fullmatch(subject):
        if way != WRITTEN and not NUMBER.fullmatch(way):
            raise IdyllError(f"Treat {subject} `as written` or as another plain number. `missing:` leaves it out.")
    elif subject not in WAYS:
        subjects = listing(["a plain number", *(f"`{name}`" for name in WAYS)], "or", most=len(WAYS) + 1)
        raise IdyllError(f"`treat:` takes {subjects}, not `{subject}`.{did_you_mean(subject, WAYS)}")
    elif way not in WAYS[subject]:
        lines = [f"`treat: {subject} as {known}`" for known in WAYS[subject]]
        raise IdyllError(f"`{text}` isn't understood. Write {listing(lines, 'or')}.")
    return subject, way
