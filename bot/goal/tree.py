"""IDEAL.md as a tree of blocks, read as its author meant it: without comments, and with bold labels as headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from bot.core.errors import IdyllError
from bot.goal.inline import CODE_SPAN

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_DEPTH = 20
LABEL_LEVEL = 7
"""The heading level of a label, which is a line all in bold. It ranks below every real heading."""

# A whole code block, from ``` or ~~~ to its closing fence or the end of the file.
_FENCE = r"^[ \t>]*(?:[-*+] +)?(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
# <!-- a comment --> or Obsidian's %% a comment %%, closed or not.
_COMMENT = r"(?P<comment><!--(?s:.*?)(?:-->|\Z)|^%%(?s:.*?)(?:%%|\Z))"
# A command with its quoted arguments: run: grep '<!--' page.html
_QUOTED_COMMAND = r"""\brun[*_]*:(?:[^\n'"`<]|<(?!!--)|'[^'\n]*'|"[^"\n]*")*+"""
# Code is matched too, so that a comment mark inside it is passed over.
_CODE_OR_COMMENT = re.compile(f"{_FENCE}|{CODE_SPAN}|{_QUOTED_COMMAND}|{_COMMENT}", re.M)

# Bold text, perhaps after an emoji or a number: 🎯 1.2 **Key results**. The key **run:** doesn't count.
_BOLD = (
    r"[^\w\s*>|`#+-]{0,4} ?(?:\d+(?:\.\d+)+\.? )?(?P<mark>\*\*|__)(?!(?i:run):?[*_])(?:(?!(?P=mark)).){1,200}(?P=mark)"
)
# Bold text with only punctuation and remarks after it: **Key results** (this year):
_LABEL = re.compile(_BOLD + r"(?:[^\w\n(]|\([^()\n]*\))*+")
# A label on its own line, unless === or --- below makes it a real heading.
_LABEL_LINE = rf"^(?P<label>{_LABEL.pattern})$(?!\n {{0,3}}[=-]+[ \t]*$)"
# The start of an item that Markdown wouldn't see as one: "• Sleep", "☐ Sleep" or "-[ ] Sleep".
_PASTED_BULLET = r"^(?P<indent>[ \t\xa0]*+)(?:[•◦▪‣●○■–][ \t\xa0]|(?=[☐☑☒])|[-*+]\xa0|-(?=\[[ xX]\]))"
# A tag such as <details> on its own line.
_WRAPPER = r"^(?P<wrapper></?(?:details|aside|div)\b[^<>\n]*>)[ \t]*$"
_CODE_OR_LOOSE_LAYOUT = re.compile(f"{_FENCE}|{_PASTED_BULLET}|{_WRAPPER}|{_LABEL_LINE}", re.M)

_KIND_OF_TOKEN = {
    "bullet_list": "list",
    "ordered_list": "list",
    "list_item": "item",
    "code_block": "fence",
    "tr": "row",
}


@dataclass(eq=False)
class Node:
    """One Markdown block. `line` and `end` are its first and last lines, counted from 1."""

    kind: str
    """One of heading, paragraph, list, item, table, row, fence, blockquote and hr."""
    line: int
    end: int
    text: str = ""
    level: int = 0
    """A heading's level, or the column at which an item's marker stands."""
    children: list["Node"] = field(default_factory=list)

    @property
    def is_real_heading(self) -> bool:
        """Whether this is a heading in Markdown's sense, and not a bold label."""
        return self.kind == "heading" and self.level < LABEL_LEVEL


def without_comments(body: str) -> str:
    """Return the text with its closed comments blanked out, so that lines keep their numbers."""

    def blank_out(match: re.Match[str]) -> str:
        if match["comment"] and match[0].endswith(("-->", "%%")):
            return "\n" * match[0].count("\n")
        return match[0]

    return _CODE_OR_COMMENT.sub(blank_out, body)


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def walk(nodes: list[Node]) -> Iterator[Node]:
    """Yield the nodes and everything inside them, in the order of the file."""
    for node in nodes:
        yield node
        yield from walk(node.children)


def section_end(nodes: list[Node], heading_index: int) -> int:
    """Return the index of the first node after a heading's section."""
    level = nodes[heading_index].level
    for index in range(heading_index + 1, len(nodes)):
        if nodes[index].kind == "heading" and nodes[index].level <= level:
            return index
    return len(nodes)


def read_tree(body: str, path: str) -> list[Node]:
    """Parse the Markdown and return its top-level blocks."""
    tidied = _CODE_OR_LOOSE_LAYOUT.sub(_as_standard_markdown, body)
    tidied_lines = tidied.split("\n")
    original_lines = body.split("\n")
    root = Node("root", 0, 0)
    open_nodes = [root]
    for token in _parser().parse(tidied):
        kind = token.type.removesuffix("_open").removesuffix("_close")
        if kind == "inline":
            open_nodes[-1].text = token.content
        elif kind in ("thead", "tbody", "th", "td"):
            continue
        elif token.nesting < 0:
            _finish_node(open_nodes.pop(), tidied_lines, original_lines)
        elif token.map:
            node = Node(_KIND_OF_TOKEN.get(kind, kind), token.map[0] + 1, token.map[1], token.content)
            if kind == "heading":
                node.level = int(token.tag.removeprefix("h"))
            open_nodes[-1].children.append(node)
            if token.nesting > 0:
                open_nodes.append(node)
            if len(open_nodes) > 2 * MAX_DEPTH + 2:  # Each level of a list is two nodes: the list and its item.
                raise IdyllError(f"This nests deeper than the limit of {MAX_DEPTH}. Indent it less.", path, node.line)
    return root.children


def _as_standard_markdown(match: re.Match[str]) -> str:
    """Drop a wrapping tag, turn a label into a heading and a pasted bullet into a dash, and leave code alone."""
    if match["wrapper"]:
        return ""
    if match["label"]:
        # As a heading, it can't be taken for the rest of the list item above it.
        return f"###### {match[0]}"
    if match["fence"]:
        return match[0]
    return match["indent"].replace("\xa0", " ") + "- "


def _finish_node(node: Node, tidied_lines: list[str], original_lines: list[str]) -> None:
    """Trim the node's trailing blank lines, and fill in what only its source line can tell."""
    while node.end > node.line and not tidied_lines[node.end - 1].strip("> \t"):
        node.end -= 1
    if node.kind == "item":
        first_line = tidied_lines[node.line - 1].expandtabs(4)
        node.level = len(first_line) - len(first_line.lstrip("> "))
    elif node.kind == "row":
        node.text = original_lines[node.line - 1].lstrip("> \t")
    elif node.kind == "heading" and is_label(original_lines[node.line - 1]) and node.line == node.end:
        node.level = LABEL_LEVEL


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without HTML blocks, a list that follows <details> or <aside> is still a list.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * MAX_DEPTH + 10})
    return parser.enable("table").disable(["inline", "text_join"])
