"""Tells a source from the ordinary entries that may share registers/sources/ with it."""

import re

from bot.core import paths
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import decode

LARGEST_SOURCE = 2**20
_PLACE = re.compile(rf"(?i)(?:^|/){paths.SOURCES}/(?!readme\.md$|_?template\.md$|\.)[^/]+(?-i:\.md)$")
_FRONTMATTER = re.compile(r"\s*-{3,}[ \t]*\n(.*?\n)-{3,}", re.S)
_RUN_LINE = re.compile(r"""(?mi)^["']?run["']?[ \t]*:""")
_FILE_LINE = re.compile(r"(?mi)^(?:file|writes|to):")


def is_source(path: str, blob: Blob | None) -> bool:
    """Return whether a file is in the register and has a `run:` line, even if its settings can't be read.

    In a note without frontmatter that line may be prose, so there it counts only beside a `file:` line.
    """
    if not _PLACE.search(path) or not blob or not blob.regular or blob.size > LARGEST_SOURCE:
        return False
    text = decode(blob.read())
    if frontmatter := _FRONTMATTER.match(text):
        return bool(_RUN_LINE.search(frontmatter[1]))
    return bool(_RUN_LINE.search(text) and _FILE_LINE.search(text))


def source_paths(snapshot: Snapshot, folder: str) -> list[str]:
    """Return the files of an idyll's sources."""
    register = paths.resolve(folder, paths.SOURCES)
    notes = [path for path in snapshot.under(register) if paths.parent(path) == register]
    return [path for path in notes if is_source(path, snapshot.files[path])]
