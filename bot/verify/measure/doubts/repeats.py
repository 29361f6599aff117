"""Doubts about which rows count: the rows of one event, snapshots of one list, and rows that may be extra."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.core import paths
from bot.core.idyll import STREAKS
from bot.core.text import listing
from bot.records.dates import DAY
from bot.records.names import key
from bot.records.table import Choice, Doubt, Notes, Table, code
from bot.verify.measure.doubts.case import Case, as_written
from bot.verify.measure.doubts.subjects import DISTANCE
from bot.verify.measure.extras.extra import columns_named, part_columns
from bot.verify.measure.snapshots import of_one_shape

SAMPLE = 400
"""How many of a table's newest readings are searched for events."""

_EVENTS = "workout|session|training|activity|order|invoice|receipt|transaction|booking|trip|event|visit|match|game"
_EVENT_ID = re.compile(f"(?:{_EVENTS}|log|sleep|ride)(?:id|no|nr|number|ref)")
_EVENT_NAME = re.compile(f"(?:{_EVENTS}|routine)(?:name|title)?|title|(?:start)?time")
_PLURAL_OF_A_PART = re.compile(r"\b(set|lap|split|interval|line|exercise)s\b")
_OF_A_PART = re.compile(r"(?i)rep|weight|kg|lb|rpe|qty|quantity|price|rest|volume")
_OF_A_SESSION = re.compile("(?i)duration|dauer|dur[ée]e|duraci|durata")
_OF_A_DAY = re.compile("(?i)steps|sleep")
_OF_THE_WHOLE = re.compile(rf"(?i)(?:{_EVENTS}|total|daily|day|body)(?![a-z])|(?:{_EVENTS}|body)[ _.]?[a-z]|shipping")
_WAY_BACK = re.compile(r"(?i)\b(?:back|return|inbound|home|retour|vuelta|ritorno|terug|zurück|rück\w*)\b")
_ID = re.compile("(?:issue|task|item|ticket|book|card)?(?:id|uuid|key|number|url|isbn)|#")
_NAME = re.compile("title|name|task|issue|summary|item|company|account|book|symbol|ticker|project|content")
_STATE = re.compile("status|state|stage|(?:exclusive)?shelf|balance|resolution")
OF_A_MOMENT = re.compile("(?i)balance|saldo|solde|kontostand|market value|net worth")
ACCOUNT = re.compile("(?:account|konto|compte|asset|fund|symbol|ticker)(?:name)?")
_UNMOVED_BY_REPEATS = ("latest", "min", "max", "change", "days", "distinct", *STREAKS)


def extra_rows(case: Case) -> Iterator[Doubt]:
    """Doubt the rows that may be copies and the like, if the value rests on any."""
    rows = case.rows
    for extra in case.series.suspects:
        if extra.subject == "copies" and case.is_settled("files"):
            continue
        if extra.only_in_sums and not case.adds_up:
            continue
        in_use = extra.positions.intersection(case.used.positions)
        if not in_use or (extra.subject == "goals" and _are_results(case, extra.positions)):
            continue
        choices = [Choice.of(f"treat: {extra.subject} as missing"), as_written(extra.subject)]
        if extra.subject == "undated values":
            if case.adds_up:
                choices.reverse()
            elif all(_is_loose_note(case, position) for position in in_use):
                choices.pop()
        yield Doubt.between(choices, f"The records have {extra.words}.", rows.cite(max(extra.positions)))


def _are_results(case: Case, positions: set[int]) -> bool:
    """Return whether the field is only ever written under goals, and with values that vary or that no one aims at."""
    target = case.criterion.target
    if not positions.issuperset(case.series.positions):
        return False
    misses_target = target and not case.adds_up and not case.counts and not any(map(target.holds, case.extremes))
    return bool(misses_target) or len(set(case.series.values)) * 2 > max(len(positions), 4)


def _is_loose_note(case: Case, position: int) -> bool:
    """Return whether a row is a note that nothing but its folder makes a record, such as a page of wishes."""
    table, row = case.rows.timeline.row(position)
    if not isinstance(table, Notes):
        return False
    folders = table.records[row].file.path.split("/")[:-1]
    return paths.REGISTERS not in folders and not case.criterion.sources and not case.spec.where


