"""Finds the rows that another file holds too: overlapping exports, copies of a file and sync conflicts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, groupby
from operator import eq

from bot.records.dates import DAY
from bot.records.table import File, Notes, Table
from bot.verify.measure.extras.extra import Extra, found, kept_rows, part_columns, plain_tables
from bot.verify.measure.rows import Rows

_COPY_MARK = re.compile(
    r"\.sync-conflict-[\w-]+"  # Syncthing
    r"| ?\([^()/]*(?:conflict|konflikt|conflit|copy|kopie|copie)[^()/]*\)"  # Dropbox, Nextcloud and Obsidian
    r"|[ _.-]+(?:conflict[\d_-]*|copy(?: \(?\d+\)?)?|kopie|copie|copia|backup|bak|old|orig)(?=\.\w+$)"
    r"|-(?:DESKTOP|LAPTOP)-\w+|-[\w’' ]*(?:MacBook|iMac)[\w -]*"  # OneDrive
    r"|(?<=/)Copy of ",
    re.IGNORECASE,
)
_COPY_FOLDER = re.compile(r"(?i)/(?:backups?|bak|old|cop(?:y|ies)|sicherung)/")
_NUMBER_MARK = re.compile(r"(?: ?\(\d{1,3}\)| \d)(?=\.\w+$)")
"""What a browser or iCloud adds to a name that is taken. A person may number two runs of one day so too."""


def find_copies(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    sure, unsure = rows.timeline.memo("copies", lambda: _copied_positions(rows))
    yield from found(rows, "copies", {each for each in sure if keep[each]}, "that another file repeats", sure=True)
    unsure = {each for each in unsure if keep[each]} | _at_one_moment(rows, keep, sure)
    yield from found(rows, "copies", unsure, "that may repeat another")


def _at_one_moment(rows: Rows, keep: list[bool], left_out: set[int]) -> set[int]:
    """Return the rows with the very time and value of the next: pasted twice, or exported again after an edit."""
    timeline = rows.timeline
    if not plain_tables(rows):
        return set()
    stamps = timeline.gather(lambda table: timeline.datings[table].stamps)
    kept_stamps = list(compress(stamps, keep))
    shared = {
        stamp for stamp in compress(kept_stamps, map(eq, kept_stamps, kept_stamps[1:])) if stamp > 0 and stamp % DAY
    }
    if not shared:
        return set()
    positions = [at for at in compress(timeline.positions, keep) if stamps[at] in shared and at not in left_out]
    can_repeat = {table: not part_columns(table) for table in plain_tables(rows)}
    repeated = set()
    for _, at_once in groupby(positions, stamps.__getitem__):
        last_like: dict[object, tuple[int, Table, list[str]]] = {}
        for position in at_once:
            table, row = timeline.row(position)
            if not can_repeat.get(table):
                continue
            cells = [table.cells(column)[row] for column in range(len(table.names))]
            likeness = (*table.names, *(cells[column] for column in rows.columns.get(table, ())))
            earlier = last_like.get(likeness)
            if earlier and (earlier[1] is not table or earlier[2] == cells):
                repeated.add(earlier[0])
            last_like[likeness] = (position, table, cells)
    return repeated


def _copied_positions(rows: Rows) -> tuple[set[int], set[int]]:
    """Return the positions of the rows that surely are copies, and of those that may be."""
    tables = plain_tables(rows)
    originals = _originals(rows)
    shapes = Counter(tuple(table.names) for table in tables)
    comparable = [table for table in tables if shapes[tuple(table.names)] > 1]
    if not comparable and not originals:
        return set(), set()

    positions = kept_rows(rows, [True] * len(rows.timeline.days))
    sure: set[int] = set()
    unsure: set[int] = set()
    comparable.sort(key=lambda table: table.file in originals)
    for table, repeated in _repeated_rows(rows, comparable).items():
        stamps = rows.timeline.datings[table].stamps
        is_a_stretch = len({stamps[row] for row in repeated}) > 1 and repeated[-1] - repeated[0] < len(repeated)
        for row in repeated:
            if stamps[row] % DAY or is_a_stretch or table.file in originals:
                sure.add(positions[table][row])
            else:
                unsure.add(positions[table][row])

    by_file = _positions_by_file(positions, {*originals, *originals.values()})
    for copy, original in originals.items():
        if copy.text.strip() == original.text.strip() and _is_named_as_copy(copy):
            sure |= by_file[copy]
        else:
            unsure |= _on_same_days(rows, by_file[copy], by_file[original])
    return sure, unsure - sure


def _is_named_as_copy(file: File) -> bool:
    return bool(_COPY_MARK.search(file.path) or _NUMBER_MARK.search(file.path))


def _originals(rows: Rows) -> dict[File, File]:
    """Return the files that may be copies, by their names or as twins in other folders, each with its original."""
    files = {table.file.path: table.file for table in plain_tables(rows)}
    for table in rows.timeline.tables:
        if isinstance(table, Notes):
            files.update((record.file.path, record.file) for record in table.records)
    originals = {}
    first_named: dict[str, File] = {}
    for path, file in files.items():
        name = path.rpartition("/")[2]
        twin = first_named.setdefault(name, file)
        if twin is not file and _backs_up(twin, file):
            originals[twin] = file
        elif twin is not file and (_backs_up(file, twin) or (twin.text == file.text and _is_dated_name(name))):
            originals[file] = twin
        elif not name.removesuffix(".md").replace("-", "").isdigit():
            original = files.get(_NUMBER_MARK.sub("", _COPY_MARK.sub("", path)), file)
            if original is not file:
                originals[file] = original
    return originals


def _backs_up(copy: File, original: File) -> bool:
    return _COPY_FOLDER.sub("/", copy.path) == original.path


def _is_dated_name(name: str) -> bool:
    """Return whether a name is a whole date, unlike `index.md` or `09.md`, which many folders have."""
    return bool(re.search(r"\d{4}", name))


def _repeated_rows(rows: Rows, tables: list[Table]) -> dict[Table, list[int]]:
    """Return the dated rows of each table that an earlier table has too, cell for cell."""
    first_with: dict[tuple[str, ...], dict[tuple[object, ...], Table]] = defaultdict(dict)
    repeated = defaultdict(list)
    for table in tables:
        seen = first_with[tuple(table.names)]
        stamps = rows.timeline.datings[table].stamps
        columns = map(table.cells, range(len(table.names)))
        for row, cells in enumerate(zip(stamps, *columns, strict=True)):
            if seen.setdefault(cells, table) is not table and stamps[row] > 0:
                repeated[table].append(row)
    return repeated


def _positions_by_file(positions: dict[Table, dict[int, int]], files: set[File]) -> dict[File, set[int]]:
    by_file = defaultdict(set)
    for table, by_row in positions.items():
        if isinstance(table, Notes):
            for row, position in by_row.items():
                if table.records[row].file in files:
                    by_file[table.records[row].file].add(position)
        elif table.file in files:
            by_file[table.file].update(by_row.values())
    return by_file


def _on_same_days(rows: Rows, copy: set[int], original: set[int]) -> set[int]:
    """Return the copy's rows from the days that the original has too."""
    days = rows.timeline.days
    covered = {days[position] for position in original}
    return {position for position in copy if days[position] in covered}
