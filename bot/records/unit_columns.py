"""Take the units of a column's values from a column of units."""

import re
from decimal import Decimal

from bot.core.units import canonical_unit, convert, dimension
from bot.records.answers import is_missing
from bot.records.names import key
from bot.records.table import Notes, Table

_UNIT_NAMES = ("unit", "units", "uom", "einheit", "unite", "unidad", "currency", "wahrung", "devise", "moneda")
_VALUE_NAMES = ("value", "qty", "quantity", "amount", "wert", "betrag", "valeur", "montant", "valor", "importe")


def fill_in_units(table: Table, column: int, units: list[str], wanted_unit: str) -> list[str]:
    """Return each row's unit, taking those that `units` lacks from a column of units, if there is one.

    `weight unit` belongs to `weight`. A plain `unit` belongs to the value beside it, and to any that it suits.
    """
    name = table.parsed_names[column].key
    unit_column = _own_unit_column(table, column)
    belongs = True
    if unit_column is None:
        shared = [other for other, text in enumerate(table.names) if key(text) in _UNIT_NAMES and other != column]
        if not shared:
            return units
        unit_column = shared[0]
        belongs = name in _VALUE_NAMES
        if column + 1 in shared:
            unit_column = column + 1
            belongs = belongs or not isinstance(table, Notes)  # The fields of notes have no fixed order.

    labels = table.labels(unit_column)
    unit_by_label = {}
    for label in set(labels):
        unit = _read_unit(label)
        if not belongs and not _suits(unit, name, wanted_unit):
            unit = ""
        unit_by_label[label] = unit
    return [unit or unit_by_label[label] for unit, label in zip(units, labels, strict=True)]


def _own_unit_column(table: Table, column: int) -> int | None:
    """Return the column that is named after this one or its JSON parent: `weight unit`, or `weight.unit`."""
    keys = list(map(key, table.names))
    name = table.parsed_names[column].key
    parent = key(table.names[column].rpartition(".")[0])
    for word in _UNIT_NAMES:
        for stem in (name, parent or name):
            if stem + word in keys:
                return keys.index(stem + word)
    return None


def _read_unit(label: str) -> str:
    if is_missing(label) or label == "count" or not re.match(r"\D", label):
        return ""
    return canonical_unit(label)


def _suits(unit: str, name: str, wanted_unit: str) -> bool:
    """Return whether a unit is likely to be that of the field called `name`."""
    if not dimension(unit):
        return False
    if wanted_unit:
        return convert(Decimal(1), unit, wanted_unit) is not None
    return name in ("weight", "distance")
