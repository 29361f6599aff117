"""Actions that call each other, and reactions that would start each other, without end."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from bot.core.errors import IdyllError
from bot.core.words import split_fields
from bot.records.names import key
from bot.threads.actions import WAIT, Action, ActionStep
from bot.threads.types import STAGE, EntryType


def action_cycle(actions: Mapping[str, Action]) -> IdyllError | None:
    if ring := _ring({name: [ActionStep(line).verb for line in action.lines] for name, action in actions.items()}):
        return calls_itself(ring, actions[ring[0]])
    return None


def calls_itself(ring: Sequence[str], action: Action) -> IdyllError:
    return IdyllError(
        f"This action calls itself: {_arrows(ring)}. Remove one of those steps.", action.path, action.line
    )


def reaction_cycle(type: EntryType, actions: Mapping[str, Action]) -> IdyllError | None:
    """A wait breaks a cycle: a person has to start each turn of it."""

    def sets(line: str, seen: set[str]) -> Iterator[str]:
        step = ActionStep(line)
        if step.verb == "set":
            _, fields = split_fields(step.words[1:])
            yield from (type.stage.choice(" ".join(field.words)) for field in fields if key(field.name) == STAGE)
        elif step.verb in actions and step.verb not in seen:
            seen.add(step.verb)
            lines = list(actions[step.verb].lines)
            for inner in lines[: lines.index(WAIT)] if WAIT in lines else lines:
                yield from sets(inner, seen)

    leads = {stage: list(sets(line, set()))[-1:] for stage in type.stages if (line := type.reaction(STAGE, stage))}
    if ring := _ring({stage: [to for to in found if to != stage] for stage, found in leads.items()}):
        fix = f"Remove one of them, or put `{WAIT}` before its `set`. Until then, no stage starts anything."
        return IdyllError(f"These stages' reactions start each other: {_arrows(ring)}. {fix}", type.path, type.line)
    return None


def _ring(leads: Mapping[str, Sequence[str]]) -> list[str]:
    try:
        TopologicalSorter(leads).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _arrows(ring: Sequence[str]) -> str:
    return " -> ".join(f"`{name}`" for name in ring)
