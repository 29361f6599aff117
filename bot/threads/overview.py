"""Read all of an idyll's actions, types, entries, waits, items and planned steps at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.result import Report
from bot.core.snapshot import Snapshot
from bot.threads.actions import Action, read_actions
from bot.threads.cycles import action_cycle, reaction_cycle
from bot.threads.entries import Entry, read_entries
from bot.threads.inbox import DECLINED, DONE, NEW, PLANNED, Item, read_items
from bot.threads.plans import PlanStep, read_steps
from bot.threads.types import EntryType, read_types
from bot.threads.waits import Wait, read_waits
from bot.verify.question import is_finished

Listed = TypeVar("Listed", Item, PlanStep)


@dataclass(frozen=True)
class Overview:
    """What an idyll holds beside its criteria, and the errors in those files."""

    folder: str
    actions: Mapping[str, Action]
    types: Mapping[str, EntryType]
    entries: Sequence[Entry]
    waits: Mapping[str, Wait]
    inbox: Sequence[Item]
    ideas: Sequence[Item]
    steps: Sequence[PlanStep]
    errors: Sequence[IdyllError]

    @property
    def waiting(self) -> dict[str, Wait]:
        """The waits that have not ended, by path."""
        return {path: wait for path, wait in self.waits.items() if not wait.ended}

    @property
    def untriaged(self) -> list[Item]:
        return [item for item in self.inbox if item.state == NEW]

    @property
    def planned(self) -> list[Item]:
        return [item for item in self.inbox if item.state == PLANNED]

    @property
    def open_items(self) -> list[Item]:
        return [*self.untriaged, *self.planned]

    def open_steps(self, report: Report) -> list[PlanStep]:
        """Return the steps that aren't ticked, but for those whose criterion now holds. A repeated one counts once."""
        finished = {criterion.id.casefold() for criterion, result in report if is_finished(criterion, result)}
        steps: dict[str, PlanStep] = {}
        for step in self.steps:
            if not step.done and step.criterion.casefold() not in finished:
                steps.setdefault(step.id, step)
        return list(steps.values())

    @property
    def has_open_work(self) -> bool:
        """Whether an item is untriaged or planned. The rest of an action that waits is planned too."""
        return bool(self.open_items or self.waiting)

    def is_settled(self, report: Report) -> bool:
        return not (self.has_open_work or self.open_steps(report))

    @property
    def open_ideas(self) -> list[Item]:
        return [item for item in self.ideas if item.state not in (DECLINED, DONE)]


@lru_cache(maxsize=16)
def read_overview(snapshot: Snapshot, folder: str) -> Overview:
    """Read an idyll's overview. A file that can't be read is listed among the errors, and stops nothing."""
    actions, errors = read_actions(snapshot, folder)
    types, type_errors = read_types(snapshot, folder)
    waits, wait_errors = read_waits(snapshot, folder)
    errors += [*type_errors.values(), *wait_errors]

    cycles = [action_cycle(actions)]
    cycles += [reaction_cycle(entry_type, actions) for entry_type in types.values()]
    errors += filter(None, cycles)

    entries: list[Entry] = []
    for entry_type in types.values():
        entries_of_type, entry_errors = read_entries(snapshot, entry_type)
        entries += entries_of_type
        errors += entry_errors

    def listed(read: Callable[[Snapshot, str], list[Listed]], name: str) -> list[Listed]:
        try:
            return read(snapshot, paths.resolve(folder, name))
        except IdyllError as error:
            errors.append(error)
            return []

    inbox = listed(read_items, paths.INBOX)
    ideas = listed(read_items, paths.IDEAS)
    steps = listed(read_steps, paths.PLANS)
    return Overview(folder, actions, types, entries, waits, inbox, ideas, steps, errors)
