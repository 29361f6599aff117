"""Read and edit PLANS.md, the list of what is to be done next, in order.

Each top-level list item is a step, with or without a box. An item with boxes below it is a group, and those are its
steps. A step is done if it is ticked, struck out, or stands under a heading such as "Done".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bot.core.errors import IdyllError
from bot.core.markdown import blocks, read_page, sections
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line, slug
from bot.threads.inbox import MAX_TEXT, escaped, unescaped

_OPENING = "# Plans\n\nThe first step that isn't ticked comes next."
_DONE_HEADINGS = {"done", "completed", "complete", "finished", "shipped", "dropped", "cancelled", "archive"}
_ASIDE_HEADINGS = {"notes", "background", "context", "risks", "assumptions", "links", "references"}
"""An item under one of these is no step, unless it has a box."""
_BOX = re.compile(r"\[\s*(?P<tick>[-xX✓✔]?)\s*\](?![(\[])\s*|(?P<mark>[✅✓✔☑])\ufe0f?\s*|☐\s*")
_BULLET = re.compile(r"\s*(?:\d+[.)]|[-*+])\s*")
_STRUCK_OUT = re.compile(r"~~[^~]+~~")
_TAG = re.compile(r"(?i)\(((?:(?:for|by) `[^`]+`,? ?){1,2})\)\.?$")
"""The end of a step's line, as in "(for `terms`, by `writer`)"."""


@dataclass(frozen=True)
class PlanStep:
    text: str
    line: int = 0
    done: bool = False
    criterion: str = ""
    """The id of the criterion that it serves, as it is written."""
    worker: str = ""
    details: str = ""
    """The plain items below it, one a line."""

    @property
    def id(self) -> str:
        """A name that stays the same when the step is moved, ticked or given to another worker."""
        return digest(self.text)[:8]


@dataclass
class _ListItem:
    line: int
    words: str = ""
    below: list["_ListItem"] = field(default_factory=list)

    @property
    def has_box(self) -> bool:
        """Whether it, or an item below it, has one."""
        return bool(_BOX.match(self.words)) or any(item.has_box for item in self.below)

    @property
    def details(self) -> list[str]:
        return [line for item in self.below if not item.has_box for line in (item.words, *item.details)]


def read_steps(snapshot: Snapshot, path: str) -> list[PlanStep]:
    """Return the steps in the order in which they are written."""
    body = read_page(snapshot.text(path), path).body.replace("\xa0", " ")
    outline = [section for section in sections(body) if slug(section.title) in _DONE_HEADINGS | _ASIDE_HEADINGS]
    steps: list[PlanStep] = []
    for item in _list_items(body):
        headings = {slug(section.title) for section in outline if section.line <= item.line <= section.end}
        if item.has_box or not headings & _ASIDE_HEADINGS:
            steps += _steps_of(item, PlanStep("", done=bool(headings & _DONE_HEADINGS)))
    return steps


def _list_items(body: str) -> list[_ListItem]:
    """Return the top-level list items, each with those below it. A list in a quotation is left out."""
    top = _ListItem(0)
    open_items = [top]
    quote_depth = 0
    for token in blocks(body):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif quote_depth:
            continue
        elif token.type == "list_item_open" and token.map:
            open_items[-1].below.append(_ListItem(token.map[0] + 1))
            open_items.append(open_items[-1].below[-1])
        elif token.type == "list_item_close":
            open_items.pop()
        elif token.type == "inline" and open_items[-1] is not top:
            open_items[-1].words = one_line(f"{open_items[-1].words} {token.content}")
    return top.below


def _steps_of(item: _ListItem, group: PlanStep) -> Iterator[PlanStep]:
    """Yield an item's step or, if it is a group, the steps below it."""
    step = _step_of(item, group)
    below = [inner for each in item.below if each.has_box for inner in _steps_of(each, step)]
    if below:
        yield from below
    elif step.text != group.text:
        yield step


def _step_of(item: _ListItem, group: PlanStep) -> PlanStep:
    """Return an item as a step. It takes from its group the opening words, and whatever it doesn't say itself."""
    words = item.words
    done = group.done
    if box := _BOX.match(words):
        words = words[box.end() :]
        done = done or bool(box["tick"] or box["mark"])
    named = {}
    if tag := _TAG.search(words):
        words = words[: tag.start()].strip()
        named = {word.lower(): name for word, name in re.findall(r"(\w+) `([^`]+)`", tag[1])}
    return PlanStep(
        text=": ".join(filter(None, [group.text.rstrip(":"), unescaped(words)])),
        line=item.line,
        done=done or bool(_STRUCK_OUT.fullmatch(words.rstrip("."))),
        criterion=named.get("for", group.criterion),
        worker=named.get("by", group.worker),
        details="\n".join(map(unescaped, item.details)),
    )


def step_line(step: PlanStep) -> str:
    """Return the line that `read_steps` reads back as this step. Its text stays text, whoever wrote it."""
    box = "[ ]"
    if step.done:
        box = "[x]"
    text = escaped(one_line(step.text, MAX_TEXT))
    if _TAG.search(text):
        text = text.replace("`", "'")
    names = {"for": step.criterion, "by": step.worker}
    tag = ", ".join(f"{word} `{one_line(name).replace('`', '')}`" for word, name in names.items() if name)
    if tag:
        return f"- {box} {text} ({tag})"
    return f"- {box} {text}"


def with_steps(snapshot: Snapshot, path: str, steps: Sequence[PlanStep]) -> bytes:
    """Return the file's content with these steps at the end, but for those that it has already."""
    known = {step.id for step in read_steps(snapshot, path)}
    lines = "".join(f"{line}\n" for line in dict.fromkeys(step_line(step) for step in steps if step.id not in known))
    old_text = snapshot.text(path).rstrip("\n") or _OPENING
    if not lines:
        return saved_as_before(snapshot, path, snapshot.text(path))
    separators = ["\n\n", "\n\n# Next\n\n"]  # The file may end under "Done".
    if old_text.rpartition("\n")[2].startswith("- "):
        separators[0] = "\n"
    wanted = [replace(step, line=0) for step in _steps_in(lines)]
    for separator in separators:
        text = old_text + separator + lines
        if [replace(step, line=0) for step in _steps_in(text)[-len(wanted) :]] == wanted:
            return saved_as_before(snapshot, path, text)
    raise IdyllError("A new step wouldn't be seen. Close the code block or comment that is open at the end.", path)


def _steps_in(text: str) -> list[PlanStep]:
    return read_steps(Snapshot().with_changes({"plan": text}), "plan")


def with_tick(snapshot: Snapshot, path: str, step: PlanStep) -> bytes:
    """Return the file's content with a step ticked. One that has no box gets one."""
    lines = snapshot.text(path).split("\n")
    line = lines[step.line - 1]
    bullet = _BULLET.match(line)
    assert bullet
    words = line[bullet.end() :]
    if box := _BOX.match(words):
        words = words[box.end() :]
    lines[step.line - 1] = f"{bullet[0].rstrip()} [x] {words}"
    return saved_as_before(snapshot, path, "\n".join(lines))
