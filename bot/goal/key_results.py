"""Makes a criterion of whatever is labelled as a key result, in any layout, and a group of its objective."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from bot.goal.blocks import criteria_in, criteria_in_lists, criterion_of, has_procedure
from bot.goal.inline import cells, column_keys, title_of
from bot.goal.lines import METHODS, Line, lines_and_prose
from bot.goal.tables import criteria_in_table
from bot.goal.tree import Node, section_end
from bot.goal.written import WrittenCriterion

MOST_COMPARED = 2_000
"""More key results than this are past the limit on criteria in any case."""

# "Key Result 1.1: ...", "KR2 ...", "O1-KR2 ..." or "🎯 Key result: ...".
_LABEL = re.compile(
    r"\W*(?:O\d{1,2}\W{0,3})?(?:(?i:key[ -]result(?: no\.?)?)|KR|K\.R\.?)"
    r"(?:[ #-]{0,2}(?P<number>\d{1,2}(?:\.\d{1,2})*[a-z]?)\b| [A-Z]\b)?"
    r"(?P<mark> ?(?:\([^()]*\))?[:：.)\]]| [-–—])?(?= |$) *(?P<words>.*)"
)
_INHERITED = ("from", "by", "hidden")
_OBJECTIVE = re.compile(r"\W*(?:(?i:objective)\b|O\d{1,2}\b)")
_OKRS = re.compile(r"\bOKRs?\b|(?i:\bobjectives$)")


def with_key_results(criteria: list[WrittenCriterion], nodes: list[Node], anywhere: bool) -> list[WrittenCriterion]:
    """Return the criteria, with each key result as one of them, in the order of the file.

    A key result counts inside a criterion or under an objective. With `anywhere`, it counts wherever it stands.
    """
    labelled = list(islice(_labelled_in(nodes, anywhere), MOST_COMPARED))
    results = [result for result, under_objective in labelled if under_objective or _overlaps(result, criteria)]
    if not results:
        return criteria
    by_line = {result.line: result for result in results}
    kept: list[WrittenCriterion] = []
    for criterion in criteria:
        inner = [result for result in results if criterion.line < result.line <= criterion.end]
        if inner:
            kept += _rest_of_objective(criterion, inner, nodes)
        elif criterion.line in by_line and by_line[criterion.line].end <= criterion.end:
            by_line[criterion.line] = criterion
        elif not _overlaps(criterion, results) and not _heads(criterion, criteria, by_line):
            kept.append(criterion)
    return sorted([*kept, *by_line.values()], key=lambda criterion: criterion.line)


def _is_labelled(markdown: str, in_prose: bool = False) -> bool:
    """Return whether the text opens with a key result's label. "KR2 is late" in a paragraph only mentions one."""
    label = _LABEL.fullmatch(title_of(markdown.partition("\n")[0])[:1_000])
    if not label or not (label["number"] or label["mark"]):
        return False
    if in_prose and not label["mark"] and not markdown.startswith(("**", "__")):
        return False
    is_reference = not re.search(r"[^\W\d]", re.sub(r"\b(?:KR|O)(?=[ \d-])", "", label["words"]))
    return not is_reference or bool(label["number"] and not label["words"])


def _labelled_in(nodes: list[Node], under_objective: bool) -> Iterator[tuple[WrittenCriterion, bool]]:
    """Yield each key result among the blocks, and whether it stands under an objective."""
    index = 0
    after_objective = False
    while index < len(nodes):
        node = nodes[index]
        stop = index + 1
        after_objective = after_objective or bool(_OBJECTIVE.match(title_of(node.text)))
        under = under_objective or after_objective
        if node.kind == "heading":
            stop = section_end(nodes, index)
            body = nodes[index + 1 : stop]
            labelled = _is_labelled(node.text)
            after_objective = bool(_OBJECTIVE.match(title_of(node.text))) or (after_objective and labelled)
            opens_okrs = node.level > 1 and bool(_OKRS.search(title_of(node.text)))
            is_title = node.level == 1 and index == 0
            under = under_objective or opens_okrs or (after_objective and not is_title)
            yield from _outermost(criterion_of(node.text, node, body), labelled, body, under)
        elif node.kind == "list":
            yield from _labelled_items(node, under)
        elif node.kind == "table":
            yield from ((row, under) for row in _labelled_rows(node))
        elif node.kind == "paragraph":
            yield from ((line, under) for line in _labelled_lines(node, nodes[stop : stop + 1]))
        else:
            yield from _labelled_in(node.children, under)
        index = stop


