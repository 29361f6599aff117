"""Everything that one idyll has grown, read once."""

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
    def unsettled(self) -> bool:
        """Whether anything is untriaged or planned. The rest of an action that waits is planned too."""
        return bool(self.open_items or self.waiting)

    @property
    def open_ideas(self) -> list[Item]:
        return [item for item in self.ideas if item.state not in (DECLINED, DONE)]


@lru_cache(maxsize=16)
def read_overview(snapshot: Snapshot, folder: str) -> Overview:
    """A file that can't be read is among the errors, and stops nothing."""
    actions, errors = read_actions(snapshot, folder)
    types, broken_types = read_types(snapshot, folder)
    waits, broken_waits = read_waits(snapshot, folder)
    entries: list[Entry] = []
    errors += [*broken_types.values(), *broken_waits]
    errors += filter(None, [action_cycle(actions), *(reaction_cycle(type, actions) for type in types.values())])
    for type in types.values():
        found, mistakes = read_entries(snapshot, type)
        entries += found
        errors += mistakes

    def items(name: str) -> list[Item]:
        try:
            return read_items(snapshot, paths.resolve(folder, name))
        except IdyllError as error:
            errors.append(error)
            return []

    return Overview(folder, actions, types, entries, waits, items(paths.INBOX), items(paths.IDEAS), errors)
