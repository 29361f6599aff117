"""The `key: value` lines under a criterion."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.goal.tree import Node, walk

METHODS = ("measure", "run", "ask", "idyll")
"""The keys that say how a criterion is checked."""
RECORD_KEYS = ("where", "unit", "date", "dates", "decimal", "missing", "empty", "skip")
"""The keys that say how a `measure:` reads its records."""
KEYS = (*METHODS, *RECORD_KEYS, "id", "target", "from", "fresh", "by", "timeout", "protect", "reads", "hidden")
MARGIN_KEYS = ("noise", "ratchet")
"""Keys that are ordinary words too. They aren't in KEYS, so that "Noise: a quiet street" stays a criterion."""

# "target: 3", "**Target:** 3" or "[ ] `target`: 3", but not "https://example.com".
_KEY_AND_VALUE = re.compile(
    r"(?:\[[ xX]\] +)?(?P<mark>\*\*|__|[*_`]|)(?P<key>[A-Za-z][A-Za-z-]{1,19})"
    r"(?:(?P=mark) ?[:：]:?| ?[:：](?P=mark))(?!//)\s*(?P<value>.*)",
    re.S,
)
# A whole line in one code span: `run: make test`
_LINE_IN_BACKTICKS = re.compile(r"`(?P<key>[a-z]+): +(?P<value>[^`]+)`")
# The value in "Run: 5 km" or "Run: 3 times a week", which is exercise and not a command.
_EXERCISE = re.compile(r"[\d.]+ ?(?:x|k|km|mi|miles?|times|min\w*)\b")
# The start of "3%", "`0.2`", "±5 ms" or "yes".
_MARGIN_VALUE = re.compile(r"\W*(?:\d|(?:yes|no|true|false)\W*$)")
# What "src/", "*.md" and "a.py" have, and a sentence lacks.
_SIGN_OF_A_PATH = re.compile(r"/|\.\w")
# What "Sat", "weekends" and "2027-06-01" have, and "breakfast" lacks.
_SIGN_OF_A_DAY = re.compile(r"(?i)^\W*(?:every |on |from )?(?:mon|tue|wed|thu|fri|sat|sun|week[ed])|\d{4}")
# A backslash that is Markdown's line break, because a procedure line follows it.
_HARD_BREAK = re.compile(rf"\\(?=\n *[*_]*(?i:{'|'.join(KEYS)})[*_]*:)")
# The end of a value that must go on: "make &&", "a.csv," or "mean of".
_UNFINISHED = re.compile(r"(?:[\\,=]|&&|(?<!: )\|| of)$")
# A capitalised first word: "This is why" or "(See below)", but not "PATH=bin".
_SENTENCE_START = re.compile(r"[*_(]*[A-Z](?:[a-z']*[ ,.:]|[a-z]+$)")


@dataclass(frozen=True)
class Line:
    """A `key: value` line, as it was read from the file."""

    key: str
    """The key in lower case. It may be any word: only those in KEYS make a procedure line."""
    value: str
    number: int
    fenced: bool = False
    """Whether the value is the code block below the key."""
    lower_case: bool = False
    """Whether the key was typed as the manual has it, and so is unlikely to be prose."""


@dataclass
class _Passage:
    """Consecutive lines of a paragraph that make up one `key: value` line, or one stretch of prose."""

    line: Line | None
    texts: list[str]

    def joined(self) -> Line | str:
        if not self.line:
            return "\n".join(self.texts)
        value = "\n".join([self.line.value, *self.texts[1:]])
        return replace(self.line, value=value.strip())


def read_line(text: str, number: int) -> Line | None:
    """Return the `key: value` line that the text is, or None for prose."""
    if match := _LINE_IN_BACKTICKS.fullmatch(text):
        return Line(match["key"], f"`{match['value']}`", number, lower_case=True)
    match = _KEY_AND_VALUE.fullmatch(text)
    if not match:
        return None
    key = match["key"]
    value = match["value"].strip()
    if key == "Run" and _EXERCISE.match(value):
        return None
    return Line(key.lower(), value, number, lower_case=key.islower())


def opening_line(item: Node) -> Line | None:
    """Return the `key: value` line that a list item opens with, if any."""
    if not item.children:
        return None
    return read_line(item.children[0].text, item.line)


def is_procedure(item: Node) -> bool:
    """Return whether a list item opens with a procedure line."""
    line = opening_line(item)
    if not line or is_remark(line):
        return False
    return line.key in KEYS or _is_margin(line) or is_settling(line)


