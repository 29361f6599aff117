"""The bot's memory, on a branch of its own. Deleting it loses nothing that a person wrote. A stored format."""

import re
from collections import ChainMap
from collections.abc import Iterable, MutableMapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import TypeVar

import msgspec

from bot.core.effects import SetRow, StoreFile
from bot.core.errors import IdyllError
from bot.core.paths import LEDGER_BRANCH
from bot.core.repository import Interrupted, Repository
from bot.core.snapshot import Snapshot
from bot.progress.history import PastVerdict

T = TypeVar("T")
FORMAT = "1"
ROWS = {
    "followed": 300,
    "judge": 2000,
    "commands": 500,
    "jobs-done": 500,
    "answered": 500,
    "unmerged": 500,
    "writes": 2,
}
"""These tables forget their oldest rows beyond these."""
README = "Idyll keeps its history of verdicts, its caches and its charts on this branch. Don't merge it.\n"
_UNREADABLE = (KeyError, msgspec.DecodeError, RecursionError, UnicodeError)


class Ledger:
    """What is stored, seen through what this round has noted. `save` writes the notes as one commit."""

    def __init__(self, repository: Repository | None) -> None:
        self._repository = repository
        self._notes: list[SetRow | StoreFile] = []
        self._news: list[PastVerdict] = []
        self._spend: dict[date, int] = {}
        self._added: dict[str, dict[str, str]] = {}
        self._load()

    def _load(self) -> None:
        self._tip, self._stored, self._tables = None, Snapshot(), dict[str, dict[str, object]]()
        if repository := self._repository:
            self._tip = repository.tip(LEDGER_BRANCH)
            self._parent = self._tip or repository.resolve(f"refs/remotes/origin/{LEDGER_BRANCH}")
            files = repository.snapshot(self._parent).files if self._parent else {}
            self._stored = Snapshot({path: blob for path, blob in files.items() if blob.regular})
        self._months = [path for path in self._stored.paths if re.fullmatch(r"verdicts/\d{4}-\d\d\.jsonl", path)]
        written = self._stored.read("FORMAT").strip() if "FORMAT" in self else b""
        if written.isdigit() and written != FORMAT.encode():
            raise IdyllError(f"`{LEDGER_BRANCH}` was written by a newer Idyll. Upgrade this one.")

    def __contains__(self, path: str) -> bool:
        return path in self._stored

    def table(self, name: str, kind: type[T]) -> dict[str, T]:
        """A row that can't be read is absent: everything here can be worked out again."""
        rows = {}
        for key, value in self._rows(name, self._notes).items():
            with suppress(msgspec.ValidationError):
                rows[key] = msgspec.convert(value, kind)
        return rows

    def spent(self, day: date) -> int:
        return self.table("spend", int).get(str(day), 0)

    def entries(self, since: date = date.min) -> list[PastVerdict]:
        """Oldest first. Each month's file opens with the entries then in force, so older files needn't be read."""
        months, found = self._months, list[PastVerdict]()
        first = max((at for at, path in enumerate(months) if path <= _month(since)), default=0)
        decoder = msgspec.json.Decoder(PastVerdict)
        for path in months[first:]:
            for line in self._stored.read(path).splitlines():
                with suppress(*_UNREADABLE):
                    entry = decoder.decode(line)
                    if path == months[first] or not line.startswith(_CARRIED):
                        found.append(entry)
        return found

    def note(self, *notes: SetRow | StoreFile) -> None:
        self._notes += notes

    def cache(self, table: str) -> MutableMapping[str, str]:
        """A table of texts to read and add to. What is added is saved with the notes."""
        return ChainMap(self._added.setdefault(table, {}), self.table(table, str))

    def append(self, news: Iterable[PastVerdict]) -> None:
        self._news += news

    def spend(self, day: date, tokens: int) -> None:
        if tokens:
            self._spend[day] = self._spend.get(day, 0) + tokens

    def changes(self) -> dict[str, bytes]:
        """The files to write. None, unless something that is worth a commit differs."""
        urgent = self._files([note for note in self._notes if not note.lazy])
        return self._files(self._notes) if urgent else {}

    def save(self, now: datetime, tries: int = 3) -> None:
        """If another round got there first, the notes are laid over its commit, so neither loses anything."""
        if not self._repository or not (changes := self.changes()):
            return
        changes |= {"FORMAT": f"{FORMAT}\n".encode(), "README.md": README.encode()}
        parents, known = [self._parent] if self._parent else [], self._tip
        sha = self._repository.commit(parents, changes, "Update the ledger [skip ci]", now)
        try:
            self._repository.move(LEDGER_BRANCH, sha, known)
        except Interrupted:
            self._repository.fetch(["idyll/*"])
            if (tip := self._repository.tip(LEDGER_BRANCH)) != sha:  # else only the answer was lost
                if tip == known or tries == 1:
                    raise
                self._load()
                self.save(now, tries - 1)
        self._notes, self._news, self._spend = [], [], {}
        self._load()

    def _rows(self, table: str, notes: Sequence[SetRow | StoreFile]) -> dict[str, object]:
        if table not in self._tables:
            self._tables[table] = {}
            with suppress(*_UNREADABLE):
                self._tables[table] = msgspec.json.decode(self._stored.read(_path(table)), type=dict[str, object])
        noted = {n.key: msgspec.to_builtins(n.value) for n in notes if isinstance(n, SetRow) and n.table == table}
        return {key: value for key, value in (self._tables[table] | noted).items() if value is not None}

    def _files(self, notes: Sequence[SetRow | StoreFile]) -> dict[str, bytes]:
        notes = [*notes, *(SetRow("spend", str(day), self.spent(day) + n) for day, n in self._spend.items())]
        notes += [SetRow(table, *row) for table, rows in self._added.items() for row in sorted(rows.items())]
        files = {note.path: note.text.encode() for note in notes if isinstance(note, StoreFile)} | self._verdicts()
        for table in {note.table for note in notes if isinstance(note, SetRow)}:
            rows = list(self._rows(table, notes).items())[-ROWS.get(table, 0) :]
            if rows or _path(table) in self._stored:
                lines = (b"%b: %b" % (msgspec.json.encode(key), msgspec.json.encode(row)) for key, row in rows)
                files[_path(table)] = b"{\n%b\n}\n" % b",\n".join(lines)
        return {path: data for path, data in files.items() if path not in self or self._stored.read(path) != data}

    def _verdicts(self) -> dict[str, bytes]:
        if not self._news:
            return {}
        current = {(entry.idyll, entry.id): entry for entry in self.entries(date.max)}
        news = [e for e in self._news if not ((last := current.get((e.idyll, e.id))) and last.same_result_as(e))]
        path = max([*self._months, *(_month(entry.day) for entry in self._news)])
        carried = b"".join(_CARRIED + _line(entry)[1:] for entry in current.values())
        opening = self._stored.read(path) if path in self else carried
        if opening and not opening.endswith(b"\n"):
            opening += b"\n"
        return {path: opening + b"".join(map(_line, news))} if news else {}


_CARRIED = b'{"carried":true,'


def _line(entry: PastVerdict) -> bytes:
    return msgspec.json.encode(entry) + b"\n"


def _month(day: date) -> str:
    return f"verdicts/{day.isoformat()[:7]}.jsonl"


def _path(table: str) -> str:
    return f"tables/{table}.json"
