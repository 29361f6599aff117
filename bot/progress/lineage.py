"""What each idyll and criterion was called before. It is read from Git, so it outlasts the ledger."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from itertools import groupby, pairwise

from bot.core import paths
from bot.core.idyll import Criterion, Idyll
from bot.core.repository import Edit, Repository
from bot.progress.aim import Aim
from bot.progress.attempts import Attempt
from bot.progress.history import PastVerdict
from bot.progress.renames import moved_folders, read_version, retitled

GOAL_WINDOW = timedelta(days=365)


class Lineage:
    """Turns a name from the past into the present one. A name that never changed, or is in use again, stays."""

    def __init__(self, edits: Sequence[Edit] = ()) -> None:
        """`edits` are those of every IDEAL.md, newest first."""
        self._folders: dict[str, str] = {}
        self._edits: dict[str, list[Edit]] = {}
        self._ids = cache(self._read_ids)
        for _, of_one_commit in groupby(reversed(edits), key=lambda edit: edit.commit):
            self._follow_commit({paths.parent(edit.path): edit for edit in of_one_commit})

    @classmethod
    def read(cls, repository: Repository | None, head: str | None, today: date) -> "Lineage":
        if not repository or not head:
            return cls()
        return cls(repository.edits(head, paths.IDEAL, today - GOAL_WINDOW))

    def folder(self, former: str) -> str:
        return self._folders.get(former, former)

    def folders_of(self, folder: str) -> list[str]:
        """Return an idyll's folder, and then those that it had before."""
        return [folder, *(former for former, present in self._folders.items() if present == folder)]

    def aim(self, former: Aim) -> Aim:
        folder = self.folder(former.folder)
        return Aim(folder, self._ids(folder).get(former.id, former.id))

    def past_aims(self, folder: str) -> dict[Aim, Aim]:
        """Return each name that a criterion of this idyll has had, with its last one. The criterion may be gone."""
        return {
            Aim(former, criterion_id): Aim(folder, last_id)
            for former in self.folders_of(folder)
            for criterion_id, last_id in self._ids(folder).items()
        }

    def issue_key(self, former: str) -> str:
        """Return the present form of a key such as 'status:FOLDER', 'task:FOLDER:ID' or 'thread:FOLDER:NAME'."""
        kind, _, rest = former.partition(":")
        if kind == "status":
            return f"status:{self.folder(rest)}"
        folder, _, name = rest.rpartition(":")
        if not folder:
            return former
        if kind == "task":
            return self.aim(Aim(folder, name)).task_key
        return f"{kind}:{self.folder(folder)}:{name}"

    def attempt(self, folder: str, attempt: Attempt) -> Attempt:
        return replace(attempt, criterion=self.aim(Aim(folder, attempt.criterion)).id)

    def verdicts(self, folder: str, stored: Sequence[PastVerdict]) -> list[PastVerdict]:
        """Return one idyll's verdicts under their present names, oldest first."""
        own = [past for past in stored if self.folder(past.idyll) == folder]
        renamed = [self._verdict(past) for past in own]
        if renamed != own:
            renamed.sort(key=lambda past: past.day)  # It may have had its present name once before.
        return renamed

    def edits(self, folder: str) -> list[Edit]:
        """Return the edits of an idyll's IDEAL.md, wherever it stood, newest first."""
        return self._edits.get(folder, [])[::-1]

    def worded(self, folder: str, fingerprint: str) -> Criterion | None:
        """Return the criterion that an idyll once had with this wording."""
        for version in self._readable_versions(folder):
            for criterion in version.criteria:
                if criterion.fingerprint == fingerprint:
                    return criterion
        return None

    def _verdict(self, past: PastVerdict) -> PastVerdict:
        former = Aim(past.idyll, past.id)
        aim = self.aim(former)
        if aim == former:
            return past
        evidence = tuple((moved_path(path, past.idyll, aim.folder), line, end) for path, line, end in past.evidence)
        return replace(past, idyll=aim.folder, id=aim.id, evidence=evidence)

    def _follow_commit(self, edits: dict[str, Edit]) -> None:
        gone = {folder: edit.before for folder, edit in edits.items() if edit.before and not edit.after}
        added = {folder: edit.after for folder, edit in edits.items() if edit.after and not edit.before}
        for old, new in moved_folders(gone, added).items():
            self._folders |= dict.fromkeys(self.folders_of(old), new)
            self._edits[new] = self._edits.pop(old, [])
            edits[new] = replace(edits[new], before=edits.pop(old).before)
        for folder, edit in edits.items():
            self._folders.pop(folder, None)
            self._edits.setdefault(folder, []).append(edit)

    def _read_ids(self, folder: str) -> dict[str, str]:
        """Return each id that an idyll has had, with the last id of that criterion."""
        versions = self._readable_versions(folder)
        ids = {criterion.id: criterion.id for version in versions[:1] for criterion in version.criteria}
        for old, new in pairwise(versions):
            changed = retitled(old, new)
            ids = {former: changed.get(last, last) for former, last in ids.items()}
            ids |= {criterion.id: criterion.id for criterion in new.criteria}
        return ids

    def _readable_versions(self, folder: str) -> list[Idyll]:
        edits = self._edits.get(folder)
        if not edits:
            return []
        goals = [edits[0].before, *(edit.after for edit in edits)]
        return list(filter(None, (read_version(goal, folder) for goal in goals)))


def moved_path(path: str, old_folder: str, new_folder: str) -> str:
    """Return where a file is once its folder has moved. One outside that folder stays."""
    if not paths.inside(path, old_folder):
        return path
    inner = path.removeprefix(f"{old_folder}/")
    if new_folder == ".":
        return inner
    return f"{new_folder}/{inner}"
