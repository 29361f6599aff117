"""Builds a new candidate from the files, sections and lines of several others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from bot.core import paths
from bot.core.documents import plain_text
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import Section, find_sections, read_page, sections
from bot.core.saving import saved_as_before
from bot.core.snapshot import Blob, Snapshot
from bot.locks.lock import Lock, Passage
from bot.locks.splice import Splice, cannot_split, splice

MAX_LINES = 20_000
_LINES = re.compile(r"(?i)(.+?)(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?")
"""A path with line numbers, such as `essay.md:L30-36`, `essay.md:30` or `essay.md#L30-L36`."""


@dataclass(frozen=True)
class Pick:
    """A file, a section or some lines, as a person wrote it."""

    written: str
    path: str
    """It is empty for a whole candidate."""
    heading: str = ""
    lines: tuple[int, int] | None = None
    source: str = ""
    """Whose it is: a pull request's number, or a branch."""


Placed = tuple[Pick, Splice | None]
"""A pick, and where it goes in the base's file. A whole file has no splice."""


def read_pick(written: str, folder: str) -> Pick:
    """Read a whole candidate, such as `#12`, or a part of one, such as `#12:essay.md#Intro`."""
    source, colon, place = written.partition(":")
    if source.lstrip("#") and not colon:
        return Pick(written, "", source=source.lstrip("#"))
    if not source.lstrip("#") or not place:
        forms = "`#12`, `#12:essay.md`, `#12:essay.md#Intro` or `#12:essay.md:L30-36`"
        raise IdyllError(f"`{written}` doesn't name a candidate and a part of it. Write {forms}.")
    return replace(read_place(place, folder), written=written, source=source.lstrip("#"))


def read_place(written: str, folder: str) -> Pick:
    """Read a file, a section or some lines, such as `essay.md:L30-36`."""
    ranged = _LINES.fullmatch(written)
    if ranged and not paths.split_section(ranged[1])[1]:
        return Pick(written, paths.resolve(folder, ranged[1]), lines=(int(ranged[2]), int(ranged[3] or ranged[2])))
    path, heading = paths.split_section(written)
    return Pick(written, paths.resolve(folder, path), heading)


def combine_picks(base: Snapshot, picks: Sequence[tuple[Pick, Snapshot]]) -> dict[str, Blob | bytes | str | None]:
    """Return the changes that put each pick in the base. Raise IdyllError where two can't share a place."""
    changes: dict[str, Blob | bytes | str | None] = {}
    for path in dict.fromkeys(pick.path for pick, _ in picks):
        picks_here = [(pick, draft) for pick, draft in picks if pick.path == path]
        changes[path] = _combine_file(base, path, picks_here)
    return changes


def with_pins(lock: Lock, picks: Sequence[tuple[Pick, Snapshot]]) -> Lock:
    """Return the lock with these parts pinned. Lines are held as their words, since their numbers will change."""
    pins = []
    passages = []
    for pick, draft in picks:
        name = paths.relative(lock.folder, pick.path)
        if pick.lines:
            start, end = _line_range(pick, draft)
            passages.append(Passage("\n".join(draft.text(pick.path).split("\n")[start:end]), name))
        elif pick.heading:
            pins.append(f"{name}#{pick.heading}")
        else:
            pins.append(name)
    return replace(lock, pins=tuple(pins), passages=tuple(passages))


def _combine_file(base: Snapshot, path: str, picks: Sequence[tuple[Pick, Snapshot]]) -> Blob | bytes | str | None:
    """Return one file with all of its picks in it, or None if the pick deletes it."""
    placed = _join_rivals([(pick, _place_in_base(base, pick, draft)) for pick, draft in picks])
    for (first, first_place), (second, second_place) in combinations(placed, 2):
        if _overlap(first_place, second_place):
            raise IdyllError(f"`{first.written}` and `{second.written}` overlap. Keep one, or select smaller parts.")
    for pick, place in placed:
        if place and place.part_of:
            raise IdyllError(f"`{pick.written}`: {cannot_split(place.part_of)}")
    splices = [place for _, place in placed if place]
    if not splices:
        _, draft = picks[0]
        return draft.files.get(path)
    lines = base.text(path).split("\n")
    # Work from the end of the file, so that the earlier line numbers stay true.
    splices.sort(key=lambda place: (place.start, place.end))
    for place in reversed(splices):
        lines[place.start : place.end] = place.lines
    return saved_as_before(base, path, "\n".join(lines))


