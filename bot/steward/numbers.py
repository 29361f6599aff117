"""Finds the numbers in a text that another text doesn't hold, so that the model can't make one up."""

import re
from decimal import Decimal

from bot.core.quantity import interpretations

_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_NUMBER = re.compile(
    r"(?<![\d.,])(?P<digits>\d{1,3}(?: \d{3})+(?![\d.,]\d)|\d+(?:[.,'’]\d+)*|\.\d+)"
    r"(?: ?(?P<scale>k|grand|thousand|mm?|mil|million|bn?|billion)\b)?",
    re.I,
)
_SCALES = {"k": 3, "grand": 3, "thousand": 3, "m": 6, "mm": 6, "mil": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_ALSO_UNITS = ("m", "mm", "mil", "b")
_SPELLED = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: str(value) for value, word in enumerate(_SPELLED.split())}
_WORDS |= {"no": "0", "none": "0", "a": "1", "an": "1", "once": "1", "twice": "2", "half a": "0.5", "half an": "0.5"}
_WORDS |= {word: str(10 * tens) for tens, word in enumerate(_TENS.split(), 2)}
_WORDS |= {"a hundred": "100"}
_WORD = re.compile(rf"\b(?:{'|'.join(sorted(_WORDS, key=len, reverse=True))})\b", re.I)
_TENS_AND_ONES = re.compile(rf"\b({'|'.join(_TENS.split())})[- ]({'|'.join(_SPELLED.split()[1:10])})\b")
# "5 and a half" or "an hour and a half", once its words are digits.
_AND_A_HALF = re.compile(r"(?<![\d.,])(\d+)(?: [a-z]+)? and 1 half\b", re.I)
_TWELVE_HOUR = re.compile(r"(?<![\d.,:])(1[012]|0?[1-9])(?:[:.]\d\d)? ?([ap])\.?m\b", re.I)
_ON_THE_CLOCK = {"midnight": (0, 12, 24), "noon": (0, 12), "half past": (30,), "quarter past": (15,)}
LARGEST_DAY = 31


def numbers_in(text: str) -> set[Decimal]:
    """Return every value that a text can be read to hold, in digits or in words."""
    with_digits = _WORD.sub(lambda word: _WORDS.get(word[0].lower(), word[0]), text)
    values = {value for match in _NUMBER.finditer(with_digits) for value in _values(match)}
    for tens, ones in _TENS_AND_ONES.findall(text.lower()):
        values.add(Decimal(_WORDS[tens]) + Decimal(_WORDS[ones]))
    values |= {Decimal(f"{whole}.5") for whole in _AND_A_HALF.findall(with_digits)}
    return values | _clock_numbers(with_digits.lower())


def _clock_numbers(text: str) -> set[Decimal]:
    """Return the hours and minutes that a 24-hour clock shows for times such as `11pm` or `half past midnight`."""
    numbers = [number for words, shown in _ON_THE_CLOCK.items() if re.search(rf"\b{words}\b", text) for number in shown]
    for hour, half in _TWELVE_HOUR.findall(text):
        numbers += [0, int(hour) % 12 + 12 * (half == "p")]
    return set(map(Decimal, numbers))


def unfounded_value(words: str, quote: str) -> str:
    """Return the first number among a verb's words that its quote doesn't hold, or ''. Dates may be worked out."""
    return _first_missing(words, numbers_in(quote))


def unfounded_claim(sentence: str, known: set[Decimal]) -> str:
    """Return the first number in a sentence that isn't known, or ''. A small one may be a day, or a count of things."""
    return _first_missing(sentence, known | set(map(Decimal, range(LARGEST_DAY + 1))))


def _first_missing(text: str, known: set[Decimal]) -> str:
    for match in _NUMBER.finditer(_DATE.sub(" ", text)):
        if not _values(match) & known:
            return match[0]
    return ""


def _values(match: re.Match[str]) -> set[Decimal]:
    """Return the values that one number may have. `1,500` has two, and so has `1500m`."""
    digits = match["digits"]
    plain = {quantity.value for quantity in interpretations(digits).values()}
    if not plain:  # a version, or a list such as 1,2,3
        plain = {Decimal(part) for part in re.findall(r"\d+", digits)}
    scale = (match["scale"] or "").lower()
    if scale not in _SCALES:
        return plain
    scaled = {value.scaleb(_SCALES[scale]) for value in plain}
    if scale in _ALSO_UNITS:
        return plain | scaled
    return scaled
