"""Tell which findings of a fresh judgement only repeat listed ones. The two readings may quote a flaw differently."""

import re
from collections.abc import Sequence

from bot.core.result import Citation, Flaw, FlawKind


def not_yet_listed(fresh: Sequence[Flaw], listed: Sequence[Flaw]) -> list[Flaw]:
    """Return the fresh findings that no listed one accounts for.

    A listed finding accounts for those that share its words. If none does, and it has no words of its own, it accounts
    for the first of its kind.
    """
    unlisted = [flaw for flaw in fresh if not any(_share_words(flaw, other) for other in listed)]
    for other in listed:
        has_own_words = other.citation and other.kind is FlawKind.WRONG
        if has_own_words or any(_share_words(flaw, other) for flaw in fresh):
            continue
        if alike := [flaw for flaw in unlisted if flaw.kind is other.kind]:
            unlisted.remove(alike[0])
    return unlisted


def _share_words(first: Flaw, second: Flaw) -> bool:
    if not first.citation or not second.citation or first.citation.path != second.citation.path:
        return False
    return _runs_into(first.citation, second.citation) or _runs_into(second.citation, first.citation)


def _runs_into(first: Citation, second: Citation) -> bool:
    """Tell whether the second quote begins inside the first, as "b c d" does in "a b c"."""
    if not first.line <= second.line <= (first.end or first.line):
        return False
    words = re.findall(r"\w+", first.quote)
    following = re.findall(r"\w+", second.quote)
    for start in range(len(words)):
        if all(word == other for word, other in zip(words[start:], following, strict=False)):
            return True
    return False
