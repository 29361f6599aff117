"""A task that keeps failing is paused. Its workers may be what is wrong, so it gets another try when they change."""

from collections.abc import Mapping

from bot.core import paths
from bot.core.install import WORKFLOWS
from bot.core.snapshot import Snapshot
from bot.core.text import digest


class Pauses:
    def __init__(self, base: Snapshot, folder: str, earlier: Mapping[str, str]) -> None:
        files = [*base.under(paths.resolve(folder, paths.WORKERS)), *base.under(WORKFLOWS)]
        self._set_up = digest(*(base.files[path].digest for path in sorted(files)))
        self.tried_under = dict(earlier)
        """By task id, a digest of the workers' files and the workflows under which a paused task last failed."""

    def holds(self, task_id: str) -> bool:
        """Return whether a task that has failed too often has nothing new to be tried with."""
        return self.tried_under.setdefault(task_id, self._set_up) == self._set_up

    def note_try(self, task_id: str) -> None:
        """Forget the pause of a task that is tried again. If that fails too, it is paused anew."""
        self.tried_under.pop(task_id, None)
