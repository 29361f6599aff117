"""List a register's notes, and read the settings in their frontmatter."""

from collections.abc import Sequence
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.markdown import Page
from bot.core.snapshot import Snapshot
from bot.core.source_files import is_source

_NOT_NOTES = ("readme.md", "template.md", "_template.md")


def notes_in(snapshot: Snapshot, folder: str) -> list[str]:
    """Return the Markdown files below a folder, without sources, hidden ones and those that only describe it."""
    notes = [path for path in snapshot.under(folder) if _is_note(path, folder)]
    return [path for path in notes if not is_source(path, snapshot.files[path])]


def _is_note(path: str, folder: str) -> bool:
    name = path.rpartition("/")[2].lower()
    hidden = "/." in path[len(folder) :]
    return name.endswith(".md") and name not in _NOT_NOTES and not hidden


def stem(path: str, folder: str) -> str:
    """Return a note's path from the folder, without its `.md`."""
    return paths.relative(folder, path)[: -len(".md")]


def settings_of(page: Page, known: Sequence[str], path: str) -> dict[str, Any]:
    """Return the frontmatter by lower-case key. Other tools' keys are allowed, but a near miss of ours is an error."""
    for key in page.meta:
        if key.lower() not in known and nearest(key, known, 0.8):
            raise IdyllError(f"There is no setting `{key}`.{did_you_mean(key, known)}", path, page.line_of(key))
    return {key.lower(): value for key, value in page.meta.items()}


def names_in(value: object) -> list[str] | None:
    """Return the names in `[a, b]` or `a, b`, or None if the value is anything else."""
    if isinstance(value, str):
        value = value.split(",")
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return [name.strip() for name in value if name.strip()]
    return None
