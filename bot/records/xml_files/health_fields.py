"""Name and convert what Apple Health stores, so that it reads as the app shows it."""

import re
from array import array
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from bot.records.exact import exact_number
from bot.records.table import LIST_SEPARATOR
from bot.records.xml_files.packed import PackedColumn

_PREFIX = re.compile(r"^HK(?:\w+?TypeIdentifier|WorkoutActivityType|DataType|CategoryValue)")
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,30})?(?:[eE][-+]?\d\d?)?")
_MOLAR_MASS = re.compile("<.*>")  # as in "mmol<180.15588>/L"
_EVERYDAY_NAMES = {"BodyMass": "weight", "StepCount": "steps", "SleepAnalysis": "sleep"}
_TIMED = ("SleepAnalysis", "MindfulSession", "ToothbrushingEvent", "HandwashingEvent")
"""The types whose reading is how long they lasted."""
_EVENING = timedelta(hours=6)
"""Sleep that starts this long before midnight belongs to the next day, as in the app."""


class Samples:
    """The records of one type, by column."""

    def __init__(self, kind: str, ends_as_usual: bool) -> None:
        self.kind = kind
        self.ends_as_usual = ends_as_usual
        """Whether a record's last attributes are its start, its end and its value."""
        self.lines = array("I")
        self.starts = PackedColumn()
        self.ends = PackedColumn()
        self.values: list[str] = []
        self.units = PackedColumn()
        self.sources = PackedColumn()
        self._shared: dict[str, str] = {}

    def add(self, attributes: dict[str, str], line: int) -> None:
        self.lines.append(line)
        self.starts.append(attributes.get("startDate", ""))
        self.ends.append(attributes.get("endDate", ""))
        self.units.append(attributes.get("unit", ""))
        self.sources.append(attributes.get("sourceName", ""))
        value = attributes.get("value", "")
        self.values.append(self._shared.setdefault(value, value))


def fields_of_samples(samples: Samples) -> dict[str, Sequence[str]]:
    """Return a type's columns. Its readings are under `value`, under the type's own name and under an everyday one."""
    name = _short(samples.kind) or "Record"
    fields: dict[str, Sequence[str]] = {"type": [_all_names(samples.kind)] * len(samples.lines)}
    values = _converted(samples.values, lambda value: _value(value, name))
    if "%" in samples.units:
        values = _converted(values, _per_cent)
    fields["value"] = values
    readings = values
    units = _converted(samples.units, lambda unit: _MOLAR_MASS.sub("", unit))
    if name in _TIMED:
        readings = _minutes(samples, name)
        units = ["min"] * len(readings)
    fields[name] = readings
    if name in _EVERYDAY_NAMES:  # A plain `unit` belongs only to `value` and to the column before it.
        fields |= {f"{name} unit": units, _EVERYDAY_NAMES[name]: readings}
    fields |= {"unit": units, "sourceName": samples.sources, "startDate": samples.starts, "endDate": samples.ends}
    if name == "SleepAnalysis":
        fields["date"] = list(map(_morning_after, samples.starts))
    return fields


def fields_of_workout(attributes: dict[str, str], statistics: list[dict[str, str]]) -> dict[str, str]:
    """Return a workout's fields. Newer phones keep its distance and energy in statistics below it."""
    kind = attributes.get("workoutActivityType", "")
    fields = {"type": LIST_SEPARATOR.join([_all_names(kind), "Workout"]), "workoutActivityType": _all_names(kind)}
    for name, attribute in (("duration", "duration"), ("distance", "totalDistance"), ("energy", "totalEnergyBurned")):
        fields[name] = _amount(attributes.get(attribute, ""), attributes.get(attribute + "Unit", ""))
    for statistic in statistics:
        measured = _short(statistic.get("type", ""))
        amount = _amount(statistic.get("sum", ""), statistic.get("unit", ""))
        if measured.startswith("Distance"):
            fields["distance"] = fields["distance"] or amount
        elif measured == "ActiveEnergyBurned":
            fields["energy"] = fields["energy"] or amount
    return fields | {name: attributes.get(name, "") for name in ("sourceName", "startDate", "endDate")}


def _short(identifier: str) -> str:
    return _PREFIX.sub("", identifier)


def _all_names(identifier: str) -> str:
    """Return a list of the short name and the full one, so that `where:` finds either."""
    return LIST_SEPARATOR.join(dict.fromkeys([_short(identifier), identifier]))


def _converted(cells: Sequence[str], convert: Callable[[str], str]) -> Sequence[str]:
    changes = {cell: new for cell in set(cells) if (new := convert(cell)) != cell}
    if not changes:
        return cells
    return list(map(changes.get, cells, cells))


def _value(text: str, type_name: str) -> str:
    if _NUMBER.fullmatch(text):
        return exact_number(Decimal(text))
    if text.startswith("HKCategoryValue"):
        return LIST_SEPARATOR.join([_short(text).removeprefix(type_name), text])
    return text


def _per_cent(text: str) -> str:
    """Apple stores 21% as 0.21, with the unit `%`. Some apps write 21."""
    if _NUMBER.fullmatch(text) and Decimal(text) <= 1:
        return exact_number(Decimal(text) * 100)
    return text


def _amount(number: str, unit: str) -> str:
    if not number:
        return ""
    return f"{_value(number, '')} {unit}".strip()


def _minutes(samples: Samples, name: str) -> list[str]:
    """Return how long each record lasted. Time in bed or awake is no sleep."""
    minutes = []
    for start, end, value in zip(samples.starts, samples.ends, samples.values, strict=True):
        if name == "SleepAnalysis" and "Asleep" not in value:
            minutes.append("")
            continue
        try:
            length = datetime.fromisoformat(end) - datetime.fromisoformat(start)
        except (TypeError, ValueError):
            minutes.append(f"until {end}")
        else:
            minutes.append(exact_number(round(Decimal(length.total_seconds()) / 60, 4)))
    return minutes


def _morning_after(start: str) -> str:
    try:
        return (datetime.fromisoformat(start) + _EVENING).date().isoformat()
    except (OverflowError, ValueError):
        return start
