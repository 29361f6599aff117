"""Doubts about single values: a zero that stands for none, a slipped decimal point, and a weight that leaps."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from statistics import median, median_low

from bot.core.quantity import has_fraction, show
from bot.core.units import convert, dimension
from bot.goal.settling import NUMBER
from bot.records.table import Choice, Doubt
from bot.verify.measure.doubts.case import Case, as_written, plain_number
from bot.verify.measure.extras.extra import is_ledger, part_columns
from bot.verify.measure.scale import factor_between, size_of

NEIGHBOURS = 4
"""How many readings on each side a value is compared with."""
MAX_SLIPS = 10
FAR = 4
"""A value that differs from its neighbours by less than this factor is never doubted."""
STEADY = Decimal("1.15")
"""Readings whose highest is within this factor of their lowest are of a level, such as a body's weight."""

LEAP = Decimal("1.25")
"""A body's weight doesn't change by this factor within a month."""

_PLACEHOLDERS = tuple(map(Decimal, (0, -1, -2, -99, -999, -9999)))
_SMALLEST_PLATES = Decimal("2.5")


def odd_values(case: Case) -> Iterator[Doubt]:
    """Doubt the single values of the field, or of each field in the measure's arithmetic."""
    if case.counts:
        return
    for own in case.of_fields:
        if own.used.days and own.span and (own is case or not _counts_things(own)):
            if own is case or own.is_of_the_body:  # `missing:` would take the zeros of every field.
                yield from _placeholders(own)
            yield from _slips(own)
            yield from _leaps(own)


def _counts_things(case: Case) -> bool:
    """Return whether a field has small whole numbers, as a quantity does. Ten in place of one is no slip there."""
    recent = case.series.values[-30:]
    return not any(map(has_fraction, recent)) and median(recent) <= 20


def _is_another_exercise(case: Case, index: int) -> bool:
    """Return whether a reading is of an exercise that none of the readings around it is of."""
    positions = case.scaled.series.positions
    table, row = case.rows.timeline.row(positions[index])
    around = map(case.rows.timeline.row, positions[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1])
    others = [other for own, other in around if own is table and other != row]
    names = [cells for cells in map(table.cells, part_columns(table)) if cells[row][:1].isalpha()]
    return any(all(cells[other] != cells[row] for other in others) for cells in names)


def _is_a_race(case: Case, value: Decimal) -> bool:
    """Return whether a distance is that of a marathon or half of one, as a watch measures them."""
    if dimension(case.scaled.unit) != "length":
        return False
    distance = convert(value, case.scaled.unit, "km") or 0
    return 42 <= distance <= 43 or 42 <= distance * 2 <= 43


def unknown_days(case: Case) -> Iterator[Doubt]:
    """Doubt a -1 among a habit tracker's marks, where 2 is a tick. A scale that is even about zero has no such gap."""
    if case.counts or case.rows.formula or case.is_money or case.is_settled("-1"):
        return
    if set(case.series.values[-200:]) - {0, 1, 3} == {-1, 2} and -1 in case.used.values:
        position = case.used.positions[case.used.values.index(Decimal(-1))]
        cause = f"The value {case.rows.name(position)} may only mean that the day is unknown."
        yield Doubt.between([Choice.of("missing: -1"), as_written("-1")], cause, case.rows.cite(position))


def _placeholders(case: Case) -> Iterator[Doubt]:
    """Doubt a 0, a -1 or a -999 among values that never come near it."""
    if case.extremes[0] > 0:
        return
    values = case.scaled.series.values
    recent = values[max(case.span.stop - 200, 0) : case.span.stop]
    real = [value for value in recent if value > 0][-2 * NEIGHBOURS :]
    if not real or any(value < 0 and value not in _PLACEHOLDERS for value in case.series.values[-200:]):
        return
    unconfirmed = set(case.used.values) - _confirmed(case)
    for mark in _PLACEHOLDERS:
        if mark in unconfirmed and _is_placeholder(case, mark, real):
            position = case.used.positions[case.used.values.index(mark)]
            others = f"Others are near {show(median(real), case.scaled.unit)}."
            cause = f"The value {case.rows.name(position)} may only mean that nothing was measured. {others}"
            yield Doubt.between([Choice.of(f"missing: {mark}"), as_written(str(mark))], cause, case.rows.cite(position))


