"""Words the refusals of a measure whose field isn't recorded, so that following their advice would help."""

import re
from collections.abc import Sequence

from bot.core import paths
from bot.core.errors import nearest
from bot.core.idyll import Criterion, Measure
from bot.core.result import Reason
from bot.core.text import listing
from bot.records.fields import find_columns
from bot.records.library import RecordSet
from bot.records.names import key
from bot.records.table import Doubt, Notes, Table, code

_NO_PART_OF_A_NAME = re.compile(
    r"(?i)(?<=\S)(?: (?:per|each|every|a(?= (?:day|week|month|year))|over|since|last|past|this|today|yesterday|where"
    r"|when|if|for|by|during|between|from|until|with|without|excluding|except|and|or|on|in(?= the | \d)|times|plus"
    r"|minus|divided|above|below|under)\b| ?[<>=≤≥]|, ).*"
)
"""The words from which on a field is more likely a window, a condition or arithmetic, worded as no measure is."""
_SIGN_OF_A_CLAUSE = re.compile(r"(?i)[\d<>=≤≥]|day|week|month|year|quarter|\b(?:since|where|when|if|exc\w+|divided)\b")
"""What such words have, and the end of a name like `time with kids` lacks."""
_A_LOGGED_RECORD = f"{paths.CONTACT}/2027-01-31-120000.md"


def check_wording(spec: Measure, tables: Sequence[Table]) -> None:
    """Raise a doubt if a field that no record has ends in words that were hardly meant as part of its name."""
    rest = _NO_PART_OF_A_NAME.search(spec.field)
    if not rest:
        return
    name = spec.field[: rest.start()]
    cause = f"No record has a field {code(spec.field)}, and {code(rest[0].lstrip(', '))} isn't understood."
    if any(key(name) in (each.key, each.base) for table in tables for each in table.parsed_names):
        cause += f" The records do have {code(name)}."
    elif not _SIGN_OF_A_CLAUSE.search(rest[0]):
        return
    fix = "Correct the `measure:` line. A window reads like `over 7 days`, and a condition goes on a `where:` line."
    raise Doubt(Reason.NO_EVIDENCE, cause, fix)


def is_only_unrelated_notes(record_set: RecordSet, spec: Measure) -> bool:
    """Return whether the records are notes that have nothing like the measure's fields, and so are as good as none."""
    names = [spec.field]
    if not spec.field:
        names = [condition.field for condition in spec.where if key(condition.field) != "date"]
    tables = record_set.tables
    if not names or not spec.empty_is_zero or not all(isinstance(table, Notes) for table in tables):
        return False
    known = [key(name) for table in tables for name in table.names]
    is_like_one = any(nearest(key(word), known, 0.7) for name in names for word in [name, *re.findall(r"\w+", name)])
    return not is_like_one and not any(find_columns(tables, name) for name in names)


def reads_logged_records(criterion: Criterion, folder: str) -> bool:
    """Return whether the criterion's `from:`, if it has one, takes in what `log` writes."""
    logged = [paths.resolve(folder, _A_LOGGED_RECORD)]
    return not criterion.sources or any(paths.matching(logged, folder, source) for source in criterion.sources)


def where_to_record(advice: str, logging: str, criterion: Criterion, folder: str) -> str:
    """Replace the sentence `logging` in some advice, if the criterion would never read what `log` writes."""
    if reads_logged_records(criterion, folder):
        return advice
    return advice.replace(logging, f"Add a record to {listing(list(map(code, criterion.sources)), 'or')}.")