def rows_of_one_event(case: Case) -> Iterator[Doubt]:
    """Doubt a count of rows that are parts of events, and a value that each row of its event repeats."""
    spec = case.spec
    if spec.once_per or case.is_settled("repeats"):
        return
    if spec.statistic in _UNMOVED_BY_REPEATS and not case.adds_up:
        return
    timeline = case.rows.timeline
    for table, start, numbers in timeline.by_table(case.used.positions[-10 * SAMPLE :]):
        if isinstance(table, Notes):
            continue
        sample = [number - start for number in numbers[-SAMPLE:]]
        for columns in _event_keys(case, table):
            events = _group(table, columns, sample)
            if events and _is_one_reading(case, table, columns, events):
                names = [table.names[column] for column in columns]
                citation = table.cite(events[-1][0])
                rows = f"{len(events[-1])} rows from {citation.place} share their {listing(list(map(code, names)))}"
                cause = f"{rows}, and may be one event."
                if spec.field:
                    cause = f"{rows}, and each repeats the same {code(spec.field)}."
                choices = [Choice.of(f"once-per: {', '.join(names)}"), as_written("repeats")]
                yield Doubt.between(choices, cause, citation)
                return


def _event_keys(case: Case, table: Table) -> Iterator[list[int]]:
    """Yield the sets of columns that may name a row's event: an id, or its date with or without a title."""
    yield from ([column] for column in columns_named(table, _EVENT_ID))
    dating = case.rows.timeline.datings[table]
    if dating.column is not None:
        has_times = any(":" in cell for cell in table.sample(dating.column))
        titles = [column for column in columns_named(table, _EVENT_NAME) if column != dating.column]
        if titles and not has_times:
            yield [dating.column, *titles]
        yield [dating.column]


def _group(table: Table, columns: list[int], rows: Sequence[int]) -> list[list[int]]:
    """Return the groups of two or more rows that agree in these columns."""
    cells = [table.cells(column) for column in columns]
    groups = defaultdict(list)
    for row in rows:
        if cells[0][row]:
            groups[tuple(column[row] for column in cells)].append(row)
    return [group for group in groups.values() if len(group) > 1]


def _is_one_reading(case: Case, table: Table, columns: list[int], events: list[list[int]]) -> bool:
    """Return whether the rows of each group look like one reading. Two beers, or three sets of ten, are not."""
    parts = part_columns(table)
    has_id = columns[0] in columns_named(table, _EVENT_ID)
    if not case.spec.field:
        return (has_id or bool(parts)) and not _counts_parts(case, table, parts)

    fields = [case.rows.columns]
    if case.rows.formula:
        fields = list(case.rows.formula.fields.values())
    return all(_is_repeated(case, table, own[table][0], events, has_id) for own in fields if table in own)


def _is_repeated(case: Case, table: Table, column: int, events: list[list[int]], has_id: bool) -> bool:
    """Return whether a column's value looks like that of the whole event, written on each of its rows."""
    parts = part_columns(table)
    cells = table.cells(column)
    if any(len({cells[row] for row in event}) > 1 for event in events):
        return False
    name = table.names[column]
    if _OF_THE_WHOLE.match(name):
        return True
    if parts and column < min(parts):  # An export puts what belongs to the whole before what belongs to its parts.
        return True
    if _OF_A_PART.search(name) and (parts or has_id):
        return False
    if not parts and not _OF_A_DAY.match(name) and _are_round_trips(table, name, events, has_id):
        return False
    values = {cells[event[0]] for event in events}
    stamps = case.rows.timeline.datings[table].stamps
    has_own_times = stamps[events[0][0]] != stamps[events[0][-1]]
    if has_own_times and not has_id and not parts and not _OF_A_DAY.match(name):
        return False
    if _OF_A_SESSION.match(name) or _OF_A_DAY.match(name):
        if len(values) > 1 and (parts or any(_has_three_kinds(table, event) for event in events)):
            return True
    elif not has_id and _is_the_only_amount(table, column, parts):
        return False
    if len(values) > 2:
        return True
    has_time = bool(stamps[events[0][0]] % DAY)
    return has_id or (has_time and max(map(len, events)) > 2) or (bool(parts) and max(map(len, events)) > 2)


def _are_round_trips(table: Table, name: str, events: list[list[int]], has_id: bool) -> bool:
    """Return whether each group is a way there and a way back: two distances in a row, or two rows that say so."""
    if any(len(event) != 2 for event in events):
        return False
    if DISTANCE.match(name) and not has_id and all(second == first + 1 for first, second in events):
        return True
    columns = list(map(table.cells, range(len(table.names))))
    for first, second in events:
        changes = {(cells[first], cells[second]) for cells in columns if cells[first] != cells[second]}
        if not any((new, old) in changes or _WAY_BACK.search(f"{old} {new}") for old, new in changes):
            return False
    return True


