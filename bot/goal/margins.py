"""Reads the `noise:` and `ratchet:` lines of a criterion that has a number."""

import re
from collections.abc import Callable
from functools import partial

from bot.core.errors import IdyllError
from bot.core.idyll import Target
from bot.core.margin import Margin
from bot.core.quantity import parse_quantity
from bot.core.units import convert
from bot.goal.reader import LineReader
from bot.goal.typos import misspells

_PLUS_OR_MINUS = re.compile(r"^(?:±|\+/?-) ?")
"""The start of `±3%` or `+/- 3%`."""


def read_noise(reader: LineReader, target: Target | None) -> Margin | None:
    return _read_line(reader, "noise", target, _parse_noise)


def read_ratchet(reader: LineReader, target: Target | None) -> Margin | None:
    return _read_line(reader, "ratchet", target, _parse_ratchet)


def _read_line(
    reader: LineReader, key: str, target: Target | None, parse: Callable[[Target, str], Margin | None]
) -> Margin | None:
    """Read the line with this key. In a table or with a capital, as in "Noise: it is flaky", it may be prose."""
    lines = reader.lines(key)
    may_be_prose = reader.written.in_table or not any(line.lower_case for line in lines)
    if target:
        return reader.value(key, partial(parse, target), lenient=may_be_prose)
    if may_be_prose:
        return None
    for line in reader.written.lines:
        if misspells(line.key, "target"):
            raise reader.error(f"`{line.key}:` isn't a procedure line. Did you mean `target:`?", line)
    raise reader.error(
        f"`{key}:` is about a number. Add a line such as `target: <= 50` or `target: minimize`.", lines[0]
    )


def _parse_noise(target: Target, text: str) -> Margin:
    return _parse_amount(target, _PLUS_OR_MINUS.sub("", text), "Write it like `3%` or `5 ms`.")


def _parse_ratchet(target: Target, text: str) -> Margin | None:
    if text.lower() in ("yes", "true"):
        return Margin()
    if text.lower() in ("no", "false"):
        return None
    return _parse_amount(target, text, "Write `yes`, or how much worse the value may get, like `0.5` or `2%`.")


def _parse_amount(target: Target, text: str, advice: str) -> Margin:
    quantity = parse_quantity(text)
    if not quantity or quantity.value < 0:
        raise IdyllError(f"`{text}` isn't an amount. {advice}")
    if quantity.unit != "%" and convert(quantity.value, quantity.unit, target.unit) is None:
        raise IdyllError(f"`{text}` can't be converted to the target's unit, `{target.unit}`. Write it in that unit.")
    return Margin(quantity.value, quantity.unit)
