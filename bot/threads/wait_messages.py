"""An action that waits."""

from bot.core.doc import Command, Line, Ref, Span, Strong
from bot.core.text import listing
from bot.threads.waits import Wait


def waits(wait: Wait) -> Line:
    return Strong("Waiting for your review."), f" Then: {_rest(wait)}. ", *how_to_resume(wait)


def how_to_resume(wait: Wait) -> tuple[Span, ...]:
    approve = "To go on, approve a pull request that it makes, or say " if wait.branches else "To go on: "
    return approve, Command(resume(wait)), "."


def resume(wait: Wait) -> str:
    return f"resume {wait.action} {wait.entry}".strip()


def approved(pull: int) -> Line:
    return "You accepted ", Ref(pull), "."


def resumed(wait: Wait) -> Line:
    return f"`{wait.action}` goes on."


def dropped(wait: Wait) -> Line:
    return f"`{wait.action}` waits no longer. Left undone: {_rest(wait)}."


def _rest(wait: Wait) -> str:
    return listing([f"`{step}`" for step in wait.rest])
