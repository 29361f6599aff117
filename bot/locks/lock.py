"""A lock is a decision that a person's merge has settled. Each is one file in registers/locks/."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any
from unicodedata import normalize

from bot.core import paths
from bot.core.decisions import Decision, read_decisions
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.markdown import Page, read_page, write_page
from bot.core.snapshot import Snapshot
from bot.core.text import digest, listing, slug

KEYS = ("date", "by", "pin", "passage", "about")


@dataclass(frozen=True)
class Passage:
    """Exact words that a lock holds."""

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
        """A digest of the lock. Other line endings or other wrapping in its file leave it the same."""
        words = (self.decision, self.by, *(text for passage in self.passages for text in (passage.text, passage.path)))
        return digest(self.day, self.pins, self.about, *(normalize("NFC", " ".join(text.split())) for text in words))

    def branch(self, verb: str) -> str:
        """Return the branch on which the bot proposes to `lock` or to `reopen` it."""
        return paths.proposal_branch(verb, slug(self.name, 120) or "lock", self.folder)

    @property
    def text(self) -> str:
        """The content of the lock's file."""
        passages = [{"in": passage.path, "text": passage.text} for passage in self.passages]
        values = (str(self.day or ""), self.by, list(self.pins), passages, list(self.about))
        return write_page({key: value for key, value in zip(KEYS, values, strict=True) if value}, self.decision)


def name_of(path: str) -> str:
    return path.rpartition(paths.LOCKS + "/")[2].removesuffix(".md")


def lock_paths(snapshot: Snapshot, folder: str) -> list[str]:
    files = snapshot.under(paths.resolve(folder, paths.LOCKS))
    return [path for path in files if path.lower().endswith(".md") and not path.lower().endswith("/readme.md")]


def read_locks(snapshot: Snapshot, folder: str) -> Iterator[Lock]:
    """Yield the locks that can be read. The gate reports the others."""
    for path in lock_paths(snapshot, folder):
        with suppress(IdyllError):
            yield read_lock(snapshot, folder, path)


def read_lock(snapshot: Snapshot, folder: str, path: str) -> Lock:
    page = read_page(snapshot.text(path), path)
    meta = {_known_key(written): value for written, value in page.meta.items()}
    day = None
    with suppress(ValueError):
        day = date.fromisoformat(str(meta.get("date"))[:10])
    pins = tuple(_read_path(item, "pin", folder, page, path) for item in _as_list(meta, "pin"))
    about = tuple(_read_path(item, "about", folder, page, path) for item in _as_list(meta, "about"))
    passages = tuple(_read_passage(item, folder, page, path) for item in _as_list(meta, "passage"))
    return Lock(folder, path, page.body.strip(), day, pins, passages, about, str(meta.get("by", "")))


def find_lock(snapshot: Snapshot, folder: str, part: str) -> Lock:
    """Return the lock whose name is `part`, or is the only one to contain it."""
    paths_by_name = {name_of(path): path for path in lock_paths(snapshot, folder)}
    wanted = name_of(part)
    if wanted in paths_by_name:
        return read_lock(snapshot, folder, paths_by_name[wanted])
    matches = [name for name in paths_by_name if wanted.casefold() in name.casefold()]
    if len(matches) == 1:
        return read_lock(snapshot, folder, paths_by_name[matches[0]])
    if matches:
        raise IdyllError(f"`{part}` could be {listing([f'`{name}`' for name in matches], 'or')}. Type more of it.")
    known = " This idyll has none."
    if paths_by_name:
        known = f" The locks are {listing([f'`{name}`' for name in paths_by_name])}."
    raise IdyllError(f"No lock is called `{part}`.{did_you_mean(wanted, paths_by_name) or known}")


def free_lock_path(snapshots: Sequence[Snapshot], folder: str, words: str) -> str:
    """Return a path for a new lock that replaces none in any of the snapshots."""
    stem = paths.resolve(folder, f"{paths.LOCKS}/{slug(words, 40) or 'decision'}")
    path = f"{stem}.md"
    number = 1
    while any(path in snapshot for snapshot in snapshots):
        number += 1
        path = f"{stem}-{number}.md"
    return path


def is_reopened(snapshot: Snapshot, lock: Lock, counts: Callable[[Decision], bool] = lambda decision: True) -> bool:
    """Return whether a `reopen` decision that counts names this lock, and not an earlier one of the same name."""
    for decision in filter(counts, read_decisions(snapshot, lock.folder, "reopen")):
        if "was" in decision.fields:
            same_lock = decision.fields["was"] == lock.fingerprint
        else:  # A person wrote the file.
            same_lock = decision.day >= (lock.day or date.min)
        if same_lock and name_of(decision.fields.get("lock", "")) == lock.name:
            return True
    return False


def _known_key(written: str) -> str:
    """Correct a key's case or a near miss, so that `pins:` doesn't turn a pinned lock into one for the judge."""
    if written.casefold() in KEYS:
        return written.casefold()
    return nearest(written, ("pin", "passage"), 0.8) or written


def _as_list(meta: dict[str, Any], key: str) -> list[Any]:
    value = meta.get(key)
    if not isinstance(value, list):
        value = [value]
    return [item for item in value if item]


def _read_path(item: object, key: str, folder: str, page: Page, path: str) -> str:
    if not isinstance(item, str):
        message = f"`{key}:` takes paths, like `[essay.md#Opening, data/]`. Quote one that holds a colon."
        raise IdyllError(message, path, page.line_of(key))
    try:
        paths.matching([], folder, paths.split_section(item)[0])
    except IdyllError as error:
        raise IdyllError(error.message, path, page.line_of(key)) from error
    return item.strip()


def _read_passage(item: object, folder: str, page: Page, path: str) -> Passage:
    text: object = item
    place = ""
    if isinstance(item, dict):
        text = item.get("text")
        place = item.get("in", "")
    if not isinstance(text, str) or not text.strip():
        message = "`passage:` takes the exact words, in quotes, or a list of `in:` and `text:` pairs."
        raise IdyllError(message, path, page.line_of("passage"))
    return Passage(text, _read_path(place, "passage", folder, page, path))