def _is_the_only_amount(table: Table, column: int, parts: list[int]) -> bool:
    """Return whether sets have no other number, as in `date, set, pushups`. It is then each set's own."""
    after_parts = set(range(max(parts, default=len(table.names)) + 1, len(table.names)))
    return {other for other in after_parts if any(cell[0].isdigit() for cell in table.sample(other))} == {column}


def _has_three_kinds(table: Table, event: list[int]) -> bool:
    """Return whether at least three of the rows differ, as a day's meals do and its three beers don't."""
    return any(len({cells[row] for row in event}) > 2 for cells in map(table.cells, range(len(table.names))))


def _counts_parts(case: Case, table: Table, parts: list[int]) -> bool:
    """Return whether the criterion says that it counts the parts, as `12 sets` does."""
    target = case.criterion.target
    words = case.criterion.title.lower()
    if target:
        words += f" {target.text.lower()}"
    names = " ".join(key(table.names[part]) for part in parts)
    return any(noun in names for noun in _PLURAL_OF_A_PART.findall(words)) or " items" in words


def balances_over_time(case: Case) -> Iterator[Doubt]:
    """Doubt a sum of balances that has one account on several days."""
    spec = case.spec
    if spec.statistic != "sum" or spec.daily or spec.weekly or not OF_A_MOMENT.search(spec.field):
        return
    if spec.once_per or case.is_settled("repeats"):
        return
    for table, start, numbers in case.rows.timeline.by_table(case.used.positions[-SAMPLE:]):
        for column in columns_named(table, ACCOUNT):
            if accounts := _group(table, [column], [number - start for number in numbers]):
                row = accounts[-1][-1]
                account = code(table.cells(column)[row])
                cause = f"{account} has {len(accounts[-1])} values of {code(spec.field)}, and the newest may be enough."
                choices = [Choice.of(f"once-per: {table.names[column]}"), as_written("repeats")]
                yield Doubt.between(choices, cause, table.cite(row))
                return


def snapshots(case: Case) -> Iterator[Doubt]:
    """Doubt files of one shape that list the same things, as exports of a task list do."""
    spec = case.spec
    if case.is_settled("files") or spec.daily or spec.weekly or spec.statistic in (*_UNMOVED_BY_REPEATS, "rate"):
        return
    for *_, older, newest in of_one_shape(case.rows.timeline.tables):
        column = _shared_key(case, older, newest)
        if column is not None:
            files = f"{older.file.path} and {newest.file.path}"
            cause = f"{files} list the same things by {code(newest.names[column])}, as snapshots do."
            yield Doubt.between([Choice.of("treat: files as snapshots"), as_written("files")], cause, newest.cite(0))


def _shared_key(case: Case, older: Table, newest: Table) -> int | None:
    """Return the column that names each row once, and has mostly the same names in both tables."""
    datings = case.rows.timeline.datings
    has_state = bool(columns_named(newest, _STATE))
    if not len(older) or not len(newest) or older.file is newest.file:
        return None
    has_dates = datings[newest].column is not None
    is_a_days_own = not has_dates and case.spec.is_windowed
    is_a_sequel = has_dates and min(datings[newest].stamps) > min(datings[older].stamps)
    if not has_state and (is_a_days_own or is_a_sequel or (has_dates and _holds_all(newest, older))):
        return None
    keys = columns_named(newest, _ID)
    if not is_a_days_own:  # A checklist has the same names each day.
        keys += columns_named(newest, _NAME)
    for column in (column for column in keys if newest.names[column] in older.names):
        new = newest.cells(column)
        old = older.cells(older.names.index(newest.names[column]))
        is_unique = len(set(new)) == len(new) and len(set(old)) == len(old)
        if is_unique and len(set(new) & set(old)) * 2 >= min(len(new), len(old)):
            return column
    return None


def _holds_all(newest: Table, older: Table) -> bool:
    """Return whether every row of the older table is in the newest unchanged, so that it is only a copy."""
    new_rows = set(zip(*map(newest.cells, range(len(newest.names))), strict=True))
    return new_rows.issuperset(zip(*map(older.cells, range(len(older.names))), strict=True))
