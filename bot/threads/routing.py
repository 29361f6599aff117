"""Deliver text to an idyll's inbox. That is the only file of another idyll that one may write."""

import re
from dataclasses import dataclass
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.snapshot import Snapshot
from bot.core.text import listing, one_line
from bot.goal.find import idyll_folders
from bot.threads.inbox import MAX_TEXT, NEW, PLANNED, read_items, signed, with_item

_FINDING = re.compile(r"(?i)[\s>*_+-]*(?:\d+[.)][\s*_]*)?finding(?:\s+for\s+([^:]{1,200}?))?[*_]*\s*:[*_]*\s*(.*)")
"""Captures the path, if any, and the text of a line such as `- **Finding for ../site:** The link is dead.`"""
_LIST_ITEM_OR_HEADING = re.compile(r"[-*+#]+ |\d+[.)] ")
_IDYLL_FILE = re.compile(rf"(?:^|(?<=/))({paths.IDEAL}|{paths.INBOX})$")
"""The file's name in `site/IDEAL.md` or `site/INBOX.md`. Such a path stands for its folder."""


@dataclass(frozen=True)
class Delivery:
    """An item that was sent to an inbox."""

    path: str
    number: int
    text: str
    content: bytes | None
    """The inbox with the new item, or None if the same words are already waiting there."""


@dataclass
class _Finding:
    written_path: str
    text: str


def find_idyll_folder(snapshot: Snapshot, folder: str, written: str) -> str:
    """Return the folder of the idyll that a path names, read from this idyll or else from the repository's root."""
    folders = idyll_folders(snapshot)
    path = _IDYLL_FILE.sub(".", written.strip())
    places = [paths.resolve(folder, path)]
    if ".." not in path:
        places.append(paths.resolve(".", path))
    for place in places:
        if place in folders:
            return place
    known = listing([f"`{_from_root(other)}`" for other in folders], most=12)
    fix = did_you_mean(path.strip("./"), folders) or f" The idylls are {known}."
    raise IdyllError(f"There is no idyll at `{written}`.{fix}")


def _from_root(folder: str) -> str:
    if folder == ".":
        return "/"
    return f"/{folder}"


def sender(who: str, folder: str) -> str:
    """Return the name that signs an item sent from this idyll."""
    if folder == ".":
        return who
    return f"{who} in /{folder}"


def deliver(snapshot: Snapshot, to: str, text: str, day: date, by: str) -> Delivery:
    """Add an item to the inbox of the idyll in the folder `to`, unless the same words are waiting there."""
    path = paths.resolve(to, paths.INBOX)
    text = one_line(text, MAX_TEXT)
    for item in read_items(snapshot, path):
        if item.unsigned_text == text and item.state in (NEW, PLANNED):
            return Delivery(path, item.number, text, None)
    number, content = with_item(snapshot, path, signed(text, day, by))
    return Delivery(path, number, text, content)


def route(message: str, snapshot: Snapshot, folder: str, day: date, worker: str) -> list[Delivery]:
    """Deliver each `Finding for PATH: ...` of a worker's closing message.

    One that can't get there goes to the inbox of the worker's own idyll.
    """
    deliveries = []
    by = sender(worker, folder)
    for finding in _read_findings(message):
        try:
            destination = find_idyll_folder(snapshot, folder, finding.written_path or ".")
            delivery = deliver(snapshot, destination, finding.text, day, by)
        except IdyllError:
            text = f"(for `{finding.written_path}`, which it couldn't reach) {finding.text}"
            delivery = deliver(snapshot, folder, text, day, by)
        deliveries.append(delivery)
        if delivery.content:
            snapshot = snapshot.with_changes({delivery.path: delivery.content})
    return deliveries


def finding_lines(message: str) -> list[str]:
    """Return each finding of a message as one line, which `route` reads the same."""
    lines = []
    for finding in _read_findings(message):
        label = "Finding"
        if finding.written_path:
            label += f" for {finding.written_path}"
        lines.append(f"{label}: {one_line(finding.text, MAX_TEXT)}")
    return lines


def _read_findings(message: str) -> list[_Finding]:
    """Return a message's findings. Each runs to the end of its paragraph, or to the next finding or list item."""
    findings = []
    current = None
    for line in message.split("\n"):
        if start := _FINDING.fullmatch(line.strip()):
            written_path = (start[1] or "").strip("`*\"' ")
            current = _Finding(written_path, start[2])
            findings.append(current)
        elif current is None:
            continue
        elif current.text and (not line.strip() or _LIST_ITEM_OR_HEADING.match(line)):
            current = None
        elif line.strip():
            current.text += " " + line
    return [finding for finding in findings if finding.text.strip()]
