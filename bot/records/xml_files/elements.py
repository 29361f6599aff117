"""Read any XML as records. An element's fields are its attributes and those of its children that hold only text."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import IO

from bot.core.xml_stream import XmlStream
from bot.records.names import key, suggests_date
from bot.records.table import LIST_SEPARATOR, File, Table
from bot.records.xml_files.rows import MAX_DEPTH, table_of, too_deep

MAX_ELEMENTS = 1_000_000
_PLUMBING = ("xmlns", "xsi:", "xml:")
Tags = tuple[str, ...]
"""The names of an element and of those around it, outermost first."""


@dataclass(slots=True)
class _Element:
    tags: Tags
    line: int
    fields: dict[str, str]
    text: list[str] = field(default_factory=list)
    children: list["_Element"] = field(default_factory=list)


def read_elements(data: IO[bytes], file: File) -> list[Table]:
    """Return a table for each place in the file's tree that holds records."""
    root = _parse(data, file.path)
    lists = _repeated_places(root)
    records: dict[Tags, list[_Element]] = defaultdict(list)
    _collect(root, lists, records, {})
    tables: dict[Tags, Table] = {}
    for tags in sorted(records, key=len):
        outer = [tables[tags[:depth]] for depth in range(1, len(tags)) if tags[:depth] in tables]
        elements = records[tags]
        table = table_of(file, [element.fields for element in elements], [element.line for element in elements])
        _tell_apart(table, tags[-1], outer)
        is_detail = any(tags[:depth] in lists and _is_dated(tables.get(tags[:depth])) for depth in range(len(tags)))
        table.counted = (tags in lists or not lists) and not is_detail
        tables[tags] = table
    return list(tables.values())


def _parse(data: IO[bytes], path: str) -> _Element:
    stream = XmlStream(path)
    opened = [_Element((), 1, {})]
    count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if count > MAX_ELEMENTS:
            raise stream.error(f"This XML is over the limit of {MAX_ELEMENTS:,} elements. Split it.")
        if len(opened) > MAX_DEPTH:
            raise too_deep(stream)
        fields = {_local(name): text.strip() for name, text in attributes.items() if not name.startswith(_PLUMBING)}
        element = _Element((*opened[-1].tags, _local(tag)), stream.parser.CurrentLineNumber, fields)
        opened[-1].children.append(element)
        opened.append(element)

    def end(tag: str) -> None:
        opened.pop()

    stream.read(data, start, end, lambda text: opened[-1].text.append(text))
    return opened[0].children[0]


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _repeated_places(element: _Element) -> set[Tags]:
    """Return the places at which some element has several children of one name."""
    counts = Counter(child.tags for child in element.children)
    repeated = {tags for tags, count in counts.items() if count > 1}
    return repeated.union(*map(_repeated_places, element.children))


def _collect(element: _Element, lists: set[Tags], records: dict[Tags, list[_Element]], dates: dict[str, str]) -> None:
    """Add an element and the lists below it to `records`. One with no date takes that of the record around it."""
    listed = _take_in_children(element, element, lists, prefix="")
    own_dates = {name: text for name, text in element.fields.items() if suggests_date(name)}
    if element.fields:
        element.fields |= own_dates or dates
        records[element.tags].append(element)
    for child in listed:
        _collect(child, lists, records, own_dates or dates)


def _take_in_children(record: _Element, element: _Element, lists: set[Tags], prefix: str) -> list[_Element]:
    """Make fields of an element's text and of all below it that occurs once. Return the children that are records."""
    if text := "".join(element.text).strip():
        name = prefix.rstrip(".") or element.tags[-1]
        record.fields[name] = LIST_SEPARATOR.join(filter(None, [record.fields.get(name), text]))
    listed = []
    for child in element.children:
        is_word = not child.fields and not child.children and any(map(str.isalpha, "".join(child.text).strip()[:1]))
        if child.tags in lists and not is_word:
            listed.append(child)
            continue
        inner = f"{prefix}{child.tags[-1]}."
        record.fields |= {inner + name: text for name, text in child.fields.items()}
        listed += _take_in_children(record, child, lists, inner)
    return listed


def _tell_apart(table: Table, tag: str, outer: list[Table]) -> None:
    """Rename a field that a record around it has too, as `lap.distance`, so that a total isn't added to its parts."""
    taken = {key(name.rpartition(".")[2]) for other in outer for name in other.names if not suggests_date(name)}
    for column, name in enumerate(table.names):
        if key(name.rpartition(".")[2]) in taken:
            table.names[column] = f"{tag}.{name}"


def _is_dated(table: Table | None) -> bool:
    return table is not None and any(map(suggests_date, table.names))
