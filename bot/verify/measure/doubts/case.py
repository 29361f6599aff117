"""What is searched for doubts: a measure and its readings."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from bot.core.idyll import Criterion, Measure
from bot.core.scope import Scope
from bot.core.units import dimension, is_money
from bot.records.notation import Notation
from bot.records.table import Choice
from bot.verify.measure.formula import Formula
from bot.verify.measure.rows import Rows
from bot.verify.measure.scale import Scaled
from bot.verify.measure.series import Series
from bot.verify.measure.target import reads_amounts

_NAME_OF_MONEY = re.compile(r"(?i)amount|spen[dt]|cost|price|expense|paid|betrag|montant|importe?\b|bedrag|belopp")
_OF_THE_BODY = re.compile(
    r"(?i)weight|gewicht|poids|peso|\bfat|bmi|waist|pulse|heart|hrv|\b(?:r?hr|bpm)\b|systolic|diastolic|pressure"
    r"|glucose|spo2|vo2|sleep|pace|steps|readiness|körperfett|puls\b|blutdruck|schlaf|schritte|sommeil|grass[ae]"
)
_A_DIFFERENCE = re.compile(r"(?i)los[st]|gain|change|delta|diff|debt")


@dataclass(eq=False)
class Case:
    """A measure, all its readings as written, those that today's value rests on, and all of them in one unit."""

    criterion: Criterion
    spec: Measure
    scope: Scope
    notation: Notation
    series: Series
    used: Series
    scaled: Scaled

    @property
    def rows(self) -> Rows:
        return self.series.rows

    @property
    def counts(self) -> bool:
        """Whether the measure counts records or days, so that the size of a value is of no account."""
        return not reads_amounts(self.spec)

    @property
    def adds_up(self) -> bool:
        """Whether a second row of one event would be added to the first."""
        return self.spec.statistic in ("sum", "count") or "sum" in (self.spec.daily, self.spec.weekly)

    @cached_property
    def is_money(self) -> bool:
        if dimension(self.scaled.unit):
            return is_money(self.scaled.unit)
        return bool(_NAME_OF_MONEY.search(self.spec.field))

    @cached_property
    def is_of_the_body(self) -> bool:
        """Whether the field is one that is never zero and never leaps, such as a weight or a pulse."""
        name = self.spec.field.replace("_", " ")
        return bool(_OF_THE_BODY.search(name) and not _A_DIFFERENCE.search(name))

    @cached_property
    def of_fields(self) -> list["Case"]:
        """A case for each field that the measure's arithmetic takes, or just this one if it has none."""
        if not self.rows.formula:
            return [self]
        return [self._of_field(self.rows.formula, name) for name in self.rows.formula.fields]

    def _of_field(self, formula: Formula, name: str) -> "Case":
        """Return the case of one field's own values, in the rows that give a result and have its commonest unit."""
        timeline = self.rows.timeline
        numbers, unit = formula.read_field(name, timeline.tables, self.notation)
        values = timeline.gather(lambda table: numbers[table].values)
        units = timeline.gather(lambda table: numbers[table].units)
        positions = [at for at in self.series.positions if values[at] is not None and units[at] in ("", unit)]
        series = Series(
            replace(self.rows, columns=formula.fields[name], formula=None),
            positions,
            days=[timeline.days[at] for at in positions],
            values=[values[at] or Decimal(0) for at in positions],
            units=[unit] * len(positions),
        )
        used = series.part(
            bisect_left(positions, self.used.positions[0]), bisect_right(positions, self.used.positions[-1])
        )
        criterion = replace(self.criterion, target=None)
        spec = replace(self.spec, field=name)
        return Case(criterion, spec, self.scope, self.notation, series, used, Scaled(series, unit, ()))

    @cached_property
    def span(self) -> range:
        """The indexes in the scaled series of the readings that are used."""
        positions = self.scaled.series.positions
        start = bisect_left(positions, self.used.positions[0])
        return range(start, min(start + len(self.used.positions), len(positions)))

    @cached_property
    def extremes(self) -> tuple[Decimal, Decimal]:
        """The lowest and the highest of the values that are used, in one unit."""
        part = self.scaled.series.part(self.span.start, self.span.stop)
        return part.memo("extremes", lambda: (min(part.values), max(part.values)))

    def written(self, position: int) -> str:
        """Return a reading's number, before any conversion, as `treat:` and `missing:` name it."""
        return plain_number(self.series.values[bisect_left(self.series.positions, position)])

    def is_settled(self, subject: str) -> bool:
        """Return whether a `treat:` line names the subject."""
        return subject in dict(self.spec.treat)


def plain_number(value: Decimal) -> str:
    return f"{value.normalize():f}"


def as_written(*subjects: str) -> Choice:
    return Choice.of("treat: " + ", ".join(f"{subject} as written" for subject in subjects))
