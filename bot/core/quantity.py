"""Read a number with its unit as people write it, and show it as they read it."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from bot.core.errors import IdyllError
from bot.core.idyll import Target
from bot.core.units import canonical_unit, convert, dimension

MAX_QUANTITY_CHARS = 80
_MAX_PLACES = 40
_CURRENCY_SIGNS = "$€£¥₹₩₽₺"
_DIGITS = r"\d+(?:[.,'’_]\d+| \d{3}(?!\d))*|[.,]\d+"
"""Digits with any separators, such as `1,500.5`, `1 500` or `.5`."""
_UNIT_WORD = r"(?:[^\W\d_]|[°/])(?:[^\W\d_]|[/²³_])*\.?"
"""A unit written in letters, such as `kg`, `°C`, `km/h`, `m²` or `lbs.`."""
_SINGLE = re.compile(
    r"(?P<sign>[-+]?) ?"
    rf"(?:(?P<money>(?:US|CA?|AU?|NZ|R)?[{_CURRENCY_SIGNS}]|USD|EUR|GBP|CHF|CAD|AUD) ?(?P<sign2>[-+]?))?"
    rf"(?P<digits>{_DIGITS})(?:[eE](?P<power>[-+]?\d{{1,2}})|\.(?!\S))?"
    r"(?P<scale>[kKM]\b|bn\b| (?:m|b)illion\b)?"
    rf" ?(?P<unit>[{_CURRENCY_SIGNS}%℃℉'\"′″]|fl\.? oz\.?|min / (?:km|mi)|{_UNIT_WORD})?"
)
"""One number, such as `81.2 kg`, `-$1,500`, `$-5`, `1e3` or `2.5 million`."""
_SCALES = {"k": 3, "K": 3, "M": 6, " million": 6, "bn": 9, " billion": 9}
"""The power of ten that each suffix stands for."""
_PART = r"(\d+(?:[.,]\d+)?) ?([^\W\d_]+\.?|['\"′″’”])?"
_COMPOUND = re.compile(rf"{_PART}(?:[ ,:]*{_PART})?(?:[ ,:]*{_PART})?")
"""Up to three numbers that each may have a unit, such as `1h 5m 30s` or `12 st 4`."""
_CLOCK = re.compile(rf"(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?({_UNIT_WORD})?")
"""A time with colons, such as `7:30`, `1:05:30.5` or `5:10 min/km`."""
_TWELVE_HOUR = re.compile(r"(?i)(?P<hour>0?[1-9]|1[012])(?::(?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\.?")
_OUT_OF = re.compile(r"(?<=\d) ?(?:/|out of) ?10$")
_NEXT_SMALLER = {"h": "min", "min": "s", "st": "lb", "ft": "in"}
"""The unit of a bare number that follows each unit, as the 30 in `7h30`."""
_DIGITS_BY_DECIMAL_MARK = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,'’_ ]\d{3})+))(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.'’_ ]\d{3})+)(?:,\d+)?"),
}
"""How digits may be grouped with each decimal mark: `1,500.5` or `1,00,000`, and `1.500,5` or `1 500,5`."""
_TO_ASCII = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "％": "%", "．": "."})


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Decimal
    unit: str = ""


def parse_quantity(text: str) -> Quantity | None:
    """Read the one number that is the whole of `text`. `1,500` is fifteen hundred, and `1,5` is one and a half."""
    ways = interpretations(text)
    if "min" in ways:
        written = text.strip()
        raise IdyllError(f"`{written}` could be hours or minutes. Write `{written} h` or `{written} min`.")
    return next(iter(ways.values()), None)


def parse_bound(text: str) -> Quantity | None:
    """Read what a value is compared with. That may also be a time such as `11:30 PM`, or a mark such as `7/10`."""
    if time := _TWELVE_HOUR.fullmatch(text.strip()):
        hour = int(time["hour"]) % 12 + 12 * (time["half"].lower() == "p")
        return Quantity(hour + Decimal(time["minute"] or 0) / 60, "h")
    return parse_quantity(_OUT_OF.sub("", text))


def interpretations(text: str) -> dict[str, Quantity]:
    """Return each way to read the text as a quantity.

    The key is what that way assumes: a decimal mark ("." or ","), the unit of `7:30` ("h" or "min"), or nothing ("").
    """
    text = " ".join(text.translate(_TO_ASCII).split())
    if len(text) > MAX_QUANTITY_CHARS:
        return {}
    if clock := _CLOCK.fullmatch(text):
        return _read_clock(*clock.groups(""))
    single = _SINGLE.fullmatch(text)
    if single:
        ways = _read_single(single.groupdict(""))
        if ways:
            return ways
    return _read_compound(re.sub(r"^PT(?=\d)", "", text))  # ISO 8601 writes 7h30m as PT7H30M.


def _read_single(groups: dict[str, str]) -> dict[str, Quantity]:
    """Read the groups of a match of `_SINGLE`."""
    unit = groups["unit"]
    power = int(groups["power"] or 0) + _SCALES.get(groups["scale"], 0)
    if currency := groups["money"]:
        if unit == "m":  # $5m
            power += 6
        elif unit == "B":  # $5B
            power += 9
        elif unit.startswith("/"):  # $5/month
            pass
        elif unit and canonical_unit(unit) != canonical_unit(currency):
            return {}
        unit = currency

    sign = groups["sign"] or groups["sign2"]
    ways = {}
    for mark, grouping in _DIGITS_BY_DECIMAL_MARK.items():
        if grouping.fullmatch(groups["digits"]):
            number = re.sub(rf"[^\d{mark}]", "", groups["digits"]).replace(",", ".")
            ways[mark] = Quantity(Decimal(sign + number).scaleb(power), canonical_unit(unit))
    if len(ways) == 2 and ways["."] == ways[","]:
        return {"": ways["."]}
    return ways


def _read_clock(first: str, second: str, third: str, fraction: str, written_unit: str) -> dict[str, Quantity]:
    """Read the groups of a match of `_CLOCK`. A bare `7:30` may be hours or minutes."""
    unit = canonical_unit(written_unit)
    if unit not in ("", "h", "min", "min/km", "min/mi"):
        return {}
    decimals = Decimal("0" + fraction.replace(",", "."))
    if third:
        seconds = int(first) * 3600 + int(second) * 60 + int(third) + decimals
        return {"": Quantity(seconds / 3600, "h")}
    value = int(first) + (int(second) + decimals) / 60
    if unit or fraction:
        return {"": Quantity(value, unit or "min")}
    return {"h": Quantity(value, "h"), "min": Quantity(value, "min")}


def _read_compound(text: str) -> dict[str, Quantity]:
    """Read 7h30m, 7h30, 1m 5s, 12 st 4 lb or 5'11", in the first of its units. Each unit is smaller than the last."""
    if not _COMPOUND.fullmatch(text):
        return {}
    parts = [(Decimal(number.replace(",", ".")), canonical_unit(word)) for number, word in re.findall(_PART, text)]
    m_is_minutes = len(parts) == 1 or any(dimension(unit) == "time" for _, unit in parts)
    total = Decimal(0)
    first_unit = ""
    previous_unit = ""
    for number, written_unit in parts:
        unit = written_unit or _NEXT_SMALLER.get(previous_unit, "")
        if m_is_minutes and written_unit == "m":
            unit = "min"
        size = convert(Decimal(1), unit, previous_unit)
        if not dimension(unit) or size is None or (previous_unit and size >= 1):
            return {}
        first_unit = first_unit or unit
        previous_unit = unit
        total += convert(number, unit, first_unit) or 0
    return {"": Quantity(total, first_unit)}


