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
from bot.core.snapshot import Blob, Snapshot
from bot.progress.history import PastVerdict

T = TypeVar("T")
FORMAT = "1"
MAX_ROWS = {
    "followed": 300,
    "judge": 2000,
    "commands": 500,
    "jobs-done": 500,
    "answered": 500,
    "unmerged": 500,
    "heard": 2000,
    "writes": 2,
}
"""These tables forget their oldest rows beyond these."""
PORTABLE_TABLES = ("judge", "commands")
"""These tables hold in a copy of the repository too. The rest name its issues, pull requests, comments or jobs."""
HOME = "REPOSITORY"
"""The file with GitHub's id of the repository that the ledger was written in. Version 0.1.0 wrote none."""
README = "Idyll keeps its history of verdicts, its caches and its charts on this branch. Don't merge it.\n"
_MONTH_FILE = re.compile(r"verdicts/\d{4}-\d\d\.jsonl")  # such as verdicts/2026-01.jsonl
_UNREADABLE = (KeyError, msgspec.DecodeError, RecursionError, UnicodeError)


class Ledger:
    """What is stored, seen through what this round has noted. `save` writes the notes as one commit."""

    def __init__(self, repository: Repository | None, home: int = 0) -> None:
        """Open the ledger. `home` is GitHub's id of the repository, where that is known."""
        self._repository = repository
        self._home = home
        self._notes: list[SetRow | StoreFile] = []
        self._news: list[PastVerdict] = []
        self._spend: dict[date, int] = {}
        self._added: dict[str, dict[str, str]] = {}
        self._load()

    def _load(self) -> None:
        self._tip: str | None = None
        self._parent: str | None = None
        self._stored = Snapshot()
        self._tables: dict[str, dict[str, object]] = {}
        if repository := self._repository:
            self._tip = repository.tip(LEDGER_BRANCH)
            self._parent = self._tip or repository.cloned_tip(LEDGER_BRANCH)
            if self._parent:
                files = repository.snapshot(self._parent).files
                self._stored = Snapshot({path: blob for path, blob in files.items() if blob.regular})
        self._foreign: dict[str, bytes | None] = dict.fromkeys(self._foreign_tables())
        self._stored = self._stored.with_changes(self._foreign)
        self._months = [path for path in self._stored.paths if _MONTH_FILE.fullmatch(path)]
        self._check_format()

    def _foreign_tables(self) -> set[str]:
        """Return the paths of the tables that came along with a fork or a template, and don't hold here."""
        if not self._home or HOME not in self:
            return set()
        stored_home = self._stored.read(HOME).strip()
        if not stored_home.isdigit() or stored_home == b"%d" % self._home:
            return set()
        return set(self._stored.under("tables")) - set(map(_table_path, PORTABLE_TABLES))

    def _check_format(self) -> None:
        if "FORMAT" not in self:
            return
        version = self._stored.read("FORMAT").strip()
        if version.isdigit() and version != FORMAT.encode():
            raise IdyllError(f"`{LEDGER_BRANCH}` was written by a newer Idyll. Upgrade this one.")

    def __contains__(self, path: str) -> bool:
        return path in self._stored

    def table(self, name: str, kind: type[T]) -> dict[str, T]:
        """Return a table's rows. One that can't be read is left out, since all of them can be worked out again."""
        rows = {}
        for key, value in self._rows(name, self._notes).items():
            with suppress(msgspec.ValidationError):
                rows[key] = msgspec.convert(value, kind)
        return rows

    def spent(self, day: date) -> int:
        """Return how many tokens were spent on this day."""
        return self.table("spend", int).get(str(day), 0)

    def past_verdicts(self, since: date = date.min) -> list[PastVerdict]:
        """Return the past verdicts, oldest first.

        Each month's file opens with the verdicts then in force, so files from before `since` needn't be read.
        """
        first = max((index for index, path in enumerate(self._months) if path <= _month_path(since)), default=0)
        decoder = msgspec.json.Decoder(PastVerdict)
        verdicts = []
        for path in self._months[first:]:
            for line in self._stored.read(path).splitlines():
                if path == self._months[first] or not line.startswith(_CARRIED):
                    with suppress(*_UNREADABLE):
                        verdicts.append(decoder.decode(line))
        return verdicts

    def stage(self, *notes: SetRow | StoreFile) -> None:
        self._notes += notes

    def cache(self, table: str) -> MutableMapping[str, str]:
        """Return a table of texts to read and add to. What is added is saved with the notes."""
        return ChainMap(self._added.setdefault(table, {}), self.table(table, str))

    def add_verdicts(self, news: Iterable[PastVerdict]) -> None:
        self._news += news

    def spend(self, day: date, tokens: int) -> None:
        if tokens:
            self._spend[day] = self._spend.get(day, 0) + tokens

    def changes(self) -> dict[str, bytes]:
        """Return the files to write. There are none unless something that is worth a commit differs."""
        urgent = [note for note in self._notes if not note.lazy]
        if not self._files(urgent):
            return {}
        return self._files(self._notes)

    def save(self, now: datetime, tries: int = 3) -> None:
        """Commit the notes. If another round got there first, lay them over its commit, so neither loses anything."""
        if not self._repository:
            return
        changes = self.changes()
        if not changes:
            return
        changes |= {"FORMAT": f"{FORMAT}\n".encode(), "README.md": README.encode()}
        if self._home:
            changes[HOME] = b"%d\n" % self._home
        parents = []
        if self._parent:
            parents.append(self._parent)
        blobs = {path: Blob.of(data) for path, data in changes.items()}  # a Blob may take the place of a link
        sha = self._repository.commit(parents, {**self._foreign, **blobs}, "Update the ledger [skip ci]", now)
        try:
            self._repository.move(LEDGER_BRANCH, sha, self._tip)
        except Interrupted:
            self._repository.fetch(["idyll/*"])
            tip = self._repository.tip(LEDGER_BRANCH)
            # The push may have worked, with only its answer lost. Compare files, since a signed commit has a new id.
            if not tip or self._repository.snapshot(tip).changes_to(self._repository.snapshot(sha)):
                if tip == self._tip or tries == 1:
                    raise
                self._load()
                self.save(now, tries - 1)
        self._notes = []
        self._news = []
        self._spend = {}
        self._load()

    def _rows(self, table: str, notes: Sequence[SetRow | StoreFile]) -> dict[str, object]:
        """Return a table's stored rows, with these notes laid over them."""
        if table not in self._tables:
            self._tables[table] = {}
            with suppress(*_UNREADABLE):
                self._tables[table] = msgspec.json.decode(self._stored.read(_table_path(table)), type=dict[str, object])
        noted = {
            note.key: msgspec.to_builtins(note.value)
            for note in notes
            if isinstance(note, SetRow) and note.table == table
        }
        return {key: value for key, value in (self._tables[table] | noted).items() if value is not None}

    def _files(self, notes: Sequence[SetRow | StoreFile]) -> dict[str, bytes]:
        """Return the files that these notes, the new verdicts, the spending and the caches would change."""
        notes = list(notes)
        for day, tokens in self._spend.items():
            notes.append(SetRow("spend", str(day), self.spent(day) + tokens))
        for table, added in self._added.items():
            notes += [SetRow(table, key, text) for key, text in sorted(added.items())]

        files = {note.path: note.text.encode() for note in notes if isinstance(note, StoreFile)}
        files |= self._verdicts_file()
        for table in {note.table for note in notes if isinstance(note, SetRow)}:
            rows = list(self._rows(table, notes).items())
            if table in MAX_ROWS:
                rows = rows[-MAX_ROWS[table] :]
            if rows or _table_path(table) in self:
                files[_table_path(table)] = _encode_table(rows)
        return {path: data for path, data in files.items() if path not in self or self._stored.read(path) != data}

    def _verdicts_file(self) -> dict[str, bytes]:
        """Return the newest month's file with the changed verdicts added, or nothing if none has changed."""
        if not self._news:
            return {}
        in_force = {(verdict.idyll, verdict.id): verdict for verdict in self.past_verdicts(date.max)}
        new_lines = []
        for verdict in self._news:
            last = in_force.get((verdict.idyll, verdict.id))
            if not last or not last.same_result_as(verdict):
                new_lines.append(_line(verdict))
        if not new_lines:
            return {}

        path = max([*self._months, *(_month_path(verdict.day) for verdict in self._news)])
        if path in self:
            opening = self._stored.read(path)
        else:
            opening = b"".join(_CARRIED + _line(verdict).removeprefix(b"{") for verdict in in_force.values())
        if opening and not opening.endswith(b"\n"):
            opening += b"\n"
        return {path: opening + b"".join(new_lines)}


_CARRIED = b'{"carried":true,'
"""The start of a line that repeats, at the top of a month's file, a verdict from an earlier month."""


def _encode_table(rows: Iterable[tuple[str, object]]) -> bytes:
    """Return a JSON object with one row on each line."""
    lines = (b"%b: %b" % (msgspec.json.encode(key), msgspec.json.encode(row)) for key, row in rows)
    return b"{\n%b\n}\n" % b",\n".join(lines)


def _line(verdict: PastVerdict) -> bytes:
    return msgspec.json.encode(verdict) + b"\n"


def _month_path(day: date) -> str:
    return f"verdicts/{day.isoformat()[:7]}.jsonl"


def _table_path(table: str) -> str:
    return f"tables/{table}.json"
