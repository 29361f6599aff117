"""Weighs the doubts about a measure's records, by computing the measure under each way to read them.

A way to read them is the lines that would say so, which are applied as if the criterion had them. If every way gives
one verdict, it stands. Otherwise the result names the cause and those lines.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.core.idyll import Criterion, Measure, Target
from bot.core.result import Reason, Result
from bot.core.text import listing
from bot.core.times import show_measured
from bot.goal.conditions import read_condition
from bot.goal.settling import read_fields, read_treatments
from bot.goal.target import read_target
from bot.goal.values import read_list, unquoted
from bot.records.table import Choice, Doubt

MAX_COMPUTATIONS = 48
"""Doubts multiply each other's choices. Past this many computations, a doubt is put to the person unweighed."""

_READ_AS = "This is read as with"

Compute = Callable[[Criterion, frozenset[str], list[str]], Result]
"""Computes a criterion, passing over the doubts with the given causes, and adds its warnings to the list."""


def weigh(criterion: Criterion, compute: Compute) -> Result:
    """Return the criterion's result, with every doubt that `compute` raises weighed."""
    return _Scales(compute).result(criterion, frozenset())


class _Scales:
    def __init__(self, compute: Compute) -> None:
        self._compute = compute
        self._computations = 0

    def result(self, criterion: Criterion, weighed: frozenset[str]) -> Result:
        self._computations += 1
        warnings: list[str] = []
        try:
            return _warned(self._compute(criterion, weighed, warnings), *warnings)
        except Doubt as raised:
            doubt = raised
        if not doubt.choices or doubt.cause in weighed or self._computations > MAX_COMPUTATIONS:
            return _warned(_refusal(doubt, doubt.next), *warnings)

        results = [self.result(_under(criterion, choice), weighed | {doubt.cause}) for choice in doubt.choices]
        if len({result.reason for result in results}) == 1:
            return _standing(doubt, results, criterion.target)
        options = [
            _with_value(choice, result, criterion.target) for choice, result in zip(doubt.choices, results, strict=True)
        ]
        refusal = _refusal(doubt, Choice.advice(options))
        inputs = refusal.inputs.union(*(result.inputs for result in results))
        return _warned(replace(refusal, inputs=inputs), *warnings)


def _standing(doubt: Doubt, results: list[Result], target: Target | None) -> Result:
    """Return the result of the likeliest choice. Warn if another gives another value, or if there is no other."""
    taken = results[0]
    last_days = [result.valid_until for result in results if result.valid_until]
    taken = replace(taken, valid_until=min(last_days, default=None))
    read_with = f"{doubt.cause} {_READ_AS} {doubt.choices[0].text}."
    if len(results) == 1:
        return _warned(taken, read_with)
    others = [
        _with_value(choice, result, target)
        for choice, result in zip(doubt.choices, results, strict=True)
        if result.value != taken.value or (taken.value is None and result.explanation != taken.explanation)
    ]
    if not others:
        return taken
    return _warned(taken, f"{read_with} The verdict is the same with {listing(others, 'or')}.")


def gist(warning: str) -> str:
    """Return a warning without the examples and values of its doubt, which move with each new record."""
    _, is_of_a_doubt, choices = warning.partition(_READ_AS)
    if is_of_a_doubt:
        return re.sub(r" \(giving [^)]*\)", "", choices)
    return warning


def _with_value(choice: Choice, result: Result, target: Target | None) -> str:
    if result.value is None:
        return choice.text
    return f"{choice.text} (giving {show_measured(result.value, result.unit, target)})"


def _refusal(doubt: Doubt, advice: str) -> Result:
    inputs = frozenset(citation.path for citation in doubt.citations)
    reason = doubt.reason
    if doubt.choices:
        reason = Reason.AMBIGUOUS
    return Result(reason, doubt.cause, advice, citations=doubt.citations, inputs=inputs)


def _warned(result: Result, *warnings: str) -> Result:
    return replace(result, warnings=tuple(dict.fromkeys([*result.warnings, *warnings])))


def _under(criterion: Criterion, choice: Choice) -> Criterion:
    """Return the criterion as it would be with the choice's lines."""
    if choice.as_read:
        return criterion
    for line in choice.lines:
        key, _, value = line.partition(": ")
        spec = criterion.procedure
        assert isinstance(spec, Measure)
        if key == "from":
            criterion = replace(criterion, sources=tuple(map(unquoted, read_list(value))))
        elif key == "target":
            criterion = replace(criterion, target=read_target(value))
        else:
            criterion = replace(criterion, procedure=replace(spec, **_changes(spec, key, value)))
    return criterion


def _changes(spec: Measure, key: str, value: str) -> dict[str, Any]:
    """Return the fields of the measure that one more line changes."""
    match key:
        case "where":
            return {"where": (*spec.where, read_condition(value))}
        case "missing":
            return {"missing": (*spec.missing, *read_list(value))}
        case "treat":
            return {"treat": spec.treat + read_treatments(value)}
        case "once-per":
            return {"once_per": read_fields(value)}
        case "empty":
            return {"empty_is_zero": True}
        case "date":
            return {"date_field": value}
        case _:
            return {key: value}