def _is_placeholder(case: Case, mark: Decimal, real: list[Decimal]) -> bool:
    """Return whether the field can't have this value. No drinks, no spending and no run are all real."""
    cannot_be_zero = case.is_of_the_body and max(real) < min(real) * FAR  # The fat of foods is far less even.
    if mark:
        return not case.is_money and (cannot_be_zero or mark <= -99 or min(real) > 10)
    if case.adds_up or case.is_money:
        return False
    is_done_at_will = dimension(case.scaled.unit) in ("length", "time", "volume")
    is_level = len(set(real)) > 2 and max(real) <= min(real) * STEADY and not is_done_at_will
    target = case.criterion.target
    aims_at_zero = bool(target and target.high == 0)
    return not aims_at_zero and (cannot_be_zero or is_level)


def _confirmed(case: Case) -> set[Decimal]:
    return {Decimal(subject) for subject, _ in case.spec.treat if NUMBER.fullmatch(subject)}


def _slips(case: Case) -> Iterator[Doubt]:
    """Doubt values that are far from steady neighbours, above all those that a decimal point would put among them."""
    series = case.scaled.series
    values = series.values
    lowest, highest = case.extremes
    around = values[max(case.span.start - NEIGHBOURS, 0) : case.span.start] + values[case.span.stop :][:NEIGHBOURS]
    if highest <= 0 or (lowest > 0 and max([highest, *around]) < FAR * min([lowest, *around])):
        return
    if not _is_mostly_even(values[max(case.span.stop - 200, 0) : case.span.stop + NEIGHBOURS]):
        return

    confirmed = _confirmed(case)
    corrections: dict[str, Decimal] = {}
    places: list[int] = []
    for index in _jumps(values, case.span):
        written = case.written(series.positions[index])
        neighbours = _neighbours(case, index)
        factor = _correction(case, values[index], neighbours)
        is_open = Decimal(written) not in confirmed and len(places) < MAX_SLIPS
        if factor and is_open and not _is_another_exercise(case, index) and not _is_a_race(case, values[index]):
            corrections[written] = factor
            places.append(series.positions[index])
            typical = median(neighbours)
    if not places:
        return

    choices = [Choice.of(f"missing: {', '.join(corrections)}"), as_written(*corrections)]
    if 1 not in corrections.values():
        pairs = [f"{old} as {plain_number(Decimal(old) * factor)}" for old, factor in corrections.items()]
        choices[0] = Choice.of(f"treat: {', '.join(pairs)}")
    others = f"Others are near {show(typical, case.scaled.unit)}."
    cause = f"The value {case.rows.name(places[-1])} may be a slip. {others}"
    yield Doubt.between(choices, cause, *map(case.rows.cite, reversed(places)))


def _neighbours(case: Case, index: int) -> list[Decimal]:
    """Return the readings around one. A project's hours or an account's payments are like those of their own file."""
    series = case.scaled.series
    around = [
        at for at in range(len(series.values))[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1] if at != index
    ]
    table, _ = case.rows.timeline.row(series.positions[index])
    if case.adds_up and is_ledger(table):
        around = [at for at in around if case.rows.timeline.row(series.positions[at])[0] is table]
    return [series.values[at] for at in around]


def _leaps(case: Case) -> Iterator[Doubt]:
    """Doubt a body's weight that is well off a close level: a wrong digit, pounds among kilograms, or a guest's."""
    if case.adds_up or not case.is_of_the_body or dimension(case.scaled.unit) != "mass":
        return
    series = case.scaled.series
    values = series.values
    leaps: dict[str, int] = {}
    for index in _jumps(values, case.span[-400:], LEAP):
        beside = range(max(index - NEIGHBOURS, 0), min(index + NEIGHBOURS + 1, len(values)))
        others = [values[at] for at in beside if at != index and abs(series.days[at] - series.days[index]) <= 30]
        if _is_a_bodys_level(others, case.scaled.unit) and LEAP <= factor_between(values[index], median(others)) < FAR:
            written = case.written(series.positions[index])
            if Decimal(written) not in _confirmed(case) and len(leaps) < MAX_SLIPS:
                leaps[written] = series.positions[index]
                typical = median(others)
    if leaps:
        place = max(leaps.values())
        cause = f"The value {case.rows.name(place)} may be a slip. Others are near {show(typical, case.scaled.unit)}."
        choices = [Choice.of(f"missing: {', '.join(leaps)}"), as_written(*leaps)]
        yield Doubt.between(choices, cause, case.rows.cite(place))


