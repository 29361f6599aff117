"""Finds the lines of the base that some lines of a draft replace.

The two texts are cut into units, which are paragraphs or single lines, and the units are paired by their words.
Ranges count from 0 and leave out their end.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from bot.core.errors import IdyllError

Range = tuple[int, int]
Words = tuple[str, ...]
Pair = tuple[range, range]
"""The indexes of some old units, and of the new units that take their place."""
MIN_LIKENESS = 0.3
"""The share of their words that two paragraphs must have in common, to be taken for versions of each other."""
MAX_PAIRS = 10_000


@dataclass(frozen=True)
class Splice:
    """The lines to put in place of the base's lines from `start` to `end`."""

    start: int
    end: int
    lines: Sequence[str]
    passage: Range | None = None
    """The lines of the base that the draft rewrites here, if these are whole paragraphs of that rewrite."""
    part_of: Range | None = None
    """The draft's lines that these can't be split from, unless a rival rewrite gives the rest."""


@dataclass(frozen=True)
class _Match:
    """The whole units that some picked lines touch, as lines of the old and the new text."""

    old: Range
    new: Range
    at_top: bool
    """Whether no old unit comes before them."""


def paragraphs(lines: Sequence[str]) -> list[Range]:
    """Return the runs of lines between blank ones. A heading is a run of its own."""
    runs: list[Range] = []
    for index, line in enumerate(lines):
        if not line.strip():
            continue
        follows_run = runs and runs[-1][1] == index
        if follows_run and not line.startswith("#") and not lines[index - 1].startswith("#"):
            start, _ = runs.pop()
            runs.append((start, index + 1))
        else:
            runs.append((index, index + 1))
    return runs


def splice(old: Sequence[str], new: Sequence[str], start: int, end: int) -> Splice:
    """Return where `new[start:end]` belongs in `old`. Its first and last lines must not be blank."""
    picked = (start, end)
    new_units = paragraphs(new)
    match = _match(old, paragraphs(old), new, new_units, picked)
    stands_alone = any(unit[0] == start for unit in new_units) and any(unit[1] == end for unit in new_units)
    passage = None
    if stands_alone:
        passage = _passage_rewritten(old, new, picked, match)
    if match.new != picked and passage:
        return Splice(*match.old, new[start:end], passage, part_of=match.new)
    if match.new != picked:  # It is part of a paragraph, such as some lines of a list.
        if old_lines := _single_lines(match.old):
            match = _match(old, old_lines, new, _single_lines(match.new), picked)
        else:
            match = _Match(match.old, picked, match.at_top)
            stands_alone = True
    if match.new != picked:
        raise IdyllError(cannot_split(match.new))

    lines = list(new[start:end])
    old_start, old_end = match.old
    if stands_alone and old_start == old_end and any(old):  # A new paragraph needs a blank line beside it.
        if match.at_top:
            lines.append("")
        else:
            lines.insert(0, "")
    return Splice(old_start, old_end, lines, passage)


def cannot_split(rewrite: Range) -> str:
    whole = f"L{rewrite[0] + 1}-{rewrite[1]}"
    return f"These lines are part of a longer rewrite, which can't be split. Select all of it: `{whole}`."


