"""Bytes to text, and the small pieces that sentences are made of."""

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
    """A file's text, whatever it was saved as, with plain newlines."""
    text = _dammit(data).unicode_markup if data else ""
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """What `decode` takes a file to be saved as, so that it can be written back the same."""
    return _dammit(data).original_encoding or "utf-8"


def _dammit(data: bytes) -> "UnicodeDammit":
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])


def digest(*parts: Plain) -> str:
    """Return a short name for some content. It may be stored, so it takes only values that no class of ours spells."""
    _require_plain(parts)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def _require_plain(value: object) -> None:
    if type(value) is tuple:
        for part in value:
            _require_plain(part)
    elif value is not None and type(value) not in (str, int, float, bool, date):
        raise TypeError(f"A digest can't hold a {type(value).__name__}. Pass its fields.")


def slug(text: str, limit: int = 60) -> str:
    """Lower-case words joined by hyphens, in any script, cut at a word."""
    kept = "".join(c if unicodedata.category(c)[0] in "LN" or _is_vowel_sign(c) else " " for c in _plain(text))
    joined = "-".join(kept.split())
    return joined if len(joined) <= limit else joined[: limit + 1].rsplit("-", 1)[0][:limit]


def _plain(text: str) -> str:
    return re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold())


def _is_vowel_sign(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Mc") and not "\ufe00" <= char <= "\ufe0f"


def one_line(text: str, limit: int = 10_000) -> str:
    """The text with its white space folded, cut to `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listing(items: Sequence[str], last: str = "and", most: int = 6) -> str:
    """'a, b and c', with a count in place of a long tail."""
    shown = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else list(items)
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def day_name(day: date, today: date | None = None) -> str:
    """'7 March', with the year unless it is today's."""
    return f"{day.day} {day:%B}" + ("" if today and today.year == day.year else f" {day.year}")
