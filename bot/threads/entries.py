"""The entries of a type: one note each, with its stage and fields in the frontmatter."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot
from bot.core.text import slug
from bot.records.names import key
from bot.records.numbers import truth
from bot.threads.fields import day_in
from bot.threads.notes import notes_in, stem
from bot.threads.types import STAGE, EntryType, find_type


@dataclass(frozen=True)
class Entry:
    type: EntryType
    path: str
    title: str
    values: Mapping[str, str]
    """By the key of each field's name."""
    stage_line: int = 1

    @property
    def name(self) -> str:
        return f"{self.type.name}/{stem(self.path, self.type.folder)}"

    @property
    def stage(self) -> str:
        """Nothing, if the note names one that its type doesn't have."""
        return self.type.stage.choice(self.values.get(STAGE) or self.type.stages[0])

    @property
    def final(self) -> bool:
        return self.stage in self.type.final

    @property
    def threaded(self) -> bool:
        return bool(truth(self.values.get("thread", "")))

    @property
    def mistake(self) -> IdyllError | None:
        if self.stage:
            return None
        other = f" Use one from `{self.type.path}`, or add it there."
        fix = did_you_mean(self.values[STAGE], self.type.stages) or other
        return IdyllError(f"There is no stage `{self.values[STAGE]}`.{fix}", self.path, self.stage_line)

    def stuck_for(self, today: date) -> int:
        """The days since its newest date, if that is longer than its type allows. Else 0."""
        dated = ["since", *(name for name, kind in self.type.fields.items() if kind.name == "date")]
        newest = max(filter(None, (day_in(self.values.get(key(name), "")) for name in dated)), default=today)
        days = (today - newest).days
        return days if days > self.type.stuck and not self.final else 0


def thread_key(folder: str, name: str) -> str:
    return f"thread:{folder}:{name.replace('%', '%25').replace(':', '%3A')}"


def entry_of(key: str) -> str:
    """SET/NAME, if this is a thread's key."""
    return unquote(key.rpartition(":")[2]) if key.startswith("thread:") else ""


def read_entry(snapshot: Snapshot, type: EntryType, path: str) -> Entry:
    page = read_page(snapshot.text(path), path)
    values = {key(name): _text(value) for name, value in page.meta.items()}
    title = values.get("title") or _heading(page.body) or stem(path, type.folder)
    written = next((name for name in page.meta if key(name) == STAGE), STAGE)
    return Entry(type, path, title, values, page.line_of(written))


def read_entries(snapshot: Snapshot, type: EntryType) -> tuple[list[Entry], list[IdyllError]]:
    """Those that can be read, and what is wrong with any."""
    entries, errors = [], []
    for path in notes_in(snapshot, type.folder):
        try:
            entries.append(read_entry(snapshot, type, path))
        except IdyllError as error:
            errors.append(error)
    return entries, errors + [entry.mistake for entry in entries if entry.mistake]


def locate_entry(snapshot: Snapshot, folder: str, typed: str) -> tuple[EntryType, str, str]:
    """For SET/NAME: its type, the path that its note has or would get, and the name as it was typed."""
    kind, _, name = typed.strip().removeprefix(f"{paths.REGISTERS}/").partition("/")
    if kind in ("", ".", "..") or ".." in re.split(r"[/\\]", name):
        raise IdyllError(f"`{typed}` leaves its register. Name an entry as SET/NAME, such as `jobs/acme`.")
    name = name.strip().removesuffix(".md")
    if not slug(name):
        raise IdyllError(f"Name the entry as SET/NAME, such as `{kind}/first`.")
    type = find_type(snapshot, folder, kind)
    notes, new = notes_in(snapshot, type.folder), f"{type.folder}/{slug(name)}.md"
    exact = (path for path in notes if stem(path, type.folder) == name)
    alike = (path for path in notes if slug(stem(path, type.folder)) == slug(name))
    if slug(name) in ("readme", "template"):
        raise IdyllError(f"`{name}` is kept for describing the register. Give the entry another name.")
    return type, next(exact, None) or next(alike, new), name


def find_entry(snapshot: Snapshot, folder: str, typed: str) -> Entry:
    type, path, _ = locate_entry(snapshot, folder, typed)
    if path not in snapshot:
        close = did_you_mean(typed.partition("/")[2], [stem(p, type.folder) for p in notes_in(snapshot, type.folder)])
        raise IdyllError(
            f"There is no entry `{typed}`.{close} To start it: `idyll open {type.name}/{stem(path, type.folder)}`"
        )
    return read_entry(snapshot, type, path)


def _heading(body: str) -> str:
    found = re.match(r"\s*# +(.+)", body)
    return re.sub(r"\\(\W)", r"\1", found[1].strip()) if found else ""


def _text(value: object) -> str:
    return ", ".join(map(_text, value)) if isinstance(value, list) else str(value).strip()