def is_remark(line: Line) -> bool:
    """Return whether a line is like "Reads: well aloud" or "Skip: dessert", in which a key is an ordinary word."""
    if line.key == "skip":
        return bool(line.value) and not _SIGN_OF_A_DAY.search(line.value)
    return line.key == "reads" and not line.lower_case and not _SIGN_OF_A_PATH.search(line.value)


def is_settling(line: Line) -> bool:
    """Return whether a line settles a doubt about records. "Treat: a film night" doesn't, so KEYS lacks these keys."""
    return line.key == "once-per" or (line.key == "treat" and line.lower_case and " as " in line.value)


def _is_margin(line: Line) -> bool:
    return line.key in MARGIN_KEYS and line.lower_case and bool(_MARGIN_VALUE.match(line.value))


def lines_in(nodes: list[Node]) -> list[Line]:
    """Return the `key: value` lines of some blocks, without the prose."""
    return [piece for piece in lines_and_prose(nodes) if isinstance(piece, Line)]


def lines_and_prose(nodes: list[Node]) -> Iterator[Line | str]:
    """Yield the lines and the prose of some blocks, in order. A key with no value takes the code or list below it."""
    blocks = list(walk(nodes))
    item_openers = {block.children[0] for block in blocks if block.kind == "item" and block.children}
    used_as_values: set[Node] = set()
    for index, block in enumerate(blocks):
        if block in used_as_values or not block.text:
            continue
        if block.kind != "paragraph":
            yield block.text
            continue
        *earlier, last = _split_paragraph(block, opens_item=block in item_openers)
        yield from earlier
        if isinstance(last, Line) and _lacks_value(last) and index + 1 < len(blocks):
            yield from _with_value_from(blocks[index + 1], last, used_as_values)
        else:
            yield last


def _lacks_value(line: Line) -> bool:
    return line.key in KEYS and line.value in ("", "|")


def _with_value_from(below: Node, line: Line, used_as_values: set[Node]) -> list[Line]:
    """Give a line the code block below it, or repeat it for each item below it. Add those to `used_as_values`."""
    if below.kind == "fence":
        used_as_values.add(below)
        return [replace(line, value=below.text.strip("\n"), fenced=True)]
    if below.kind == "list" and not any(is_procedure(item) for item in below.children):
        paragraphs = [node for node in walk([below]) if node.kind == "paragraph"]
        used_as_values.update(paragraphs)
        return [Line(line.key, paragraph.text, paragraph.line) for paragraph in paragraphs]
    return [line]


def _split_paragraph(paragraph: Node, opens_item: bool) -> list[Line | str]:
    """Split a paragraph into `key: value` lines and prose.

    Away from the start of an item, only a key in lower case or in bold starts a line. The rest is wrapped prose.
    """
    passages: list[_Passage] = []
    texts = [text.strip() for text in _HARD_BREAK.sub("", paragraph.text).split("\n")]
    for number, text in enumerate(texts, paragraph.line):
        line = None
        if (opens_item and not passages) or not text[:1].isupper():
            line = read_line(text, number)
        if not passages or _starts_line(line, passages[-1]):
            passages.append(_Passage(line, [text]))
        elif _starts_prose(text, passages[-1]):
            passages.append(_Passage(None, [text]))
        else:
            passages[-1].texts.append(text)
    return [passage.joined() for passage in passages]


def _is_unfinished(passage: _Passage) -> bool:
    """Return whether the passage is a procedure line whose value must go on in the next line."""
    return bool(passage.line and passage.line.key in KEYS and _UNFINISHED.search(passage.texts[-1]))


def _starts_line(line: Line | None, above: _Passage) -> bool:
    """Return whether `line` stands by itself. Below prose, only a procedure line does."""
    if not line or _is_unfinished(above):
        return False
    return line.key in KEYS or is_settling(line) or above.line is not None


def _starts_prose(text: str, above: _Passage) -> bool:
    """Return whether `text` is a sentence typed straight under a procedure line, and not more of its value."""
    if not above.line or above.line.key not in KEYS or above.line.key == "ask" or _is_unfinished(above):
        return False
    ends_in_backtick = above.texts[-1].endswith("`")
    code_span_wraps = above.texts[0].count("`") % 2 == 1
    if code_span_wraps:
        return len(above.texts) > 1 and ends_in_backtick
    return ends_in_backtick or bool(_SENTENCE_START.match(text))
