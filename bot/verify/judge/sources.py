"""Which files a criterion is judged on: `from:`, else those that it names, else the folder's."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.scope import Scope
from bot.core.text import listing
from bot.goal.find import own_files
from bot.verify.judge.excluded import dotted, is_excluded

NAME = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|([\w./%#-]+)")


def sources_of(criterion: Criterion, scope: Scope) -> tuple[str, ...]:
    return criterion.sources or tuple(dict.fromkeys(_named(criterion, scope)))


@lru_cache(maxsize=4)  # criteria mostly share their sources, and a repository may have very many files
def choose(sources: tuple[str, ...], scope: Scope) -> tuple[Mapping[str, tuple[str, ...]], Sequence[str]]:
    """Each file's chosen headings, and a warning for each source that gave none."""
    folder, snapshot = scope.idyll.folder, scope.snapshot
    if not sources:
        own = (path for path in own_files(snapshot, folder) if not dotted(paths.relative(folder, path)))
        return {path: () for path in sorted(own) if not is_excluded(path, scope)}, []
    headings: dict[str, list[str]] = {}
    warnings = []
    for source in sources:
        pattern, heading = paths.split_section(source)
        matched = paths.select(snapshot, folder, [pattern])
        allowed = [
            path
            for path in matched
            if not is_excluded(path, scope) and (dotted(pattern) or not dotted(paths.relative(folder, path)))
        ]
        for path in allowed:
            headings.setdefault(path, []).append(heading)
        if not allowed:
            names = listing([f"`{path}`" for path in matched])
            warnings.append(f"The judge is never shown {names}." if matched else f"No file matches `{source}`.")
    return parts_of(headings), warnings


def parts_of(headings: Mapping[str, list[str]]) -> dict[str, tuple[str, ...]]:
    """A file that is named once without a heading is chosen whole."""
    return {path: () if "" in headings[path] else tuple(headings[path]) for path in sorted(headings)}


def _named(criterion: Criterion, scope: Scope) -> list[str]:
    """The files, and folders written with a slash, that the criterion's words mention."""
    named = []
    for found in NAME.finditer(criterion.text):
        for written in dict.fromkeys([unquote(found[found.lastindex or 0]), *re.split(r"\s+", found[0].strip('`"'))]):
            name = paths.split_section(written.rstrip("."))[0]
            with suppress(IdyllError):
                path = paths.resolve(scope.idyll.folder, name)
                is_file = path in scope.snapshot and not (name.isalpha() and name.islower())
                is_folder = "/" in name and name.strip("./") and scope.snapshot.under(path)
                if (is_file or is_folder) and not is_excluded(path, scope):
                    named.append(name)
    return named
