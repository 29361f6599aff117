"""Which sections of IDEAL.md hold its criteria."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator

from bot.core.text import slug
from bot.goal.inline import plain, title_of
from bot.goal.lines import KEYS
from bot.goal.tree import LABEL, Node, is_label, walk
from bot.goal.written import WrittenCriterion, entries, extent, has_procedure, statements

NAMES = ("acceptance criteria", "success criteria", "key results", "criteria")
_TRAILING = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]\W*$")


def name_of(node: Node) -> str:
    """What a heading or a label says, or nothing for any other block."""
    if node.kind == "heading":
        return title_of(node.text)
    last = node.text.rpartition("\n")[2].strip() if node.kind == "paragraph" else ""
    last = re.sub(r"^\[![\w-]+\][+-]? +(.+)", r"**\1**", last)  # a callout's title
    unbolded = last.endswith((":", "</summary>")) and title_of(last).lower().rstrip(": ") in NAMES[:3]
    return title_of(last) if unbolded or is_label(last) else ""


def find_headings(nodes: list[Node], setting: str, title: Node | None) -> list[Node]:
    """The headings and labels that open the criteria: those that the best of the names ends."""
    named = [(node, _forms(name)) for node in walk(nodes) if (name := name_of(node))]

    def having(test: Callable[[str], bool], skip: Node | None) -> list[Node]:
        return [node for node, forms in named if node is not skip and any(map(test, forms))]

    def ending(name: str) -> list[Node]:
        return having(lambda form: f"-{form}".endswith(f"-{name}"), title)

    if setting:
        wanted = _forms(title_of(setting.lstrip("# ")))[0]
        return having(wanted.__eq__, title) or ending(wanted) or having(wanted.__eq__, None)
    return next(filter(None, (ending(slug(name)) for name in NAMES)), [])


def find_entries(nodes: list[Node], headings: list[Node]) -> list[WrittenCriterion]:
    """The criteria of every such section, each once, in the order of the file."""
    found: list[WrittenCriterion] = []
    for heading, content in _sections(nodes, set(headings)):
        quoted = [child for node in content if node.kind == "blockquote" for child in node.children]
        inner = entries(content) or statements(content) or entries(quoted)
        around = found[-1] if found and found[-1].line <= heading.line <= found[-1].end else None
        if around and (has_procedure(content) or _has_lines_outside(around, inner)):
            continue
        if found and inner and found[-1].end >= inner[0].line:
            found = [entry for entry in found if entry.end < heading.line or entry.line > inner[-1].end]
            found = sorted([*found, *inner], key=lambda entry: entry.line)
        else:
            found += inner
    return found


def places_of(found: list[WrittenCriterion], nodes: list[Node], headings: list[Node]) -> list[str]:
    """For each criterion, the nearest heading above it that is neither a criterion nor a criteria section's own."""
    skipped = {entry.line for entry in found} | {heading.line for heading in headings}
    above = [node for node in nodes if node.kind == "heading" and node.line not in skipped]
    nearest = (bisect(above, entry.line, key=lambda node: node.line) for entry in found)
    return [name_of(above[at - 1]) if at else "" for at in nearest]


def _has_lines_outside(around: WrittenCriterion, inner: list[WrittenCriterion]) -> bool:
    """A criterion with procedure lines of its own keeps a section that is nested in it."""
    numbers = [line.number for line in around.lines if line.key in KEYS]
    return not inner or any(not inner[0].line <= number <= inner[-1].end for number in numbers)


def _forms(name: str) -> list[str]:
    name = re.sub(r":[a-z_]+:", "", plain(name))
    return [slug(form, 500) or form.strip() for form in (name, _TRAILING.sub("", name))]


def _sections(nodes: list[Node], headings: set[Node]) -> Iterator[tuple[Node, list[Node]]]:
    level = 1
    for at, node in enumerate(nodes):
        proper = node.kind == "heading" and node.level < LABEL
        level = node.level if proper else level
        if node in headings:
            yield node, nodes[at + 1 : extent(nodes, at) if proper else _label_extent(nodes, at, level)]
        yield from _sections(node.children, headings)


def _label_extent(nodes: list[Node], at: int, level: int) -> int:
    """A label's section ends at the next label or heading, unless it opens with one: then those are its groups."""
    opening = nodes[at + 1] if at + 1 < len(nodes) else nodes[at]
    groups = opening.level if opening.kind == "heading" and opening.level > level else LABEL + 1
    listed = False
    for stop in range(at + 1, len(nodes)):
        node = nodes[stop]
        labelled = node.kind == "paragraph" and (node.text.startswith(("**", "__")) or node.text.endswith(":"))
        measured = (labelled or node.level == LABEL) and has_procedure(nodes[stop + 1 : stop + 2])
        ends = node.level < groups if node.kind == "heading" else listed and (labelled or node.kind == "hr")
        if ends and not measured:
            return stop
        listed = node.kind != "heading" and (listed or node.kind in ("list", "table"))
    return len(nodes)