def rewrites(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[list[Range], list[Range]]]:
    """Yield each run of paragraphs that differs, as the old paragraphs and the new ones."""
    old_units = paragraphs(old)
    new_units = paragraphs(new)
    matcher = SequenceMatcher(None, _words_of(old, old_units), _words_of(new, new_units), autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            yield old_units[old_start:old_end], new_units[new_start:new_end]


def deletions(old: Sequence[str], new: Sequence[str]) -> Iterator[Range]:
    """Yield each old paragraph that no new one stands for."""
    old_units = paragraphs(old)
    for was, now in _align(_words_of(old, old_units), _words_of(new, paragraphs(new))):
        if not now:
            yield from old_units[was.start : was.stop]


def _passage_rewritten(old: Sequence[str], new: Sequence[str], picked: Range, match: _Match) -> Range | None:
    """Return the old lines that some paragraphs rewrite. Where one grew into several, each of them rewrites it."""
    if match.old[0] < match.old[1]:
        return match.old
    for was, now in rewrites(old, new):
        if len(was) == 1 and now and now[0][0] <= picked[0] and picked[1] <= now[-1][1]:
            return was[0]
    return None


def _single_lines(lines: Range) -> list[Range]:
    return [(index, index + 1) for index in range(*lines)]


def _match(
    old: Sequence[str], old_units: Sequence[Range], new: Sequence[str], new_units: Sequence[Range], picked: Range
) -> _Match:
    start, end = picked
    old_indexes = []
    new_lines = []
    for was, now in _align(_words_of(old, old_units), _words_of(new, new_units)):
        if not now:
            continue
        first_line = new_units[now[0]][0]
        end_line = new_units[now[-1]][1]
        if first_line < end and start < end_line:
            old_indexes.append(was)
            new_lines.append((first_line, end_line))
    first = old_indexes[0].start
    replaced = _lines_of_units(old_units, first, old_indexes[-1].stop)
    return _Match(replaced, (new_lines[0][0], new_lines[-1][1]), at_top=first == 0)


def _lines_of_units(units: Sequence[Range], first: int, stop: int) -> Range:
    """Return the lines of `units[first:stop]`. If there are none, return the empty range where they would go."""
    if first < stop:
        return units[first][0], units[stop - 1][1]
    line = 0
    if first:
        line = units[first - 1][1]
    elif units:
        line = units[0][0]
    return line, line


def _words_of(lines: Sequence[str], units: Sequence[Range]) -> list[Words]:
    return [tuple(" ".join(lines[start:end]).split()) for start, end in units]


def _align(old: Sequence[Words], new: Sequence[Words]) -> Iterator[Pair]:
    """Yield the units that stand for each other, in order, in the smallest groups that can be told apart."""
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        was = range(old_start, old_end)
        now = range(new_start, new_end)
        if kind == "equal":
            yield from _one_by_one(was, now)
        else:
            yield from _align_rewritten(old, new, was, now)


def _align_rewritten(old: Sequence[Words], new: Sequence[Words], was: range, now: range) -> Iterator[Pair]:
    """Pair units that differ: first the two that are most alike, and then those on either side of them."""
    if best := _most_alike(old, new, was, now):
        i, j = best
        yield from _align_rewritten(old, new, range(was.start, i), range(now.start, j))
        yield range(i, i + 1), range(j, j + 1)
        yield from _align_rewritten(old, new, range(i + 1, was.stop), range(j + 1, now.stop))
        return
    new_headings = _headings(new, now[1:])
    if new_headings and not _headings(old, was):  # A new section replaces nothing.
        yield from _align_rewritten(old, new, was, range(now.start, new_headings[0]))
        yield from _inserted(was.stop, range(new_headings[0], now.stop))
    elif len(was) == len(now):
        yield from _one_by_one(was, now)
    elif not was:
        yield from _inserted(was.start, now)
    else:
        yield was, now


def _most_alike(old: Sequence[Words], new: Sequence[Words], was: range, now: range) -> tuple[int, int] | None:
    if not 0 < len(was) * len(now) <= MAX_PAIRS:
        return None
    likeness, i, j = max((_likeness(old[i], new[j]), i, j) for i in was for j in now)
    if likeness < MIN_LIKENESS:
        return None
    return i, j


def _one_by_one(was: range, now: range) -> Iterator[Pair]:
    return ((range(i, i + 1), range(j, j + 1)) for i, j in zip(was, now, strict=True))


def _inserted(before: int, now: range) -> Iterator[Pair]:
    return ((range(before, before), range(j, j + 1)) for j in now)


def _headings(units: Sequence[Words], among: range) -> list[int]:
    return [index for index in among if units[index] and units[index][0].startswith("#")]


def _likeness(old: Words, new: Words) -> float:
    old_words = _vocabulary(old)
    new_words = _vocabulary(new)
    return len(old_words & new_words) / (len(old_words | new_words) or 1)


@lru_cache(maxsize=1024)
def _vocabulary(words: Words) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", " ".join(words).casefold()))
