"""Split a line of a command, from a comment or an action, into its words and fields."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

_FIELD_NAME = re.compile(r"\d{0,9}[^\W\d][\w ()/%-]{0,60}")
"""Such as `weight`, `2fa` or `pace (min/km)`, but not the start of a link or a sum."""
_DOUBLE_QUOTED = r"""["“„«](?P<double>[^"“”„«»]*)["”“»]"""
_SINGLE_QUOTED = r"""['‘](?P<single>(?:(?![\s="“”»]['‘]\S).)*?)['’](?=\s|$)"""
"""A single quote closes only at the end of a word, so `'it's late'` is whole.

The search for a closing quote of either kind stops where another opens, which keeps the time linear.
"""
_WORD = re.compile(rf"""(?P<key>[^\s="“„«]+=)?(?:{_DOUBLE_QUOTED}|{_SINGLE_QUOTED})|\S+""")
"""Quoted text with or without a key, as in `note="ran far"`, or else anything up to the next space."""
NEW_PARAGRAPH = "\n\n"
"""The text below a command reaches its verb as a last word that starts with this."""


def split_words(text: str) -> list[str]:
    """Split text into words. Quotes of any kind group them, but an apostrophe or an unclosed quote is just text."""
    return [_word_of(match) for match in _WORD.finditer(text)]


def split_off_text_below(words: Sequence[str]) -> tuple[Sequence[str], str]:
    """Return the words of a command's own line, and the text below it."""
    if words and words[-1].startswith(NEW_PARAGRAPH):
        return words[:-1], words[-1].removeprefix(NEW_PARAGRAPH)
    return words, ""


def free_text(words: Sequence[str]) -> str:
    """Join the words that end a command. The text below the command follows as it was typed."""
    on_the_line, below = split_off_text_below(words)
    return NEW_PARAGRAPH.join(filter(None, [" ".join(on_the_line).strip(), below]))


def _word_of(match: re.Match[str]) -> str:
    for quoted in (match["double"], match["single"]):
        if quoted is not None:
            return f"{match['key'] or ''}{quoted}"
    # A phone turns the two hyphens of `--dry-run` into a dash.
    return re.sub(r"^[—–](?=[a-z]{2})", "--", match[0])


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
        name_is_previous_word = not name and bool(current) and current[-1] not in literal
        if name_is_previous_word:
            name = current[-1]
        if not sign or word in literal or not _FIELD_NAME.fullmatch(name):
            current.append(word)
            continue
        if name_is_previous_word:
            current.pop()
        current = []
        if value.strip():
            current.append(value.strip())
        fields.append(TypedField(name.strip(), current))
    return leading, fields
