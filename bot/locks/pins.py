"""Pins are checked by content: line endings, encoding and the wrapping of prose may change, and nothing else."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from unicodedata import normalize

from bot.core import paths
from bot.core.documents import plain_text
from bot.core.errors import IdyllError
from bot.core.markdown import blocks, find_sections, lines_of, read_page
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.goal.find import own_files
from bot.locks.lock import Lock, Passage
from bot.verify.judge.evidence import NOT_TEXT
from bot.verify.judge.excluded import IDYLL_FILE

PROSE = (".md", ".markdown", ".txt")
_LINK_TARGET = re.compile(r"(?m)^ {0,3}(\[[^\]\n]+\]:)\s*(\S.*?) *$")
"""A line such as `[paper]: paper.pdf`, which makes no block of its own."""
_HTML_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_QUOTE_MARKS = re.compile(r"(?m)^[ >]*>")
"""The start of a quoted line, such as `> >`."""


def broken_pins(lock: Lock, base: Snapshot, merged: Snapshot, changed: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield the path, and what was done to it, for each pin that held on the base and no longer does."""
    for pin in lock.pins:
        pattern, heading = paths.split_section(pin)
        pinned = paths.select(base, lock.folder, [pattern])
        if not pinned:
            continue
        for path in sorted({*pinned, *paths.select(merged, lock.folder, [pattern])} & set(changed)):
            if IDYLL_FILE.search(path) and not IDYLL_FILE.search(pattern):
                continue  # `*.md` mustn't freeze STATE.md.
            before = content(base, path, heading)
            after = content(merged, path, heading)
            if before != after and (before or not heading):
                name = paths.relative(lock.folder, path)
                if heading:
                    name += f"#{heading}"
                yield path, f"{_verb_for(before, after)} `{name}`"
    for passage in lock.passages:
        if path := _lost_from(passage, lock.folder, base, merged, changed):
            yield path, f"changes the passage “{one_line(passage.text, 80)}”"


def missing_pins(lock: Lock, snapshot: Snapshot) -> list[str]:
    """Return the pins and passages that hold nothing in this snapshot, as a message would name them."""
    missing = []
    for pin in lock.pins:
        pattern, heading = paths.split_section(pin)
        if not any(content(snapshot, path, heading) for path in paths.select(snapshot, lock.folder, [pattern])):
            missing.append(f"`{pin}`")
    lost = (passage for passage in lock.passages if not _files_holding(passage, lock.folder, snapshot))
    return missing + [f"“{one_line(passage.text, 80)}”" for passage in lost]


def content(snapshot: Snapshot, path: str, heading: str = "") -> object:
    """Return a value that is equal wherever a file, or a section of it, says the same. Return None if it is absent."""
    if path not in snapshot:
        return None
    blob = snapshot.files[path]
    with suppress(IdyllError):
        if blob.regular and not NOT_TEXT.search(path):
            text = normalize("NFC", plain_text(snapshot, path))
            if not path.lower().endswith(PROSE):
                return (text.rstrip("\n"),)
            if heading:
                body = _body(text, path)
                sections = find_sections(body, heading)
                return [_structure(lines_of(body, section.line, section.end)) for section in sections] or None
            page = read_page(text, path)
            return page.meta, _structure(page.body)
    if heading:
        return None
    return blob.regular, blob.digest


def holds(snapshot: Snapshot, path: str, passage: str) -> bool:
    """Return whether a reader would find the passage in a file. The bot's files, such as the lock, don't count."""
    if path not in snapshot or NOT_TEXT.search(path) or (IDYLL_FILE.search(path) and not path.endswith(paths.IDEAL)):
        return False
    with suppress(IdyllError):
        text = _visible_words(plain_text(snapshot, path))
        wanted = _visible_words(passage)
        # Only whole words count: "a cat" isn't in "a catalogue".
        return wanted in text and bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(wanted)}(?![A-Za-z0-9])", text))
    return False


def _lost_from(passage: Passage, folder: str, base: Snapshot, merged: Snapshot, changed: Collection[str]) -> str:
    """Return the file that a passage has gone from, or '' if it is still there or has only moved."""
    held_before = [path for path in changed if holds(base, path, passage.text)]
    if not held_before:
        return ""
    if any(path not in held_before and holds(merged, path, passage.text) for path in changed):
        return ""
    holders = _files_holding(passage, folder, base)
    if not holders or any(holds(merged, path, passage.text) for path in holders):
        return ""
    return holders[0]


def _verb_for(before: object, after: object) -> str:
    if after is None:
        return "removes"
    if before is None:
        return "adds"
    return "changes"


def _files_holding(passage: Passage, folder: str, snapshot: Snapshot) -> list[str]:
    """Return the files that hold a passage.

    While it stands in its own file, only that one counts, so that a copy in an old draft excuses nothing.
    """
    if passage.path:
        own_file = paths.resolve(folder, passage.path)
        if holds(snapshot, own_file, passage.text):
            return [own_file]
    for files in (own_files(snapshot, folder), snapshot.paths):
        if holders := [path for path in files if holds(snapshot, path, passage.text)]:
            return holders
    return []


def _body(text: str, path: str) -> str:
    try:
        return read_page(text, path).body
    except IdyllError:
        return text


def _structure(markdown: str) -> list[object]:
    """Return the blocks of some Markdown with their words. White space counts only in code."""
    structure: list[object] = []
    for block in blocks(markdown):
        if block.tag == "code":
            structure.append((block.type, block.tag, block.info, block.content))
        else:
            structure.append((block.type, block.tag, block.info, block.content.split()))
    return structure + _LINK_TARGET.findall(markdown)


def _visible_words(text: str) -> str:
    """Return the words that a reader sees, with one space between them."""
    visible = _HTML_COMMENT.sub(" ", normalize("NFC", text))
    return " ".join(_QUOTE_MARKS.sub("", visible).split())
