"""Merges two versions of PLANS.md or MEMORY.md by their items.

The bot ticks steps on one branch and adds steps on another. Git calls that a conflict when the lines are neighbours.
"""

import re

from bot.core import paths

_ITEM = re.compile(r"\s*(?:\d+[.)]|[-*+]) +(?P<box>\[[ xX]\] *)?(?P<words>.*)")


def merged_list(path: str, before: str, theirs: str, now: str) -> str | None:
    """Return a list as it is now, with the items that `theirs` ticked, dropped or added.

    Return None for any other file, or if `theirs` changed more than items.
    """
    if path.rpartition("/")[2] not in (paths.PLANS, paths.MEMORY):
        return None
    old_lines = before.split("\n")
    their_lines = theirs.split("\n")
    removed = [line for line in old_lines if line not in their_lines]
    added = [line for line in their_lines if line not in old_lines]
    if before and not all(_ITEM.fullmatch(line) for line in [*removed, *added] if line.strip()):
        return None

    new_items = {_words(line): line for line in added if _ITEM.fullmatch(line)}
    lines = []
    for line in now.rstrip("\n").split("\n"):
        twin = new_items.pop(_words(line), "")
        if twin and (line in removed or _is_ticked(twin)):
            lines.append(twin)
        elif line not in removed or not line.strip():
            lines.append(line)
    return "\n".join([*lines, *new_items.values(), ""])


def _words(line: str) -> str:
    if item := _ITEM.fullmatch(line):
        return item["words"]
    return ""


def _is_ticked(line: str) -> bool:
    item = _ITEM.fullmatch(line)
    return bool(item and "x" in (item["box"] or "").lower())
