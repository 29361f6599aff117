"""Read and write waits. Each is a file among the decisions, so the ledger can neither lose nor repeat one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import read_page, write_page
from bot.core.snapshot import Snapshot
from bot.threads.actions import ActionStep


@dataclass(frozen=True)
class Wait:
    """The rest of an action, which waits for a review. It is stored by field name."""

    action: str
    since: datetime
    by: str
    steps: Sequence[ActionStep]
    entry: str = ""
    issue: int = 0
    """The issue in which the action was asked for, or 0."""
    branches: Sequence[str] = ()
    """The branches on which the earlier action steps, or their workers, propose something."""
    ended: str = ""

    @property
    def text(self) -> str:
        """The content of the wait's file."""
        fields = msgspec.json.decode(msgspec.json.encode(self))
        fields["issue"] = str(self.issue or "")
        fields["steps"] = [_without_empty(action_step) for action_step in fields["steps"]]
        return write_page({"kind": "wait", "date": self.since.date().isoformat(), **_without_empty(fields)})

    @property
    def steps_left(self) -> list[str]:
        """The action steps that are left, as a person would read them."""
        return [_filled_line(action_step) for action_step in self.steps]


def _filled_line(action_step: ActionStep) -> str:
    words = [action_step.fill(word) for word in action_step.words]
    return " ".join(word for word in words if word)


def read_waits(snapshot: Snapshot, folder: str) -> tuple[dict[str, Wait], list[IdyllError]]:
    """Return all waits by path, oldest first and ended ones too, and an error for each that can't be read."""
    waits = {}
    errors = []
    for path in snapshot.under(paths.resolve(folder, paths.DECISIONS)):
        if "-wait" in path.rpartition("/")[2]:
            try:
                waits[path] = _read_wait(snapshot, path)
            except IdyllError as error:
                errors.append(error)
    return waits, errors


def _read_wait(snapshot: Snapshot, path: str) -> Wait:
    try:
        wait = msgspec.convert(read_page(snapshot.text(path), path).meta, Wait, strict=False)
        if not wait.since.tzinfo or not all(step.words for step in wait.steps):
            raise msgspec.ValidationError("its time has no zone, or a step is empty")
    except msgspec.ValidationError as error:
        raise IdyllError(f"This wait can't be read: {error}. Delete it, and run the action again.", path) from None
    return wait


def _without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
