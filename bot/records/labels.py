"""Tell which cells of a column have the value that a `where:` line names, and which nearly have it."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from functools import cached_property

from bot.core.quantity import has_fraction, interpretations
from bot.records.answers import TICKED, is_missing, truth
from bot.records.dates import DAY, read_date
from bot.records.names import Name
from bot.records.notation import Notation
from bot.records.numbers import marks_out_of
from bot.records.table import LIST_SEPARATOR

_DECORATION = re.compile(r"^#(?=\D)|[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]")
"""The `#` of a tag, and emoji."""
_NAME_OF_LIST = re.compile(
    r"(?:tag|label|keyword|topic|genre|theme|activitie|categorie|habit|skill|muscle|symptom|assignee|author"
    r"|attendee|participant|component|type|project|language|exercise)s$|^tag$|people|multi"
)
_NAME_OF_CODE = re.compile(
    r"version|release|build|milestone|chapter|section|sku|zip|code$|^id$|(?<!pa)(?<!l)id$|^ref|commit|^sha|ticket|account"
)
_NAME_OF_AMOUNT = re.compile("amount|price|cost|total|fee|weight|distance|rating|score|dose|betrag|preis|montant|prix")
_BETWEEN_ITEMS = re.compile(r"\s*[;|]\s*|\s*(?:(?<!\d),|,(?!\d))\s*|\s+(?=#\D)")
_SHORT_DECIMALS = re.compile(r"\d[.,](\d\d?)$")
_SLIPS = re.compile(r"[\u0300-\u036f.,;:!?'\"’“”*_`()\s]|-(?=.)")
"""Accents, spaces and punctuation, but not the signs that tell `A-` from `A` or `C++` from `C`."""
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=(\w))\1?ing|e?s|e)$")


def fold(text: str) -> str:
    """Return text without differences of case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class Labels:
    """The distinct cells of one column, read as what the column holds: text, codes, amounts or lists."""

    def __init__(self, name: Name, cells: Collection[str]) -> None:
        self._cells = cells
        self._unit = name.unit
        self._holds_days = name.key.endswith(("date", "datum")) or name.key == "day"
        self._holds_codes = bool(_NAME_OF_CODE.search(name.key)) and not name.unit
        widths = [len(end[1]) for cell in cells if (end := _SHORT_DECIMALS.search(cell))]
        has_cents = set(widths) == {2} and len(widths) > 1
        self._holds_amounts = bool(name.unit or has_cents or _NAME_OF_AMOUNT.search(name.key))
        self._marks = marks_out_of(cells, Notation())
        self._parts = {cell: parts for cell in cells if len(parts := _parts(cell)) > 1}
        self._holds_lists = bool(_NAME_OF_LIST.search(name.key)) or self._parts_change_places()

    @cached_property
    def _meanings(self) -> dict[str, set[object]]:
        return {cell: set(map(self._meaning, self._items(cell))) for cell in self._cells}

    def having(self, value: str) -> set[str]:
        """Return the cells that are this value, or list it. A value that is a list is one in any order."""
        meaning = self._meaning(value)
        cells = {cell for cell, meanings in self._meanings.items() if meaning in meanings}
        wanted = set(map(fold, _parts(value)))
        if len(wanted) > 1:
            cells |= {cell for cell, parts in self._parts.items() if set(map(fold, parts)) == wanted}
        return cells

    def nearly_having(self, value: str) -> set[str]:
        """Return the cells that differ from a value only as `run.` and `Runs` do from `run`, or hold it as a part."""
        if not any(map(str.isalpha, value)):
            return set()
        stem = _stem(value)
        near = {cell for cell in self._cells if stem in map(_stem, (cell, *self._parts.get(cell, ())))}
        return near - self.having(value)

    def things_in(self, cell: str, missing: Collection[str]) -> tuple[object, ...]:
        """Return what a cell names, or each thing that it lists, as values that are equal for equal things."""
        if self._holds_days and (stamps := read_date(cell)):
            return (stamps[0] // DAY,)
        items = cell.split(LIST_SEPARATOR)
        if self._holds_lists or cell.startswith("#"):
            items = self._parts.get(cell, items)
        return tuple(self._meaning(item) for item in items if not is_missing(item) and fold(item) not in missing)

    def _parts_change_places(self) -> bool:
        """Return whether a later part of one cell opens another, as in lists but not in `Paris, Texas`."""
        firsts = {fold(self._parts.get(cell, [cell])[0]) for cell in self._cells}
        return any(fold(part) in firsts for parts in self._parts.values() for part in parts[1:])

    def _items(self, cell: str) -> set[str]:
        items = {cell, *cell.split(LIST_SEPARATOR)}
        if self._holds_lists or cell.startswith(("[", "#")):
            items.update(_parts(cell))
        if cell.startswith(TICKED + " "):
            items.add(cell.removeprefix(TICKED + " "))
        return items

    def _meaning(self, text: str) -> object:
        """Return a value shared by texts that mean the same: `Yes` and `true`, `8/10` and `8`, `✅ Done` and `done`.

        `1.10` is `1.1` only among amounts, and `007` is `7` only outside a column of codes.
        """
        if text.lower() in ("blank", "empty", '""'):
            return None
        if is_missing(text) and text.lower() not in ("none", "unknown"):
            return None
        bare = _DECORATION.sub("", text).strip() or text
        answer = truth(bare)
        if answer is not None and bare.lower() not in ("t", "f"):
            return Decimal(answer), ""
        quantity = self._marks.get(text) or next(iter(interpretations(bare).values()), None)
        if not quantity:
            return fold(bare)
        if self._holds_codes and not re.fullmatch(r"(?:0|[1-9]\d*)(?:\.0)?", bare):
            return re.sub(r"(?<=\.\d{3})0$", "", fold(bare))  # JSON's numbers are given this fourth decimal.
        if quantity.unit and quantity.unit != self._unit:
            return quantity.value, quantity.unit
        decimals = _SHORT_DECIMALS.search(bare)
        if decimals and decimals[1][-1] == "0" and has_fraction(quantity.value) and not self._holds_amounts:
            return bare.replace(",", ".")
        return quantity.value, ""


def _parts(cell: str) -> list[str]:
    """Split a cell such as `gym, legs`, `#gym #legs` or `['gym', 'legs']`."""
    if cell.startswith("[") and cell.endswith("]") and len(cell) > 3:
        cell = cell[1:-1]
    elif not ("," in cell or ";" in cell or "|" in cell or "#" in cell):
        return [cell]
    parts = (part.strip("'\" ") for part in _BETWEEN_ITEMS.split(" ".join(cell[:2000].split())))
    return list(filter(None, parts)) or [cell]


def _stem(text: str) -> str:
    letters = _SLIPS.sub("", unicodedata.normalize("NFKD", _DECORATION.sub("", text[:80])).casefold())
    return _ENDING.sub("", letters)
