"""What a worker may change. The shell, the publish round, the loop and the gate all ask `breaches`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll, Measure
from bot.core.install import SKILL
from bot.core.secrets import forms_of, redacted
from bot.core.snapshot import EXECUTABLE, FILE, Blob, Snapshot
from bot.core.text import listing, one_line
from bot.goal.find import find_idylls, idyll_folders
from bot.goal.worker import Worker

MOST_FILES, MOST_BYTES = 1000, 10 * 2**20
OWN = {
    paths.STATE: "is the bot's to write",
    paths.ATTEMPTS: "is the bot's to write",
    paths.INBOX: "is written by `send` and `triage`",
    paths.IDEAS: "is written by `triage`",
    paths.CONTACT: "is contact, the record of what happened",
    **dict.fromkeys(paths.RESERVED, "is in a reserved register"),
}
_ODD_PATH = re.compile(r"(?i)(?:^|/)(?:\.{0,2}|\.git[. ]*|git~1)(?:/|\Z)|[\x00-\x1f\x7f\\\u200c-\u200f\ufeff\ufffd]")
_KEY = re.compile(rb"\bgh[pousr]_[A-Za-z0-9]{36}|\bgithub_pat_\w{40}|\bsk-(?:ant|proj)-[\w-]{40}")


@dataclass(frozen=True)
class Breach:
    path: str
    why: str

    def __str__(self) -> str:
        return f"`{one_line(self.path.replace('`', ' '), 120)}` {self.why}" if self.path else self.why


def contract_breaches(
    worker: Worker, base: Snapshot, changes: Mapping[str, Blob | None], secrets: Mapping[str, str] | None = None
) -> list[Breach]:
    """The first reason against each path, by the rules on `base`."""
    if len(changes) > MOST_FILES or sum(blob.size for blob in changes.values() if blob) > MOST_BYTES:
        return [Breach("", f"it is over the limit of {MOST_FILES:,} files or {MOST_BYTES >> 20} MB")]
    secrets = secrets or {}
    found: dict[str, str] = {}
    for path, why in (*_unsafe(base, changes, secrets), *off_limits(worker.folder, base, changes)):
        found.setdefault(path, why)
    for path in changes.keys() - named(changes, worker.folder, worker.may_edit):
        found.setdefault(path, "is outside the worker's `may_edit`")
    return [Breach(redacted(path, secrets), why) for path, why in sorted(found.items())]


def rejection(found: Iterable[Breach]) -> str:
    return f"Its patch was rejected: {listing(list(map(str, found)), most=4)}."


def off_limits(home: str, base: Snapshot, changed: Collection[str]) -> Iterator[tuple[str, str]]:
    """What no worker of the idyll in `home` may change, and why."""
    folders = idyll_folders(base)
    for path in changed:
        if why := _reserved(path, home, folders):
            yield path, why
    for idyll in find_idylls(base):
        for criterion in idyll.criteria if isinstance(idyll, Idyll) else ():
            for path in named(changed, idyll.folder, criterion.protect):
                yield path, "is protected: it measures the work"
            if isinstance(criterion.procedure, Measure):
                for path in named(changed, idyll.folder, criterion.sources):
                    yield path, "is the source of a `measure:`"


def _reserved(path: str, home: str, folders: Iterable[str]) -> str:
    """Case is ignored for what is forbidden, as some disks ignore it."""
    lower = path.lower()
    if lower.rpartition("/")[2] == paths.IDEAL.lower():
        return "is the goal"
    if paths.inside(lower, ".github") or lower == SKILL.lower():
        return "sets how the repository's automation runs"
    for folder in folders:
        for name, why in OWN.items():
            if paths.inside(lower, paths.resolve(folder, name).lower()):
                return why
        if paths.inside(path, folder) and not paths.inside(home, folder):
            return "belongs to another idyll"
    return ""


def named(files: Iterable[str], folder: str, patterns: Iterable[str]) -> set[str]:
    """Those that any pattern names. Each is tried alone too, so a file called `*.py` can't stand in for the glob."""
    files, found = list(files), set[str]()
    for pattern in patterns:
        with suppress(IdyllError):
            while more := paths.matching((f for f in files if f not in found), folder, paths.split_section(pattern)[0]):
                found.update(more)
    return found


def _unsafe(
    base: Snapshot, changes: Mapping[str, Blob | None], secrets: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    after = base.with_changes(changes)
    for path, blob in changes.items():
        old = base.files.get(path)
        parents = (path[:at] for at, mark in enumerate(path) if mark == "/")
        if _ODD_PATH.search(path):
            yield path, "isn't a plain path inside the repository"
        elif (blob and blob.mode not in (FILE, EXECUTABLE)) or (old and not old.regular):
            yield path, "is a symlink or a submodule"
        elif blob and (after.under(path) or any(parent in after for parent in parents)):
            yield path, "would be both a file and a folder"
        elif blob and (leak := _leak(path, blob, old, secrets)):
            yield path, f"holds {leak}"


def _leak(path: str, blob: Blob, earlier: Blob | None, secrets: Mapping[str, str]) -> str:
    """What its name or its content gives away, and didn't already."""
    new = path.encode() + b"\n" + blob.read()
    old = path.encode() + b"\n" + earlier.read() if earlier else b""
    for name, secret in secrets.items():
        if any(form in new and form not in old for form in (f.encode(errors="replace") for f in forms_of(secret))):
            return f"the value of the secret `{name}`"
    return "what looks like a key" if set(_KEY.findall(new)) - set(_KEY.findall(old)) else ""
