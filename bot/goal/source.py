"""Read the sources: the commands in registers/sources/ that each refresh one file of contact."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError, nearest
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot
from bot.core.source_files import source_paths
from bot.goal.find import idyll_folders
from bot.goal.values import read_seconds
from bot.goal.worker import MODEL_KEYS, STRAY_SETTINGS, Worker, one_value, read_list_setting, read_schedule

_OTHER_NAMES = {"secrets": "keys", "secret": "keys", "key": "keys", "writes": "file", "to": "file"}
_GUESSES = {"every": "schedule", "cron": "schedule", "env": "keys", "output": "file"}
_READERS: dict[str, Callable[[str], object]] = {
    "run": str,
    "file": str,
    "schedule": read_schedule,
    "timeout": read_seconds,
}
_NO_RECORD = re.compile(r"(?i)(?:^|/)\.|[*?\x00-\x1f]|/\Z|(?:^|/)(?:IDEAL|SOUL|STATE|ATTEMPTS)\.md\Z")
"""A hidden file, a glob, a folder, or a file that Idyll would obey."""
_UNQUOTED_COMMAND = re.compile(r"""(?m)^run: +([^\s"'|>].*: .*)$""")
"""A command that YAML would refuse for its colon, such as `curl -H "Authorization: Bearer $KEY"`."""
_WORD = re.compile(r"[\w./+@-]+")
_QUOTED = re.compile(r"""["']([\w./+@ -]+)["']""")
_RUNNERS_FILES = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    **dict.fromkeys(("npm", "pnpm", "yarn"), ("package.json",)),
}


@dataclass(frozen=True)
class Source:
    """A command that refreshes one file of contact. It is stored in the ledger by field name."""

    folder: str
    name: str
    run: str
    file: str
    """The file that it refreshes, from the repository's root."""
    keys: tuple[str, ...] = ()
    """The secret variables that its command is given."""
    schedule: int = 1
    """How many days pass between its runs."""
    timeout: float = 600

    @property
    def path(self) -> str:
        return paths.resolve(self.folder, f"{paths.SOURCES}/{self.name}.md")

    @property
    def own_file(self) -> str:
        """Its file, as its idyll writes it."""
        return paths.relative(self.folder, self.file)

    @property
    def worker(self) -> Worker:
        """The command as a job runs it. It may change nothing as a worker."""
        return Worker(self.folder, self.name, run=self.run, may_edit=(), keys=self.keys, timeout=self.timeout)


def read_sources(snapshot: Snapshot, folder: str) -> tuple[list[Source], list[IdyllError]]:
    """Return an idyll's sources that can run, and an error for each of the others."""
    by_file: dict[str, Source] = {}
    errors = []
    for path in source_paths(snapshot, folder):
        try:
            source = _read_source(snapshot, folder, path)
        except IdyllError as error:
            errors.append(error)
            continue
        first = by_file.setdefault(source.file.lower(), source)
        if first is not source:
            errors.append(IdyllError(f"`{first.name}` refreshes `{source.own_file}` too. Name another file.", path))
    return list(by_file.values()), errors


def _read_source(snapshot: Snapshot, folder: str, path: str) -> Source:
    text = _UNQUOTED_COMMAND.sub(lambda line: f"run: {json.dumps(line[1], ensure_ascii=False)}", snapshot.text(path))
    page = read_page(text, path)
    if not page.head:
        raise IdyllError(STRAY_SETTINGS, path, 1)
    fields: dict[str, Any] = {}
    for written_key, value in page.meta.items():
        key = _OTHER_NAMES.get(written_key.lower(), written_key.lower())
        try:
            if key in fields:
                raise IdyllError(f"`{written_key}` is another name for `{key}`. Keep one of them.")
            if setting := _read_setting(key, value, folder):
                fields[key] = setting
            if key == "file" and setting:
                fields[key] = _file_in_contact(str(setting), snapshot, folder)
        except IdyllError as error:
            raise IdyllError(error.message, path, page.line_of(written_key)) from None
    if "run" not in fields:
        raise IdyllError("Write the source's command after `run:`.", path, page.line_of("run"))
    name = path.rpartition("/")[2][: -len(".md")]
    if "file" not in fields:
        fix = f"Name the one that it refreshes, like `file: contact/{name}.csv`."
        raise IdyllError(f"Its `run:` line makes this a source, but it has no file. {fix}", path, page.line_of("run"))
    return Source(folder, name, **fields)


def _read_setting(key: str, value: object, folder: str) -> object:
    """Return a setting's value, or None if it is blank or unrelated."""
    if key == "keys":
        keys = read_list_setting(key, value, folder)
        for name in set(keys) & set(MODEL_KEYS):
            raise IdyllError(f"`{name}` is for the workers. Give the source a secret of its own.")
        return keys
    if key not in _READERS:
        if guess := _GUESSES.get(key) or nearest(key, [*_READERS, "keys", "secrets", "writes"], 0.8):
            raise IdyllError(f"`{key}` isn't a source's setting. Did you mean `{guess}`?")
        return None
    if text := one_value(key, value):
        return _READERS[key](text)
    return None


def _file_in_contact(written: str, snapshot: Snapshot, folder: str) -> str:
    file = paths.resolve(folder, written)
    contact = paths.resolve(folder, paths.CONTACT)
    if not paths.inside(file, contact):
        name = file.rpartition("/")[2]
        raise IdyllError(f"`{written}` is outside `contact/`. Did you mean `contact/{name}`?")
    own = paths.relative(folder, file)
    if file == contact or written.endswith("/") or _NO_RECORD.search(own) or snapshot.under(file):
        raise IdyllError(f"`{written}` can't hold a source's records. Name one file, like `contact/weight.csv`.")
    for place in (paths.DECISIONS, paths.SAID):
        if paths.inside(own.lower(), place):
            raise IdyllError(f"`{place}/` holds people's own words. Name a file elsewhere in `contact/`.")
    if any(paths.inside(file, other) and paths.inside(other, contact) for other in idyll_folders(snapshot)):
        raise IdyllError(f"`{written}` belongs to another idyll. Put the source there.")
    return file


def keys_of_sources(snapshot: Snapshot) -> set[str]:
    """Return the names of the secrets that any source of the repository has."""
    sources = [source for folder in idyll_folders(snapshot) for source in read_sources(snapshot, folder)[0]]
    return {key for source in sources for key in source.keys}


def files_run_by(source: Source, snapshot: Snapshot) -> set[str]:
    """Return the paths that a source's command may name as a program or a script, whether or not they exist.

    What those scripts load in turn can't be told.
    """
    words = [*_WORD.findall(source.run), *_QUOTED.findall(source.run)]
    names = [name for word in words for name in _file_names(word)]
    folders = [source.folder, *filter(snapshot.under, _resolved([source.folder], words))]
    return set(_resolved(folders, names))


def _file_names(word: str) -> list[str]:
    """Return a word, the files of a Python module with its name, and the recipes of a runner such as `make`."""
    module = word.replace(".", "/")
    return [word, word.lstrip("/"), f"{module}.py", f"{module}/__main__.py", *_RUNNERS_FILES.get(word, ())]


def _resolved(folders: list[str], names: list[str]) -> Iterator[str]:
    for folder in set(folders):
        for name in set(names):
            with suppress(IdyllError):
                yield paths.resolve(folder, name)
