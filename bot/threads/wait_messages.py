"""The messages about an action that waits for a review."""

from bot.core.doc import Command, Line, Ref, Span, Strong
from bot.core.text import listing
from bot.threads.waits import Wait


def waits(wait: Wait, replaces: bool) -> Line:
    then = f" Then: {_steps_left(wait)}. "
    if replaces:
        then += "This takes the place of its earlier wait. "
    return Strong("Waiting for your review."), then, *how_to_resume(wait)


def how_to_resume(wait: Wait) -> tuple[Span, ...]:
    opening = "To go on: "
    if wait.branches:
        opening = "To go on, approve a pull request that it makes, or say "
    return opening, Command(resume(wait)), "."


def resume(wait: Wait) -> str:
    """Return the command that ends the wait."""
    return f"resume {wait.action} {wait.entry}".strip()


def approved(pull: int) -> Line:
    return "You accepted ", Ref(pull), "."


def resumed(wait: Wait) -> Line:
    return f"`{wait.action}` goes on."


def dropped(wait: Wait) -> Line:
    return f"`{wait.action}` waits no longer. Left undone: {_steps_left(wait)}."


def _steps_left(wait: Wait) -> str:
    return listing([f"`{step}`" for step in wait.steps_left])
