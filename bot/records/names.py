"""Compare the names of fields, and tell which part of a name is its unit."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from bot.core.units import canonical_unit, convert, dimension
from bot.records.plans import standing_of

READ_FROM = "read_from"
"""The key by which a record or an entry names the words that a model read it from. It is no field."""

EXACT_MATCH = 0
UNIT_MATCH = 1
"""The rank of two names that are the same but for a unit, or for a parent such as `body`."""
LOOSE_MATCH = 2
"""The rank of two names that are the same but for a remark in brackets or a JSON parent."""

OWN_PARENTS = ("summary", "totals", "body", "health", "metrics", "vitals", "measurements", "stats", "habits")

_BRACKETED = re.compile(r"(?P<base>.+?)\s*[(\[](?:in |en )?(?P<unit>[^()\[\]]*)[)\]]")  # "Weight (in kg)"
_OTHER_UNIT = re.compile(r"[^\W\d]{1,4}/[^\W\d]{1,3}|\S*[$€£]\S*|thousands|millions")  # "mg/dL", "US$"
_LAST_WORD = re.compile(
    r"(?P<base>.+?)"
    r"(?:[ _](?:in|en)[ _]|[ _,/.-]+|(?<=[a-z])(?=[A-Z%]))"  # as in "weight in kg", "weight_kg" or "weightKg"
    r"(?P<unit>(?:km|mi|min|m)/\w+|[^\W\d_]+|[%$€£])"
)
_LEADING_UNIT = re.compile(r"(?i:(?P<unit>minutes|hours|seconds|miles|km))(?:[ _]|(?=[A-Z]))(?!per)")  # "hoursAsleep"
_EVERYDAY_WORDS = frozenset(
    ["in", "hr", "d", "day", "week", "wk", "tag", "jour", "día", "us", "b", "second", "st", "foot", "cad", "mm", "ft"]
)
"""Units that usually mean something else in a name, as in `check in` and `resting HR`."""
_INDEXED = re.compile(r"(?P<name>.+?)\s*\[(?P<index>\d{1,4})\]")  # "Distance[2]"

_DATE_NAMES = (
    "date datum fecha data dato päivämäärä 日付 日期 날짜 дата fulldate day tag jour dia datetime timestamp",
    "activitydate transactiondate calendardate startdatelocal buchungstag buchungsdatum dateoperation dateofsleep",
    "start startdate starttime started startedat starttimelocal begin from time when zeit zeitpunkt zeitstempel ts",
    "starteddate bookingdate",
    "created createdat createdon datecreated",
)
"""The names of columns that date their rows, in groups from the surest to the least sure."""
_TRAILING_REMARK = re.compile(r"\s*\(.*\)$")  # as in "Date (UTC)"
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_")  # as in "loggedAt" and "logged_at"
_DATE_WORD = re.compile(r"\b(date|fecha|epoch|unix|month|at$)\b|datum|timestamp|\b(start|end) time")


@lru_cache(1 << 16)
def key(name: str) -> str:
    """Return a name without its case, accents, spacing or punctuation, for comparing it with others."""
    folded = unicodedata.normalize("NFKD", name).casefold()
    return "".join(filter(_tells_names_apart, folded)) or folded.strip()


def _tells_names_apart(char: str) -> bool:
    is_vowel_sign = "\u036f" < char < "\ufe00" and unicodedata.category(char)[0] == "M"
    return char.isalnum() or char in "%$€£" or is_vowel_sign


@dataclass(frozen=True, slots=True)
class Name:
    """A field's name, with its unit set apart."""

    key: str
    base: str
    """The key without the unit."""
    unit: str = ""
    loose_keys: tuple[str, ...] = ()
    """The keys that it has without a remark in brackets, or without its JSON parents. `goals.steps` has none."""
    own_name: "Name | None" = None
    """The name without a parent that only groups the record's own fields, as in `body.weight`."""

    def rank(self, asked: "Name") -> int | None:
        """Return how well this column's name matches a name in a criterion, if it does. Lower is better."""
        if self.key == asked.key:
            return EXACT_MATCH
        if self.base == asked.base and convert(Decimal(1), self.unit, asked.unit) is not None:
            return UNIT_MATCH
        if self.own_name:
            rank = self.own_name.rank(asked)
            if rank is not None:
                return max(rank, UNIT_MATCH)
        if asked.key in self.loose_keys:
            return LOOSE_MATCH
        return None


@lru_cache(1 << 16)
def read_name(name: str) -> Name:
    """Parse a name such as `Weight (kg)`, `weight_kg` or `body.weight`."""
    name = name.strip().rstrip(" ↑↓")[:200] or name
    loose_keys = []
    bracketed = _BRACKETED.fullmatch(name)
    if not bracketed:
        base, unit = _split_off_unit(name)
    else:
        base = bracketed["base"]
        unit = canonical_unit(bracketed["unit"])
        is_remark = not dimension(unit) and not _OTHER_UNIT.fullmatch(unit)
        if is_remark:
            if not standing_of(bracketed["unit"]):
                loose_keys.append(key(base))
            base = name
            unit = ""
    for whole in (name, base):
        for parents in range(1, base.count(".") + 1):
            if standing_of(whole.split(".")[parents - 1]):
                break
            loose_keys.append(key(whole.split(".", parents)[-1]))
    own_name = None
    if without_own_parent(name) != name:
        own_name = read_name(without_own_parent(name))
    return Name(key(name), key(base), unit, tuple(loose_keys), own_name)


def without_own_parent(name: str) -> str:
    """Return `weight` for `body.weight` or `summary.weight`, which are the record's own, but not for `bike.weight`."""
    parent, _, rest = name.partition(".")
    if rest and parent.lower() in OWN_PARENTS:
        return rest
    return name


def _split_off_unit(name: str) -> tuple[str, str]:
    """Return the base and the unit of a name that has no brackets. Only a unit at its end is taken out."""
    last_word = _LAST_WORD.fullmatch(name)
    if last_word and _is_unit(last_word["unit"]) and not key(last_word["base"]).endswith("per"):
        return last_word["base"], canonical_unit(last_word["unit"])
    if len(name) > 1 and _is_unit(name) and name.lower() != "min":
        return name, canonical_unit(name)
    if leading := _LEADING_UNIT.match(name):
        return name, canonical_unit(leading["unit"])
    return name, ""


def _is_unit(word: str) -> bool:
    return word.lower() not in _EVERYDAY_WORDS and bool(dimension(canonical_unit(word)))


def split_index(field: str) -> tuple[str, int | None]:
    """Split a field such as `Distance[2]` into its name and its number, if it has one."""
    field = field.strip()
    if indexed := _INDEXED.fullmatch(field):
        return indexed["name"], int(indexed["index"])
    return field, None


_DATE_RANKS = {key(word): rank for rank, words in enumerate(_DATE_NAMES) for word in words.split()}


def date_rank(name: str) -> int | None:
    """Return how surely a column with this name dates its rows, from 0 for the surest. Other names give None."""
    return _DATE_RANKS.get(key(_TRAILING_REMARK.sub("", name[:80])))


def suggests_date(name: str) -> bool:
    """Return whether a name is that of a date of any kind, such as `dueDate` or `logged_at`."""
    words = _WORD_BREAK.sub(" ", name[:80]).lower()
    return date_rank(name) is not None or bool(_DATE_WORD.search(words))
