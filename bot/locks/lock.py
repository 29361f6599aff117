"""What a person has settled: one file each in registers/locks/, in force once it is merged."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any
from unicodedata import normalize

from bot.core import paths
from bot.core.decisions import read_decisions
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.markdown import Page, read_page, write_page
from bot.core.snapshot import Snapshot
from bot.core.text import digest, listing, slug

KEYS = ("date", "by", "pin", "passage", "about")


@dataclass(frozen=True)
class Passage:
    text: str
    path: str = ""
    """Where it stood when it was locked, as the idyll writes paths. It may move."""


@dataclass(frozen=True)
class Lock:
    folder: str
    path: str
    decision: str
    day: date | None = None
    pins: tuple[str, ...] = ()
    """Files, folders, globs and `file.md#Heading` sections."""
    passages: tuple[Passage, ...] = ()
    about: tuple[str, ...] = ()
    """With nothing pinned: the files whose changes the judge checks against the decision."""
    by: str = ""

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def prose_only(self) -> bool:
        return not self.pins and not self.passages

    @property
    def fingerprint(self) -> str:
        """Saving the file with other line endings, or re-wrapping it, leaves this the same."""
        words = (self.decision, self.by, *(text for passage in self.passages for text in (passage.text, passage.path)))
        return digest(self.day, self.pins, self.about, *(normalize("NFC", " ".join(text.split())) for text in words))

    def branch(self, verb: str) -> str:
        """Where the bot proposes to `lock` or to `reopen` it."""
        return paths.proposal_branch(verb, slug(self.name, 120) or "lock", self.folder)

    @property
    def text(self) -> str:
        passages = [{"in": passage.path, "text": passage.text} for passage in self.passages]
        values = (str(self.day or ""), self.by, list(self.pins), passages, list(self.about))
        return write_page({key: value for key, value in zip(KEYS, values, strict=True) if value}, self.decision)


def name_of(path: str) -> str:
    return path.rpartition(paths.LOCKS + "/")[2].removesuffix(".md")


def lock_paths(snapshot: Snapshot, folder: str) -> list[str]:
    files = snapshot.under(paths.resolve(folder, paths.LOCKS))
    return [path for path in files if path.lower().endswith(".md") and not path.lower().endswith("/readme.md")]


def read_locks(snapshot: Snapshot, folder: str) -> Iterator[Lock]:
    """Those that can be read. The gate reports the others."""
    for path in lock_paths(snapshot, folder):
        with suppress(IdyllError):
            yield read_lock(snapshot, folder, path)


def read_lock(snapshot: Snapshot, folder: str, path: str) -> Lock:
    page = read_page(snapshot.text(path), path)
    meta: dict[str, Any] = {}
    for written, value in page.meta.items():
        key = written.casefold() if written.casefold() in KEYS else nearest(written, ("pin", "passage"), 0.8)
        meta[key or written] = value  # `pins:` must not turn a pinned lock into a prose one
    day = None
    with suppress(ValueError):
        day = date.fromisoformat(str(meta.get("date"))[:10])
    pins = tuple(_path(item, "pin", folder, page, path) for item in _items(meta, "pin"))
    about = tuple(_path(item, "about", folder, page, path) for item in _items(meta, "about"))
    passages = tuple(_passage(item, folder, page, path) for item in _items(meta, "passage"))
    return Lock(folder, path, page.body.strip(), day, pins, passages, about, str(meta.get("by", "")))


def find_lock(snapshot: Snapshot, folder: str, part: str) -> Lock:
    """The lock whose name is `part`, or is the only one to contain it."""
    named, wanted = {name_of(path): path for path in lock_paths(snapshot, folder)}, name_of(part)
    found = [wanted] if wanted in named else [name for name in named if wanted.casefold() in name.casefold()]
    if len(found) == 1:
        return read_lock(snapshot, folder, named[found[0]])
    if found:
        raise IdyllError(f"`{part}` could be {listing([f'`{name}`' for name in found], 'or')}. Type more of it.")
    known = f" The locks are {listing([f'`{name}`' for name in named])}." if named else " This idyll has none."
    raise IdyllError(f"No lock is called `{part}`.{did_you_mean(wanted, named) or known}")


def free_lock_path(snapshots: Sequence[Snapshot], folder: str, words: str) -> str:
    """Where a new lock goes, so that it replaces none in any of the snapshots."""
    stem = paths.resolve(folder, f"{paths.LOCKS}/{slug(words, 40) or 'decision'}")
    names = (f"{stem}{f'-{n}' if n > 1 else ''}.md" for n in range(1, 10**6))
    return next(name for name in names if not any(name in snapshot for snapshot in snapshots))


def is_reopened(snapshot: Snapshot, lock: Lock) -> bool:
    """Whether a `reopen` record names this lock, and not an earlier one of the same name."""
    for record in read_decisions(snapshot, lock.folder, "reopen"):
        if "was" in record.fields:
            this_one = record.fields["was"] == lock.fingerprint
        else:  # a person wrote the record
            this_one = record.day >= (lock.day or date.min)
        if this_one and name_of(record.fields.get("lock", "")) == lock.name:
            return True
    return False


def _items(meta: dict[str, Any], key: str) -> list[Any]:
    value = meta.get(key)
    return [item for item in (value if isinstance(value, list) else [value]) if item]


def _path(item: object, key: str, folder: str, page: Page, path: str) -> str:
    if not isinstance(item, str):
        message = f"`{key}:` takes paths, like `[essay.md#Opening, data/]`. Quote one that holds a colon."
        raise IdyllError(message, path, page.line_of(key))
    try:
        paths.matching([], folder, paths.split_section(item)[0])
    except IdyllError as error:
        raise IdyllError(error.message, path, page.line_of(key)) from error
    return item.strip()


def _passage(item: object, folder: str, page: Page, path: str) -> Passage:
    text, place = (item.get("text"), item.get("in", "")) if isinstance(item, dict) else (item, "")
    if not isinstance(text, str) or not text.strip():
        message = "`passage:` takes the exact words, in quotes, or a list of `in:` and `text:` pairs."
        raise IdyllError(message, path, page.line_of("passage"))
    return Passage(text, _path(place, "passage", folder, page, path))
