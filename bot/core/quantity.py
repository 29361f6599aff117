"""A number with its unit: read as people write it, and shown as they read it."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from bot.core.errors import IdyllError
from bot.core.idyll import Target
from bot.core.units import canonical_unit, convert, dimension

MAX_QUANTITY_CHARS = 80
_SIGNS = "$€£¥₹₩₽₺"
_DIGITS = r"\d+(?:[.,'’_]\d+| \d{3}(?!\d))*|[.,]\d+"
_WORD = r"(?:[^\W\d_]|[°/])(?:[^\W\d_]|[/²³_])*\.?"
_SINGLE = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<money>(?:US|CA?|AU?|NZ|R)?[{_SIGNS}]|USD|EUR|GBP|CHF|CAD|AUD) ?(?P<sign2>[-+]?))?"
    rf"(?P<digits>{_DIGITS})(?:[eE](?P<power>[-+]?\d{{1,2}})|\.(?!\S))?(?P<scale>[kKM]\b|bn\b| (?:m|b)illion\b)?"
    rf" ?(?P<unit>[{_SIGNS}%℃℉'\"′″]|fl\.? oz\.?|min / (?:km|mi)|{_WORD})?"
)
_SCALES = {"k": 3, "K": 3, "M": 6, " million": 6, "bn": 9, " billion": 9}
_PART = r"(\d+(?:[.,]\d+)?) ?([^\W\d_]+\.?|['\"′″’”])?"
_COMPOUND = re.compile(rf"{_PART}(?:[ ,:]*{_PART})?(?:[ ,:]*{_PART})?")
_CLOCK = re.compile(rf"(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?({_WORD})?")
_NEXT_SMALLER = {"h": "min", "min": "s", "st": "lb", "ft": "in"}
_GROUPED = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,'’_ ]\d{3})+))(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.'’_ ]\d{3})+)(?:,\d+)?"),
}
_PLAIN = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "％": "%", "．": "."})


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Decimal
    unit: str = ""


def parse_quantity(text: str) -> Quantity | None:
    """The one number that is the whole of `text`. `1,500` is fifteen hundred, and `1,5` is one and a half."""
    found = readings(text)
    if "min" in found:
        written = text.strip()
        raise IdyllError(f"`{written}` could be hours or minutes. Write `{written} h` or `{written} min`.")
    return next(iter(found.values()), None)


def readings(text: str) -> dict[str, Quantity]:
    """Each way to read it, by what that assumes: a decimal mark (. or ,), what 7:30 is in (h or min), or nothing."""
    text = " ".join(text.translate(_PLAIN).split())
    if len(text) > MAX_QUANTITY_CHARS:
        return {}
    if clock := _CLOCK.fullmatch(text):
        return _clock(*clock.groups(""))
    single = _SINGLE.fullmatch(text)
    return (single and _single(single.groupdict(""))) or _compound(re.sub(r"^PT(?=\d)", "", text))


def _single(part: dict[str, str]) -> dict[str, Quantity]:
    digits, unit, power = part["digits"], part["unit"], int(part["power"] or 0) + _SCALES.get(part["scale"], 0)
    if part["money"] and unit in ("m", "B"):
        unit, power = "", power + (6 if unit == "m" else 9)
    if part["money"] and unit.startswith("/"):  # $5/month
        unit = ""
    if part["money"] and unit and canonical_unit(unit) != canonical_unit(part["money"]):
        return {}
    sign, unit, found = part["sign"] or part["sign2"], canonical_unit(part["money"] or unit), {}
    for mark, shape in _GROUPED.items():
        if shape.fullmatch(digits):
            number = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
            found[mark] = Quantity(Decimal(sign + number).scaleb(power), unit)
    return {"": found["."]} if len(found) == 2 and found["."] == found[","] else found


def _clock(first: str, second: str, third: str, fraction: str, word: str) -> dict[str, Quantity]:
    unit, tail = canonical_unit(word), Decimal("0" + fraction.replace(",", "."))
    if unit not in ("", "h", "min", "min/km", "min/mi"):
        return {}
    if third:
        return {"": Quantity((int(first) * 3600 + int(second) * 60 + int(third) + tail) / 3600, "h")}
    value = int(first) + (int(second) + tail) / 60
    if unit or fraction:
        return {"": Quantity(value, unit or "min")}
    return {"h": Quantity(value, "h"), "min": Quantity(value, "min")}


def _compound(text: str) -> dict[str, Quantity]:
    """7h30m, 7h30, 1m 5s, 12 st 4 lb or 5'11", in the first of its units."""
    if not _COMPOUND.fullmatch(text):
        return {}
    parts = [(Decimal(number.replace(",", ".")), canonical_unit(word)) for number, word in re.findall(_PART, text)]
    timed = len(parts) == 1 or any(dimension(unit) == "time" for _, unit in parts)
    total, first, last = Decimal(0), "", ""
    for number, written in parts:
        unit = "min" if timed and written == "m" else written or _NEXT_SMALLER.get(last, "")
        size = convert(Decimal(1), unit, last)
        if not dimension(unit) or size is None or (last and size >= 1):
            return {}
        first, last = first or unit, unit
        total += convert(number, unit, first) or 0
    return {"": Quantity(total, first)}


