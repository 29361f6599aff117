"""Reading a register's files."""

from collections.abc import Sequence
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.markdown import Page
from bot.core.snapshot import Snapshot

_NOT_NOTES = ("readme.md", "template.md", "_template.md")


def notes_in(snapshot: Snapshot, folder: str) -> list[str]:
    """The Markdown files below a folder, without those that only describe it."""
    found = (path for path in snapshot.under(folder) if path.lower().endswith(".md"))
    return [
        path for path in found if path.rpartition("/")[2].lower() not in _NOT_NOTES and "/." not in path[len(folder) :]
    ]


def stem(path: str, folder: str) -> str:
    return paths.relative(folder, path)[: -len(".md")]


def settings_of(page: Page, known: Sequence[str], path: str) -> dict[str, Any]:
    """The frontmatter by lower-case key. Other tools' keys are let be, but a near miss of one of ours is an error."""
    for key in page.meta:
        if key.lower() not in known and nearest(key, known, 0.8):
            raise IdyllError(f"There is no setting `{key}`.{did_you_mean(key, known)}", path, page.line_of(key))
    return {key.lower(): value for key, value in page.meta.items()}


def names_in(value: object) -> list[str] | None:
    """`[a, b]` or `a, b` as its names. None if it is anything else."""
    items = value.split(",") if isinstance(value, str) else value
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return [item.strip() for item in items if item.strip()]
    return None
