"""The answer to `log`."""

from collections.abc import Mapping, Sequence

from bot.core.doc import Doc, Items, Line, Mark, Strong
from bot.core.errors import nearest
from bot.core.idyll import Measure
from bot.core.result import Verdict
from bot.core.text import slug
from bot.progress.comparison import Comparison
from bot.render.report import warnings


def logged(
    fields: Mapping[str, str], note: str, day: str, measured: Sequence[Comparison], moved: Sequence[Comparison]
) -> Doc:
    opening = f"Logged `{pairs(fields)}` for {day}." if fields else f"Logged the note for {day}."
    if measured and not moved:
        opening += " No measured verdict moved."
        if not fields and any(map(str.isdigit, note)):
            opening += " To log a value, write it as `field=value`."
    read = {slug(c.criterion.procedure.field) for c in measured if isinstance(c.criterion.procedure, Measure)}
    slips = [
        f"No criterion reads `{field}`. If you meant `{match}`, log it again."
        for field in fields
        if slug(field) not in read and (match := nearest(slug(field), read, 0.75))
    ]
    fresh = dict.fromkeys(w for c in measured for w in c.after.warnings if w not in c.before.warnings)
    return [opening, moves(moved), *warnings([*slips, *fresh])]


def pairs(fields: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in fields.items())


def moves(moved: Sequence[Comparison]) -> Items:
    return Items([_move(comparison) for comparison in moved])


def _move(comparison: Comparison) -> Line:
    before, after, words = comparison.before.verdict, comparison.after.verdict, comparison.words
    if before is not after and Verdict.NOT_VERIFIABLE in (before, after):  # there aren't two values to set side by side
        words = f"now {after.words}"
    return Mark(after), " ", Strong(f"{comparison.criterion.title}:"), f" {words}. {comparison.after.explanation}"
