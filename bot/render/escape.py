"""Escapes text, so that it stays text in Markdown, in titles and in a terminal."""

import re

from bot.core.text import one_line

# Control characters other than tab and newline, overrides of the reading direction, and lone surrogates.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_SPAN = re.compile(r"`([^`]+)`")
# What GitHub turns into a link or a notification, even behind a backslash.
_AUTOLINK = re.compile(
    r"(?i)("
    r"[\w.+-]{0,64}@\w[\w/.@-]*(?<!\.)"  # @name, @org/team, name@example.com
    r"|#\d+|GH-\d+"  # #12, GH-12
    r"|(?:https?://|\bwww\.)\S*[\w/]"  # https://example.com, www.example.com
    r")"
)
_INLINE_MARKUP = re.compile(
    r"[\\`*\[\]~$]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # the underscores of _word_, but not the one in snake_case
    r"|<(?=[^\s=\d])"  # <b>, but not <= 5
    r"|&(?=#|\w+;)"  # &amp; and &#64;, but not R&D
)
_BLOCK_MARKER = re.compile(
    r"^(\d*)("
    r"(?<=\d)[.)](?!\S)"  # "1. item", but not "1.5 kg"
    r"|(?<!\d)(?:[#>=<]|[-+](?![\d.]))"  # "# title", "> quote" and "- item", but not "-3 kg"
    r")"
)
# What GitHub acts on in a title or a commit message. Each match ends where a word joiner breaks it.
_TITLE_TRIGGER = re.compile(
    r"(?i)(?<!\w)@(?=\w)"  # @name
    r"|#(?=\d)|\bGH-(?=\d)"  # #12, GH-12
    r"|/(?:issues|pull)/(?!\u2060)"  # owner/repo/issues/12
    r"|\[(?=(?:skip|no|ci|actions) )"  # [skip ci]
)
_WORD_JOINER = "\u2060"


def printable(text: str) -> str:
    """Remove the characters that move a terminal's cursor or reverse what is read."""
    return _CONTROL.sub("", text)


def split_code(text: str) -> list[tuple[bool, str]]:
    """Put the text on one line and split it at pairs of backticks, into (is it code, text) parts."""
    return _split(_CODE_SPAN, re.sub(r"\s+", " ", printable(text)))


def split_autolinks(text: str) -> list[tuple[bool, str]]:
    """Split text into (would GitHub link it, text) parts. Such a part is harmless once it is written as code."""
    return _split(_AUTOLINK, text)


def _split(pattern: re.Pattern[str], text: str) -> list[tuple[bool, str]]:
    """Split at a pattern that has one group. `re` puts what the group matched at the odd indexes."""
    return [(index % 2 == 1, part) for index, part in enumerate(pattern.split(text)) if part]


def prose(text: str) -> str:
    """Put a backslash before each character that could start inline markup."""
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def line_start(markdown: str) -> str:
    """Escape the start of a paragraph or an item, so that it can't become a heading, a list or a quote."""
    return _BLOCK_MARKER.sub(r"\1\\\2", markdown.strip())


def code(text: str) -> str:
    """Return the text as an inline code span that it can't break out of."""
    text = one_line(printable(text))
    if not text:
        return ""
    if "`" not in text:
        return f"`{text}`"
    fence = _fence(text, shortest=1)
    return f"{fence} {text} {fence}"


def code_block(text: str) -> str:
    """Return the text as a fenced block that it can't break out of."""
    text = printable(text)
    fence = _fence(text, shortest=3)
    return f"{fence}text\n{text.rstrip()}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    """Return a run of backticks that is longer than any in the text."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest_run + 1)


def title(text: str, limit: int = 200) -> str:
    """Make text safe for a title or a commit message.

    These have no escapes, so an invisible word joiner stops mentions and 'fixes #1'.
    """
    return _TITLE_TRIGGER.sub(rf"\g<0>{_WORD_JOINER}", one_line(printable(text), limit))
