"""Pins are checked by content: line endings, encoding and the wrapping of prose may change, and nothing else."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from unicodedata import normalize

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import blocks, find_sections, lines_of, read_page
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.goal.find import own_files
from bot.llm.file_tools import text_of
from bot.locks.lock import Lock, Passage
from bot.verify.judge.evidence import NOT_TEXT
from bot.verify.judge.excluded import OF_AN_IDYLL

PROSE = (".md", ".markdown", ".txt")


def broken_pins(lock: Lock, base: Snapshot, merged: Snapshot, changed: Collection[str]) -> Iterator[tuple[str, str]]:
    """The path, and what was done to it, for each pin that held on the base and no longer does."""
    for pin in lock.pins:
        pattern, heading = paths.split_section(pin)
        if not (pinned := paths.select(base, lock.folder, [pattern])):
            continue
        for path in sorted({*pinned, *paths.select(merged, lock.folder, [pattern])} & set(changed)):
            before, after = content(base, path, heading), content(merged, path, heading)
            ours = OF_AN_IDYLL.search(path) and not OF_AN_IDYLL.search(pattern)  # `*.md` mustn't freeze STATE.md
            if before != after and (before or not heading) and not ours:
                deed = "removes" if after is None else "adds" if before is None else "changes"
                name = paths.relative(lock.folder, path)
                yield path, f"{deed} `{name}#{heading}`" if heading else f"{deed} `{name}`"
    for passage in lock.passages:
        if path := _lost_from(passage, lock.folder, base, merged, changed):
            yield path, f"changes the passage “{one_line(passage.text, 80)}”"


def missing_pins(lock: Lock, snapshot: Snapshot) -> list[str]:
    """The pins and passages that hold nothing in this snapshot, as a message would name them."""
    found = []
    for pin in lock.pins:
        pattern, heading = paths.split_section(pin)
        if not any(content(snapshot, path, heading) for path in paths.select(snapshot, lock.folder, [pattern])):
            found.append(f"`{pin}`")
    lost = (passage for passage in lock.passages if not _homes(passage, lock.folder, snapshot))
    return found + [f"“{one_line(passage.text, 80)}”" for passage in lost]


def content(snapshot: Snapshot, path: str, heading: str = "") -> object:
    """A value that is equal where a file, or a section of it, says the same. None if there is no such thing."""
    if path not in snapshot:
        return None
    blob = snapshot.files[path]
    with suppress(IdyllError):
        if blob.regular and not NOT_TEXT.search(path):
            text = normalize("NFC", text_of(snapshot, path))
            if not path.lower().endswith(PROSE):
                return (text.rstrip("\n"),)
            if heading:
                body = _body(text, path)
                return [_shape(lines_of(body, s.line, s.end)) for s in find_sections(body, heading)] or None
            page = read_page(text, path)
            return page.meta, _shape(page.body)
    return None if heading else (blob.regular, blob.digest)


def holds(snapshot: Snapshot, path: str, passage: str) -> bool:
    """Whether a reader would find the passage in the file. The bot's own files, such as the lock, don't count."""
    if path not in snapshot or NOT_TEXT.search(path) or (OF_AN_IDYLL.search(path) and not path.endswith(paths.IDEAL)):
        return False
    with suppress(IdyllError):
        text, wanted = _words(text_of(snapshot, path)), _words(passage)
        return wanted in text and bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(wanted)}(?![A-Za-z0-9])", text))
    return False


def _lost_from(passage: Passage, folder: str, base: Snapshot, merged: Snapshot, changed: Collection[str]) -> str:
    had = [path for path in changed if holds(base, path, passage.text)]
    if not had or any(path not in had and holds(merged, path, passage.text) for path in changed):
        return ""
    homes = _homes(passage, folder, base)
    return "" if not homes or any(holds(merged, path, passage.text) for path in homes) else homes[0]


def _homes(passage: Passage, folder: str, snapshot: Snapshot) -> list[str]:
    """Its own file while it stands there, so that a copy in an old draft excuses nothing. Else wherever it went."""
    if passage.path and holds(snapshot, home := paths.resolve(folder, passage.path), passage.text):
        return [home]
    for files in (own_files(snapshot, folder), snapshot.paths):
        if found := [path for path in files if holds(snapshot, path, passage.text)]:
            return found
    return []


def _body(text: str, path: str) -> str:
    try:
        return read_page(text, path).body
    except IdyllError:
        return text


def _shape(markdown: str) -> list[object]:
    """Its blocks with their words. White space counts only in code."""
    shape: list[object] = [
        (t.type, t.tag, t.info, t.content if t.tag == "code" else t.content.split()) for t in blocks(markdown)
    ]
    return shape + re.findall(r"(?m)^ {0,3}(\[[^\]\n]+\]:)\s*(\S.*?) *$", markdown)  # link targets make no block


def _words(text: str) -> str:
    shown = re.sub(r"(?s)<!--.*?(?:-->|\Z)", " ", normalize("NFC", text))
    return " ".join(re.sub(r"(?m)^[ >]*>", "", shown).split())