def _is_a_bodys_level(weights: list[Decimal], unit: str) -> bool:
    """Return whether weights are those of one adult. A lift's are all alike, or go up by the smallest plates."""
    if len(weights) < 3 or len(set(weights)) < 2 or not any(weight % _SMALLEST_PLATES for weight in weights):
        return False
    return max(weights) <= min(weights) * Decimal("1.05") and (convert(min(weights), unit, "kg") or 0) >= 35


def lone_slip(case: Case) -> Iterator[Doubt]:
    """Doubt a first weight, which has no neighbours, if a decimal point would put it near the target."""
    size = size_of(case.criterion.target)
    series = case.scaled.series
    if case.counts or case.adds_up or case.rows.formula or len(series.values) != 1 or not case.is_of_the_body:
        return
    written = case.written(series.positions[0])
    factor = power_of_ten(series.values[0], [size / STEADY, size * STEADY])
    is_tenfold = factor in (10, Decimal("0.1")) and dimension(case.scaled.unit) == "mass"
    has_lost_a_place = factor != 10 or "." in written  # A bare 8 may as well be a dumbbell.
    if factor and is_tenfold and has_lost_a_place and Decimal(written) not in _confirmed(case):
        correction = Choice.of(f"treat: {written} as {plain_number(Decimal(written) * factor)}")
        cause = f"The value {case.rows.name(series.positions[0])} may be a slip. It is ten times off the target."
        yield Doubt.between([correction, as_written(written)], cause, case.rows.cite(series.positions[0]))


def _is_mostly_even(values: Sequence[Decimal]) -> bool:
    """Return whether few readings are far from those beside them. Where many are, no single one stands out."""
    positive = [value for value in values if value > 0]
    return len(list(_jumps(positive, range(len(positive))))) <= max(10, len(positive) // 5)


def _jumps(values: Sequence[Decimal], span: range, far: Decimal | int = FAR) -> Iterator[int]:
    """Yield the indexes of the positive values that are far from one of the two before or after."""
    for index in span:
        value = values[index]
        beside = values[max(index - 2, 0) : index + 3]
        if value > 0 and (max(beside) >= far * value or far * min(beside) <= value):
            yield index


def _correction(case: Case, value: Decimal, neighbours: list[Decimal]) -> Decimal | None:
    """Return the power of ten that puts a value among its neighbours, 1 if it is far and none does, or else None."""
    positive = [neighbour for neighbour in neighbours if neighbour > 0]
    far = [neighbour for neighbour in positive if factor_between(neighbour, value) >= FAR]
    others = [neighbour for neighbour in far if factor_between(neighbour, median_low(far)) < FAR]
    if len(others) * 2 <= len(positive):
        return None
    size = size_of(case.criterion.target)
    if len(others) == 1 and (case.is_money or factor_between(value, size) <= factor_between(others[0], size)):
        return None  # Of two values alone, only the target can say which is the odd one.
    spread = max(others) / min(others)
    is_whole = all(each == each.to_integral_value() for each in (value, *others))
    varies_at_will = case.is_money or (is_whole and value < min(others))  # a big purchase, or a day in bed
    if case.adds_up and len(others) < 3 + 2 * varies_at_will:
        return None
    widest = 2
    if case.is_of_the_body and value > max(others):  # Steps vary widely, but not tenfold upwards.
        widest = 3
    if spread > widest or (spread > STEADY and (varies_at_will or len(others) < 3)):
        return None
    if factor := power_of_ten(value, others):
        return factor
    if spread <= STEADY and len(others) > 1 and not case.adds_up and case.is_of_the_body:
        return Decimal(1)
    return None


def power_of_ten(value: Decimal, others: Sequence[Decimal]) -> Decimal | None:
    """Return the power of ten that puts a value among the others, if one does."""
    for exponent in (1, -1, 2, -2, 3, -3):
        factor = Decimal(10) ** exponent
        if min(others) / Decimal("1.1") <= value * factor <= max(others) * Decimal("1.1"):
            return factor
    return None
