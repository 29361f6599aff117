"""Finds the sections of IDEAL.md that hold its criteria."""

import re
from bisect import bisect
from collections.abc import Iterator

from bot.core.text import slug
from bot.goal.blocks import criteria_in, has_procedure, statements_in
from bot.goal.inline import plain, title_of
from bot.goal.lines import KEYS
from bot.goal.tree import LABEL_LEVEL, Node, is_label, section_end, walk
from bot.goal.written import WrittenCriterion

_FULL_NAMES = ("acceptance criteria", "success criteria", "key results")
SECTION_NAMES = (*_FULL_NAMES, "criteria")
"""What a criteria section may be called, best first."""

# The end of "Key results (this year):".
_CLOSING_REMARK = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]\W*$")
# The first line of a callout: "[!note] Key results".
_CALLOUT_TITLE = re.compile(r"^\[![\w-]+\][+-]? +(.+)")
_EMOJI_CODE = re.compile(r":[a-z_]+:")

_SlugsByHeading = dict[Node, list[str]]


def name_of(node: Node) -> str:
    """Return what a heading says, or the label that ends a paragraph. Any other block has an empty name."""
    if node.kind == "heading":
        return title_of(node.text)
    if node.kind != "paragraph":
        return ""
    last_line = node.text.rpartition("\n")[2].strip()
    last_line = _CALLOUT_TITLE.sub(r"**\1**", last_line)
    if _is_unbolded_label(last_line) or is_label(last_line):
        return title_of(last_line)
    return ""


def _is_unbolded_label(text: str) -> bool:
    return text.endswith((":", "</summary>")) and title_of(text).lower().rstrip(": ") in _FULL_NAMES


def find_headings(nodes: list[Node], setting: str, title: Node | None) -> list[Node]:
    """Return the headings and labels that open criteria sections.

    These are the ones that the `criteria` setting names or, without it, those that end in the best of the usual
    names. The goal's title counts only if the setting names it and nothing else.
    """
    everything: _SlugsByHeading = {}
    for node in walk(nodes):
        if name := name_of(node):
            everything[node] = _slugs(name)
    without_title = {node: slugs for node, slugs in everything.items() if node is not title}
    if setting:
        wanted = _slugs(title_of(setting.lstrip("# ")))[0]
        return _called(wanted, without_title) or _ending_in(wanted, without_title) or _called(wanted, everything)
    for name in SECTION_NAMES:
        if headings := _ending_in(slug(name), without_title):
            return headings
    return []


def _slugs(name: str) -> list[str]:
    """Return a name's slug with its closing remark, and without it."""
    name = _EMOJI_CODE.sub("", plain(name))
    return [slug(form, 500) or form.strip() for form in (name, _CLOSING_REMARK.sub("", name))]


def _called(wanted: str, headings: _SlugsByHeading) -> list[Node]:
    return [heading for heading, slugs in headings.items() if wanted in slugs]


def _ending_in(wanted: str, headings: _SlugsByHeading) -> list[Node]:
    matches = []
    for heading, slugs in headings.items():
        if any(f"-{form}".endswith(f"-{wanted}") for form in slugs):
            matches.append(heading)
    return matches


def find_criteria(nodes: list[Node], headings: list[Node]) -> list[WrittenCriterion]:
    """Return the criteria of the sections under `headings`, each once, in the order of the file."""
    criteria: list[WrittenCriterion] = []
    for heading, content in _sections(nodes, set(headings)):
        inner = criteria_in(content) or statements_in(content) or criteria_in(_quoted_blocks(content))
        if criteria and _keeps_section(criteria[-1], heading, content, inner):
            continue
        if criteria and inner and criteria[-1].end >= inner[0].line:
            # This section lies within an earlier one. Its criteria replace those that they overlap.
            apart = [other for other in criteria if other.end < heading.line or other.line > inner[-1].end]
            criteria = sorted([*apart, *inner], key=lambda criterion: criterion.line)
        else:
            criteria += inner
    return criteria


def _quoted_blocks(nodes: list[Node]) -> list[Node]:
    return [child for node in nodes if node.kind == "blockquote" for child in node.children]


def _keeps_section(outer: WrittenCriterion, heading: Node, content: list[Node], inner: list[WrittenCriterion]) -> bool:
    """Return whether a section nested in the criterion `outer` stays part of it.

    It does if it holds no criteria, or if `outer` has procedure lines of its own.
    """
    if not outer.line <= heading.line <= outer.end:
        return False
    if has_procedure(content) or not inner:
        return True
    inner_lines = range(inner[0].line, inner[-1].end + 1)
    return any(line.key in KEYS and line.number not in inner_lines for line in outer.lines)


def group_names(criteria: list[WrittenCriterion], nodes: list[Node], headings: list[Node]) -> list[str]:
    """Return, for each criterion, the nearest heading above it that isn't a criterion or one of `headings`."""
    skipped_lines = {criterion.line for criterion in criteria} | {heading.line for heading in headings}
    groups = [node for node in nodes if node.kind == "heading" and node.line not in skipped_lines]
    names = []
    for criterion in criteria:
        if groups_above := bisect(groups, criterion.line, key=lambda node: node.line):
            names.append(name_of(groups[groups_above - 1]))
        else:
            names.append("")
    return names


def _sections(nodes: list[Node], headings: set[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """Yield each of `headings`, at any depth, with the blocks of its section."""
    level = 1
    for index, node in enumerate(nodes):
        if node.is_real_heading:
            level = node.level
        if node in headings:
            if node.is_real_heading:
                yield node, nodes[index + 1 : section_end(nodes, index)]
            else:
                yield node, nodes[index + 1 : _label_section_end(nodes, index, level)]
        yield from _sections(node.children, headings)


def _label_section_end(nodes: list[Node], label_index: int, outer_level: int) -> int:
    """Return the index of the first node after a label's section.

    It ends at the next label or heading, unless it opens with one: then those are its groups.
    """
    start = label_index + 1
    group_level = LABEL_LEVEL + 1
    if start < len(nodes) and nodes[start].kind == "heading" and nodes[start].level > outer_level:
        group_level = nodes[start].level
    after_list = False
    for index in range(start, len(nodes)):
        node = nodes[index]
        if node.kind == "heading":
            ends_section = node.level < group_level
            after_list = False
        else:
            ends_section = after_list and (_looks_like_label(node) or node.kind == "hr")
            after_list = after_list or node.kind in ("list", "table")
        is_criterion = _looks_like_label(node) and has_procedure(nodes[index + 1 : index + 2])
        if ends_section and not is_criterion:
            return index
    return len(nodes)


def _looks_like_label(node: Node) -> bool:
    if node.kind == "paragraph":
        return node.text.startswith(("**", "__")) or node.text.endswith(":")
    return node.level == LABEL_LEVEL
