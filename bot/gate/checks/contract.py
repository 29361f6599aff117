"""What a worker may change. The shell, the round, the loop and the gate all ask `contract_breaches`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll, Measure
from bot.core.install import SKILLS
from bot.core.secrets import forms_of, redacted
from bot.core.snapshot import EXECUTABLE, FILE, Blob, Snapshot
from bot.core.source_files import is_source
from bot.core.text import listing, one_line
from bot.goal.find import find_idylls, idyll_folders
from bot.goal.source import files_run_by, read_sources
from bot.goal.worker import Worker

MAX_FILES = 1000
MAX_BYTES = 10 * 2**20
SOUL = "SOUL.md"
RESERVED_PLACES = {
    paths.STATE: "is the bot's to write",
    paths.ATTEMPTS: "is the bot's to write",
    paths.INBOX: "is written by `send` and `triage`",
    paths.IDEAS: "is written by `triage`",
    paths.CONTACT: "is contact, the record of what happened",
    **dict.fromkeys(paths.RESERVED, "is in a reserved register"),
}
_ODD_PATH = re.compile(r"(?i)(?:^|/)(?:\.{0,2}|\.git[. ]*|git~1)(?:/|\Z)|[\x00-\x1f\x7f\\\u200c-\u200f\ufeff\ufffd]")
"""A path that could escape the work tree or mislead a reader, such as `a/../b`, `.git/config` or one with a tab."""
_KEY = re.compile(rb"\bgh[pousr]_[A-Za-z0-9]{36}|\bgithub_pat_\w{40}|\bsk-(?:ant|proj)-[\w-]{40}")
"""A GitHub token or a model provider's key, such as `ghp_...` or `sk-ant-...`."""


@dataclass(frozen=True)
class Breach:
    """Why a worker may not change a path. The path is empty if the reason is the whole patch."""

    path: str
    why: str

    def __str__(self) -> str:
        if not self.path:
            return self.why
        path = one_line(self.path.replace("`", " "), 120)
        return f"`{path}` {self.why}"


def contract_breaches(
    worker: Worker, base: Snapshot, changes: Mapping[str, Blob | None], secrets: Mapping[str, str] | None = None
) -> list[Breach]:
    """Return the first reason against each path, by the rules on `base`."""
    if len(changes) > MAX_FILES or sum(blob.size for blob in changes.values() if blob) > MAX_BYTES:
        return [Breach("", f"it is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 20} MB")]
    secrets = secrets or {}
    reasons: dict[str, str] = {}
    new_files = [path for path in changes if path not in base]
    may_add = files_matching(new_files, worker.folder, places_for_new_files(worker))
    forbidden = off_limits(worker.folder, base, changes, may_add)
    for path, why in (*unsafe_changes(base, changes, secrets), *forbidden, *_changed_sources(base, changes)):
        reasons.setdefault(path, why)
    for path in changes.keys() - files_matching(changes, worker.folder, worker.may_edit):
        reasons.setdefault(path, "is outside the worker's `may_edit`")
    return [Breach(redacted(path, secrets), why) for path, why in sorted(reasons.items())]


def places_for_new_files(worker: Worker) -> list[str]:
    """Return the places in a worker's `may_edit` where it may add files, also protected ones.

    `tests/` and `**/*_test.go` say so. A pattern that takes in everything, such as `.` or `**`, doesn't.
    """
    any_file = [paths.resolve(worker.folder, "any file")]
    return [place for place in worker.may_edit if not files_matching(any_file, worker.folder, [place])]


def rejection_message(found: Iterable[Breach]) -> str:
    return f"Its patch was rejected: {listing(list(map(str, found)), most=4)}."


