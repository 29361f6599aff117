"""Tells the unit after a typed number from the first word of a note."""

from bot.core.units import canonical_unit, dimension


def is_unit(word: str) -> bool:
    """Return whether a word is a unit. 'in' and 'second' aren't: they start a note more often than they end a value."""
    if word.lower() in ("in", "second"):
        return False
    return bool(dimension(canonical_unit(word)))
