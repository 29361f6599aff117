"""Tells whether one change moved an idyll or retitled a criterion, and didn't replace it with another."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TypeVar

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.snapshot import MAX_FILE_BYTES, Blob
from bot.core.text import decode
from bot.goal.parse import parse_idyll
from bot.progress.history import scale_of

T = TypeVar("T")
FEWEST_WORDS = 4
"""With fewer words of its own under the title, a prose criterion's title is what it demands."""
NEARLY_THE_SAME = 0.9
LONGEST_COMPARED = 2000


def read_version(goal: Blob | None, folder: str) -> Idyll | None:
    """Return the idyll in one version of an IDEAL.md, or None if there is no such file or it can't be read."""
    if not goal or not goal.regular or goal.size > MAX_FILE_BYTES:
        return None
    try:
        return _parse(goal.read(), folder)
    except IdyllError:
        return None


@lru_cache(maxsize=256)
def _parse(content: bytes, folder: str) -> Idyll:
    return parse_idyll(decode(content), folder)


def moved_folders(gone: Mapping[str, Blob], added: Mapping[str, Blob]) -> dict[str, str]:
    """Return the new folder of each idyll that moved, given the IDEAL.md of each folder that lost or gained one."""

    def same_text(old: str, new: str) -> bool:
        return gone[old].digest == added[new].digest

    def same_text_and_name(old: str, new: str) -> bool:
        return same_text(old, new) and old.rpartition("/")[2] == new.rpartition("/")[2]

    def mostly_kept(old: str, new: str) -> bool:
        before = _fingerprints(gone[old], old)
        return 2 * len(before & _fingerprints(added[new], new)) >= max(len(before), 1)

    return _paired(gone, added, [same_text_and_name, same_text, mostly_kept])


def retitled(old: Idyll, new: Idyll) -> dict[str, str]:
    """Return the new id of each criterion that stayed under another one. An id follows its title."""
    removed = [criterion for criterion in old.criteria if not new.get(criterion.id)]
    added = [criterion for criterion in new.criteria if not old.get(criterion.id)]
    pairs = _paired(removed, added, [demands_the_same, _same_scale, _nearly_same_words])
    return {before.id: after.id for before, after in pairs.items()}


def demands_the_same(old: Criterion, new: Criterion) -> bool:
    """Return whether two wordings differ at most in a title that is only a name."""
    if old.fingerprint == new.fingerprint:
        return True
    body = old.wording.removeprefix(old.title)
    if body != new.wording.removeprefix(new.title):
        return False
    if _same_scale(old, new):
        return old.target == new.target  # A title may hold the target.
    return len(body.split()) - len(old.sources) - len(old.protect) >= FEWEST_WORDS


def _same_scale(old: Criterion, new: Criterion) -> bool:
    return scale_of(old) == scale_of(new) != ""


def _nearly_same_words(old: Criterion, new: Criterion) -> bool:
    """Return whether little more than a typo was mended. 'Chapter 1 is done' and 'Chapter 2 is done' are two things."""
    if scale_of(old) or scale_of(new) or re.findall(r"\d+", old.wording) != re.findall(r"\d+", new.wording):
        return False
    matcher = SequenceMatcher(None, old.wording[:LONGEST_COMPARED], new.wording[:LONGEST_COMPARED])
    return matcher.quick_ratio() >= NEARLY_THE_SAME and matcher.ratio() >= NEARLY_THE_SAME


def _fingerprints(goal: Blob, folder: str) -> set[str]:
    if idyll := read_version(goal, folder):
        return {criterion.fingerprint for criterion in idyll.criteria}
    return set()


def _paired(gone: Collection[T], added: Collection[T], tests: Iterable[Callable[[T, T], bool]]) -> dict[T, T]:
    """Pair what is gone with what was added, by the surest test first. What a test matches twice, it doesn't pair."""
    pairs: dict[T, T] = {}
    for matches in tests:
        olds = [old for old in gone if old not in pairs]
        news = [new for new in added if new not in pairs.values()]
        for old in olds:
            fitting = [new for new in news if matches(old, new)]
            if len(fitting) == 1 and sum(matches(other, fitting[0]) for other in olds) == 1:
                pairs[old] = fitting[0]
    return pairs