def show(value: Decimal, unit: str = "", places: int | None = None) -> str:
    """'81.2 kg', '1,918', '$5' or '99%': two decimals, or three significant digits if that is more."""
    places = _places(value) if places is None else places
    rounded = _rounded(value, places)
    digits = f"{rounded.copy_abs():,f}"
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    sign = "-" if rounded < 0 else ""
    if unit and unit in _SIGNS:
        return f"{sign}{unit}{digits}{'0' if digits[-2:-1] == '.' else ''}"
    if digits == "1" and unit in ("days", "weeks"):
        unit = unit[:-1]
    return f"{sign}{digits}{'' if unit in ('', '%') else ' '}{unit}"


def show_apart(first: Quantity, second: Quantity) -> tuple[str, str]:
    """Show two quantities, with as many more decimals as it takes to tell them apart."""
    shown = show(first.value, first.unit), show(second.value, second.unit)
    places = _places(first.value)
    while shown[0] == shown[1] and first.value != second.value and places < 40:
        places += 1
        shown = show(first.value, first.unit, places), show(second.value, second.unit, places)
    return shown


def _places(value: Decimal) -> int:
    return max(2, 2 - value.adjusted()) if value else 0


def _rounded(value: Decimal, places: int) -> Decimal:
    room = Context(prec=max(value.adjusted(), 0) + max(places, 0) + 2)
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, room)


def rate_places(rate: Decimal) -> int:
    """The decimals that leave two significant digits, which is all that a slope is good for."""
    return 1 - rate.adjusted() if rate else 0


def against(value: Decimal, unit: str, target: Target) -> str:
    """'81.2 kg, 3.2 above the target of 78'."""
    return ", ".join(compared(value, unit, target))


def compared(value: Decimal, unit: str, target: Target, places: int | None = None) -> tuple[str, str]:
    """The value, with as many more decimals as it takes to tell it from the target, and how it stands."""
    ends = [end for end in (target.low, target.high) if end is not None]
    places = _places(value) if places is None else places
    while places < 40 and any(_rounded(value, places).compare(end) != value.compare(end) for end in ends):
        places += 1
    return show(value, unit, places), _standing(value, unit if unit in (*_SIGNS, "%") else "", target, places)


def _standing(value: Decimal, sign: str, target: Target, places: int) -> str:
    """Only a unit that is a sign, such as $ or %, is repeated."""
    low, high = (show(end, sign, 40) if end is not None else "" for end in (target.low, target.high))
    ends = f"{low} to {high}" if low and high and low != high else low or high
    if low and high:
        wanted = ends
    elif target.strict:
        wanted = f"over {low}" if low else f"under {high}"
    else:
        wanted = f"at least {low}" if low else f"at most {high}"
    if target.holds(value):
        return f"which meets the target of {wanted}"
    if not (gap := target.gap(value)):
        return f"and the target is strictly between {low} and {high}" if low and high else f"and the target is {wanted}"
    side = "below" if target.low is not None and value < target.low else "above"
    places = min(places, _places(gap))
    distance = f"{show(gap, '', places)} points" if sign == "%" else show(gap, sign, places)
    return f"{distance} {side} the target of {ends}"
