"""Finding a quote. White space and typographic marks are forgiven, and nothing else."""

import re
import unicodedata
from functools import lru_cache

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
LONGEST_QUOTE = 10_000


def locate_quote(text: str, quote: str) -> int | None:
    """The line on which the quote starts. None if it isn't there, or is too slight to prove anything."""
    found = quoted_lines(text, quote)
    return found[0] if found else None


def quoted_lines(text: str, quote: str) -> tuple[int, int] | None:
    """The first and last line of the quote."""
    wanted = _plain(quote).strip()
    if not wanted or len(wanted) > LONGEST_QUOTE:
        return None
    plain, pattern = _plain_file(text), _pattern(wanted)
    if _slight(wanted):  # a short heading or field says something only as a whole line
        if sum(map(str.isalnum, wanted)) < 4:
            return None
        pattern = rf"(?m)^[ \t#>*-]{{0,12}}{pattern}[ \t]*$"
    search, at = re.compile(pattern).search, 0
    while found := search(plain, at):
        if not _splits_word(plain, found.start()) and not _splits_word(plain, found.end()):
            line = plain.count("\n", 0, found.start()) + 1
            return line, line + found[0].count("\n")
        at = found.start() + 1
    return None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(PLAIN))


_plain_file = lru_cache(maxsize=4)(_plain)


def _pattern(quote: str) -> str:
    """Space may come and go beside a mark, but two words or two numbers never become one."""
    pattern = ""
    for found in PIECE.finditer(quote):
        before, piece = quote[: found.start()].rstrip()[-2:], found[0]
        if before:
            apart = LETTER.match(before[-1]) or (piece[0].isdigit() and re.fullmatch(r"\d[.,]", before))
            pattern += r"\s+" if apart and LETTER.match(piece) else r"\s*"
        pattern += re.escape(piece)
    return pattern


def _slight(quote: str) -> bool:
    words = sum(1 for piece in PIECE.findall(quote) if LETTER.match(piece))
    words += len(re.findall(f"[{UNSPACED}]", quote)) * 2 // 3
    return words < 4 and (words < 2 or sum(map(str.isalnum, quote)) < 12)


def _splits_word(text: str, at: int) -> bool:
    """'able' isn't in 'unable', nor 'can' in "can't", nor '5 kg' in '78.5 kg' or '-5 kg'."""
    around = text[max(at - 2, 0) : at].rjust(2) + text[at : at + 2].ljust(2)
    shape = "".join("9" if c.isdigit() else "a" if LETTER.match(c) else c for c in around)
    return bool(re.match(r".[a9][a9]|a'a|.a'a|9[.,]9|.9[.,]9|[^a9]-9", shape))