def off_limits(
    home: str, base: Snapshot, changed: Collection[str], may_add: Collection[str] = ()
) -> Iterator[tuple[str, str]]:
    """Yield each changed path that no worker of the idyll in `home` may change, with the reason.

    `may_add` are new files, which `protect:` doesn't forbid: the criteria that protect them are measured without them.
    """
    folders = idyll_folders(base)
    for path in changed:
        if why := _why_reserved(path, home, folders):
            yield path, why
    for idyll in find_idylls(base):
        if not isinstance(idyll, Idyll):
            continue
        for criterion in idyll.criteria:
            for path in files_matching(changed, idyll.folder, criterion.protect):
                if path not in may_add:
                    yield path, "is protected: it measures the work"
            if isinstance(criterion.procedure, Measure):
                for path in files_matching(changed, idyll.folder, criterion.sources):
                    yield path, "is the source of a `measure:`"


def _changed_sources(base: Snapshot, changes: Mapping[str, Blob | None]) -> Iterator[tuple[str, str]]:
    """Yield the changes to what runs with a source's secrets. Other entries of that register are a worker's to edit."""
    for path, blob in changes.items():
        if is_source(path, base.files.get(path)) or is_source(path, blob):
            yield path, "is a source of contact"
    for folder in idyll_folders(base):
        for source in read_sources(base, folder)[0]:
            for path in files_run_by(source, base) & changes.keys():
                yield path, f"is run by the source `{source.name}`"


def _why_reserved(path: str, home: str, folders: Iterable[str]) -> str:
    """Return why a path is reserved, or '' if it isn't. Case is ignored, as some disks ignore it."""
    lower = path.lower()
    if lower.rpartition("/")[2] == paths.IDEAL.lower():
        return "is the goal"
    if is_soul(path):
        return "holds the principles that every worker is given"
    if paths.inside(lower, ".github") or lower in map(str.lower, SKILLS):
        return "sets how the repository's automation runs"
    for folder in folders:
        for name, why in RESERVED_PLACES.items():
            if paths.inside(lower, paths.resolve(folder, name).lower()):
                return why
        if paths.inside(path, folder) and not paths.inside(home, folder):
            return "belongs to another idyll"
    return ""


def is_soul(path: str) -> bool:
    return path.rpartition("/")[2].lower() == SOUL.lower()


def files_matching(files: Iterable[str], folder: str, patterns: Iterable[str]) -> set[str]:
    """Return the files that any pattern names.

    A pattern is tried again without the files that it matched, so that a file called `*.py` can't hide the glob.
    """
    files = list(files)
    matched: set[str] = set()
    for pattern in patterns:
        with suppress(IdyllError):
            glob = paths.split_section(pattern)[0]
            while more := paths.matching((file for file in files if file not in matched), folder, glob):
                matched.update(more)
    return matched


def unsafe_changes(
    base: Snapshot, changes: Mapping[str, Blob | None], secrets: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Yield each change that no job may hand back, with the reason."""
    after = base.with_changes(changes)
    for path, blob in changes.items():
        old = base.files.get(path)
        parents = (path[:index] for index, character in enumerate(path) if character == "/")
        if _ODD_PATH.search(path):
            yield path, "isn't a plain path inside the repository"
        elif (blob and blob.mode not in (FILE, EXECUTABLE)) or (old and not old.regular):
            yield path, "is a symlink or a submodule"
        elif blob and (after.under(path) or any(parent in after for parent in parents)):
            yield path, "would be both a file and a folder"
        elif blob and (leak := _leaked_secret(path, blob, old, secrets)):
            yield path, f"holds {leak}"


def _leaked_secret(path: str, blob: Blob, earlier: Blob | None, secrets: Mapping[str, str]) -> str:
    """Describe a secret that the file's name or content gives away, and didn't before. Return '' if there is none."""
    new = path.encode() + b"\n" + blob.read()
    old = b""
    if earlier:
        old = path.encode() + b"\n" + earlier.read()
    for name, secret in secrets.items():
        forms = [form.encode(errors="replace") for form in forms_of(secret)]
        if any(form in new and form not in old for form in forms):
            return f"the value of the secret `{name}`"
    if set(_KEY.findall(new)) - set(_KEY.findall(old)):
        return "what looks like a key"
    return ""
