"""Turns the text of IDEAL.md into an idyll.

The text becomes a tree of blocks (`tree`). Its criteria sections are found (`sections`) and cut into written criteria
(`blocks`). Each one's lines are then understood (`criterion`) and checked (`typos`), and it is given an id (`ids`).
"""

import re
from collections.abc import Iterator, Sequence

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.idyll import Criterion, Idyll
from bot.core.markdown import Page, read_page
from bot.goal.criterion import read_criterion
from bot.goal.ids import with_ids
from bot.goal.inline import plain
from bot.goal.key_results import with_key_results
from bot.goal.lines import lines_in
from bot.goal.sections import find_criteria, find_headings, group_names, name_of
from bot.goal.settings import read_settings
from bot.goal.tree import Node, read_tree, walk, without_comments
from bot.goal.typos import check_keys, stray_method_warnings
from bot.goal.written import WrittenCriterion

MAX_CHARS = 1_000_000
MAX_LINES = 20_000
MAX_CRITERIA = 1_000


def parse_idyll(text: str, folder: str) -> Idyll:
    """Return the idyll that the text of `folder`'s IDEAL.md describes, or raise an error that says where it's wrong."""
    path = paths.resolve(folder, paths.IDEAL)
    text = re.sub(r"\r\n?", "\n", text)
    _check_text(text, path)
    page = read_page(text, path)
    settings, warnings = read_settings(page, path)
    body = without_comments(page.body)
    nodes = read_tree(body, path)

    title_heading = _title_heading(nodes)
    headings = _criteria_headings(nodes, title_heading, page, settings.criteria, path)
    _check_count(headings, path)
    written_criteria = find_criteria(nodes, headings)
    _check_count(written_criteria, path)
    if "KR" in body or "result" in body.lower():  # The search costs as much as the rest of the reading.
        written_criteria = with_key_results(written_criteria, nodes, anywhere=not headings)
        _check_count(written_criteria, path)

    source_lines = page.body.split("\n")
    as_written = []
    criterion_lines: set[int] = set()
    for written in written_criteria:
        source = "\n".join(source_lines[written.line - 1 : written.end])
        criterion = read_criterion(written, source, folder)
        as_written.append(criterion)
        criterion_lines.update(range(written.line, written.end + 1))
        warnings += check_keys(written, criterion.procedure.method, path)
    criteria = with_ids(as_written, group_names(written_criteria, nodes, headings))

    warnings += _changed_id_warnings(as_written, criteria, path)
    warnings += stray_method_warnings(lines_in(nodes), criterion_lines, path)
    if not criteria:
        warnings.append(_no_criteria_warning(path, headings))

    if title_heading in headings:
        title_heading = None
    title = _title(page, title_heading, folder)
    return Idyll(folder, title, criteria, _prose(body, criterion_lines), settings, tuple(warnings))


def _check_text(text: str, path: str) -> None:
    """Raise if the text is too long, is binary, or holds a merge conflict."""
    lines = text.split("\n")
    if len(text) > MAX_CHARS or len(lines) > MAX_LINES:
        limit = f"{MAX_CHARS:,} characters or {MAX_LINES:,} lines"
        raise IdyllError(f"This is over the limit of {limit}. Move the evidence to contact/.", path)
    if "\0" in text:
        raise IdyllError("This isn't plain text. Save it as Markdown, in UTF-8.", path)
    conflict_starts = [number for number, line in enumerate(lines, 1) if line.startswith("<<<<<<< ")]
    if conflict_starts and "=======" in lines[conflict_starts[0] :]:
        message = "A merge conflict is still open here. Keep one side, and remove the markers."
        raise IdyllError(message, path, conflict_starts[0])


def _check_count(criteria: list[Node] | list[WrittenCriterion], path: str) -> None:
    if len(criteria) > MAX_CRITERIA:
        message = f"This is past the limit of {MAX_CRITERIA:,} criteria. Split the goal into several folders."
        raise IdyllError(message, path, criteria[MAX_CRITERIA].line)


def _title_heading(nodes: list[Node]) -> Node | None:
    """Return the first real heading, if it is of level 1."""
    first = next((node for node in nodes if node.is_real_heading), None)
    if first and first.level == 1:
        return first
    return None


def _criteria_headings(nodes: list[Node], title: Node | None, page: Page, setting: str, path: str) -> list[Node]:
    """Return the headings of the criteria sections. Raise if the `criteria` setting names one that isn't there."""
    headings = find_headings(nodes, setting, title)
    if not headings and title and (title is not nodes[0] or page.meta.get("title")):
        # The real title stands above the first heading, as exports have it. So that heading may open the criteria.
        headings = find_headings(nodes, setting, None)
    if setting and not headings:
        names = [name_of(node) for node in walk(nodes)]
        hint = did_you_mean(setting, filter(None, names)) or " Add it, or name another."
        raise IdyllError(f"No heading is called `{setting}`.{hint}", path, page.line_of("criteria"))
    return headings


def _changed_id_warnings(as_written: Sequence[Criterion], criteria: Sequence[Criterion], path: str) -> Iterator[str]:
    for written, final in zip(as_written, criteria, strict=True):
        if written.id and written.id != final.id:
            yield f"{path}:{final.line}: The id `{written.id}` is taken or unsafe, so this is `{final.id}`."


def _no_criteria_warning(path: str, headings: list[Node]) -> str:
    advice = "list each one, like `- I sleep 7 hours a night`."
    if headings:
        return f"{path} has no criteria yet. Under `{name_of(headings[0])}`, outside code and comments, {advice}"
    return f"{path} has no criteria yet. Add the heading `## Acceptance criteria` below the title, and {advice}"


def _title(page: Page, heading: Node | None, folder: str) -> str:
    """Return the goal's title: from its heading, else from its frontmatter, else its folder's name."""
    if heading and plain(heading.text):
        return plain(heading.text)
    in_frontmatter = page.meta.get("title")
    if isinstance(in_frontmatter, str) and plain(in_frontmatter):
        return plain(in_frontmatter)
    if folder == ".":
        return "Untitled goal"
    return folder.rpartition("/")[2]


def _prose(body: str, criterion_lines: set[int]) -> str:
    """Return the text that is outside every criterion."""
    lines = [line.rstrip() for number, line in enumerate(body.split("\n"), 1) if number not in criterion_lines]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
