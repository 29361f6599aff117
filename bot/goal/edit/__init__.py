"""Writes procedure lines and new criteria into IDEAL.md. Every byte that needn't change stays as it is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.markdown import read_page
from bot.core.text import decode, encoding_of
from bot.goal.edit import layouts
from bot.goal.edit.layouts import Patch
from bot.goal.edit.spelling import NewCriterion, ProcedureLine, spelled
from bot.goal.parse import parse_idyll
from bot.goal.tree import Node, read_tree, without_comments

__all__ = ["Edited", "NewCriterion", "ProcedureLine", "with_criteria", "with_lines"]


@dataclass(frozen=True)
class Edited:
    data: bytes
    idyll: Idyll
    criteria: Sequence[Criterion]
    """Those that were written or changed, as the parser now reads them."""


def with_lines(data: bytes, idyll: Idyll, criterion: Criterion, steps: Sequence[ProcedureLine]) -> Edited:
    """A step takes the place of the criterion's own line with that key, if it has one."""
    written = [spelled(step) for step in steps]
    data, new = _edit(data, idyll, lambda lines, nodes: layouts.under(criterion, written, lines, nodes))

    def unmoved(each: Criterion) -> tuple[object, ...]:
        return each.id, each.title, each.hidden, each.id == criterion.id or (each.wording, each.procedure)

    if list(map(unmoved, new.criteria)) != list(map(unmoved, idyll.criteria)):
        problem = "Procedure lines can't be added here without changing how the criteria are read."
        raise IdyllError(f"{problem} Make each criterion a list item or a sub-heading.", idyll.path(), criterion.line)
    return Edited(data, new, [new.find(criterion.id)])


def with_criteria(data: bytes, idyll: Idyll, drafts: Sequence[NewCriterion]) -> Edited:
    """For a goal that has none."""
    data, new = _edit(data, idyll, lambda lines, nodes: layouts.section(drafts, idyll.settings.criteria, lines, nodes))
    if len(new.criteria) != len(drafts):
        fix = "Give each a title, and close any code block that is open at the end of the file."
        raise IdyllError(f"The new criteria wouldn't be read as they were written. {fix}", idyll.path())
    return Edited(data, new, new.criteria)


def _edit(data: bytes, idyll: Idyll, plan: Callable[[list[str], list[Node]], Patch]) -> tuple[bytes, Idyll]:
    path, encoding = idyll.path(), encoding_of(data)
    nodes = read_tree(without_comments(read_page(decode(data), path).body), path)
    try:
        parts = re.split(r"(\r\n?|\n)", data.decode(encoding))
        newline = parts[1] if len(parts) > 1 else "\n"
        for number, lines in plan(parts[::2], nodes).items():
            parts[2 * number - 2] = newline.join(lines)
        edited = "".join(parts).encode(encoding)
    except UnicodeError:
        raise IdyllError(f"The new lines can't be saved as {encoding}. Save the file as UTF-8.", path) from None
    return edited, parse_idyll(decode(edited), idyll.folder)
