"""Receipts for a person's own verdicts."""

from datetime import date

from bot.core.doc import Code, Command, Doc, Group
from bot.core.idyll import Criterion
from bot.core.result import Result
from bot.core.text import day_name, listing
from bot.render.report import name, verdict


def attested(criterion: Criterion, result: Result, today: date) -> Doc:
    until = f" until {day_name(result.valid_until, today)}" if result.valid_until else ""
    changing = listing(["the criterion", *(f"`{source}`" for source in criterion.sources)], "or")
    return [name(criterion, result), Group(verdict(criterion, result)), f"It stands{until} unless {changing} changes."]


def disputed(criterion: Criterion, result: Result, path: str, copied: bool) -> Doc:
    copy = ", with a copy of the evidence. " if copied else ", without a copy of the evidence. "
    kept = ("The case is in ", Code(path), copy, Command("calibrate"), " replays it.")
    return [name(criterion, result), Group(verdict(criterion, result, most=1)), kept]
