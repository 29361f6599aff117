"""The words by which a plan says that something is over. In doubt it isn't, so that `done` never comes early."""

import re
from enum import Enum, auto

from bot.core.text import slug


class Heading(Enum):
    """What a heading says of the items below it."""

    FINISHED = auto()
    """They are done or dropped."""
    ASIDE = auto()
    """They are no steps, unless they have boxes."""
    OPEN = auto()
    """They are still to do, whatever a heading further up says."""
    OTHER = auto()


_OVER = "done|completed|finished|shipped|dropped|cancell?ed|abandoned|archived"
_AHEAD = "next|now|later|to-?do|doing|open|left|remaining|upcoming|backlog|planned|in-progress"
_MONTH = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?"
_PADDING = (
    r"so-far|to-date|tasks|steps|items|work|things|already|recently|whats|what-is|and|or|in|on|this|last|"
    rf"today|yesterday|week|month|year|q?\d+|{_MONTH}"
)
_TITLES = {
    Heading.FINISHED: (
        rf"(({_PADDING})-)*({_OVER}|out-of-scope|wont-do|not-doing|non-goals)(-({_OVER}|{_PADDING}))*|complete|archive"
    ),
    Heading.ASIDE: "notes|background|context|risks|assumptions|links|references|decisions?-(log|made)|changelog",
    Heading.OPEN: rf"(({_PADDING}|up|still)-)*({_AHEAD})(-({_AHEAD}|{_PADDING}|up))*",
}
_DONE_MARK = re.compile(
    rf"(?i)^\W{{0,3}}(?:{_OVER})[*_]*[:\]][*_]* |(?:[✅✓✔☑]\ufe0f?|[(\[](?:{_OVER})[)\]])[ \d./-]*$"
)
"""Matches the mark in `DONE: Write`, `Write (done)` or `Write ✅ 2027-01-05`."""
_STRUCK_OUT = re.compile(rf"(?i)~~[^~]+~~\W*?(?:(?:{_OVER})\b.*|\([^()]*\)\.?)?")
"""Matches words that are struck out, with at most a remark. `~~Monday~~ Tuesday` is a correction."""


def heading_kind(title: str) -> Heading:
    words = slug(re.sub(r"\([^()]*\)", "", title), 200)
    return next((kind for kind, pattern in _TITLES.items() if re.fullmatch(pattern, words)), Heading.OTHER)


def without_done_mark(words: str) -> str:
    return _DONE_MARK.sub("", words).strip()


def is_struck_out(words: str) -> bool:
    return bool(_STRUCK_OUT.fullmatch(words))