def show(value: Decimal, unit: str = "", places: int | None = None) -> str:
    """Write '81.2 kg', '1,918', '$5' or '99%': with two decimals, or three significant digits if that is more."""
    if places is None:
        places = _default_places(value)
    rounded = _rounded(value, places)
    digits = f"{rounded.copy_abs():,f}"
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    sign = ""
    if rounded < 0:
        sign = "-"

    if unit in ("", "%"):
        return f"{sign}{digits}{unit}"
    if unit in _CURRENCY_SIGNS:
        if digits[-2:-1] == ".":  # $5.50, not $5.5
            digits += "0"
        return f"{sign}{unit}{digits}"
    if digits == "1" and unit in ("days", "weeks"):
        unit = unit.removesuffix("s")
    return f"{sign}{digits} {unit}"


def show_apart(first: Quantity, second: Quantity) -> tuple[str, str]:
    """Show two quantities, with as many more decimals as it takes to tell them apart."""
    first_text = show(first.value, first.unit)
    second_text = show(second.value, second.unit)
    places = _default_places(first.value)
    while first_text == second_text and first.value != second.value and places < _MAX_PLACES:
        places += 1
        first_text = show(first.value, first.unit, places)
        second_text = show(second.value, second.unit, places)
    return first_text, second_text


def _default_places(value: Decimal) -> int:
    if not value:
        return 0
    return max(2, 2 - value.adjusted())


