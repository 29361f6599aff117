"""Files as data for a prompt, and capped, read-only tools for those that are too many to send."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence

from bot.core.documents import text_of
from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import digest, plural
from bot.llm.messages import Tool
from bot.llm.schema import TEXT, object_schema

PAGE = 12_000
"""The most characters that one call returns."""
WIDEST_HIT = 240


def as_data(path: str, text: str) -> str:
    """Wrap a file in tags that it can't close, as their name is its digest. Nothing is escaped, so quotes match."""
    tag = f"file-{digest(path, text)[:12]}"
    return f"<{tag} path={json.dumps(path, ensure_ascii=False)}>\n{text}\n</{tag}>"


def reading_tools(snapshot: Snapshot, paths: Iterable[str]) -> tuple[Tool, ...]:
    """Return the tools that list, search and read these files and no others."""
    return FileReader(sorted(paths), lambda path: text_of(snapshot, path)).tools


class FileReader:
    """The reading tools for some files. It keeps count of what was read, so that a verdict can say so."""

    def __init__(self, paths: Sequence[str], text: Callable[[str], str]) -> None:
        self._paths = paths
        self._text = text
        self.pages: dict[tuple[str, int], int] = {}
        """The bytes in each page that was read."""
        self.searches = 0

    @property
    def tools(self) -> tuple[Tool, ...]:
        under = {**TEXT, "default": "", "description": "Only paths that start with this. Empty for all."}
        page = {"type": "integer", "default": 1, "description": "Counts from 1."}
        search = "Find the lines that contain some text, ignoring case. Not a pattern. Each hit names its page."
        return (
            Tool("list", "List the files.", object_schema(under=under, page=page), self.list),
            Tool("search", search, object_schema(text=TEXT, under=under), self.search),
            Tool("read", "Read one page of a file.", object_schema(path=TEXT, page=page), self.read),
        )

    def list(self, under: str = "", page: int = 1) -> str:
        pages = _pages("\n".join(self._under(under)))
        return f"{_page_heading(pages, page)}\n{as_data('(list)', pages[page - 1])}"

    def search(self, text: str, under: str = "") -> str:
        wanted = text.strip().lower()
        if not wanted:
            raise IdyllError("Give some text to search for.")
        paths = self._under(under)
        shown = []
        count = 0
        room = PAGE // 2
        for path in paths:
            for hit in self._hits(path, wanted):
                count += 1
                if room > 0:
                    shown.append(hit)
                    room -= len(hit)
        self.searches += 1
        answer = f"{plural(count, 'matching line')} in the {plural(len(paths), 'file')} searched."
        if count > len(shown):
            answer += f" Only the first {len(shown)} are shown: narrow the search."
        if shown:
            answer += "\n" + as_data("(search)", "\n".join(shown))
        return answer

    def _hits(self, path: str, wanted: str) -> Iterator[str]:
        """Yield an excerpt of each line that holds the wanted text. A file that isn't text has none."""
        try:
            text = self._text(path)
        except IdyllError:
            return
        if wanted not in text.lower():
            return
        for number, page in enumerate(_pages(text), 1):
            for line in page.split("\n"):
                position = line.lower().find(wanted)
                if position >= 0:
                    start = max(position - WIDEST_HIT // 2, 0)
                    yield f"{path} (page {number}): {line[start : start + WIDEST_HIT]}"

    def read(self, path: str, page: int = 1) -> str:
        if path not in self._paths:
            raise IdyllError("There is no such file among these. Use `list` to see them.")
        pages = _pages(self._text(path))
        heading = _page_heading(pages, page)
        self.pages[path, page] = len(pages[page - 1].encode())
        return f"{heading}\n{as_data(path, pages[page - 1])}"

    def _under(self, start: str) -> Sequence[str]:
        if start == ".":
            start = ""
        start = start.removeprefix("./").lstrip("/")
        if paths := [path for path in self._paths if path.startswith(start)]:
            return paths
        raise IdyllError("No path starts with that.")


def _pages(text: str) -> list[str]:
    """Split a text into pages. Cut at line ends, unless one line is longer than a page."""
    pages = []
    start = 0
    while len(text) - start > PAGE:
        end = text.rfind("\n", start, start + PAGE) + 1 or start + PAGE
        pages.append(text[start:end])
        start = end
    return [*pages, text[start:]]


def _page_heading(pages: Sequence[str], page: int) -> str:
    if not 1 <= page <= len(pages):
        raise IdyllError(f"The pages are 1 to {len(pages)}.")
    return f"Page {page} of {len(pages)}."
