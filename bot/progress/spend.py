"""What the model has cost on GitHub, as the status shows it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from bot.core.text import day_name


@dataclass(frozen=True)
class Spend:
    """The tokens that were billed on one day. It is stored in the ledger by field name."""

    day: date
    tokens: int


def latest_spend(by_day: Mapping[str, int], today: date, unsaved: int) -> Spend | None:
    """Return the last day's spend, from the ledger's table and from today's tokens that aren't in it yet."""
    if unsaved:
        return Spend(today, by_day.get(str(today), 0) + unsaved)
    for day in sorted(by_day, reverse=True):
        with suppress(ValueError):
            return Spend(date.fromisoformat(day), by_day[day])
    return None


def spend_sentence(spend: Spend | None, budget: int) -> str:
    """Say what was spent. The day is named in full, so that the sentence stays true until more is spent."""
    if not spend:
        return ""
    return f"On {day_name(spend.day)}, the model used {spend.tokens:,} of the day's {budget:,} tokens."


def spend_data(spend: Spend | None, budget: int) -> dict[str, Any] | None:
    if not spend:
        return None
    return {"date": spend.day, "tokens": spend.tokens, "budget": budget}
