"""A candidate that fails the gate goes back to its worker, in a shell and on GitHub alike."""

from dataclasses import replace

from bot.work.brief import Brief, Part

MOST_REPAIRS = 2
REPAIR_PREFIX = "repair-"
"""The start of a repair's batch."""
TITLE = "Your earlier change is in this copy, and it fails the gate. Mend it"


def with_failure(brief: Brief, feedback: str, broke: tuple[str, ...]) -> Brief:
    return replace(brief, broke=broke).with_output(Part(TITLE, feedback))
