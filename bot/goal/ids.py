"""Gives criteria ids that are unique, safe in paths and commands, and stay put when others come and go."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from bot.core.idyll import Criterion
from bot.core.text import digest, slug

MAX_ID_CHARS = 60
# Words joined by single dots or dashes: "AC-1.2".
_SAFE_ID = re.compile(r"\w+(?:[.-]\w+)*")


def with_ids(criteria: Sequence[Criterion], group_names: Sequence[str]) -> tuple[Criterion, ...]:
    """Return the criteria, each with an id of its own.

    Where two want the same id, a written id beats one made from a title, and then the earlier wins. The other adds
    the name of the heading that it stands under, or else a number.
    """
    ids = [_make_safe(criterion.id) or _id_from_title(criterion.title) for criterion in criteria]
    written_first = sorted(range(len(criteria)), key=lambda index: not criteria[index].id)
    owners: dict[str, int] = {}
    for index in written_first:
        owners.setdefault(ids[index].casefold(), index)
    for index, wanted in enumerate(ids):
        owner = owners[wanted.casefold()]
        if owner == index:
            continue
        suffix = ""
        if group_names[index] != group_names[owner]:
            suffix = slug(group_names[index], 20)
        ids[index] = _free_id(wanted, suffix, taken=owners)
        owners[ids[index].casefold()] = index
    return tuple(replace(criterion, id=unique_id) for criterion, unique_id in zip(criteria, ids, strict=True))


def _free_id(wanted: str, suffix: str, taken: Container[str]) -> str:
    """Return `wanted` with the suffix, or else with the lowest number that isn't taken."""
    if suffix and f"{wanted}-{suffix}".casefold() not in taken:
        return f"{wanted}-{suffix}"
    number = 2
    while f"{wanted}-{number}".casefold() in taken:
        number += 1
    return f"{wanted}-{number}"


def _id_from_title(title: str) -> str:
    """Return the title's slug. Long titles often open alike, so one that is cut ends in a digest of the whole."""
    whole = slug(title, len(title) * 20)
    if 0 < len(whole) <= MAX_ID_CHARS:
        return whole
    start = slug(title, MAX_ID_CHARS - 5) or "criterion"
    return f"{start}-{digest(whole or title)[:4]}"


def _make_safe(written: str) -> str:
    """Return the id as written if it can be part of a path or a branch name, and otherwise its slug."""
    if len(written) <= MAX_ID_CHARS and _SAFE_ID.fullmatch(written) and not written.endswith(".lock"):
        return written
    return slug(written)
