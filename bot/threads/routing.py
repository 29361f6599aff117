"""Words for another idyll go to its inbox: one idyll never writes another's files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.snapshot import Snapshot
from bot.core.text import listing, one_line
from bot.goal.find import idyll_folders
from bot.threads.inbox import MAX_TEXT, NEW, PLANNED, read_items, signed, with_item

_FINDING = re.compile(r"(?i)[\s>*_+-]*(?:\d+[.)][\s*_]*)?finding(?:\s+for\s+([^:]{1,200}?))?[*_]*\s*:[*_]*\s*(.*)")


@dataclass(frozen=True)
class Delivery:
    path: str
    number: int
    text: str
    content: bytes | None
    """The inbox with the new item. None if the same words are already waiting there."""


def neighbour(snapshot: Snapshot, folder: str, written: str) -> str:
    """The folder of the idyll that a path names, from this one or else from the repository's root."""
    folders = idyll_folders(snapshot)
    path = re.sub(rf"(?:^|(?<=/))({paths.IDEAL}|{paths.INBOX})$", ".", written.strip())
    tried = [paths.resolve(folder, path), *([paths.resolve(".", path)] if ".." not in path else [])]
    if found := next((each for each in tried if each in folders), None):
        return found
    known = f" The idylls are {listing([f'`/{each}`' if each != '.' else '`/`' for each in folders], most=12)}."
    raise IdyllError(f"There is no idyll at `{written}`.{did_you_mean(path.strip('./'), folders) or known}")


def sender(who: str, folder: str) -> str:
    return who if folder == "." else f"{who} in /{folder}"


def deliver(snapshot: Snapshot, to: str, text: str, day: date, by: str) -> Delivery:
    path, said = paths.resolve(to, paths.INBOX), one_line(text, MAX_TEXT)
    if same := next((i for i in read_items(snapshot, path) if i.said == said and i.state in (NEW, PLANNED)), None):
        return Delivery(path, same.number, said, None)
    number, content = with_item(snapshot, path, signed(said, day, by))
    return Delivery(path, number, said, content)


def route(message: str, snapshot: Snapshot, folder: str, day: date, worker: str) -> list[Delivery]:
    """Each `Finding for PATH: ...` of a worker's closing message. One that can't get there goes to its own inbox."""
    deliveries, by = list[Delivery](), sender(worker, folder)
    for written, text in _findings(message):
        try:
            delivery = deliver(snapshot, neighbour(snapshot, folder, written or "."), text, day, by)
        except IdyllError:
            delivery = deliver(snapshot, folder, f"(for `{written}`, which it couldn't reach) {text}", day, by)
        deliveries.append(delivery)
        snapshot = snapshot.with_changes({delivery.path: delivery.content}) if delivery.content else snapshot
    return deliveries


def _findings(message: str) -> Iterator[tuple[str, str]]:
    """A finding runs to the end of its paragraph, or to the next finding or list item."""
    found: list[list[str]] = []
    open = False
    for line in message.split("\n"):
        if start := _FINDING.fullmatch(line.strip()):
            found.append([(start[1] or "").strip("`*\"' "), start[2]])
            open = True
        elif open and line.strip() and not (found[-1][1] and re.match(r"[-*+#]+ |\d+[.)] ", line)):
            found[-1][1] += " " + line
        else:
            open = open and not found[-1][1]
    return ((path, text) for path, text in found if text.strip())
