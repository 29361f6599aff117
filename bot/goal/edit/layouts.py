"""Where new lines go, in each layout that criteria have."""

import re
from collections.abc import Sequence
from itertools import takewhile

from bot.core.idyll import Criterion
from bot.goal.edit import spelling
from bot.goal.edit.spelling import NewCriterion, ProcedureLine
from bot.goal.inline import CODE_SPAN, cells, column_keys, title_of
from bot.goal.lines import Line, is_procedure, pieces
from bot.goal.sections import find_headings
from bot.goal.tree import Node, walk, without_comments

Patch = dict[int, list[str]]
"""By line number, the lines that stand in its place."""

_QUOTE = re.compile(r"[> \t]*")
_BULLET = re.compile(r"[> \t]*[-*+][ \t]+")
_MARKER = re.compile(r"[> \t\xa0]*(?:\d+[.)]|\S)[ \t\xa0]*")


def under(criterion: Criterion, steps: Sequence[ProcedureLine], lines: list[str], nodes: list[Node]) -> Patch:
    for table in (node for node in walk(nodes) if node.kind == "table"):
        if table.line < criterion.line <= table.end:
            return _in_row(criterion, steps, lines, table.line)
    own = [node for node in walk(nodes) if criterion.line <= node.line and node.end <= criterion.end]
    old = {p.number: p for p in pieces(own) if isinstance(p, Line) and p.number > criterion.line and p.value}
    patch, fresh = Patch(), []
    for key, value in steps:
        if same := next((p for p in old.values() if p.key == key and p.value in lines[p.number - 1]), None):
            before, _, after = lines[old.pop(same.number).number - 1].rpartition(same.value)
            patch[same.number] = [before + value + after]
        else:
            fresh.append(f"{key}: {value}")
    if fresh:
        at, bullet = _place(criterion, own, lines)
        at = _past_comment(at, lines)
        next_is_item = any(node.kind == "item" and node.line == at + 1 for node in own)
        glued = at < len(lines) and lines[at].strip("> \t") and not next_is_item
        gap = [_lead(_QUOTE, bullet).rstrip()] if glued and (at < criterion.end or own[0].kind == "heading") else []
        patch[at] = [*patch.get(at, [lines[at - 1]]), *(bullet + line for line in fresh), *gap]
    return patch


def _place(criterion: Criterion, own: list[Node], lines: list[str]) -> tuple[int, str]:
    """The line after which the new ones go, and what each starts with. They join the procedure lines, if any."""
    first = lines[criterion.line - 1]
    for item in own:
        bullet = _lead(_BULLET, lines[item.line - 1])
        if item.kind == "item" and item.line > criterion.line and bullet and is_procedure(item):
            siblings = (node for node in own if node.kind == "item" and node.level == item.level and is_procedure(node))
            return max(node.end for node in siblings), bullet
    if any(node.kind == "item" and node.line == criterion.line for node in own):
        return criterion.end, re.sub(r"[^>\t]", " ", _lead(_MARKER, first)).ljust(2) + "- "
    return own[0].end if own and own[0].kind == "heading" else criterion.end, _lead(_QUOTE, first) + "- "


def _in_row(criterion: Criterion, steps: Sequence[ProcedureLine], lines: list[str], top: int) -> Patch:
    """A key with no column gets one. The other rows needn't grow: a short row ends in empty cells."""
    head, rule, row = (lines[number - 1] for number in (top, top + 1, criterion.line))
    keys = column_keys(head.lstrip("> \t"))
    naming = [at for at, cell in enumerate(cells(row.lstrip("> \t"))) if title_of(cell) == criterion.title]
    free = {at: key for at, key in enumerate(keys) if at not in naming[:1]}
    for key, value in steps:
        at = next((at for at in free if free[at] == key), len(keys))
        if free.pop(at, None) is None:
            keys.append(key)
            head, rule = _with_cell(head, at, key), _with_cell(rule, at, "---")
        row = _with_cell(row, at, value.replace("|", "\\|"))
    return {top: [head], top + 1: [rule], criterion.line: [row]}


def _with_cell(row: str, column: int, value: str) -> str:
    start = len(_lead(re.compile(r"[> \t]*\|?"), row))
    cuts = [found.end() for found in re.finditer(rf"{CODE_SPAN}|\\.|\|", row) if found[0] == "|"]
    edges = [start, *(cut for cut in cuts if cut > start)]
    if len(edges) <= column + 1:
        return _with_cell(row.rstrip() + " |", column, value)
    return f"{row[: edges[column]]} {value} {row[edges[column + 1] - 1 :]}"


def section(drafts: Sequence[NewCriterion], setting: str, lines: list[str], nodes: list[Node]) -> Patch:
    """A list below the criteria's heading and its opening words, or else a new section at the end."""
    items = []
    for draft in drafts:
        items.append(f"- {spelling.title(draft.title)}")
        items += [f"  - {key}: {value}" for key, value in map(spelling.spelled, draft.steps)]
    title = next((node for node in nodes if node.kind == "heading" and node.level == 1), None)
    if heading := next((node for node in find_headings(nodes, setting, title) if node in nodes), None):
        opening = takewhile(lambda node: node.kind == "paragraph", nodes[nodes.index(heading) + 1 :])
        at = _past_comment(max(node.end for node in [heading, *opening]), lines)
    else:
        at = max((number for number, line in enumerate(lines, 1) if line.strip()), default=1)
        items = ["## Acceptance criteria", "", *items]
    if at == len(lines) or lines[at].strip():
        items.append("")
    return {at: [lines[at - 1], "", *items]}


def _past_comment(at: int, lines: list[str]) -> int:
    """Line `at` or, if a comment is still open at its end, the line that closes it."""
    if "\0" in without_comments("\n".join([*lines[:at], "\0", *lines[at:]])):
        return at
    return next((number for number, line in enumerate(lines[at:], at + 1) if "-->" in line), at)


def _lead(pattern: re.Pattern[str], line: str) -> str:
    return found[0] if (found := pattern.match(line)) else ""
