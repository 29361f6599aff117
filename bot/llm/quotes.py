"""Finds a quote in a text. White space and typographic marks may differ, and nothing else."""

import re
import unicodedata
from functools import lru_cache

from bot.core.documents import cite_text
from bot.core.result import Citation

PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛‹›ʼ′", "'"),
        **dict.fromkeys("“”„‟«»″", '"'),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("\u00ad\u200b\u2060\ufeff"),
        **{mark: unicodedata.normalize("NFKC", mark) for mark in "…ﬀﬁﬂﬃﬄ"},
    }
)
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Scripts that put no space between words."""
LETTER = re.compile(rf"[^\W_{UNSPACED}]")
PIECE = re.compile(rf"{LETTER.pattern}+(?:(?<=\d)[.,]\d+)*|\S")
"""A word, a number such as '78.5', or any other single character but a space."""
LONGEST_QUOTE = 10_000


def cite_quote(path: str, text: str, quote: str) -> Citation | None:
    """Return where a quote stands in a file's text, or None as `locate_quote` does."""
    if lines := quoted_lines(text, quote):
        return cite_text(path, text, quote, *lines)
    return None


def locate_quote(text: str, quote: str) -> int | None:
    """Return the line on which the quote starts, or None if it isn't there or is too slight to prove anything."""
    if lines := quoted_lines(text, quote):
        return lines[0]
    return None


def quoted_lines(text: str, quote: str) -> tuple[int, int] | None:
    """Return the first and last line of the quote, or None as `locate_quote` does."""
    wanted = _plain(quote).strip()
    if not wanted or len(wanted) > LONGEST_QUOTE:
        return None
    plain = _plain_file(text)
    pattern = _pattern(wanted)
    if _is_slight(wanted):  # a short heading or field says something only as a whole line
        if sum(map(str.isalnum, wanted)) < 4:
            return None
        pattern = rf"(?m)^[ \t#>*-]{{0,12}}{pattern}[ \t]*$"
    search = re.compile(pattern).search
    position = 0
    while match := search(plain, position):
        if not _splits_word(plain, match.start()) and not _splits_word(plain, match.end()):
            line = plain.count("\n", 0, match.start()) + 1
            return line, line + match[0].count("\n")
        position = match.start() + 1
    return None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(PLAIN))


_plain_file = lru_cache(maxsize=4)(_plain)


def _pattern(quote: str) -> str:
    """Return a regular expression for the quote, in which space may come and go beside a mark."""
    pattern = ""
    for piece in PIECE.finditer(quote):
        if before := quote[: piece.start()].rstrip()[-2:]:
            pattern += _space_between(before, piece[0])
        pattern += re.escape(piece[0])
    return pattern


def _space_between(before: str, piece: str) -> str:
    """Return the pattern for the space before a piece. Two words, or two numbers as in '1, 5', never become one."""
    would_join = LETTER.match(before[-1]) or (piece[0].isdigit() and re.fullmatch(r"\d[.,]", before))
    if would_join and LETTER.match(piece):
        return r"\s+"
    return r"\s*"


def _is_slight(quote: str) -> bool:
    """Return whether a quote is so short that it could turn up by chance."""
    words = sum(1 for piece in PIECE.findall(quote) if LETTER.match(piece))
    words += len(re.findall(f"[{UNSPACED}]", quote)) * 2 // 3
    return words < 4 and (words < 2 or sum(map(str.isalnum, quote)) < 12)


def _splits_word(text: str, position: int) -> bool:
    """Return whether a position is inside a word or a number.

    'able' isn't in 'unable', nor 'can' in "can't", nor '5 kg' in '78.5 kg' or '-5 kg'.
    """
    around = text[max(position - 2, 0) : position].rjust(2) + text[position : position + 2].ljust(2)
    shape = "".join(map(_shape, around))  # two characters on each side: '78.5' is '99.9'
    return bool(re.match(r".[a9][a9]|a'a|.a'a|9[.,]9|.9[.,]9|[^a9]-9", shape))


def _shape(char: str) -> str:
    if char.isdigit():
        return "9"
    if LETTER.match(char):
        return "a"
    return char
