"""The criteria inside a section: list items, table rows and sub-headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.goal.inline import cells, column_keys, title_of
from bot.goal.lines import KEYS, METHODS, Line, is_procedure, opening_line, pieces
from bot.goal.tree import LABEL, Node

_WORDED = ("paragraph", "heading")
_NUMBERING = re.compile(r"|#|no\.?|nr\.?|id|ref|status|done|priority|owner")
_NAMING = re.compile(r"criteri|key result|requirement|description|title")
_CODE = re.compile(r"[A-Za-z]{0,4}[ #-]?[\d.-]+|\W*")
_STATEMENT = re.compile(r"(?i:scenario(?: outline)?\b[^:]{0,9}:)|(?:AC|KR|SC)[ -]?\d")


@dataclass
class WrittenCriterion:
    """One criterion as it is written, before its lines are understood."""

    title: str
    line: int
    end: int
    body: list[Line | str] = field(default_factory=list)
    row: bool = False

    @property
    def lines(self) -> list[Line]:
        return [piece for piece in self.body if isinstance(piece, Line)]

    @property
    def has_method(self) -> bool:
        return any(line.key in METHODS for line in self.lines)


def extent(nodes: list[Node], at: int) -> int:
    """The index at which the section of the heading at `at` ends."""
    ends = (n for n in range(at + 1, len(nodes)) if nodes[n].kind == "heading" and nodes[n].level <= nodes[at].level)
    return next(ends, len(nodes))


def entries(nodes: list[Node]) -> list[WrittenCriterion]:
    found: list[WrittenCriterion] = []
    at = 0
    while at < len(nodes):
        node, stop = nodes[at], at + 1
        if node.kind == "heading":
            stop = extent(nodes, at)
            found += _under_heading(node, nodes[at + 1 : stop])
        elif node.kind == "list":
            while stop < len(nodes) and nodes[stop].kind in ("list", "fence"):
                stop += 1
            found += _items(nodes[at:stop])
        elif node.kind == "table":
            found += _rows(node)
        elif node.kind == "paragraph" and stop < len(nodes) and _opens_with_method(nodes[stop]):
            stop += 1
            found.append(_entry(node.text, node, nodes[at + 1 : stop]))
        at = stop
    return found


def statements(nodes: list[Node]) -> list[WrittenCriterion]:
    """For a section with no list, table or sub-heading: its scenarios and its labelled paragraphs."""
    found: list[WrittenCriterion] = []
    named = False
    for node in nodes:
        if node.kind not in _WORDED:
            if found and named:
                found[-1].body += pieces([node])
                found[-1].end = node.end
            continue
        for number, text in enumerate(node.text.split("\n"), node.line):
            words = title_of(text)
            labelled = bool(words and (node.kind == "heading" or _STATEMENT.match(words)))
            if labelled or (words.lower().startswith("given ") and not named):
                found.append(WrittenCriterion(words, number, number))
                named = labelled
            elif found and (named or number == found[-1].end + 1 or re.match(r"(?i)(when|then|and|but) ", words)):
                found[-1].body.append(text)
                found[-1].end = number
    return found


def has_procedure(nodes: list[Node]) -> bool:
    """Whether these blocks hold a procedure line of their own, not one that belongs to an item or a heading in them."""
    for node in nodes:
        if node.kind == "heading":
            break
        if node.kind == "list" and any(is_procedure(item) for item in _outermost(node)):
            return True
        if node.kind == "paragraph" and any(isinstance(p, Line) and p.key in METHODS for p in pieces([node])):
            return True
    return False


def _outermost(items: Node) -> list[Node]:
    return [item for item in items.children if item.level <= items.children[0].level]


def _opens_with_method(node: Node) -> bool:
    items = node.children if node.kind == "list" else []
    lines = [piece for piece in pieces(items) if isinstance(piece, Line)] if all(map(is_procedure, items)) else []
    return sum(line.key in METHODS for line in lines) == 1


def _under_heading(heading: Node, nodes: list[Node]) -> list[WrittenCriterion]:
    """The heading as one criterion or, if it is only a group, the criteria in it."""
    while nodes and nodes[-1].kind == "hr":
        nodes = nodes[:-1]
    opening = nodes[0] if nodes else heading
    if not title_of(heading.text) or opening.kind == "table":
        return entries(nodes)
    if opening.kind == "list" and not has_procedure([opening]):
        indented = len(nodes) > 1 and nodes[1].kind == "list" and nodes[1].children[0].level > opening.children[0].level
        if indented or not has_procedure(nodes):
            return entries(nodes)
    elif not has_procedure(nodes) and _is_group(heading, nodes, inner := entries(nodes)):
        return inner
    return [_entry(heading.text, heading, nodes)]


def _is_group(heading: Node, nodes: list[Node], inner: list[WrittenCriterion]) -> bool:
    """For a heading with no procedure line of its own. One sub-heading below its prose may hold that for it."""
    if heading.level == LABEL or (nodes and nodes[0].kind == "heading" and nodes[0].level < LABEL):
        return True
    checked = [entry.line for entry in inner if entry.has_method]
    return len(checked) > 1 or not set(checked) <= {node.line for node in nodes if node.kind == "heading"}


def _items(blocks: list[Node]) -> Iterator[WrittenCriterion]:
    for item, *strays in _grouped(blocks):
        opening, *rest = item.children or [item]
        if opening.kind not in _WORDED:
            yield from entries(item.children)
            continue
        first, *more = list(pieces([replace(item, children=[opening])])) or [""]
        title_lines = more[0].number - opening.line if more and isinstance(more[0], Line) else None
        entry = _entry("\n".join(opening.text.split("\n")[:title_lines]), item, [*rest, *strays])
        may_be_a_slip = isinstance(first, Line) and first.lower_case and first.key not in KEYS
        if title_lines:
            entry.body[:0] = more
        if may_be_a_slip or _is_method(item):
            entry.body.insert(0, first)
        if entry.title:
            yield entry


def _grouped(blocks: list[Node]) -> list[list[Node]]:
    """Each item, with those below that belong to it though they are indented too little for Markdown to nest them."""
    groups: list[list[Node]] = []
    for block in blocks:
        if block.kind == "fence" and is_procedure(groups[-1][-1]):
            groups[-1].append(block)
        for item in block.children:
            if groups and _belongs(item, groups[-1][0]):
                groups[-1].append(item)
            else:
                groups.append([item])
    return groups


def _belongs(item: Node, above: Node) -> bool:
    indent = item.level - above.level
    return indent > 1 or (is_procedure(item) and (indent == 1 or (_is_method(above) and not _is_method(item))))


def _is_method(item: Node) -> bool:
    """Whether an item with no title is its own procedure: `- run: make test`."""
    line = opening_line(item)
    return bool(line and line.lower_case and line.key in METHODS and line.value)


def _entry(title: str, first: Node, nodes: list[Node]) -> WrittenCriterion:
    return WrittenCriterion(title_of(title), first.line, max(node.end for node in [first, *nodes]), list(pieces(nodes)))


def _rows(table: Node) -> Iterator[WrittenCriterion]:
    header = column_keys(table.children[0].text)
    for row in table.children[1:]:
        values = cells(row.text)
        filled = [Line(key, cell, row.line) for key, cell in zip(header, values, strict=False) if cell.strip(" -–—")]
        if title := _row_title(filled, led_by_measure=header[0] == "measure"):
            yield WrittenCriterion(
                title_of(title.value), row.line, row.line, [*filled, *values[len(header) :]], row=True
            )


def _row_title(filled: list[Line], led_by_measure: bool) -> Line | None:
    """The cell under a name such as Criterion, else the first that is words, else the first that isn't a number."""
    worded = [c for c in filled if (c.key not in KEYS or c.key == "measure") and not _CODE.fullmatch(title_of(c.value))]
    likely = [c for c in worded if not _NUMBERING.fullmatch(c.key) and c.key != "measure"]
    named = [c for c in likely if _NAMING.search(c.key)]
    if led_by_measure and not any(c.key == "name" for c in likely):
        likely = []
    others = [c for c in filled if not _NUMBERING.fullmatch(c.key) and title_of(c.value)]
    return next(iter(named or likely or worded or others), None)
