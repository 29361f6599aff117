"""A line of a command as its words, in a comment or in an action."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

_FIELD_NAME = re.compile(r"\d{0,9}[^\W\d][\w ()/%-]{0,60}")
"""Such as `weight`, `2fa` or `pace (min/km)`, but not the start of a link or a sum."""
_QUOTED = r"""["“„«](?P<double>[^"“”»]*)["”“»]|['‘](?P<single>.*?)['’](?=\s|$)"""
_WORD = re.compile(rf"""(?P<key>[^\s="“]+=)?(?:{_QUOTED})|\S+""")


def split_words(text: str) -> list[str]:
    """Quotes of any kind group words. An apostrophe, or a quote that is never closed, is just a character."""
    found = []
    for match in _WORD.finditer(text[:10_000]):
        quoted = match["double"] if match["double"] is not None else match["single"]
        # A phone turns two hyphens into a dash.
        found.append(re.sub(r"^[—–](?=[a-z]{2})", "--", match[0]) if quoted is None else (match["key"] or "") + quoted)
    return found


@dataclass(frozen=True)
class TypedField:
    name: str
    words: list[str]
    """What follows its `=`, up to the next field."""


def split_fields(typed: Sequence[str], literal: Collection[str] = ()) -> tuple[list[str], list[TypedField]]:
    """Return the words before the first `FIELD=VALUE`, and each field. A word in `literal` never starts one.

    A phone types `weight = 81` for `weight=81`, so spaces round the sign are allowed.
    """
    leading: list[str] = []
    fields: list[TypedField] = []
    current = leading
    for word in typed:
        name, sign, value = word.partition("=")
        named_before = not name and bool(current) and current[-1] not in literal
        if named_before:
            name = current[-1]
        if not sign or word in literal or not _FIELD_NAME.fullmatch(name):
            current.append(word)
            continue
        if named_before:
            current.pop()
        current = []
        if value.strip():
            current.append(value.strip())
        fields.append(TypedField(name.strip(), current))
    return leading, fields
