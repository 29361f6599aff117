"""The units that convert, and the names that people call them by. Any other word is a unit that equals only itself."""

import re
from decimal import Context, Decimal
from functools import lru_cache

# Per dimension: the canonical name, its size in the dimension's base unit, and its other names.
_UNITS_BY_DIMENSION = {
    "mass": [
        ("kg", "1000", "kgs kilo kilos kilogram kilograms kilogramm kilogramme kilogrammes kilogramos кг"),
        ("g", "1", "gr gram grams gramm gramme grammes gramos"),
        ("mg", "0.001", "milligram milligrams"),
        ("µg", "0.000001", "mcg ug μg"),
        ("lb", "453.59237", "lbs pound pounds libras"),
        ("oz", "28.349523125", "ounce ounces"),
        ("st", "6350.29318", "stone stones"),
    ],
    "length": [
        ("km", "1000", "kms kilometer kilometers kilometre kilometres kilomètres kilómetros км"),
        ("m", "1", "meter meters metre metres mètres metros"),
        ("cm", "0.01", "centimeter centimeters centimetre centimetres"),
        ("mm", "0.001", "millimeter millimeters millimetre millimetres"),
        ("mi", "1609.344", "mile miles meilen millas"),
        ("yd", "0.9144", "yds yard yards"),
        ("ft", "0.3048", "foot feet ' ′ ’"),
        ("in", "0.0254", 'inch inches " ″ ”'),
    ],
    "time": [
        ("ns", "0.000000001", "nanoseconds"),
        ("µs", "0.000001", "us μs microseconds"),
        ("ms", "0.001", "msec millis millisecond milliseconds"),
        ("s", "1", "sec secs second seconds sek sekunden secondes seg segundos"),
        ("min", "60", "mins mn minute minutes minuten minutos"),
        ("h", "3600", "hr hrs hour hours std stunde stunden heure heures hora horas"),
        ("days", "86400", "d day tag tage jour jours día días"),
        ("weeks", "604800", "wk wks week wochen semaines semanas"),
    ],
    "energy": [("kcal", "4.184", "kcals cal cals calorie calories kalorien calorías"), ("kJ", "1", "kilojoules")],
    "volume": [
        ("l", "1000", "liter liters litre litres litros"),
        ("dl", "100", ""),
        ("cl", "10", ""),
        ("ml", "1", "milliliters millilitres"),
        ("fl oz", "29.5735295625", "floz fl_oz fl_oz_us"),
    ],
    "data": [
        ("B", "1", "byte bytes"),
        *((f"{prefix}B", str(1000**power), "") for power, prefix in enumerate("kMGT", 1)),
        *((f"{prefix}iB", str(1024**power), "") for power, prefix in enumerate("KMGT", 1)),
    ],
    "speed": [("km/h", "1", "kph kmh km/hr"), ("mph", "1.609344", "mi/h mi/hr"), ("m/s", "3.6", "")],
    "pace": [("min/km", "1.609344", "/km"), ("min/mi", "1", "/mi /mile min/mile")],
    "share": [("%", "1", "percent pct prozent")],
    "celsius": [("°C", "1", "℃ degc celsius")],
    "fahrenheit": [("°F", "1", "℉ degf fahrenheit")],
    "pulse": [("bpm", "1", "count/min")],
    "dollar": [("$", "1", "usd us$ dollar dollars")],
    "euro": [("€", "1", "eur euro euros")],
    "sterling": [("£", "1", "gbp")],
    "yen": [("¥", "1", "jpy yen 円 ￥")],
    "rupee": [("₹", "1", "inr rupees")],
    **{code: [(code, "1", "")] for code in ("AUD", "BRL", "CAD", "CHF", "CNY", "DKK", "NOK", "NZD", "PLN", "SEK")},
}
_DIMENSIONS = {name: dimension for dimension, units in _UNITS_BY_DIMENSION.items() for name, _, _ in units}
_SIZES = {name: Decimal(size) for units in _UNITS_BY_DIMENSION.values() for name, size, _ in units}
_ROUNDING = Context(prec=24)  # a little short of the arithmetic's precision, so that 7h20m is exactly 440 min


def _index_aliases() -> dict[str, str]:
    """Map each unit's names, in lower case, to its canonical name."""
    canonical_names = {}
    for units in _UNITS_BY_DIMENSION.values():
        for name, _, aliases in units:
            for alias in (name, *aliases.split()):
                canonical_names[alias.lower()] = name
    canonical_names["sek"] = "s"  # German for seconds: only SEK in capitals is the currency
    return canonical_names


_CANONICAL_NAMES = _index_aliases()


@lru_cache(4096)
def canonical_unit(text: str) -> str:
    """Return a unit's one canonical name: 'Kilos' is 'kg'. A word that isn't known is only put in lower case."""
    written = " ".join(text.split()).rstrip(".")
    written = re.sub(r" ?/ ?", "/", written)  # "km / h" is "km/h"
    if written in _SIZES:
        return written
    return _CANONICAL_NAMES.get(written.lower(), written.lower())


def dimension(unit: str) -> str:
    """Return what a canonical unit measures, such as 'mass', or '' if the unit isn't known."""
    return _DIMENSIONS.get(unit, "")


def is_money(unit: str) -> bool:
    """Return whether a canonical unit is a currency."""
    return dimension(unit) in ("dollar", "euro", "sterling", "yen", "rupee") or dimension(unit).isupper()


def convert(value: Decimal, from_unit: str, to_unit: str) -> Decimal | None:
    """Return the value in another unit, or None if the two don't convert. A number with no unit is taken as it is."""
    from_unit = canonical_unit(from_unit)
    to_unit = canonical_unit(to_unit)
    if not from_unit or not to_unit or from_unit == to_unit:
        return value
    if from_unit == "°F" and to_unit == "°C":
        return _ROUNDING.plus((value - 32) * 5 / 9)
    if from_unit == "°C" and to_unit == "°F":
        return _ROUNDING.plus(value * 9 / 5 + 32)

    source = _disambiguate(from_unit, beside=to_unit)
    goal = _disambiguate(to_unit, beside=from_unit)
    if dimension(source) != dimension(goal):
        return None
    if dimension(source):
        return _ROUNDING.plus(value * _SIZES[source] / _SIZES[goal])
    if source.removesuffix("s") == goal.removesuffix("s"):  # unknown words, such as "page" and "pages"
        return value
    return None


def _disambiguate(unit: str, beside: str) -> str:
    """Read `m` as minutes beside a time, and `oz` as fluid ounces beside a volume."""
    if unit == "m" and dimension(beside) == "time":
        return "min"
    if unit == "oz" and dimension(beside) == "volume":
        return "fl oz"
    return unit
