"""The text that a criterion is judged on, and a name for it that changes when it does."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.markdown import Section, find_sections, only, read_page
from bot.core.scope import Scope
from bot.core.snapshot import MAX_FILE_BYTES, Blob, Snapshot
from bot.core.text import digest
from bot.llm.file_tools import text_of
from bot.verify.judge.sources import choose, sources_of

NOT_TEXT = re.compile(
    r"(?i)\.(png|jpe?g|gif|webp|heic|avif|ico|bmp|tiff?|pdf|docx?|xlsx?|pptx?|od[tsp]|epub|zip|gz|tgz|bz2|xz|7z|jar|whl"
    r"|mp[34]|m4a|mov|wav|ogg|webm|woff2?|[ot]tf|pyc|so|dll|exe|bin|wasm|db|sqlite3?|parquet|fit)$"
)


@dataclass(frozen=True)
class Evidence:
    snapshot: Snapshot
    parts: Mapping[str, tuple[str, ...]]
    """Each file's chosen headings, by sorted path. None are chosen where the whole file is."""
    skipped: tuple[str, ...] = ()
    """Files that were chosen, but are links, too large or not text."""
    warnings: tuple[str, ...] = ()
    _texts: dict[str, str] = field(default_factory=dict)

    def placed(self, path: str) -> str:
        """A file's text, with what lies outside the chosen sections blanked, so its lines keep their numbers."""
        if path not in self._texts:
            text = text_of(self.snapshot, path)
            if self.parts[path]:
                text = only(text, (found for heading in self.parts[path] for found in _sections(heading, text, path)))
            self._texts[path] = text
        return self._texts[path]

    def text(self, path: str) -> str:
        return re.sub(r"\n{3,}", "\n\n", self.placed(path)).strip("\n") if self.parts[path] else self.placed(path)

    def readable(self) -> dict[str, str]:
        """Every file that turns out to be text."""
        texts = {}
        for path in self.parts:
            with suppress(IdyllError):
                texts[path] = self.text(path)
        return texts

    @cached_property
    def size(self) -> int:
        files = self.snapshot.files
        return sum(len(self.text(p).encode()) if chosen else files[p].size for p, chosen in self.parts.items())

    @cached_property
    def digest(self) -> str:
        """The same for a commit and any checkout of it, whose line ends may differ. Other sections leave it alone."""
        return digest(*((path, self.text(path) if chosen else self._name(path)) for path, chosen in self.parts.items()))

    def _name(self, path: str) -> str:
        blob = self.snapshot.files[path]
        return (Blob.of(blob.read().replace(b"\r\n", b"\n")) if _legible(path, self.snapshot) else blob).digest


def gather(criterion: Criterion, scope: Scope) -> Evidence:
    """Raises IdyllError if `from:` can't be followed."""
    chosen, unmatched = choose(sources_of(criterion, scope), scope)
    parts, warnings = {}, list(unmatched)
    for path, headings in chosen.items():
        if _legible(path, scope.snapshot):
            found = tuple(h for h in headings if _sections(h, text_of(scope.snapshot, path), path))
            warnings += [f"`{path}` has no section called `{h}`." for h in headings if h not in found]
            if found or not headings:
                parts[path] = found
    skipped = tuple(path for path in chosen if not _legible(path, scope.snapshot))
    return Evidence(scope.snapshot, parts, skipped, tuple(warnings))


def _legible(path: str, snapshot: Snapshot) -> bool:
    blob = snapshot.files[path]
    return blob.regular and blob.size <= MAX_FILE_BYTES and not NOT_TEXT.search(path)


def _sections(heading: str, text: str, path: str) -> list[Section]:
    return find_sections(read_page(text, path).body, heading)
