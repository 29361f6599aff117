"""Read and edit INBOX.md and IDEAS.md, the lists that people, workers and other idylls add items to."""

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

NEW = "untriaged"
PLANNED = "planned"
DEFERRED = "deferred"
DECLINED = "declined"
DONE = "done"
MAX_TEXT = 2000
_OPENING = {
    paths.INBOX: "# Inbox\n\nDecide on each with `idyll triage N plan|defer|decline`.\n",
    paths.IDEAS: "# Ideas\n\nThe first that isn't ticked is offered as a task when no gap is waiting.\n",
}
_BULLET = re.compile(r"\s*(?:(?P<number>\d{1,9})[.)]|[-*+])\s*(?:\[(?P<tick>[ xX])\]\s*)?")
"""The start of an item, such as `3. ` or `- [x] `."""
_STATE_LINE = re.compile(
    rf"(?i)\s+[-*+]\s+(?P<state>{PLANNED}|{DEFERRED}|{DECLINED}|{DONE})(?: (?:\d|by )[^:]*)?(?::\s*(?P<why>.*)|[.\s]*)"
)
"""A line under an item that says what became of it, such as `   - declined 2026-01-05 by ana: too costly`."""
_SIGNATURE = re.compile(r"^\d{4}-\d\d-\d\d, from .*?: ")
"""The date and sender before an item's words, such as `2026-01-05, from ana: `."""
_MARKUP = re.compile(r"[\\\[\]<]")
"""A backslash, a square bracket or `<`, which Markdown would not show as text."""
_ESCAPED_MARKUP = re.compile(rf"\\({_MARKUP.pattern})")


@dataclass(frozen=True)
class Item:
    """One item of INBOX.md or IDEAS.md. It runs from `line` to `end`, with the state lines under it."""

    path: str
    number: int
    text: str
    state: str
    why: str
    line: int
    end: int

    @property
    def id(self) -> str:
        """A name for the item that stays the same when the list is renumbered."""
        return digest(self.text)[:8]

    @property
    def unsigned_text(self) -> str:
        """The item's text without its date and sender."""
        return _SIGNATURE.sub("", self.text)


def read_items(snapshot: Snapshot, path: str) -> list[Item]:
    """Return each top-level list item. An item keeps its written number, so deleting an old one moves no other."""
    body = read_page(snapshot.text(path), path).body.replace("\xa0", " ")
    lines = body.split("\n")
    items = []
    taken_numbers: set[int] = set()
    highest_number = 0
    for start, stop in _item_spans(body):
        first, *rest = "\n".join(lines[start:stop]).rstrip().split("\n")
        bullet = _BULLET.match(first)
        assert bullet
        continuation = [line for line in rest if not _STATE_LINE.fullmatch(line)]
        text = " ".join([first[bullet.end() :], *continuation])
        if not text.strip():
            continue

        number = highest_number + 1
        if bullet["number"] and int(bullet["number"]) not in taken_numbers:
            number = int(bullet["number"])
        taken_numbers.add(number)
        highest_number = max(highest_number, number)

        state, why = _last_state(rest)
        if bullet["tick"] in ("x", "X") and state in (NEW, PLANNED):
            state = DONE
        items.append(Item(path, number, unescaped(text), state, unescaped(why), start + 1, start + 1 + len(rest)))
    return items


def _item_spans(body: str) -> list[list[int]]:
    """Return the start and stop index of each top-level list item's lines."""
    return [token.map for token in blocks(body) if token.type == "list_item_open" and token.level == 1 and token.map]


def _last_state(lines: list[str]) -> tuple[str, str]:
    """Return the state and the reason that the last state line gives."""
    for line in reversed(lines):
        if match := _STATE_LINE.fullmatch(line):
            return match["state"].lower(), match["why"] or ""
    return NEW, ""


def signed(text: str, day: date, sender: str) -> str:
    """Return the text with its date and sender before it."""
    name = one_line(sender).replace(": ", " ")
    return f"{day}, from {name}: {one_line(text, MAX_TEXT)}"


def with_item(snapshot: Snapshot, path: str, text: str) -> tuple[int, bytes]:
    """Return the number of a new item, and the file's content with that item at the end."""
    items = read_items(snapshot, path)
    old_text = snapshot.text(path).rstrip("\n") or _OPENING[path.rpartition("/")[2]].strip()
    number = max((item.number for item in items), default=0) + 1
    separator = "\n\n"
    if items and items[-1].end == old_text.count("\n") + 1:  # The file ends with the list.
        separator = "\n"
    content = saved_as_before(snapshot, path, f"{old_text}{separator}{number}. {escaped(text)}\n")
    if len(read_items(Snapshot().with_changes({path: content}), path)) != len(items) + 1:
        raise IdyllError("A new item wouldn't be seen. Close the code block or comment that is open at the end.", path)
    return number, content


def with_state(snapshot: Snapshot, item: Item, state: str, day: date, by: str, why: str = "") -> bytes:
    """Return the file's content with a new state line under the item."""
    text = snapshot.text(item.path)
    indent = _indent_under(lines_of(text, item.line, item.line))
    name = one_line(by).replace(":", "")
    state_line = f"{indent}- {state} {day} by {name}"
    if why.strip():
        state_line += f": {escaped(why)}"
    lines = text.split("\n")
    lines.insert(item.end, state_line)
    return saved_as_before(snapshot, item.path, "\n".join(lines).rstrip("\n") + "\n")


def _indent_under(first_line: str) -> str:
    """Return as many spaces as the line's bullet is wide."""
    if bullet := re.match(r"\s*\S+\s*", first_line):
        return " " * len(bullet[0].expandtabs(4))
    return "  "


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", visible(text))


def unescaped(markdown: str) -> str:
    return one_line(_ESCAPED_MARKUP.sub(r"\1", markdown))
