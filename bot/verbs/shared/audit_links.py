"""Finds the links in an idyll's pages that lead nowhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import blocks, read_page
from bot.core.scope import Scope
from bot.core.text import slug
from bot.goal.find import own_files
from bot.verify.judge.excluded import has_dot_part

_LINK = re.compile(
    r"(?<!\\)\[\[(?P<note>[^\[\]|#]{1,200})[^\[\]]{0,200}\]\]"  # [[Note]], [[Note#Heading]] or [[Note|label]]
    r"|(?<!\\)\]\((?:<(?P<bracketed>[^<>]{1,300})>|(?P<bare>[^()\s]{1,300}))[^()]{0,300}\)"  # ](<a b.md>) or ](a.md)
)
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|<!--.*?-->", re.S)
_URL = re.compile(r"[A-Za-z][\w+.-]*:|//")
"""Matches the start of `https://example.com`, `mailto:me` or `//example.com`."""
_GITHUB_PAGE = re.compile(r"\.\./(issues|pulls?|actions|releases|wiki|discussions)\b")
"""Matches a relative link to one of GitHub's own pages, such as `../../issues/3`."""


@dataclass(frozen=True)
class _Link:
    line: int
    note: str
    """The name in a `[[wiki link]]`, or ''."""
    target: str
    """The path in a Markdown link to a file, or ''."""


def broken_links(scope: Scope) -> Iterator[IdyllError]:
    snapshot = scope.snapshot
    note_names = {_note_name(path) for path in snapshot.paths}
    for path in own_files(snapshot, scope.idyll.folder):
        if not _is_checked(paths.relative(scope.idyll.folder, path)):
            continue
        try:
            for link in _links_in(read_page(snapshot.text(path), path).body):
                if link.note and _note_name(link.note) not in note_names:
                    yield IdyllError(f"`[[{link.note}]]` is named here, but has no note. Write one.", path, link.line)
                elif link.target and not _exists(scope, path, link.target):
                    message = f"This links to `{link.target}`, which isn't there. Mend the link."
                    yield IdyllError(message, path, link.line)
        except IdyllError:
            continue  # whatever else reads this file reports it


def _is_checked(name: str) -> bool:
    """Return whether a file is one of the idyll's own pages or in a register.

    Records of the past aren't checked, since they may name what has since gone.
    """
    if not name.endswith(".md") or has_dot_part(name):
        return False
    if "/" in name:
        return paths.inside(name, paths.REGISTERS)
    return name not in (paths.STATE, paths.ATTEMPTS, paths.INBOX, paths.MEMORY)


def _note_name(path: str) -> str:
    return slug(path.rpartition("/")[2].removesuffix(".md"), 200)


def _links_in(body: str) -> Iterator[_Link]:
    if "](" not in body and "[[" not in body:  # there is no need to parse it
        return
    for token in blocks(body):
        if token.type != "inline" or not token.map:
            continue
        first_line = token.map[0] + 1
        text = _CODE_OR_COMMENT.sub(_only_line_breaks, token.content)
        for match in _LINK.finditer(text):
            line = first_line + text.count("\n", 0, match.start())
            note = match["note"] or ""
            destination = match["bracketed"] or match["bare"] or ""
            yield _Link(line, note.strip(), _local_path(destination))


def _only_line_breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _local_path(destination: str) -> str:
    """Return a link's path without its `#section` or `?query`, or '' if the link is a URL."""
    path = unquote(re.split("[#?]", destination)[0])
    if _URL.match(path):
        return ""
    return path


def _exists(scope: Scope, page: str, target: str) -> bool:
    try:
        path = paths.resolve(paths.parent(page), target)
        return path in scope.snapshot or bool(scope.snapshot.under(path))
    except IdyllError:  # it leads out of the repository
        return bool(_GITHUB_PAGE.search(target))
