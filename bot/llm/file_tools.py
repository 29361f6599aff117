"""Files as data for a prompt, and capped, read-only tools for those that are too many to send."""

import json
from collections.abc import Callable, Iterable, Sequence
from threading import Lock

from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import decode, digest, plural
from bot.llm.messages import Tool
from bot.llm.schema import TEXT, record

PAGE = 12_000
"""The most characters that one call returns."""
WIDEST_HIT = 240
_ONE_READER = Lock()  # a commit's blobs all come through one `git cat-file`


def as_data(path: str, text: str) -> str:
    """A file between tags that it can't close: their name is a digest of it. Nothing is escaped, so quotes match."""
    tag = f"file-{digest(path, text)[:12]}"
    return f"<{tag} path={json.dumps(path, ensure_ascii=False)}>\n{text}\n</{tag}>"


def text_of(snapshot: Snapshot, path: str) -> str:
    """Safe to call from any thread. Raises IdyllError if the file isn't text."""
    with _ONE_READER:
        data = snapshot.read(path)
    if "\0" in (text := decode(data)):
        raise IdyllError("This isn't text.", path)
    return text


def reading_tools(snapshot: Snapshot, paths: Iterable[str]) -> tuple[Tool, ...]:
    """List, search and read, over these files and no others."""
    return FileReader(sorted(paths), lambda path: text_of(snapshot, path)).tools


class FileReader:
    """It keeps count of what was read, so that a verdict can say so."""

    def __init__(self, paths: Sequence[str], text: Callable[[str], str]) -> None:
        self._paths, self._text = paths, text
        self.pages: dict[tuple[str, int], int] = {}
        """The bytes in each page that was read."""
        self.searches = 0

    @property
    def tools(self) -> tuple[Tool, ...]:
        under = {**TEXT, "default": "", "description": "Only paths that start with this. Empty for all."}
        page = {"type": "integer", "default": 1, "description": "Counts from 1."}
        search = "Find the lines that contain some text, ignoring case. Not a pattern. Each hit names its page."
        return (
            Tool("list", "List the files.", record(under=under, page=page), self.list),
            Tool("search", search, record(text=TEXT, under=under), self.search),
            Tool("read", "Read one page of a file.", record(path=TEXT, page=page), self.read),
        )

    def list(self, under: str = "", page: int = 1) -> str:
        pages = _pages("\n".join(self._under(under)))
        return f"{_numbered(pages, page)}\n{as_data('(list)', pages[page - 1])}"

    def search(self, text: str, under: str = "") -> str:
        if not (wanted := text.strip().lower()):
            raise IdyllError("Give some text to search for.")
        hits, count, room = [], 0, PAGE // 2
        files = self._under(under)
        for path in files:
            try:
                whole = self._text(path)
            except IdyllError:
                continue
            for number, page in enumerate(_pages(whole) if wanted in whole.lower() else (), 1):
                for line in page.split("\n"):
                    if (at := line.lower().find(wanted)) >= 0:
                        count += 1
                        if room > 0:
                            hits.append(f"{path} (page {number}): {line[max(at - WIDEST_HIT // 2, 0) :][:WIDEST_HIT]}")
                            room -= len(hits[-1])
        self.searches += 1
        more = f" Only the first {len(hits)} are shown: narrow the search." if count > len(hits) else ""
        found = f"{plural(count, 'matching line')} in the {plural(len(files), 'file')} searched.{more}"
        return found + ("\n" + as_data("(search)", "\n".join(hits)) if hits else "")

    def read(self, path: str, page: int = 1) -> str:
        if path not in self._paths:
            raise IdyllError("There is no such file among these. Use `list` to see them.")
        pages = _pages(self._text(path))
        heading = _numbered(pages, page)
        self.pages[path, page] = len(pages[page - 1].encode())
        return f"{heading}\n{as_data(path, pages[page - 1])}"

    def _under(self, start: str) -> Sequence[str]:
        start = "" if start == "." else start.removeprefix("./").lstrip("/")
        if found := [path for path in self._paths if path.startswith(start)]:
            return found
        raise IdyllError("No path starts with that.")


def _pages(text: str) -> list[str]:
    """Cut at line ends, unless one line is longer than a page."""
    pages, at = [], 0
    while len(text) - at > PAGE:
        end = text.rfind("\n", at, at + PAGE) + 1 or at + PAGE
        pages.append(text[at:end])
        at = end
    return [*pages, text[at:]]


def _numbered(pages: Sequence[str], page: int) -> str:
    if not 1 <= page <= len(pages):
        raise IdyllError(f"The pages are 1 to {len(pages)}.")
    return f"Page {page} of {len(pages)}."
