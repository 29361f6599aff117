"""Gather the text that a criterion is judged on, with a digest that changes when that text does."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from bot.core.documents import is_document, is_packed, size_of_text, text_of
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.markdown import Section, find_sections, keep_sections, read_page
from bot.core.scope import Scope
from bot.core.snapshot import MAX_FILE_BYTES, Blob, Snapshot
from bot.core.text import digest
from bot.verify.judge.sources import choose_files, sources_of

NOT_TEXT = re.compile(
    r"(?i)\.(png|jpe?g|gif|webp|heic|avif|ico|bmp|tiff?|doc|xlsx?|pptx?|od[tsp]|epub|zip|gz|tgz|bz2|xz|7z|jar|whl"
    r"|mp[34]|m4a|mov|wav|ogg|webm|woff2?|[ot]tf|pyc|so|dll|exe|bin|wasm|db|sqlite3?|parquet|fit)$"
)


@dataclass(frozen=True)
class Evidence:
    """The files, or sections of files, that are chosen for a criterion."""

    snapshot: Snapshot
    parts: Mapping[str, tuple[str, ...]]
    """Each file's chosen headings, by sorted path. A file that is chosen whole has none."""
    skipped: tuple[str, ...] = ()
    """Files that were chosen, but are links, too large or not text."""
    warnings: tuple[str, ...] = ()
    copies: Mapping[str, str] = field(default_factory=dict)
    """The text of documents of which only that was kept."""
    _texts: dict[str, str] = field(default_factory=dict)

    def text_in_place(self, path: str) -> str:
        """Return a file's text, blank outside the chosen sections, so that its lines keep their numbers."""
        if path not in self._texts:
            text = self.copies.get(path) or text_of(self.snapshot, path)
            if headings := self.parts[path]:
                text = keep_sections(
                    text, (section for heading in headings for section in _sections(heading, text, path))
                )
            self._texts[path] = text
        return self._texts[path]

    def text(self, path: str) -> str:
        """Return a file's text as the model sees it: whole, or its chosen sections with a blank line between."""
        text = self.text_in_place(path)
        if not self.parts[path]:
            return text
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n")

    def readable(self) -> dict[str, str]:
        """Return the text of every file that turns out to be text."""
        texts = {}
        for path in self.parts:
            with suppress(IdyllError):
                texts[path] = self.text(path)
        return texts

    def why_unread(self, path: str) -> str:
        """Return why a document gives no text. Return '' if it gives some, or if the file is no document."""
        try:
            if is_document(path):
                self.text(path)
        except IdyllError as error:
            return error.message
        return ""

    @cached_property
    def size(self) -> int:
        """The size of what is chosen, in bytes."""
        return sum(self._size_of(path) for path in self.parts)

    @cached_property
    def text_size(self) -> int:
        """The size of what a model is shown, in bytes. It differs from `size` for documents."""
        return sum(self._text_size_of(path) for path in self.parts)

    @cached_property
    def digest(self) -> str:
        """A digest of what is chosen. A change to another section leaves it alone.

        It is the same for a commit and for any checkout of it, whose line ends may differ.
        """
        return digest(*((path, self._identity_of(path)) for path in self.parts))

    def _size_of(self, path: str) -> int:
        if self.parts[path]:
            return len(self.text(path).encode())
        return self.snapshot.files[path].size

    def _text_size_of(self, path: str) -> int:
        if self.parts[path] or path in self.copies:
            return self._size_of(path)
        return size_of_text(self.snapshot, path)

    def _identity_of(self, path: str) -> str:
        """Return what stands for a file in the digest: its chosen sections, or the digest of the whole file."""
        if self.parts[path]:
            return self.text(path)
        blob = self.snapshot.files[path]
        if _may_be_text(path, self.snapshot) and not is_packed(path):
            blob = Blob.of(blob.read().replace(b"\r\n", b"\n"))
        return blob.digest


def gather(criterion: Criterion, scope: Scope) -> Evidence:
    """Return the criterion's evidence. Raise IdyllError if `from:` can't be followed."""
    chosen, source_warnings = choose_files(sources_of(criterion, scope), scope)
    parts = {}
    skipped = []
    warnings = list(source_warnings)
    for path, headings in chosen.items():
        if not _may_be_text(path, scope.snapshot):
            skipped.append(path)
            continue
        present = []
        for heading in headings:
            if _sections(heading, text_of(scope.snapshot, path), path):
                present.append(heading)
            else:
                warnings.append(f"`{path}` has no section called `{heading}`.")
        if present or not headings:
            parts[path] = tuple(present)
    return Evidence(scope.snapshot, parts, tuple(skipped), tuple(warnings))


def _may_be_text(path: str, snapshot: Snapshot) -> bool:
    """Tell from a file's kind, size and name, without reading it, whether the judge could read it."""
    blob = snapshot.files[path]
    return blob.regular and blob.size <= MAX_FILE_BYTES and not NOT_TEXT.search(path)


def _sections(heading: str, text: str, path: str) -> list[Section]:
    return find_sections(read_page(text, path).body, heading)
