"""Find actions that call each other, and reactions that would start each other, without end."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from bot.core.errors import IdyllError
from bot.core.words import split_fields
from bot.records.names import key
from bot.threads.actions import WAIT, Action, ActionStep
from bot.threads.types import STAGE, EntryType


def action_cycle(actions: Mapping[str, Action]) -> IdyllError | None:
    """Return an error if an action calls itself, directly or through others."""
    calls = {}
    for name, action in actions.items():
        calls[name] = [ActionStep(line).verb for line in action.lines]
    if cycle := _find_cycle(calls):
        return self_call_error(cycle, actions[cycle[0]])
    return None


def self_call_error(ring: Sequence[str], action: Action) -> IdyllError:
    """Return the error for an action that calls itself. `ring` names the actions on the way back to it."""
    message = f"This action calls itself: {_with_arrows(ring)}. Remove one of those steps."
    return IdyllError(message, action.path, action.line)


def reaction_cycle(entry_type: EntryType, actions: Mapping[str, Action]) -> IdyllError | None:
    """Return an error if the reactions to a type's stages would move an entry in a circle."""
    leads_to = {}
    for stage in entry_type.stages:
        if line := entry_type.reaction(STAGE, stage):
            last_set = list(_stages_set_by(line, entry_type, actions, set()))[-1:]
            leads_to[stage] = [other for other in last_set if other != stage]
    cycle = _find_cycle(leads_to)
    if not cycle:
        return None
    fix = f"Remove one of them, or put `{WAIT}` before its `set`. Until then, no stage starts anything."
    message = f"These stages' reactions start each other: {_with_arrows(cycle)}. {fix}"
    return IdyllError(message, entry_type.path, entry_type.line)


def _stages_set_by(line: str, entry_type: EntryType, actions: Mapping[str, Action], visited: set[str]) -> Iterator[str]:
    """Yield the stages that a line sets, itself or through the actions that it calls.

    What follows a wait doesn't count. A wait breaks a cycle, because a person has to start each turn of it.
    """
    action_step = ActionStep(line)
    if action_step.verb == "set":
        _, fields = split_fields(action_step.words[1:])
        for field in fields:
            if key(field.name) == STAGE:
                yield entry_type.stage.choice(" ".join(field.words))
    elif action_step.verb in actions and action_step.verb not in visited:
        visited.add(action_step.verb)
        for inner_line in actions[action_step.verb].lines:
            if inner_line == WAIT:
                break
            yield from _stages_set_by(inner_line, entry_type, actions, visited)


def _find_cycle(leads_to: Mapping[str, Sequence[str]]) -> list[str]:
    """Return the names along one cycle, with the first repeated at the end. The list is empty if there is none."""
    try:
        TopologicalSorter(leads_to).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _with_arrows(names: Sequence[str]) -> str:
    return " -> ".join(f"`{name}`" for name in names)
