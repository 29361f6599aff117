"""Reads the value of a `target:` line."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.core.errors import IdyllError
from bot.core.idyll import Target
from bot.core.quantity import Quantity, parse_bound
from bot.core.times import read_time_target
from bot.core.units import canonical_unit, convert, dimension

MAX_TARGET_CHARS = 200
_ADVICE = "Write it like `<= 78 kg`, `at least 3`, `= 0`, `between 7 and 9` or `minimize`."

_WORDS_BEFORE_AMOUNT = {
    "<=": "<=|=<|≤|≦|⩽|at most|no more than|not more than|up to|max(?:imum)?(?: of)?|less than or equal to|at or below",
    ">=": ">=|=>|≥|≧|⩾|at least|no (?:less|fewer) than|not less than|min(?:imum)?(?: of)?|at or above"
    "|(?:greater|more) than or equal to",
    "<": "<|under|below|less than|fewer than|lower than",
    ">": ">|over|above|more than|greater than|higher than",
    "=": "==?|exactly|equal to|equals",
}
_WORDS_AFTER_AMOUNT = {
    "<=": "or (?:less|fewer|lower|under|below)|at most|max",
    ">=": "or (?:more|higher|over|above)|at least",
}
_PERIODS = {"day": "day", "night": "day", "week": "week", "wk": "week", "month": "month", "year": "year", "yr": "year"}
# "/week", "per day" or "a night".
_PER_PERIOD = re.compile(rf"(?:/ ?|\b(?:per|an?|each|every) )({'|'.join(_PERIODS)})\b")
# A period straight after a number with no unit: the end of "3 a week".
_PERIOD_AFTER_NUMBER = rf"(?i)(?<=[\d%$€£]) ?{_PER_PERIOD.pattern}$"
# The " per " in "km per week".
_PER_AFTER_UNIT = r"(?<=[^\W\d]) (?:per|an?|each|every|/) (?=\w+$)"
# "between 7 and 9", "7 to 9", "7..9" or "7-9".
_RANGE = re.compile(r"(?:between |from )?(.+?)(?: and | to | ?(?:\.\.|–|—|(?<=[\w% ])-) ?)(.+)", re.I)
# "10.000", which is ten thousand in much of Europe.
_POINT_FOR_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d00(?![\d.,])")
# The end of "78 (in kg)" or "78 kg (mornings)".
_CLOSING_REMARK = re.compile(r" \((?:in )?([^()]*)\)$")
# "10k" or "2 million".
_SCALED_NUMBER = re.compile(r"\d(?:[kKM]|bn| [mb]illion)\b")


def read_target(text: str) -> Target:
    if len(text) > MAX_TARGET_CHARS:
        raise IdyllError(f"This target is too long to be a number. {_ADVICE}")
    if text.lower() in ("minimize", "minimise"):
        return Target(text, direction="minimize")
    if text.lower() in ("maximize", "maximise"):
        return Target(text, direction="maximize")
    target = read_time_target(text) or _read_amounts(text)
    if not target and _read_quantity(text):
        choices = f"`<= {text}`, `>= {text}` or `= {text}`"
        raise IdyllError(f"The target `{text}` doesn't say which way is good. Write {choices}.")
    if not target:
        raise IdyllError(f"`{text}` isn't a target. {_ADVICE}")
    _check_decimal_point(text)
    if period := _PER_PERIOD.search(_CLOSING_REMARK.sub("", text).lower()):
        return replace(target, per=_PERIODS[period[1]])
    return target


def is_one_sided_target(text: str) -> bool:
    """Return whether the text reads as a single comparison, such as "at least 3"."""
    try:
        return len(text) <= MAX_TARGET_CHARS and bool(_read_one_bound(text))
    except IdyllError:
        return False


def _read_amounts(text: str) -> Target | None:
    try:
        return _read_one_bound(text) or _read_two_bounds(text) or _read_range(text)
    except IdyllError as error:
        if ":" not in text:
            raise
        raise IdyllError(f"{error} A time of day is written like `by 23:00` or `between 10 PM and 11 PM`.") from None


def _check_decimal_point(text: str) -> None:
    if match := _POINT_FOR_THOUSANDS.search(text):
        number = match[0]
        as_thousands = number.replace(".", "")
        as_decimal = number[:-2].removesuffix(".0")
        raise IdyllError(f"`{number}` reads two ways. Write `{as_thousands}` or `{as_decimal}`.")


def _read_one_bound(text: str) -> Target | None:
    """Read a target such as "at least 7" or "= 0"."""
    for operator, amount in _possible_comparisons(text):
        quantity = _read_quantity(amount)
        if not quantity:
            continue
        strict = operator in ("<", ">")
        if operator.startswith("<"):
            return Target(text, high=quantity.value, strict=strict, unit=quantity.unit)
        if operator.startswith(">"):
            return Target(text, low=quantity.value, strict=strict, unit=quantity.unit)
        return Target(text, low=quantity.value, high=quantity.value, unit=quantity.unit)
    return None


def _read_two_bounds(text: str) -> Target | None:
    """Read a target such as "at least 7 and at most 9". Both bounds must be strict, or neither."""
    parts = [_read_one_bound(part) for part in re.split(r",? and |, ", text)]
    if len(parts) != 2:
        return None
    first, second = parts
    if not first or not second or first.strict != second.strict:
        return None
    lows = [Quantity(bound.low, bound.unit) for bound in (first, second) if bound.low is not None]
    highs = [Quantity(bound.high, bound.unit) for bound in (first, second) if bound.high is not None]
    if len(lows) != 1 or len(highs) != 1:
        return None
    return replace(_target_between(text, lows[0], highs[0]), strict=first.strict)


def _read_range(text: str) -> Target | None:
    """Read a target such as "between 7 and 9"."""
    match = _RANGE.fullmatch(text)
    if not match:
        return None
    first_text, second_text = match.groups()
    first = _read_quantity(first_text)
    if not first:
        return None
    second = _read_quantity(second_text)
    if not second:
        return None
    only_second_is_scaled = _SCALED_NUMBER.search(second_text) and not _SCALED_NUMBER.search(first_text)
    if only_second_is_scaled and 0 < first.value * 1000 < second.value:
        raise IdyllError(f"It isn't clear where `{text}` starts. Write both ends in full, like `8k to 10k`.")
    return _target_between(text, first, second)


def _possible_comparisons(text: str) -> list[tuple[str, str]]:
    """Return each way to split the text into an operator and an amount."""
    patterns = [(operator, f"(?:{words}) ?(.+)") for operator, words in _WORDS_BEFORE_AMOUNT.items()]
    patterns += [(operator, f"(.+) (?:{words})") for operator, words in _WORDS_AFTER_AMOUNT.items()]
    comparisons = []
    for operator, pattern in patterns:
        if match := re.fullmatch(pattern, text, re.I):
            comparisons.append((operator, match[1]))
    if match := re.fullmatch(r"(.*[\d%])\+( .+)?", text):  # 10+ pages
        number, unit = match.groups("")
        comparisons.append((">=", number + unit))
    return comparisons


def _read_quantity(text: str) -> Quantity | None:
    """Read a number and its unit. A closing parenthesis is a remark, unless it holds the unit."""
    amount = _CLOSING_REMARK.sub("", text).strip()
    amount = re.sub(r"(?i)^zero\b", "0", amount)
    amount = re.sub(_PERIOD_AFTER_NUMBER, "", amount)
    amount = re.sub(_PER_AFTER_UNIT, "/", amount)
    quantity = parse_bound(amount)
    remark = _CLOSING_REMARK.search(text)
    if quantity and remark and not quantity.unit:
        unit = canonical_unit(remark[1])
        if dimension(unit):
            return Quantity(quantity.value, unit)
    return quantity


def _target_between(text: str, first: Quantity, second: Quantity) -> Target:
    """Return the range between two quantities, in the unit of the second if it has one."""
    unit = second.unit or first.unit
    first_value: Decimal | None = first.value
    if first.unit not in ("", unit):
        first_value = convert(first.value, first.unit, unit)
    if first_value is None:
        raise IdyllError(f"The two ends of `{text}` are in different units. Write both in one.")
    return Target(text, min(first_value, second.value), max(first_value, second.value), unit=unit)
