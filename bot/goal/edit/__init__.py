"""Writes procedure lines and new criteria into IDEAL.md. Every byte that needn't change stays as it is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.markdown import read_page
from bot.core.text import decode, encoding_of
from bot.goal.edit.layouts import Patch, plan_criteria, plan_lines
from bot.goal.edit.spelling import NewCriterion, ProcedureLine, spelled
from bot.goal.parse import parse_idyll
from bot.goal.tree import Node, read_tree, without_comments

__all__ = ["Edited", "NewCriterion", "ProcedureLine", "with_criteria", "with_lines"]


@dataclass(frozen=True)
class Edited:
    """IDEAL.md after an edit: its bytes, and what they now mean."""

    data: bytes
    idyll: Idyll
    criteria: Sequence[Criterion]
    """The criteria that were written or changed, as the parser now reads them."""


def with_lines(data: bytes, idyll: Idyll, criterion: Criterion, new_lines: Sequence[ProcedureLine]) -> Edited:
    """Add procedure lines to a criterion. Each replaces the criterion's own line with that key, if it has one."""
    as_markdown = [spelled(line) for line in new_lines]
    new_data = _edit(data, idyll.path(), lambda lines, nodes: plan_lines(criterion, as_markdown, lines, nodes))
    new_idyll = parse_idyll(decode(new_data), idyll.folder)
    before = [_must_not_change(other, criterion.id) for other in idyll.criteria]
    after = [_must_not_change(other, criterion.id) for other in new_idyll.criteria]
    if before != after:
        problem = "Procedure lines can't be added here without changing how the criteria are read."
        raise IdyllError(f"{problem} Make each criterion a list item or a sub-heading.", idyll.path(), criterion.line)
    return Edited(new_data, new_idyll, [new_idyll.find(criterion.id)])


def with_criteria(data: bytes, idyll: Idyll, criteria: Sequence[NewCriterion]) -> Edited:
    """Add criteria to a goal that has none."""
    setting = idyll.settings.criteria
    new_data = _edit(data, idyll.path(), lambda lines, nodes: plan_criteria(criteria, setting, lines, nodes))
    new_idyll = parse_idyll(decode(new_data), idyll.folder)
    if len(new_idyll.criteria) != len(criteria):
        fix = "Give each a title, and close any code block that is open at the end of the file."
        raise IdyllError(f"The new criteria wouldn't be read as they were written. {fix}", idyll.path())
    return Edited(new_data, new_idyll, new_idyll.criteria)


def _must_not_change(criterion: Criterion, edited_id: str) -> list[object]:
    """Return the parts of a criterion that must read the same after lines are added to the one with `edited_id`."""
    identity: list[object] = [criterion.id, criterion.title, criterion.hidden]
    if criterion.id == edited_id:
        return identity
    return [*identity, criterion.wording, criterion.procedure]


def _edit(data: bytes, path: str, plan: Callable[[list[str], list[Node]], Patch]) -> bytes:
    """Apply the patch that `plan` makes from the file's lines and blocks. Keep the file's encoding."""
    encoding = encoding_of(data)
    page = read_page(decode(data), path)
    nodes = read_tree(without_comments(page.body), path)
    try:
        text = data.decode(encoding)
        patch = plan(re.split(r"\r\n?|\n", text), nodes)
        return _apply(patch, text).encode(encoding)
    except UnicodeError:
        raise IdyllError(f"The new lines can't be saved as {encoding}. Save the file as UTF-8.", path) from None


def _apply(patch: Patch, text: str) -> str:
    """Return the patched text. Old lines keep their endings, and new ones end like the first line."""
    lines_and_endings = re.split(r"(\r\n?|\n)", text)
    newline = "\n"
    if len(lines_and_endings) > 1:
        newline = lines_and_endings[1]
    for number, replacement in patch.items():
        lines_and_endings[2 * (number - 1)] = newline.join(replacement)
    return "".join(lines_and_endings)