def _rounded(value: Decimal, places: int) -> Decimal:
    enough_digits = Context(prec=max(value.adjusted(), 0) + max(places, 0) + 2)
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, enough_digits)


def has_fraction(value: Decimal) -> bool:
    """Unlike `value % 1`, this works on a number of any size."""
    return value != value.to_integral_value()


def rate_places(rate: Decimal) -> int:
    """Return the number of decimals that leaves two significant digits, which is all that a slope is good for."""
    if not rate:
        return 0
    return 1 - rate.adjusted()


def show_against_target(value: Decimal, unit: str, target: Target) -> str:
    """Say how a value stands to its target, as in '81.2 kg, 3.2 above the target of 78'."""
    return ", ".join(compare_with_target(value, unit, target))


def compare_with_target(value: Decimal, unit: str, target: Target, places: int | None = None) -> tuple[str, str]:
    """Return the two halves of `against`. The value gets as many more decimals as tell it from the target."""
    ends = [end for end in (target.low, target.high) if end is not None]
    if places is None:
        places = _default_places(value)
    while places < _MAX_PLACES and any(_rounded(value, places).compare(end) != value.compare(end) for end in ends):
        places += 1
    symbol = ""
    if unit in (*_CURRENCY_SIGNS, "%"):  # No other unit is repeated after each number.
        symbol = unit
    return show(value, unit, places), _relation_to_target(value, symbol, target, places)


def _relation_to_target(value: Decimal, symbol: str, target: Target, places: int) -> str:
    if target.direction:
        return f"and the aim is to {target.direction} it"
    low = _show_end(target.low, symbol)
    high = _show_end(target.high, symbol)
    if target.holds(value):
        return f"which meets the target of {_show_target(low, high, target.strict)}"
    gap = target.gap(value)
    if not gap:  # The value lies exactly on an end of a strict target.
        if low and high:
            return f"and the target is strictly between {low} and {high}"
        return f"and the target is {_show_target(low, high, target.strict)}"

    places = min(places, _default_places(gap))
    if symbol == "%":
        distance = f"{show(gap, '', places)} points"
    else:
        distance = show(gap, symbol, places)
    if target.low is not None and value < target.low:
        return f"{distance} below the target of {_show_range(low, high)}"
    return f"{distance} above the target of {_show_range(low, high)}"


def _show_end(end: Decimal | None, symbol: str) -> str:
    if end is None:
        return ""
    return show(end, symbol, _MAX_PLACES)


def _show_range(low: str, high: str) -> str:
    if low and high and low != high:
        return f"{low} to {high}"
    return low or high


def _show_target(low: str, high: str, strict: bool) -> str:
    if low and high:
        return _show_range(low, high)
    if low and strict:
        return f"over {low}"
    if low:
        return f"at least {low}"
    if strict:
        return f"under {high}"
    return f"at most {high}"
