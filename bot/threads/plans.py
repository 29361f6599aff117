"""Read and edit PLANS.md, the list of what is to be done next, in order.

Each top-level list item is a step, with or without a box. An item with boxes below it is a group: those are its steps,
and its own box, if it has one, is the last. An unticked box is open unless it is struck out, or stands directly under a
heading such as "Done". An item with no box is also done if it says so, or if a heading further up does.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bot.core.errors import IdyllError
from bot.core.markdown import blocks, read_page
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line
from bot.threads.inbox import MAX_TEXT, escaped, unescaped
from bot.threads.plan_words import Heading, heading_kind, is_struck_out, without_done_mark

_OPENING = "# Plans\n\nThe first step that isn't ticked comes next."
_BOX = re.compile(r"\[\s*(?:(?P<tick>[-xX✓✔])\s*|/)?\](?![(\[])\s*|(?P<mark>[✅✓✔☑])\ufe0f?\s*|☐\s*")
_BULLETS = re.compile(r"\s*(?:•\s*)?(?:(?:\d+[.)]|[-*+])(?:\s+|$|(?=[\[☐☑])))*")
_LOOSE_ITEM = re.compile(r"(?m)^([ \t]*)(?:•[ \t]*|(?:\d+[.)]|[-*+])?(?=\[[ xX]?\](?![(\[:])|[☐☑]))")
"""The start of a line that only Markdown doesn't take for an item, such as `[ ] Write`, `-[ ] Write` or `• Write`."""
_LABEL = re.compile(r"(?m)^(?=(?:(\*\*|__)[^*_\n]{1,60}\1:?|[^\W\d][^:\n]{0,40}:)[ \t]*$)")
"""The start of a line that serves as a heading, such as `**Done**` or `Done:`."""
_LABEL_LEVEL = 6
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
    headings: Sequence[Heading] = ()
    """The kinds of the headings that it stands under, the nearest first."""
    words: str = ""
    below: list["_ListItem"] = field(default_factory=list)

    @property
    def has_box(self) -> bool:
        """Whether it, or an item below it, has one."""
        return bool(_BOX.match(self.words)) or any(item.has_box for item in self.below)

    @property
    def section(self) -> Heading:
        """The kind of the nearest heading that says anything."""
        return next((kind for kind in self.headings if kind is not Heading.OTHER), Heading.OTHER)

    @property
    def details(self) -> list[str]:
        return [line for item in self.below if not item.has_box for line in (item.words, *item.details)]


def read_steps(snapshot: Snapshot, path: str) -> list[PlanStep]:
    """Return the steps in the order in which they are written."""
    body = read_page(snapshot.text(path), path).body.replace("\xa0", " ")
    items = _list_items(_LABEL.sub("#" * _LABEL_LEVEL + " ", _LOOSE_ITEM.sub(r"\1- ", body)))
    listed = [item for item in items if item.has_box or item.section is not Heading.ASIDE]
    return [step for item in listed for step in _steps_of(item, PlanStep(""))]


def _list_items(body: str) -> list[_ListItem]:
    """Return the top-level list items, each with those below it. A list in a quotation is left out."""
    top = _ListItem(0)
    open_items = [top]
    headings: dict[int, Heading] = {}
    quote_depth = 0
    tokens = blocks(body)
    for index, token in enumerate(tokens):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif quote_depth:
            continue
        elif token.type == "heading_open" and not token.level:
            level = int(token.tag[1])
            headings = {above: kind for above, kind in headings.items() if above < level}
            headings[level] = heading_kind(tokens[index + 1].content)
        elif token.type == "paragraph_open" and not token.level:
            headings.pop(_LABEL_LEVEL, None)
        elif token.type == "list_item_open" and token.map:
            open_items[-1].below.append(_ListItem(token.map[0] + 1, [*reversed(headings.values())]))
            open_items.append(open_items[-1].below[-1])
        elif token.type == "list_item_close":
            open_items.pop()
        elif token.type == "inline" and open_items[-1] is not top:
            open_items[-1].words = one_line(f"{open_items[-1].words} {token.content}")
    return top.below


def _steps_of(item: _ListItem, group: PlanStep) -> Iterator[PlanStep]:
    """Yield the steps below an item, and then its own, unless one of those will stay open for at least as long."""
    step = _step_of(item, group)
    below = [inner for each in item.below if each.has_box for inner in _steps_of(each, step)]
    yield from below
    waits = any(not inner.done and inner.criterion in ("", step.criterion) for inner in below)
    if step.text != group.text and not waits and (not below or _BOX.match(item.words)):
        yield step


def _step_of(item: _ListItem, group: PlanStep) -> PlanStep:
    """Return an item as a step. It takes from its group the opening words, and any tag that it lacks."""
    if box := _BOX.match(item.words):
        words = item.words[box.end() :]
        done = bool(box["tick"] or box["mark"]) or Heading.FINISHED in item.headings[:1]
    else:
        words = without_done_mark(item.words)
        heads_finished_things = bool(item.below) and heading_kind(words) is Heading.FINISHED
        done = words != item.words or item.section is Heading.FINISHED or heads_finished_things
    named = {}
    if tag := _TAG.search(words):
        words = words[: tag.start()].strip()
        named = {word.lower(): name for word, name in re.findall(r"(\w+) `([^`]+)`", tag[1])}
    return PlanStep(
        text=": ".join(filter(None, [group.text.rstrip(":"), unescaped(words)])),
        line=item.line,
        done=done or is_struck_out(words),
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
    bullet = _BULLETS.match(line)
    assert bullet
    words = line[bullet.end() :]
    if box := _BOX.match(words):
        words = words[box.end() :]
    start = re.sub(r"(?<=\S)\s*$", " ", bullet[0], count=1)
    lines[step.line - 1] = f"{start}[x] {words}"
    return saved_as_before(snapshot, path, "\n".join(lines))
