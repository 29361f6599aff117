"""IDEAL.md to an idyll."""

import re

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.idyll import Idyll
from bot.core.markdown import Page, read_page
from bot.goal.criterion import Reader
from bot.goal.ids import with_ids
from bot.goal.inline import plain
from bot.goal.lines import pieces
from bot.goal.sections import find_entries, find_headings, name_of, places_of
from bot.goal.settings import read_settings
from bot.goal.tree import LABEL, Node, read_tree, walk, without_comments
from bot.goal.typos import check_keys, strays
from bot.goal.written import WrittenCriterion

MAX_CHARS = 1_000_000
MAX_LINES = 20_000
MAX_CRITERIA = 1_000


def parse_idyll(text: str, folder: str) -> Idyll:
    path, text = paths.resolve(folder, paths.IDEAL), re.sub(r"\r\n?", "\n", text)
    _check_text(text, path)
    page = read_page(text, path)
    settings, warnings = read_settings(page, path)
    body = without_comments(page.body)
    nodes = read_tree(body, path)
    title = next((node for node in nodes if node.kind == "heading" and node.level < LABEL), None)
    title = title if title and title.level == 1 else None
    headings = _headings(nodes, title, page, settings.criteria, path)
    _check_count(headings, path)
    entries = find_entries(nodes, headings)
    _check_count(entries, path)
    lines, criteria = page.body.split("\n"), []
    for entry in entries:
        criteria.append(Reader(entry, folder).criterion("\n".join(lines[entry.line - 1 : entry.end])))
        warnings += check_keys(entry, criteria[-1].procedure.method, path)
    named = with_ids(criteria, places_of(entries, nodes, headings))
    for written, given in zip(criteria, named, strict=True):
        if written.id not in ("", given.id):
            warnings.append(f"{path}:{given.line}: The id `{written.id}` is taken or unsafe, so this is `{given.id}`.")
    taken = {number for entry in entries for number in range(entry.line, entry.end + 1)}
    warnings += strays(pieces(nodes), taken, path)
    if not criteria:
        warnings.append(_how_to_start(path, headings))
    name = _title(page, None if title in headings else title, folder)
    return Idyll(folder, name, named, _prose(body, taken), settings, tuple(warnings))


def _prose(body: str, taken: set[int]) -> str:
    kept = "\n".join(line.rstrip() for number, line in enumerate(body.split("\n"), 1) if number not in taken)
    return re.sub(r"\n{3,}", "\n\n", kept).strip()


def _check_text(text: str, path: str) -> None:
    lines = text.split("\n")
    if len(text) > MAX_CHARS or len(lines) > MAX_LINES:
        limit = f"{MAX_CHARS:,} characters or {MAX_LINES:,} lines"
        raise IdyllError(f"This is over the limit of {limit}. Move the evidence to contact/.", path)
    if "\0" in text:
        raise IdyllError("This isn't plain text. Save it as Markdown, in UTF-8.", path)
    marked = [number for number, line in enumerate(lines, 1) if line.startswith("<<<<<<< ")]
    if marked and "=======" in lines[marked[0] :]:
        raise IdyllError("A merge conflict is still open here. Keep one side, and remove the markers.", path, marked[0])


def _check_count(found: list[Node] | list[WrittenCriterion], path: str) -> None:
    if len(found) > MAX_CRITERIA:
        message = f"This is past the limit of {MAX_CRITERIA:,} criteria. Split the goal into several folders."
        raise IdyllError(message, path, found[MAX_CRITERIA].line)


def _headings(nodes: list[Node], title: Node | None, page: Page, setting: str, path: str) -> list[Node]:
    headings = find_headings(nodes, setting, title)
    if not headings and title and (title is not nodes[0] or page.meta.get("title")):
        headings = find_headings(nodes, setting, None)  # the real title stands above it, as exports have it
    if setting and not headings:
        hint = did_you_mean(setting, filter(None, map(name_of, walk(nodes)))) or " Add it, or name another."
        raise IdyllError(f"No heading is called `{setting}`.{hint}", path, page.line_of("criteria"))
    return headings


def _how_to_start(path: str, headings: list[Node]) -> str:
    step = "list each one, like `- I sleep 7 hours a night`."
    if headings:
        return f"{path} has no criteria yet. Under `{name_of(headings[0])}`, outside code and comments, {step}"
    return f"{path} has no criteria yet. Add the heading `## Acceptance criteria` below the title, and {step}"


def _title(page: Page, heading: Node | None, folder: str) -> str:
    titles = (heading and heading.text, page.meta.get("title"))
    found = next((plain(title) for title in titles if isinstance(title, str) and plain(title)), "")
    return found or ("Untitled goal" if folder == "." else folder.rpartition("/")[2])
