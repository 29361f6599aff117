"""The few SVG elements that the pictures are made of, and their colours.

A picture can't tell which of GitHub's themes lies behind it. So it has no background, and every colour is a middle
tone with a contrast of at least 4 to 1 against both white and #0d1117.
"""

import html
import re
import unicodedata
from collections.abc import Iterable

from bot.core.text import one_line
from bot.render.escape import printable

INK = "#717b87"
BLUE = "#2d78e6"
GREEN = "#238c43"
RED = "#dd3f3c"
AMBER = "#a3720a"
PURPLE = "#9260e0"
FONT = 13
WIDTH = 420
"""Narrow enough that a phone shrinks the text by no more than a fifth."""
ZOOM = 1.2
FONTS = "-apple-system, BlinkMacSystemFont, 'Segoe UI', 'Noto Sans', Helvetica, Arial, sans-serif"


def picture(height: float, description: str, parts: Iterable[str]) -> str:
    size = f'width="{WIDTH * ZOOM:.0f}" height="{height * ZOOM:.0f}" viewBox="0 0 {WIDTH} {height:.0f}"'
    style = f'font-family="{FONTS}" font-size="{FONT}" fill="{INK}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style} role="img">'
    return "\n".join([head, f"<title>{_escaped(description)}</title>", *parts, "</svg>\n"])


def element(name: str, content: str = "", /, **attributes: str | float) -> str:
    """Return an element. Nothing is escaped here, so people's words must go through `text`."""
    written = "".join(_attribute(key, value) for key, value in attributes.items())
    if not content:
        return f"<{name}{written}/>"
    return f"<{name}{written}>{content}</{name}>"


def _attribute(key: str, value: str | float) -> str:
    if not isinstance(value, str):
        value = number(value)
    return f' {key.replace("_", "-")}="{value}"'


def text(words: str, x: float, y: float, **attributes: str | float) -> str:
    return element("text", _escaped(words), x=x, y=y, **attributes)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = INK, **attributes: str | float) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)


def rect(x: float, y: float, width: float, height: float, fill: str, **attributes: str | float) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def tick(label: str, x: float, y: float) -> list[str]:
    """Return a tick below a horizontal axis, and its label, which stays inside the picture."""
    half = width(label) / 2
    middle = min(max(x, half), WIDTH - half)
    return [line(x, y, x, y + 4, opacity=0.6), text(label, middle, y + 19, text_anchor="middle")]


def heading(words: str) -> str:
    return text(fit(words, WIDTH - 4, 15.5), 1, 17, font_size=15, font_weight=600)


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def width(words: str, size: float = FONT) -> float:
    """Return a generous guess at the width of some words, since the font is the reader's."""
    return size * sum(map(_ems, words))


def fit(words: str, room: float, size: float = FONT) -> str:
    """Return the words as one line, cut with an ellipsis where it would outgrow the room."""
    words = one_line(words, 200)
    if width(words, size) <= room:
        return words
    while words and width(words + "…", size) > room:
        words = words[:-1]
    return words.rstrip() + "…"


def _ems(char: str) -> float:
    """Return about how wide a character is, as a share of the font's size."""
    category = unicodedata.category(char)
    if category in ("Mn", "Cf"):  # combining marks and invisible characters
        return 0
    if unicodedata.east_asian_width(char) in "WF":
        if category == "So":  # emoji
            return 1.25
        return 1
    if char in "MWmw@%…—ЖШЩЮжшщюмы":
        return 0.92
    if char in " iljI.,:;'’!|":
        return 0.3
    if char in "ftr()-":
        return 0.4
    if char.isupper():
        return 0.7
    return 0.59


def _escaped(words: str) -> str:
    return html.escape(re.sub("[\ufffe\uffff]", "", printable(words)), quote=False)  # XML forbids those two
