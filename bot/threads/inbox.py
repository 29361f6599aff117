"""INBOX.md and IDEAS.md: lists that people, workers and other idylls add to. What became of an item stands under it."""

import re
from dataclasses import dataclass
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import blocks, lines_of, read_page
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line
from bot.threads.fields import visible

NEW, PLANNED, DEFERRED, DECLINED, DONE = "untriaged", "planned", "deferred", "declined", "done"
MAX_TEXT = 2000
_OPENING = {
    paths.INBOX: "# Inbox\n\nDecide on each with `idyll triage N plan|defer|decline`.\n",
    paths.IDEAS: "# Ideas\n\nThe first that isn't ticked is offered as a task when no gap is waiting.\n",
}
_MARKER = re.compile(r"\s*(?:(\d{1,9})[.)]|[-*+])\s*(?:\[([ xX])\]\s*)?")
_STATE = re.compile(rf"(?i)\s+[-*+]\s+({PLANNED}|{DEFERRED}|{DECLINED}|{DONE})(?: (?:\d|by )[^:]*)?(?::\s*(.*)|[.\s]*)")
_MARKUP = re.compile(r"[\\\[\]<]")


@dataclass(frozen=True)
class Item:
    path: str
    number: int
    text: str
    state: str
    why: str
    line: int
    end: int

    @property
    def id(self) -> str:
        """It outlasts renumbering."""
        return digest(self.text)[:8]

    @property
    def said(self) -> str:
        """Without its date and sender."""
        return re.sub(r"^\d{4}-\d\d-\d\d, from .*?: ", "", self.text)


def read_items(snapshot: Snapshot, path: str) -> list[Item]:
    """Each top-level list item. It keeps its written number, so deleting an old one moves no other."""
    body, items = read_page(snapshot.text(path), path).body.replace("\xa0", " "), list[Item]()
    spans = [token.map for token in blocks(body) if token.type == "list_item_open" and token.level == 1 and token.map]
    source, taken, highest = body.split("\n"), set[int](), 0
    for start, stop in spans:
        first, *rest = "\n".join(source[start:stop]).rstrip().split("\n")
        marker = _MARKER.match(first)
        assert marker
        states = [found for line in rest if (found := _STATE.fullmatch(line))]
        text = " ".join([first[marker.end() :], *(line for line in rest if not _STATE.fullmatch(line))])
        number = int(marker[1]) if marker[1] and int(marker[1]) not in taken else highest + 1
        state, why = (states[-1][1].lower(), states[-1][2] or "") if states else (NEW, "")
        state = DONE if (marker[2] or "").strip() and state in (NEW, PLANNED) else state
        if text.strip():
            items.append(Item(path, number, _plain(text), state, _plain(why), start + 1, start + 1 + len(rest)))
            taken.add(number)
            highest = max(highest, number)
    return items


def signed(text: str, day: date, sender: str) -> str:
    return f"{day}, from {one_line(sender).replace(': ', ' ')}: {one_line(text, MAX_TEXT)}"


def with_item(snapshot: Snapshot, path: str, text: str) -> tuple[int, bytes]:
    """The new item's number, and the file with it at the end."""
    items = read_items(snapshot, path)
    old = snapshot.text(path).rstrip("\n") or _OPENING[path.rpartition("/")[2]].strip()
    number = max((item.number for item in items), default=0) + 1
    gap = "\n" if items and items[-1].end == old.count("\n") + 1 else "\n\n"
    data = saved_as_before(snapshot, path, f"{old}{gap}{number}. {_escaped(text)}\n")
    if len(read_items(Snapshot().with_changes({path: data}), path)) != len(items) + 1:
        raise IdyllError("A new item wouldn't be seen. Close the code block or comment that is open at the end.", path)
    return number, data


def with_state(snapshot: Snapshot, item: Item, state: str, day: date, by: str, why: str = "") -> bytes:
    text = snapshot.text(item.path)
    indent = re.match(r"\s*\S+\s*", lines_of(text, item.line, item.line))
    said = f"- {state} {day} by {one_line(by).replace(':', '')}" + (f": {_escaped(why)}" if why.strip() else "")
    lines = text.split("\n")
    lines.insert(item.end, " " * len(indent[0].expandtabs(4) if indent else "  ") + said)
    return saved_as_before(snapshot, item.path, "\n".join(lines).rstrip("\n") + "\n")


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", visible(text))


def _plain(markdown: str) -> str:
    return one_line(re.sub(r"\\([\\\[\]<])", r"\1", markdown))
