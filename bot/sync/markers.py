"""The hidden first line by which the bot knows its own issues, comments and pull requests. A stored format."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from bot.core.github import Comment, GitHub, Issue

_MARKER = re.compile(r"<!-- idyll:1 key=(\S+) basis=(\S*) -->")


@dataclass(frozen=True)
class Marker:
    key: str
    basis: str = ""

    def on(self, body: str) -> str:
        return f"<!-- idyll:1 key={quote(self.key, safe=':/')} basis={quote(self.basis)} -->\n{body}"

    @property
    def folder(self) -> str:
        """The idyll of an issue whose key is 'status:FOLDER' or 'KIND:FOLDER:NAME'."""
        kind, _, rest = self.key.partition(":")
        return rest if kind == "status" else rest.rpartition(":")[0]


def marker_of(body: str) -> Marker | None:
    found = _MARKER.match(body)
    return Marker(unquote(found[1]), unquote(found[2])) if found else None


def trusted_marker(item: Issue | Comment, github: GitHub) -> Marker | None:
    """Anyone can copy a marker, so it counts only from an App or a writer: the bot's token may be either."""
    marker = marker_of(item.body)
    return marker if marker and (item.author.bot or github.can_write(item.author)) else None
