"""A new candidate, made of files, sections and lines of several others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import Section, find_sections, read_page, sections
from bot.core.saving import saved_as_before
from bot.core.snapshot import Blob, Snapshot
from bot.llm.file_tools import text_of
from bot.locks.lock import Lock, Passage
from bot.locks.splice import Splice, splice

MAX_LINES = 20_000
_LINES = re.compile(r"(?i)(.+?)(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?")


@dataclass(frozen=True)
class Pick:
    """A file, a section or some lines, as a person wrote it."""

    written: str
    path: str
    heading: str = ""
    lines: tuple[int, int] | None = None
    source: str = ""
    """Whose it is: a pull request's number, or a branch."""


def read_pick(written: str, folder: str) -> Pick:
    source, _, place = written.partition(":")
    if not source.lstrip("#") or not place:
        forms = "`#12:essay.md`, `#12:essay.md#Intro` or `#12:essay.md:L30-36`"
        raise IdyllError(f"`{written}` doesn't name a candidate and a part of it. Write {forms}.")
    return replace(read_place(place, folder), written=written, source=source.lstrip("#"))


def read_place(written: str, folder: str) -> Pick:
    if (ranged := _LINES.fullmatch(written)) and not paths.split_section(ranged[1])[1]:
        return Pick(written, paths.resolve(folder, ranged[1]), lines=(int(ranged[2]), int(ranged[3] or ranged[2])))
    path, heading = paths.split_section(written)
    return Pick(written, paths.resolve(folder, path), heading)


def combine(base: Snapshot, picks: Sequence[tuple[Pick, Snapshot]]) -> dict[str, Blob | bytes | str | None]:
    """The changes that put each pick in the base. Raises IdyllError where two would take the same place."""
    changes: dict[str, Blob | bytes | str | None] = {}
    for path in dict.fromkeys(pick.path for pick, _ in picks):
        here = [(pick, draft, _splice(base, pick, draft)) for pick, draft in picks if pick.path == path]
        for (one, _, first), (other, _, second) in combinations(here, 2):
            if _overlap(first, second):
                raise IdyllError(f"`{one.written}` and `{other.written}` overlap. Keep one, or select smaller parts.")
        if parts := [part for _, _, part in here if part]:
            lines = base.text(path).split("\n")
            for part in sorted(parts, key=lambda part: (part.start, part.end))[::-1]:
                lines[part.start : part.end] = part.lines
            changes[path] = saved_as_before(base, path, "\n".join(lines))
        else:
            changes[path] = here[0][1].files.get(path)
    return changes


def with_pins(lock: Lock, picks: Sequence[tuple[Pick, Snapshot]]) -> Lock:
    """The lock, holding these parts. Lines are held as their words, since their numbers will change."""
    pins, passages = [], []
    for pick, draft in picks:
        name = paths.relative(lock.folder, pick.path)
        if pick.lines:
            start, end = _range(pick, draft)
            passages.append(Passage("\n".join(draft.text(pick.path).split("\n")[start:end]), name))
        else:
            pins.append(f"{name}#{pick.heading}" if pick.heading else name)
    return replace(lock, pins=tuple(pins), passages=tuple(passages))


def _overlap(first: Splice | None, second: Splice | None) -> bool:
    if not first or not second:
        return True
    return first == second or (first.start < second.end and second.start < first.end)


def _splice(base: Snapshot, pick: Pick, draft: Snapshot) -> Splice | None:
    """None stands for the whole file."""
    if not pick.heading and not pick.lines and (pick.path in draft or pick.path in base):
        return None
    start, end = _range(pick, draft)
    old, new = ((text_of(side, pick.path) if pick.path in side else "").split("\n") for side in (base, draft))
    if max(len(old), len(new)) > MAX_LINES:
        message = f"This is over the limit of {MAX_LINES:,} lines for selecting a part. Select it whole."
        raise IdyllError(message, pick.path)
    if pick.heading and len(found := _sections(base, pick)) == 1:
        return Splice(*_trimmed(old, found[0].line - 1, found[0].end), new[start:end])
    try:
        return splice(old, new, start, end)
    except IdyllError as error:
        raise IdyllError(f"`{pick.written}`: {error.message}") from error


def _range(pick: Pick, draft: Snapshot) -> tuple[int, int]:
    if pick.path not in draft:
        raise IdyllError(f"`{pick.written}`: there is no such file.{did_you_mean(pick.path, draft.paths[:5000])}")
    text = text_of(draft, pick.path)
    lines = text.removesuffix("\n").split("\n")
    if pick.lines:
        first, last = pick.lines
    elif len(found := _sections(draft, pick)) == 1:
        first, last = found[0].line, found[0].end
    elif found:
        raise IdyllError(f"`{pick.written}`: several sections have that heading. Select by lines.")
    else:
        hint = did_you_mean(pick.heading, [section.title for section in sections(text)])
        raise IdyllError(f"`{pick.written}`: there is no such section.{hint}")
    if not 1 <= first <= last <= len(lines):
        raise IdyllError(f"`{pick.written}`: that file's lines run from 1 to {len(lines)}.")
    if not "".join(lines[first - 1 : last]).strip():
        raise IdyllError(f"`{pick.written}`: those lines are blank.")
    return _trimmed(lines, first - 1, last)


def _sections(snapshot: Snapshot, pick: Pick) -> list[Section]:
    return find_sections(read_page(snapshot.text(pick.path), pick.path).body, pick.heading)


def _trimmed(lines: Sequence[str], start: int, end: int) -> tuple[int, int]:
    filled = [at for at in range(start, end) if lines[at].strip()]
    return filled[0], filled[-1] + 1