def _join_rivals(placed: Sequence[Placed]) -> list[Placed]:
    """Join the paragraphs that several candidates offer for one passage. They replace it, in the order given."""
    joined: list[Placed] = []
    taken: set[int] = set()
    for index, (pick, place) in enumerate(placed):
        if index in taken:
            continue
        rivals = _rivals_of(index, placed)
        if len({placed[rival][0].source for rival in rivals}) < 2:
            joined.append((pick, place))
            continue
        taken.update(rivals)
        joined.append((pick, _one_after_another(list(rivals.values()))))
    return joined


def _rivals_of(index: int, placed: Sequence[Placed]) -> dict[int, Splice]:
    """Return, by index, the picks that rewrite the same passage as one of them, which is among them."""
    _, own = placed[index]
    if not own or not own.passage:
        return {}
    start, end = own.passage
    rivals = {}
    for other, (_, place) in enumerate(placed):
        if place and place.passage and place.passage[0] < end and start < place.passage[1]:
            rivals[other] = place
    return rivals


def _one_after_another(rivals: Sequence[Splice]) -> Splice:
    passages = [rival.passage for rival in rivals if rival.passage]
    texts = dict.fromkeys("\n".join(rival.lines).strip("\n") for rival in rivals)
    lines = "\n\n".join(texts).split("\n")
    return Splice(min(start for start, _ in passages), max(end for _, end in passages), lines)


def _overlap(first: Splice | None, second: Splice | None) -> bool:
    if not first or not second:
        return True
    same = (first.start, first.end, first.lines) == (second.start, second.end, second.lines)
    return same or (first.start < second.end and second.start < first.end)


def _place_in_base(base: Snapshot, pick: Pick, draft: Snapshot) -> Splice | None:
    """Return where a pick goes in the base's file, or None if it is the whole file."""
    if not pick.heading and not pick.lines and (pick.path in draft or pick.path in base):
        return None
    start, end = _line_range(pick, draft)
    old = _lines(base, pick.path)
    new = _lines(draft, pick.path)
    if max(len(old), len(new)) > MAX_LINES:
        message = f"This is over the limit of {MAX_LINES:,} lines for selecting a part. Select it whole."
        raise IdyllError(message, pick.path)
    if pick.heading:
        matches = _matching_sections(base, pick)
        if len(matches) == 1:
            return Splice(*_trimmed(old, matches[0].line - 1, matches[0].end), new[start:end])
    try:
        return splice(old, new, start, end)
    except IdyllError as error:
        raise IdyllError(f"`{pick.written}`: {error.message}") from error


def _line_range(pick: Pick, draft: Snapshot) -> tuple[int, int]:
    """Return the lines that a pick names, counting from 0 and leaving out the end."""
    if pick.path not in draft:
        raise IdyllError(f"`{pick.written}`: there is no such file.{did_you_mean(pick.path, draft.paths[:5000])}")
    text = plain_text(draft, pick.path)
    lines = text.removesuffix("\n").split("\n")
    if pick.lines:
        first, last = pick.lines
    else:
        section = _only_section(pick, draft, text)
        first = section.line
        last = section.end
    if not 1 <= first <= last <= len(lines):
        raise IdyllError(f"`{pick.written}`: that file's lines run from 1 to {len(lines)}.")
    if not "".join(lines[first - 1 : last]).strip():
        raise IdyllError(f"`{pick.written}`: those lines are blank.")
    return _trimmed(lines, first - 1, last)


def _only_section(pick: Pick, draft: Snapshot, text: str) -> Section:
    matches = _matching_sections(draft, pick)
    if len(matches) > 1:
        raise IdyllError(f"`{pick.written}`: several sections have that heading. Select by lines.")
    if not matches:
        hint = did_you_mean(pick.heading, [section.title for section in sections(text)])
        raise IdyllError(f"`{pick.written}`: there is no such section.{hint}")
    return matches[0]


def _lines(snapshot: Snapshot, path: str) -> list[str]:
    if path not in snapshot:
        return [""]
    return plain_text(snapshot, path).split("\n")


def _matching_sections(snapshot: Snapshot, pick: Pick) -> list[Section]:
    return find_sections(read_page(snapshot.text(pick.path), pick.path).body, pick.heading)


def _trimmed(lines: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """Return a range without the blank lines at either end."""
    filled = [index for index in range(start, end) if lines[index].strip()]
    return filled[0], filled[-1] + 1
