"""An action that waits for a review. It is a file among the decisions, so the ledger can neither lose nor repeat it."""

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
    action: str
    since: datetime
    by: str
    steps: Sequence[ActionStep]
    entry: str = ""
    issue: int = 0
    """Where it was asked for."""
    branches: Sequence[str] = ()
    """Those on which its earlier steps, or their workers, propose something."""
    ended: str = ""

    @property
    def text(self) -> str:
        fields = _filled({**msgspec.json.decode(msgspec.json.encode(self)), "issue": str(self.issue or "")})
        fields["steps"] = list(map(_filled, fields["steps"]))
        return write_page({"kind": "wait", "date": self.since.date().isoformat(), **fields})

    @property
    def rest(self) -> list[str]:
        """The steps that are left, as a person would read them."""
        return [" ".join(filter(None, map(step.fill, step.words))) for step in self.steps]


def read_waits(snapshot: Snapshot, folder: str) -> tuple[dict[str, Wait], list[IdyllError]]:
    """By path, oldest first, ended ones too, and what is wrong with those that can't be read."""
    waits, errors = {}, []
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


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
