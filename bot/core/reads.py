"""Which files a command depends on, where its criterion says so in a `reads:` line."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll, Run
from bot.core.snapshot import SYMLINK, Snapshot

COMMAND_WORD = re.compile(r"""[^\s;&|<>()=,:'"`]+""")
"""What may be a path in a command: `bin/check.sh` and `a.ini` in `bin/check.sh --config=a.ini`."""
_QUOTED = re.compile(r"""(?<=["'])[^"']+(?=["'])""")
"""A path with spaces, as in `sh "my check.sh"`."""
_PYTHON_PROJECT = ("pyproject.toml", "setup.py", "setup.cfg", "uv.lock", "poetry.lock")
_SCRIPTS_OF = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "tox": ("tox.ini",),
    **dict.fromkeys(("npm", "pnpm", "yarn"), ("package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock")),
    **dict.fromkeys(("pip", "pip3", "uv", "poetry"), _PYTHON_PROJECT),
}
"""The files in which these programs find their script or their packages without being told."""


def files_read(criterion: Criterion, idyll: Idyll, snapshot: Snapshot) -> tuple[str, ...]:
    """Return the files that a command's outcome depends on, or none if any file may change it.

    A `reads:` line with a path that matches nothing may be mistyped or out of date, so it isn't relied on. Nor is
    one that takes in a link, which may lead to any file.
    """
    run = criterion.procedure
    if not isinstance(run, Run) or not run.reads or reads_warnings(criterion, idyll, snapshot):
        return ()
    files = set(paths.select(snapshot, idyll.folder, [*run.reads, *criterion.protect]))
    for script in (run.command, idyll.settings.setup):
        files.update(_named_files(script, idyll.folder, snapshot))
    if any(snapshot.files[path].mode == SYMLINK for path in files):
        return ()
    return tuple(sorted(files))


def reads_warnings(criterion: Criterion, idyll: Idyll, snapshot: Snapshot) -> tuple[str, ...]:
    """Return a warning for each path in a command's `reads:` lines that matches nothing."""
    assert isinstance(criterion.procedure, Run)
    return tuple(
        f"`{criterion.id}` reads `{pattern}`, which matches no file, so it runs for every change. Correct its `reads:`."
        for pattern in criterion.procedure.reads
        if not paths.select(snapshot, idyll.folder, [pattern])
    )


def _named_files(script: str, folder: str, snapshot: Snapshot) -> Iterator[str]:
    """Yield the files that a script names, and those in the folders that it names below its own."""
    for word in {*COMMAND_WORD.findall(script), *_QUOTED.findall(script)}:
        python_package = word.strip(".").replace(".", "/")
        for name in (word, python_package, f"{python_package}.py", *_SCRIPTS_OF.get(word, ())):
            with suppress(IdyllError):  # The word leads out of the repository.
                path = paths.resolve(folder, name)
                if path in snapshot:
                    yield path
                elif not paths.inside(folder, path):
                    yield from snapshot.under(path)
