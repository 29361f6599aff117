"""Reads and writes the words that are kept whole: one file for each remark, in contact/said/. A stored format."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import read_page, write_page
from bot.core.snapshot import Snapshot

NAME = "said"
"""The part of a file's name that tells it from a person's own note in the same folder."""
_TIME = r"(?:[01]\d|2[0-3])[0-5]\d[0-5]\d"
# For example `2027-01-10-093000-said-c4711.md`, or `2027-01-10-093000-said_02.md` from a shell.
_FILE_NAME = re.compile(rf"(\d{{4}}-\d\d-\d\d-{_TIME})-{NAME}(?:-c(\d+))?(?:_(\d+))?\.md")
_HEAD = re.compile(r"(?s)---[ \t]*\n.*?\n---[ \t]*\n|")
"""The frontmatter, if there is any."""


@dataclass(frozen=True)
class Said:
    """What somebody said, and where."""

    path: str
    day: date
    by: str
    text: str
    line: int = 0
    """The number of the file's line on which the text starts."""
    number: int = 0
    """The issue or pull request that it was said on. It is 0 in a shell."""
    comment: int = 0
    entry: str = ""
    """The SET/NAME of the entry in whose thread it was said."""
    addressed: bool = False
    """Whether it was said to the bot with `/idyll`, which lets the steward start a worker."""
    shared: bool = False
    """Whether its comment did other things too, and so has a reply already."""


def said_text(said: Said) -> str:
    """Return the content of the file. The words follow the frontmatter exactly as they were given."""
    fields = {"kind": NAME, "date": said.day.isoformat(), "by": said.by}
    where = {"issue": said.number, "comment": said.comment, "entry": said.entry}
    fields |= {name: str(value) for name, value in where.items() if value}
    flags = {"addressed": said.addressed, "shared": said.shared}
    fields |= {name: "yes" for name, value in flags.items() if value}
    return f"{write_page(fields)}{said.text}\n"


def read_said(snapshot: Snapshot, path: str) -> Said:
    """Read a file of kept words, with plain newlines. Raise IdyllError if an edit has spoiled its frontmatter."""
    text = snapshot.text(path)
    words = _HEAD.sub("", text, count=1)
    head = text.removesuffix(words)
    fields = {name: str(value) for name, value in read_page(head, path).meta.items()}
    try:
        return Said(
            path,
            date.fromisoformat(fields.get("date", "")),
            fields.get("by", ""),
            words.removesuffix("\n"),
            line=head.count("\n") + 1,
            number=int(fields.get("issue", 0)),
            comment=int(fields.get("comment", 0)),
            entry=fields.get("entry", ""),
            addressed=fields.get("addressed") == "yes",
            shared=fields.get("shared") == "yes",
        )
    except ValueError:
        raise IdyllError("The frontmatter of these kept words can't be read. Put it back as it was.", path, 1) from None


def said_paths(snapshot: Snapshot, folder: str) -> list[str]:
    """Return the files of kept words of the idyll in `folder`, oldest first."""
    order = {}
    for path in snapshot.under(paths.resolve(folder, paths.SAID)):
        if is_said(folder, path) and (name := _FILE_NAME.fullmatch(path.rpartition("/")[2])):
            order[path] = (name[1], int(name[2] or 0), int(name[3] or 0))
    return sorted(order, key=order.__getitem__)


def is_said(folder: str, path: str) -> bool:
    """Return whether a file holds kept words of the idyll in `folder`."""
    return holds_words(path) and paths.parent(path) == paths.resolve(folder, paths.SAID)


def holds_words(path: str) -> bool:
    """Return whether a file holds kept words of any idyll."""
    parent, _, name = path.rpartition("/")
    return f"/{parent}".endswith(f"/{paths.SAID}") and bool(_FILE_NAME.fullmatch(name))


def day_of_words(path: str) -> date | None:
    """Return the day in the name of a file of kept words, or None for any other file."""
    if holds_words(path):
        with suppress(ValueError):
            return date.fromisoformat(path.rpartition("/")[2][:10])
    return None


def time_in_name(path: str) -> time | None:
    """Return the time of day in the name of kept words or of a verb's record, or None for any other file."""
    if name := re.match(rf"\d{{4}}-\d\d-\d\d-({_TIME})", name_of(path)):
        return time.fromisoformat(name[1])
    return None


def name_of(path: str) -> str:
    """Return the name by which some words are known. It stays the same when their idyll moves."""
    return path.rpartition("/")[2]
