"""Write a number that a program stored, so that reading it as a cell can't go wrong."""

import re
from decimal import Decimal

_PADDING = re.compile(r"(?<=\d\.\d{3})0(?!\d)")


def exact_number(number: Decimal) -> str:
    """Return a number with no exponent and no needless zeros. 1.234 gets one, or its point might group thousands."""
    text = f"{number.normalize():f}"
    whole, _, fraction = text.lstrip("-").partition(".")
    if len(fraction) == 3 and len(whole) <= 3 and whole != "0":
        return text + "0"
    return text


def without_padding(text: str) -> str:
    """Return text without the zeros that `exact_number` added, for a person to read."""
    return _PADDING.sub("", text)
