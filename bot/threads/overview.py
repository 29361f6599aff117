"""Read all of an idyll's actions, types, entries, waits and items at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.threads.actions import Action, read_actions
from bot.threads.cycles import action_cycle, reaction_cycle
from bot.threads.entries import Entry, read_entries
from bot.threads.inbox import DECLINED, DONE, NEW, PLANNED, Item, read_items
from bot.threads.types import EntryType, read_types
from bot.threads.waits import Wait, read_waits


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

    @property
    def has_open_work(self) -> bool:
        """Whether anything is untriaged or planned. The rest of an action that waits is planned too."""
        return bool(self.open_items or self.waiting)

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

    def items_in(name: str) -> list[Item]:
        try:
            return read_items(snapshot, paths.resolve(folder, name))
        except IdyllError as error:
            errors.append(error)
            return []

    return Overview(folder, actions, types, entries, waits, items_in(paths.INBOX), items_in(paths.IDEAS), errors)
