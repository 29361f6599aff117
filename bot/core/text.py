"""Decode and digest text, and write the small pieces that sentences are made of."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

Plain = str | float | date | None | tuple["Plain", ...]


def decode(data: bytes) -> str:
    """Return a file's text, whatever it was saved as, with plain newlines."""
    if not data:
        return ""
    text = _detect_encoding(data).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """Return the encoding that `decode` uses for a file, so that it can be written back the same."""
    return _detect_encoding(data).original_encoding or "utf-8"


def _detect_encoding(data: bytes) -> "UnicodeDammit":
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])


def digest(*parts: Plain) -> str:
    """Return a short name for some content.

    The name may be stored, so only plain values are taken: renaming a class of ours must not change it.
    """
    _require_plain(parts)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def _require_plain(value: object) -> None:
    if type(value) is tuple:
        for part in value:
            _require_plain(part)
    elif value is not None and type(value) not in (str, int, float, bool, date):
        raise TypeError(f"A digest can't hold a {type(value).__name__}. Pass its fields.")


def slug(text: str, limit: int = 60) -> str:
    """Return the text as lower-case words joined by hyphens, in any script, cut at the end of a word."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    without_apostrophes = re.sub("['’]", "", folded)
    words = "".join(map(_word_character_or_space, without_apostrophes)).split()
    joined = "-".join(words)
    if len(joined) <= limit:
        return joined
    return joined[: limit + 1].rsplit("-", 1)[0][:limit]


def _word_character_or_space(char: str) -> str:
    """Keep a letter, a digit or a vowel sign. A variation selector, which follows an emoji, is none of these."""
    category = unicodedata.category(char)
    is_vowel_sign = category in ("Mn", "Mc") and not "\ufe00" <= char <= "\ufe0f"
    if category.startswith(("L", "N")) or is_vowel_sign:
        return char
    return " "


def one_line(text: str, limit: int = 10_000) -> str:
    """Return the text with its white space folded, cut to `limit` characters."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    return line[: limit - 1].rstrip() + "…"


def closing_quote(words: str) -> str:
    """Quote words that end a sentence, and add the full stop if they have none."""
    if words.endswith((".", "!", "?", "…")):
        return f"“{words}”"
    return f"“{words}”."


def plural(count: int, noun: str, nouns: str = "") -> str:
    """Write '1 day' or '3 days'. Give `nouns` if the plural isn't made with an s."""
    if count == 1:
        return f"{count:,} {noun}"
    return f"{count:,} {nouns or noun + 's'}"


def listing(items: Sequence[str], last: str = "and", most: int = 6) -> str:
    """Write 'a, b and c', with a count in place of a long tail."""
    shown = list(items)
    if len(items) > most:
        shown = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    if len(shown) <= 1:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}"


def day_name(day: date, today: date | None = None) -> str:
    """Write '7 March', with the year unless it is today's."""
    if today and today.year == day.year:
        return f"{day.day} {day:%B}"
    return f"{day.day} {day:%B} {day.year}"