def _outermost(
    whole: WrittenCriterion, labelled: bool, body: list[Node], under: bool
) -> Iterator[tuple[WrittenCriterion, bool]]:
    """Yield a labelled heading or item as one key result, unless it groups others or several checks."""
    inner = list(_labelled_in(body, under))
    if not labelled or inner:
        yield from inner
    elif sum(line.key in METHODS for line in whole.lines) > 1 and not has_procedure(body):
        yield from ((criterion, under) for criterion in criteria_in(body))
    else:
        yield whole, under


def _labelled_items(list_node: Node, under: bool) -> Iterator[tuple[WrittenCriterion, bool]]:
    by_line = {criterion.line: criterion for criterion in criteria_in_lists([list_node])}
    for item in list_node.children:
        opening = "".join(child.text for child in item.children[:1])
        under = under or bool(_OBJECTIVE.match(title_of(opening)))
        if not _is_labelled(opening):
            yield from _labelled_in(item.children, under)
        else:
            whole = by_line.get(item.line) or criterion_of(opening, item, item.children[1:])
            yield from _outermost(whole, True, item.children[1:], under)


def _labelled_rows(table: Node) -> Iterator[WrittenCriterion]:
    has_column = any(re.fullmatch(r"key results?|krs?", key) for key in column_keys(table.children[0].text))
    lines = {row.line for row in table.children[1:] if has_column or any(map(_is_labelled, cells(row.text)[:2]))}
    if lines:
        yield from (row for row in criteria_in_table(table) if row.line in lines)


def _labelled_lines(paragraph: Node, below: list[Node]) -> Iterator[WrittenCriterion]:
    """Yield each labelled line with the lines below it. The last also takes a list of procedure lines that follows."""
    lines = paragraph.text.split("\n")
    starts = [index for index, line in enumerate(lines) if _is_labelled(line.strip(), in_prose=True)]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        line = paragraph.line + start
        rest = replace(paragraph, text="\n".join(lines[start + 1 : stop]), line=line + 1, end=paragraph.line + stop - 1)
        result = WrittenCriterion(title_of(lines[start]), line, rest.end, list(lines_and_prose([rest])))
        if stop == len(lines) and has_procedure(below) and below[0].kind == "list":
            result.body += lines_and_prose(below)
            result.end = below[0].end
        yield result


def _rest_of_objective(
    objective: WrittenCriterion, results: list[WrittenCriterion], nodes: list[Node]
) -> Iterator[WrittenCriterion]:
    """Yield what has a check of its own beside an objective's key results, so that no check is lost.

    The key results take over the objective's lines on evidence, deadline and hiding.
    """
    first = results[0].line
    others = [
        criterion
        for criterion in criteria_in(_blocks_within(nodes, objective))
        if criterion.has_method and not _overlaps(criterion, results)
    ]
    others = [other for other in others if other.line > first or other.title.partition(":")[0] not in METHODS]
    first = min([first, *(criterion.line for criterion in others)])
    own = WrittenCriterion(objective.title, objective.line, first - 1)
    own.body += [piece for piece in objective.body if isinstance(piece, Line) and piece.number < first]
    for result in results:
        own_keys = {line.key for line in result.lines}
        result.body += [line for line in own.lines if line.key in _INHERITED and line.key not in own_keys]
    if own.has_method:
        yield own
    yield from others


def _blocks_within(nodes: list[Node], criterion: WrittenCriterion) -> list[Node]:
    """Return the outermost blocks that lie below a criterion's first line."""
    blocks = []
    for node in nodes:
        if criterion.line < node.line and node.end <= criterion.end:
            blocks.append(node)
        elif node.line <= criterion.end and criterion.line <= node.end:
            blocks += _blocks_within(node.children, criterion)
    return blocks


def _overlaps(criterion: WrittenCriterion, results: list[WrittenCriterion]) -> bool:
    return any(criterion.line <= result.end and result.line <= criterion.end for result in results)


def _heads(criterion: WrittenCriterion, criteria: list[WrittenCriterion], results: dict[int, WrittenCriterion]) -> bool:
    """Return whether this is an objective with no check, whose key results follow it at its own level."""
    if criterion.has_method or not _OBJECTIVE.match(criterion.title):
        return False
    later = [line for line in (*results, *(other.line for other in criteria)) if line > criterion.line]
    return min(later, default=0) in results
