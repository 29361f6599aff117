"""Which lines of the base some lines of a draft take the place of. Ranges count from 0 and leave out their end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from bot.core.errors import IdyllError

Range = tuple[int, int]
ALIKE = 0.3
"""The share of their words that two paragraphs must have in common, to be taken for versions of each other."""
MOST_PAIRS = 10_000


@dataclass(frozen=True)
class Splice:
    start: int
    end: int
    lines: Sequence[str]


def paragraphs(lines: Sequence[str]) -> list[Range]:
    """Runs of lines between blank ones. A heading is a run of its own."""
    found: list[Range] = []
    for at, line in enumerate(lines):
        if not line.strip():
            continue
        if found and found[-1][1] == at and not line.startswith("#") and not lines[at - 1].startswith("#"):
            found[-1] = found[-1][0], at + 1
        else:
            found.append((at, at + 1))
    return found


def splice(old: Sequence[str], new: Sequence[str], start: int, end: int) -> Splice:
    """Puts `new[start:end]`, which begins and ends with words, where it belongs in `old`."""
    olds, news = paragraphs(old), paragraphs(new)
    replaced, kept, at = _counterpart(old, olds, new, news, start, end)
    spaced = any(start == a for a, _ in news) and any(end == b for _, b in news)
    if kept != (start, end):  # some lines of a list, say
        olds, news = ([(n, n + 1) for n in range(*span)] for span in (replaced, kept))
        if olds:
            replaced, kept, at = _counterpart(old, olds, new, news, start, end)
        else:
            kept, spaced = (start, end), True
    if kept != (start, end):
        lines = f"L{kept[0] + 1}-{kept[1]}"
        raise IdyllError(
            f"These lines are part of a longer rewrite, which can't be split. Select all of it: `{lines}`."
        )
    taken = list(new[start:end])
    if spaced and replaced[0] == replaced[1] and any(old):
        taken = ["", *taken] if at else [*taken, ""]
    return Splice(*replaced, taken)


def _counterpart(
    old: Sequence[str], olds: Sequence[Range], new: Sequence[str], news: Sequence[Range], start: int, end: int
) -> tuple[Range, Range, int]:
    """The lines of the whole units that the range meets, in `old` and in `new`, and the first one's place in `olds`."""
    words = [[tuple(" ".join(lines[a:b]).split()) for a, b in units] for lines, units in ((old, olds), (new, news))]
    met = [(was, now) for was, now in _align(*words) if now and news[now[0]][0] < end and start < news[now[-1]][1]]
    first, last = met[0][0].start, met[-1][0].stop
    place = olds[first - 1][1] if first else olds[0][0] if olds else 0
    replaced = (olds[first][0], olds[last - 1][1]) if first < last else (place, place)
    return replaced, (news[met[0][1][0]][0], news[met[-1][1][-1]][1]), first


def _align(old: Sequence[tuple[str, ...]], new: Sequence[tuple[str, ...]]) -> Iterator[tuple[range, range]]:
    """Pairs of units that stand for each other, in order, as small as can be told."""
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        was, now = range(a, b), range(c, d)
        yield from _one_by_one(was, now) if kind == "equal" else _rewritten(old, new, was, now)


def _rewritten(
    old: Sequence[tuple[str, ...]], new: Sequence[tuple[str, ...]], was: range, now: range
) -> Iterator[tuple[range, range]]:
    pairs = ((i, j) for i in was for j in now) if len(was) * len(now) <= MOST_PAIRS else ()
    likeness, i, j = max(((_likeness(old[i], new[j]), i, j) for i, j in pairs), default=(0, 0, 0))
    if likeness >= ALIKE:
        yield from _rewritten(old, new, range(was.start, i), range(now.start, j))
        yield range(i, i + 1), range(j, j + 1)
        yield from _rewritten(old, new, range(i + 1, was.stop), range(j + 1, now.stop))
    elif not _headings(old, was) and (opening := _headings(new, now[1:])):  # a new section replaces nothing
        yield from _rewritten(old, new, was, range(now.start, opening[0]))
        yield from ((range(was.stop, was.stop), range(j, j + 1)) for j in range(opening[0], now.stop))
    elif len(was) == len(now):
        yield from _one_by_one(was, now)
    elif not was:
        yield from ((was, range(j, j + 1)) for j in now)
    else:
        yield was, now


def _one_by_one(was: range, now: range) -> Iterator[tuple[range, range]]:
    return ((range(i, i + 1), range(j, j + 1)) for i, j in zip(was, now, strict=True))


def _headings(units: Sequence[tuple[str, ...]], among: range) -> list[int]:
    return [at for at in among if units[at] and units[at][0].startswith("#")]


def _likeness(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    ours, theirs = _vocabulary(one), _vocabulary(other)
    return len(ours & theirs) / (len(ours | theirs) or 1)


@lru_cache(maxsize=1024)
def _vocabulary(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", " ".join(words).casefold()))
