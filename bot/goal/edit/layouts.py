"""Decides where new lines go, in each layout that criteria can have."""

import re
from collections.abc import Sequence
from itertools import takewhile

from bot.core.idyll import Criterion
from bot.goal.edit import spelling
from bot.goal.edit.spelling import NewCriterion, ProcedureLine
from bot.goal.inline import CODE_SPAN, cells, column_keys, title_of
from bot.goal.lines import Line, is_procedure, lines_in
from bot.goal.sections import find_headings
from bot.goal.tree import Node, walk, without_comments

Patch = dict[int, list[str]]
"""For each line number that changes, the lines that stand in its place."""

# These match the start of a line, with any indent and any ">" of a block quote.
_INDENT = re.compile(r"[> \t]*")
_BULLET = re.compile(r"[> \t]*[-*+][ \t]+")
_ANY_ITEM_MARKER = re.compile(r"[> \t\xa0]*(?:\d+[.)]|\S)[ \t\xa0]*")  # "- ", "12. " or "• "
_ROW_START = re.compile(r"[> \t]*\|?")


def plan_lines(criterion: Criterion, new_lines: Sequence[ProcedureLine], lines: list[str], nodes: list[Node]) -> Patch:
    """Plan how to give a criterion procedure lines. `lines` and `nodes` are those of the whole file."""
    for node in walk(nodes):
        if node.kind == "table" and node.line < criterion.line <= node.end:
            return _plan_cells(criterion, new_lines, lines, node.line)
    blocks = [node for node in walk(nodes) if criterion.line <= node.line and node.end <= criterion.end]
    replaceable = {line.number: line for line in lines_in(blocks) if line.number > criterion.line and line.value}
    patch: Patch = {}
    additions = []
    for key, value in new_lines:
        if old := _line_to_replace(key, replaceable, lines):
            del replaceable[old.number]
            before, _, after = lines[old.number - 1].rpartition(old.value)
            patch[old.number] = [before + value + after]
        else:
            additions.append(f"{key}: {value}")
    if additions:
        number, bullet = _insertion_point(criterion, blocks, lines)
        number = _past_comment(number, lines)
        replacement = patch.setdefault(number, [lines[number - 1]])
        replacement.extend(bullet + addition for addition in additions)
        if _needs_blank_line(number, criterion, blocks, lines):
            replacement.append(_prefix(_INDENT, bullet).rstrip())
    return patch


def _line_to_replace(key: str, replaceable: dict[int, Line], lines: list[str]) -> Line | None:
    """Return the first line with this key whose whole value stands on one line of the file."""
    for line in replaceable.values():
        if line.key == key and line.value in lines[line.number - 1]:
            return line
    return None


def _insertion_point(criterion: Criterion, blocks: list[Node], lines: list[str]) -> tuple[int, str]:
    """Return the line after which new lines go, and the bullet for each. They join the procedure lines, if any."""
    items = [block for block in blocks if block.kind == "item"]
    procedure_items = [item for item in items if is_procedure(item)]
    for item in procedure_items:
        bullet = _prefix(_BULLET, lines[item.line - 1])
        if bullet and item.line > criterion.line:
            siblings = [other for other in procedure_items if other.level == item.level]
            return max(sibling.end for sibling in siblings), bullet
    first_line = lines[criterion.line - 1]
    if any(item.line == criterion.line for item in items):
        indent = re.sub(r"[^>\t]", " ", _prefix(_ANY_ITEM_MARKER, first_line))
        return criterion.end, indent.ljust(2) + "- "
    bullet = _prefix(_INDENT, first_line) + "- "
    if blocks and blocks[0].kind == "heading":
        return blocks[0].end, bullet
    return criterion.end, bullet


def _needs_blank_line(number: int, criterion: Criterion, blocks: list[Node], lines: list[str]) -> bool:
    """Return whether the text below line `number` would be read as more of the last item that is added there."""
    if number >= len(lines) or not lines[number].strip("> \t"):
        return False
    if any(block.kind == "item" and block.line == number + 1 for block in blocks):
        return False
    return number < criterion.end or blocks[0].kind == "heading"


