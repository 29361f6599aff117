"""Choose the files that a criterion is judged on: its `from:`, else those that it mentions, else its idyll's."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.scope import Scope
from bot.core.text import listing
from bot.goal.find import own_files
from bot.verify.judge.excluded import has_dot_part, is_excluded

_POSSIBLE_PATH = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|([\w./%#-]+)")
"""Text in backticks or double quotes, or a bare word such as docs/plan.md#risks."""


def sources_of(criterion: Criterion, scope: Scope) -> tuple[str, ...]:
    """Return the criterion's `from:` patterns or, if it has none, the paths that it mentions."""
    return criterion.sources or tuple(dict.fromkeys(_mentioned_paths(criterion, scope)))


@lru_cache(maxsize=4)  # Criteria mostly share their sources, and a repository may have very many files.
def choose_files(sources: tuple[str, ...], scope: Scope) -> tuple[Mapping[str, tuple[str, ...]], Sequence[str]]:
    """Return each chosen file's headings, and a warning for each source that gave no file."""
    folder = scope.idyll.folder
    if not sources:
        own = sorted(own_files(scope.snapshot, folder))
        return {path: () for path in own if _is_allowed(path, scope)}, []
    headings: dict[str, list[str]] = {}
    warnings = []
    for source in sources:
        pattern, heading = paths.split_section(source)
        matched = paths.select(scope.snapshot, folder, [pattern])
        allowed = [path for path in matched if _is_allowed(path, scope, pattern)]
        for path in allowed:
            headings.setdefault(path, []).append(heading)
        if not matched:
            warnings.append(f"No file matches `{source}`.")
        elif not allowed:
            names = listing([f"`{path}`" for path in matched])
            warnings.append(f"The judge is never shown {names}.")
    return parts_of(headings), warnings


def _is_allowed(path: str, scope: Scope, pattern: str = "") -> bool:
    """Tell whether the judge may see a file that this pattern matched.

    Dot-files and the plan are evidence only when named. A ticked step is a claim about the work.
    """
    if not has_dot_part(pattern) and has_dot_part(paths.relative(scope.idyll.folder, path)):
        return False
    if path == scope.idyll.path(paths.PLANS) and not pattern.endswith(paths.PLANS):
        return False
    return not is_excluded(path, scope)


def parts_of(headings: Mapping[str, list[str]]) -> dict[str, tuple[str, ...]]:
    """Return the `parts` of an Evidence. A file that is named even once without a heading is chosen whole."""
    parts: dict[str, tuple[str, ...]] = {}
    for path in sorted(headings):
        if "" in headings[path]:
            parts[path] = ()
        else:
            parts[path] = tuple(headings[path])
    return parts


def _mentioned_paths(criterion: Criterion, scope: Scope) -> list[str]:
    """Return the files, and the folders written with a slash, that the criterion's words mention."""
    mentioned = []
    for match in _POSSIBLE_PATH.finditer(criterion.text):
        # Quoted text may be one path with spaces in it, or a command with a path among its words.
        whole = unquote(match[match.lastindex or 0])
        words = re.split(r"\s+", match[0].strip('`"'))
        for written in dict.fromkeys([whole, *words]):
            name, _ = paths.split_section(written.rstrip("."))
            if _names_evidence(name, scope):
                mentioned.append(name)
    return mentioned


def _names_evidence(name: str, scope: Scope) -> bool:
    try:
        path = paths.resolve(scope.idyll.folder, name)
        is_ordinary_word = name.isalpha() and name.islower()
        is_file = path in scope.snapshot and not is_ordinary_word
        is_folder = "/" in name and name.strip("./") and scope.snapshot.under(path)
        return bool(is_file or is_folder) and not is_excluded(path, scope)
    except IdyllError:
        return False
