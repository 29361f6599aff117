"""Finds the criteria among a section's blocks: sub-headings, list items, table rows and paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.goal.inline import title_of
from bot.goal.lines import KEYS, METHODS, Line, is_procedure, lines_and_prose, lines_in, opening_line
from bot.goal.tables import criteria_in_table
from bot.goal.tree import LABEL_LEVEL, Node, section_end
from bot.goal.written import WrittenCriterion

_TEXT_KINDS = ("paragraph", "heading")
# "Scenario: ...", "Scenario Outline 2: ...", "AC-1 ..." or "KR2 ...".
_STATEMENT_LABEL = re.compile(r"(?i:scenario(?: outline)?\b[^:]{0,9}:)|(?:AC|KR|SC)[ -]?\d")
_SCENARIO_CLAUSE = re.compile(r"(?i)(when|then|and|but) ")


def criteria_in(nodes: list[Node]) -> list[WrittenCriterion]:
    """Return the criteria written as sub-headings, list items, table rows, or paragraphs with a procedure below."""
    criteria: list[WrittenCriterion] = []
    start = 0
    while start < len(nodes):
        node = nodes[start]
        stop = start + 1
        if node.kind == "heading":
            stop = section_end(nodes, start)
            criteria += _criteria_under_heading(node, nodes[start + 1 : stop])
        elif node.kind == "list":
            while stop < len(nodes) and nodes[stop].kind in ("list", "fence"):
                stop += 1
            criteria += criteria_in_lists(nodes[start:stop])
        elif node.kind == "table":
            criteria += criteria_in_table(node)
        elif node.kind == "paragraph" and stop < len(nodes) and _is_one_procedure(nodes[stop]):
            criteria.append(criterion_of(node.text, node, [nodes[stop]]))
            stop += 1
        start = stop
    return criteria


def statements_in(nodes: list[Node]) -> list[WrittenCriterion]:
    """Return the scenarios and labelled paragraphs of a section that has no list, table or sub-heading of criteria.

    A labelled statement takes everything up to the next label. One that only opens with "Given" takes the lines
    straight below it, and its later When and Then clauses.
    """
    statements: list[WrittenCriterion] = []
    under_label = False
    for node in nodes:
        if node.kind not in _TEXT_KINDS:
            if under_label:
                statements[-1].body += lines_and_prose([node])
                statements[-1].end = node.end
            continue
        for number, text in enumerate(node.text.split("\n"), node.line):
            words = title_of(text)
            has_label = bool(words and (node.kind == "heading" or _STATEMENT_LABEL.match(words)))
            if has_label or (words.lower().startswith("given ") and not under_label):
                statements.append(WrittenCriterion(words, number, number))
                under_label = has_label
            elif statements and (under_label or number == statements[-1].end + 1 or _SCENARIO_CLAUSE.match(words)):
                statements[-1].body.append(text)
                statements[-1].end = number
    return statements


def has_procedure(nodes: list[Node]) -> bool:
    """Return whether the blocks hold a procedure line of their own, not one of an item or a heading among them."""
    for node in nodes:
        if node.kind == "heading":
            break
        if node.kind == "list" and any(is_procedure(item) for item in _least_indented_items(node)):
            return True
        if node.kind == "paragraph" and any(line.key in METHODS for line in lines_in([node])):
            return True
    return False


def _least_indented_items(list_node: Node) -> list[Node]:
    items = list_node.children
    return [item for item in items if item.level <= items[0].level]


def _is_one_procedure(node: Node) -> bool:
    """Return whether a block is a list of nothing but procedure lines, with exactly one method among them."""
    if node.kind != "list" or not all(is_procedure(item) for item in node.children):
        return False
    methods = [line for line in lines_in(node.children) if line.key in METHODS]
    return len(methods) == 1


def criterion_of(title: str, first_node: Node, body: list[Node]) -> WrittenCriterion:
    end = max(node.end for node in [first_node, *body])
    return WrittenCriterion(title_of(title), first_node.line, end, list(lines_and_prose(body)))


def _criteria_under_heading(heading: Node, body: list[Node]) -> list[WrittenCriterion]:
    """Return the heading as one criterion or, if it only groups others, the criteria under it."""
    while body and body[-1].kind == "hr":
        body = body[:-1]
    if not title_of(heading.text) or _starts_with(body, "table"):
        return criteria_in(body)
    if _starts_with(body, "list") and not has_procedure(body[:1]):
        if _second_list_is_indented(body) or not has_procedure(body):
            return criteria_in(body)
    elif not has_procedure(body):
        inner = criteria_in(body)
        if _is_group(heading, body, inner):
            return inner
    return [criterion_of(heading.text, heading, body)]


def _starts_with(nodes: list[Node], kind: str) -> bool:
    return bool(nodes) and nodes[0].kind == kind


def _second_list_is_indented(body: list[Node]) -> bool:
    """Return whether the opening list is followed by one that is indented more, and so belongs to its last item."""
    return _starts_with(body[1:], "list") and body[1].children[0].level > body[0].children[0].level


def _is_group(heading: Node, body: list[Node], inner: list[WrittenCriterion]) -> bool:
    """Return whether a heading with no procedure line of its own only groups the `inner` criteria.

    It is still one criterion if a single sub-heading below its prose holds the procedure for it.
    """
    if heading.level == LABEL_LEVEL or (body and body[0].is_real_heading):
        return True
    with_method = [criterion for criterion in inner if criterion.has_method]
    sub_heading_lines = {node.line for node in body if node.kind == "heading"}
    return len(with_method) > 1 or any(criterion.line not in sub_heading_lines for criterion in with_method)


def criteria_in_lists(blocks: list[Node]) -> Iterator[WrittenCriterion]:
    for item, *attached in _group_items(blocks):
        if not item.children or item.children[0].kind not in _TEXT_KINDS:
            yield from criteria_in(item.children)
            continue
        criterion = _item_as_criterion(item, attached)
        if criterion.title:
            yield criterion


def _item_as_criterion(item: Node, attached: list[Node]) -> WrittenCriterion:
    """Read an item whose first block is text. The title is that text, up to a `key: value` line below its start."""
    opening, *rest = item.children
    first_piece, *later_pieces = list(lines_and_prose([replace(item, children=[opening])])) or [""]
    title = opening.text
    leading: list[Line | str] = []
    if _may_be_typo(first_piece) or _is_bare_method(item):
        leading.append(first_piece)
    if later_pieces and isinstance(later_pieces[0], Line):
        title_height = later_pieces[0].number - opening.line
        title = "\n".join(opening.text.split("\n")[:title_height])
        leading += later_pieces
    criterion = criterion_of(title, item, [*rest, *attached])
    criterion.body = leading + criterion.body
    return criterion


def _may_be_typo(piece: Line | str) -> bool:
    return isinstance(piece, Line) and piece.lower_case and piece.key not in KEYS


def _group_items(blocks: list[Node]) -> list[list[Node]]:
    """Group each item with the blocks below that belong to it, though they are indented too little to be nested."""
    groups: list[list[Node]] = []
    for block in blocks:
        if block.kind == "fence" and is_procedure(groups[-1][-1]):
            groups[-1].append(block)
        for item in block.children:
            if groups and _belongs_to(item, groups[-1][0]):
                groups[-1].append(item)
            else:
                groups.append([item])
    return groups


def _belongs_to(item: Node, above: Node) -> bool:
    indent = item.level - above.level
    if indent > 1:
        return True
    if not is_procedure(item):
        return False
    return indent == 1 or (_is_bare_method(above) and not _is_bare_method(item))


def _is_bare_method(item: Node) -> bool:
    """Return whether an item has no title and is its own procedure, like `- run: make test`."""
    line = opening_line(item)
    return bool(line and line.lower_case and line.key in METHODS and line.value)
