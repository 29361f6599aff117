"""Reads what `git log` prints."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from bot.adapters.file_names import shown_path
from bot.core.repository import BOT, FORMER_ADDRESS, Person, Revision

REVISION_OPTIONS = ("-z", "--date=raw", "--format=%H%n%T%n%P%n%an%n%ae%n%ad%n%B")
EDIT_OPTIONS = ("-z", "--date=raw", "--format=%H %cd", "--raw", "--no-abbrev", "--no-renames")
AUTHOR = "Idyll-Author"
"""GitHub signs only a commit that names an App as its author. This trailer keeps who really made it, and when."""
# The message's last line, as in "Idyll-Author: Ada <ada@example.com> 1799582400 +0100".
_AUTHOR_LINE = re.compile(rf"\n{AUTHOR}: ([^<\n]*) <([^>\n]*)> (\d+ [+-]\d+)\n*\Z")
EPOCH = datetime.fromtimestamp(0, UTC)


class RawEdit(NamedTuple):
    path: str
    when: datetime
    before: str
    """The blob's id, which is all zeros where there is no file."""
    after: str
    commit: str


def read_revisions(output: str) -> Iterator[Revision]:
    """Read the output of `REVISION_OPTIONS`. A name or a message may hold any bytes."""
    text = output.encode(errors="replace").decode()
    for commit in filter(None, text.split("\0")):
        sha, tree, parents, name, email, when, message = commit.split("\n", 6)
        if email.endswith("[bot]@users.noreply.github.com") and (real := _AUTHOR_LINE.search(message)):
            name, email, when = real.groups()
        if email == FORMER_ADDRESS:
            email = BOT.email
        yield Revision(sha, tree, tuple(parents.split()), Person(name, email), _moment(when), message)


def read_edits(output: str) -> Iterator[RawEdit]:
    """Read the output of `EDIT_OPTIONS`: each commit and its date, then `:MODE MODE BEFORE AFTER KIND` and a path."""
    fields = iter(output.split("\0"))
    commit = ""
    when = EPOCH
    for field in filter(None, map(str.strip, fields)):
        if field.startswith(":"):
            _, _, before, after, _ = field.split()
            yield RawEdit(shown_path(next(fields)), when, before, after, commit)
        else:
            commit, _, raw_date = field.partition(" ")
            when = _moment(raw_date)


def _moment(raw: str) -> datetime:
    """Read `1799582400 +0100`. Git accepts zones and years that no calendar has, and those mustn't stop a round."""
    seconds, _, offset = raw.partition(" ")
    moment = EPOCH
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromtimestamp(int(seconds), UTC)
        moment = moment.astimezone(datetime.strptime(offset, "%z").tzinfo)
    return moment
