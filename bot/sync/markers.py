"""The hidden first line by which the bot knows its own issues, comments and pull requests. A stored format."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from bot.core.github import Comment, GitHub, Issue

# For example: <!-- idyll:1 key=status:. basis=status -->
_MARKER = re.compile(r"<!-- idyll:1 key=(\S+) basis=(\S*) -->")


@dataclass(frozen=True)
class Marker:
    key: str
    basis: str = ""

    def on(self, body: str) -> str:
        """Return the body with this marker as its first line."""
        return f"<!-- idyll:1 key={quote(self.key, safe=':/')} basis={quote(self.basis)} -->\n{body}"

    @property
    def folder(self) -> str:
        """The idyll of an issue whose key is 'status:FOLDER' or 'KIND:FOLDER:NAME'."""
        kind, _, rest = self.key.partition(":")
        if kind == "status":
            return rest
        return rest.rpartition(":")[0]


def marker_of(body: str) -> Marker | None:
    if match := _MARKER.match(body):
        return Marker(unquote(match[1]), unquote(match[2]))
    return None


def trusted_marker(post: Issue | Comment, github: GitHub) -> Marker | None:
    """Return a post's marker if an App or a writer made it. Anyone can copy one, and the bot may be either."""
    marker = marker_of(post.body)
    if marker and (post.author.bot or github.can_write(post.author)):
        return marker
    return None
