"""Finds the numbers in a text that another text doesn't hold, so that the model can't make one up."""

import re
from decimal import Decimal

from bot.core.quantity import interpretations

_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_SCALES = {"hundred": 2, "k": 3, "grand": 3, "thousand": 3, "b": 9, "bn": 9, "billion": 9}
_SCALES |= dict.fromkeys(["m", "mm", "mn", "mil", "mio", "million"], 6)
_ALSO_UNITS = ("m", "mm", "mil", "b")
_NUMBER = re.compile(
    r"(?P<minus>(?<![^\s(=:$€£])-[$€£]?)?"  # not the hyphen of `80-82`
    r"(?<![\d.,])(?P<digits>\d{1,3}(?: \d{3})+(?![\d.,]\d)|\d+(?:[.,'’]\d+)*|\.\d+)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.I,
)
_SIGNS = str.maketrans("．٫，٬－−\u00a0\u202f", "..,,--  ")
_BY_DISTANCE = re.compile(
    r"(?i)(?<![a-z])km\b|\b(?:ran|rode|swam|(?:park)?run|walk|jog|hike|ride|race|row|cycle)(?:e?d)?\b"
)
_KILOMETRES = re.compile(r"(?i)(?<![$€£\d.,])(\d{1,3}(?:[.,]\d+)?) ?k\b(?! steps)")

_BELOW_20 = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_SPELLED = _BELOW_20.split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: value for value, word in enumerate(_SPELLED)} | {word: 10 * tens for tens, word in enumerate(_TENS, 2)}
_WORDS |= {"no": 0, "none": 0, "a": 1, "an": 1, "once": 1, "twice": 2}
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SPELLED[1:10])})\b)?|{'|'.join(_SPELLED)})\b"
_BELOW_1000 = rf"(?:(?:a|{_BELOW_100}) hundred(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_NO = r"no(?= (?!(?:time|chance|way|idea|clue|need|longer|change|problem|i|it|that)\b)[a-z])"
"""`no drinks` is a count. `No, 77` and `no time to weigh myself` are not."""
_IN_WORDS = re.compile(
    rf"\b(?:(?:(?:a|{_BELOW_1000}) thousand(?: (?:and )?{_BELOW_1000})?|{_BELOW_1000})"
    rf"(?: point(?: (?:{'|'.join(_SPELLED[:10])})\b)+)?|half an?|an?|none|once|twice|{_NO})\b"
)
# "5 and a half" or "an hour and a half", once its words are digits.
_AND_A_HALF = re.compile(r"(?<![\d.,])(\d+)(?: [a-z]+)? and 1 half\b", re.I)
_TWELVE_HOUR = re.compile(r"(?<![\d.,:])(1[012]|0?[1-9])(?:[:.]\d\d)? ?([ap])\.?m\b", re.I)
_ON_THE_CLOCK = {"midnight": (0, 12, 24), "noon": (0, 12), "half past": (30,), "quarter past": (15,)}
LARGEST_DAY = 31


def numbers_in(text: str) -> set[Decimal]:
    """Return every value that a text can be read to hold, in digits or in words."""
    apart = re.sub(r"(?<=[a-z]) (?=\d{3})", "  ", _plain(text).lower())  # `a 200 euro fee` isn't 1 200
    with_digits = _IN_WORDS.sub(lambda words: _in_digits(words[0]), apart)
    values = {value for match in _NUMBER.finditer(with_digits) for value in _values(match)}
    values |= {Decimal(f"{whole}.5") for whole in _AND_A_HALF.findall(with_digits)}
    return values | _clock_numbers(with_digits)


def _plain(text: str) -> str:
    """Return a text with the digits and signs of any script in ASCII."""
    text = re.sub(r"，(?!\d{3}(?!\d))", " ", text)  # in a sentence, no space follows this comma
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text.translate(_SIGNS))


def _in_digits(words: str) -> str:
    """Return a match of `_IN_WORDS`, such as `two hundred thousand` or `eighty-one point four`, in digits."""
    if words.startswith("half"):
        return "0.5"
    whole, _, fraction = words.partition(" point ")
    thousands = 0
    rest = 0
    for word in re.split("[- ]", whole):
        if word == "thousand":
            thousands = rest
            rest = 0
        elif word == "hundred":
            rest *= 100
        elif word != "and":
            rest += _WORDS[word]
    decimals = "".join(str(_WORDS[word]) for word in fraction.split())
    return f"{1000 * thousands + rest}.{decimals}".removesuffix(".")


def _clock_numbers(text: str) -> set[Decimal]:
    """Return the hours and minutes that a 24-hour clock shows for times such as `11pm` or `half past midnight`."""
    numbers = [number for words, shown in _ON_THE_CLOCK.items() if re.search(rf"\b{words}\b", text) for number in shown]
    for hour, half in _TWELVE_HOUR.findall(text):
        numbers += [0, int(hour) % 12 + 12 * (half == "p")]
    return set(map(Decimal, numbers))


def unfounded_value(words: str, quote: str) -> str:
    """Return the first number among a verb's words that its quote doesn't hold, or ''. Dates may be worked out.

    A value keeps the minus that its quote has. It may gain one, since `200 overdrawn` says so in words.
    """
    known = numbers_in(quote)
    if _BY_DISTANCE.search(f"{words} {quote}"):
        known |= numbers_in(" ; ".join(_KILOMETRES.findall(quote)))
    return _first_missing(words, known | {value.copy_negate() for value in known if value > 0})


def unfounded_claim(sentence: str, known: set[Decimal]) -> str:
    """Return the first number in a sentence that isn't known, or ''. A small one may be a day, or a count of things."""
    known = known | set(map(Decimal, range(LARGEST_DAY + 1)))
    return _first_missing(sentence, known | {value.copy_negate() for value in known})


def _first_missing(text: str, known: set[Decimal]) -> str:
    for match in _NUMBER.finditer(_DATE.sub(" ", _plain(text))):
        if not _values(match) & known:
            return match[0]
    return ""


def _values(match: re.Match[str]) -> set[Decimal]:
    """Return the values that one number may have. `1,500` has two, and so has `1500m`."""
    digits = match["digits"]
    plain = {quantity.value for quantity in interpretations(digits).values()}
    if not plain:  # a version, or a list such as 1,2,3
        plain = {Decimal(part) for part in re.findall(r"\d+", digits)}
    if match["minus"]:
        plain = {value.copy_negate() for value in plain}
    scale = (match["scale"] or "").lower()
    if scale not in _SCALES:
        return plain
    scaled = {value.scaleb(_SCALES[scale]) for value in plain}
    if scale in _ALSO_UNITS:
        return plain | scaled
    return scaled