def _plan_cells(criterion: Criterion, new_lines: Sequence[ProcedureLine], lines: list[str], header_line: int) -> Patch:
    """Plan how to put the values in the criterion's row. The cell that holds its title is never overwritten.

    A key with no column gets one. The other rows needn't grow, because a short row ends in empty cells.
    """
    header = lines[header_line - 1]
    divider = lines[header_line]
    row = lines[criterion.line - 1]
    keys = column_keys(header.lstrip("> \t"))
    title_column = _title_column(row, criterion.title)
    free_columns = [column for column in range(len(keys)) if column != title_column]
    for key, value in new_lines:
        column = next((free for free in free_columns if keys[free] == key), None)
        if column is None:
            column = len(keys)
            keys.append(key)
            header = _with_cell(header, column, key)
            divider = _with_cell(divider, column, "---")
        else:
            free_columns.remove(column)
        row = _with_cell(row, column, value.replace("|", "\\|"))
    return {header_line: [header], header_line + 1: [divider], criterion.line: [row]}


def _title_column(row: str, title: str) -> int | None:
    for column, cell in enumerate(cells(row.lstrip("> \t"))):
        if title_of(cell) == title:
            return column
    return None


def _with_cell(row: str, column: int, value: str) -> str:
    """Return the row with `value` in a column. A row that is too short gains empty cells first."""
    first_start = len(_prefix(_ROW_START, row))
    after_pipes = [match.end() for match in re.finditer(rf"{CODE_SPAN}|\\.|\|", row) if match[0] == "|"]
    cell_starts = [first_start, *(position for position in after_pipes if position > first_start)]
    if len(cell_starts) <= column + 1:
        return _with_cell(row.rstrip() + " |", column, value)
    start = cell_starts[column]
    closing_pipe = cell_starts[column + 1] - 1
    return f"{row[:start]} {value} {row[closing_pipe:]}"


def plan_criteria(criteria: Sequence[NewCriterion], setting: str, lines: list[str], nodes: list[Node]) -> Patch:
    """Plan a list below the criteria's heading and its opening paragraphs, or else a new section at the end."""
    additions = []
    for criterion in criteria:
        additions.append(f"- {spelling.title(criterion.title)}")
        additions += [f"  - {key}: {value}" for key, value in map(spelling.spelled, criterion.lines)]
    if heading := _top_level_criteria_heading(nodes, setting):
        below = nodes[nodes.index(heading) + 1 :]
        introduction = takewhile(lambda node: node.kind == "paragraph", below)
        number = _past_comment(max(node.end for node in [heading, *introduction]), lines)
    else:
        number = _last_line_with_text(lines)
        additions = ["## Acceptance criteria", "", *additions]
    if number == len(lines) or lines[number].strip():
        additions.append("")
    return {number: [lines[number - 1], "", *additions]}


def _top_level_criteria_heading(nodes: list[Node], setting: str) -> Node | None:
    title = next((node for node in nodes if node.kind == "heading" and node.level == 1), None)
    for heading in find_headings(nodes, setting, title):
        if heading in nodes:
            return heading
    return None


def _last_line_with_text(lines: list[str]) -> int:
    return max((number for number, line in enumerate(lines, 1) if line.strip()), default=1)


def _past_comment(number: int, lines: list[str]) -> int:
    """Return `number` or, if a comment is still open at the end of that line, the line that closes it."""
    probe = "\0"
    with_probe = "\n".join([*lines[:number], probe, *lines[number:]])
    if probe in without_comments(with_probe):
        return number
    for later_number, line in enumerate(lines[number:], number + 1):
        if "-->" in line:
            return later_number
    return number


def _prefix(pattern: re.Pattern[str], line: str) -> str:
    """Return the start of the line that the pattern matches, which may be empty."""
    if match := pattern.match(line):
        return match[0]
    return ""
