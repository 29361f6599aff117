"""Install a module: add the files and the criteria that the goal doesn't have yet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.markdown import find_sections, lines_of, read_page, sections
from bot.core.saving import saved_as_before
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import decode, slug
from bot.goal.find import read_idyll
from bot.goal.parse import parse_idyll
from bot.threads.actions import read_actions
from bot.threads.types import read_types

MAX_FILES = 500
MAX_BYTES = 10 * 2**20
_HISTORY_PATHS = (
    paths.STATE,
    paths.ATTEMPTS,
    paths.INBOX,
    paths.IDEAS,
    paths.MEMORY,
    paths.CONTACT,
    paths.LOCKS,
    paths.CORRECTIONS,
)
"""These hold what happened to one goal, which is no part of a module."""
_CRITERIA_HEADINGS = ("Acceptance criteria", "Success criteria", "Key results", "Criteria")
_HEADING_LIKE = re.compile(r"\s*(#|\*\*|__)|[^-*].*:\s*$")
"""A line that may head a section: `## Criteria`, `**Criteria**` or `Criteria:`."""
_LIST_ITEM = re.compile(r"(?:[-*+]|\d+[.)])\s")


@dataclass(frozen=True)
class Added:
    """What installing a module changes."""

    files: dict[str, Blob | bytes]
    criteria: Sequence[Criterion]
    kept: Sequence[str]
    """The files, and the ids of the criteria, that the goal already has in another form."""


def install(name: str, module: Snapshot, snapshot: Snapshot, folder: str) -> Added:
    """Return what a module adds to the idyll in `folder`. `module` holds its files as they would lie there."""
    module = Snapshot({path: blob for path, blob in module.files.items() if _is_installed(path)})
    _check_module(name, module)
    goal_path = paths.resolve(folder, paths.IDEAL)
    files: dict[str, Blob | bytes] = {}
    kept = []
    for module_path, blob in module.files.items():
        path = paths.resolve(folder, module_path)
        if path not in snapshot:
            files[path] = blob
        elif path != goal_path and snapshot.files[path].digest != blob.digest:
            kept.append(path)

    if paths.IDEAL not in module:
        if goal_path not in snapshot:
            raise IdyllError(f"`{name}` has no criteria, and there is no goal to add it to. Run `idyll init` first.")
        return Added(files, (), kept)
    theirs = parse_idyll(module.text(paths.IDEAL), folder)
    if goal_path in files:
        return Added(files, theirs.criteria, kept)

    ours = read_idyll(snapshot, folder)
    new, differing_ids = _compare_criteria(ours, theirs)
    if new:
        text = _with_criteria(snapshot.text(goal_path), ours, name, module.text(paths.IDEAL), theirs, new)
        content = saved_as_before(snapshot, goal_path, text)
        _check_same_meaning(parse_idyll(decode(content), folder), [*ours.criteria, *new], name)
        files[goal_path] = content
    return Added(files, new, [*kept, *differing_ids])


def _is_installed(path: str) -> bool:
    """Return whether a module's file is installed. Its README, hidden files and a goal's history are not."""
    if path == "README.md" or "/." in f"/{path}":
        return False
    return not any(paths.inside(path, history_path) for history_path in _HISTORY_PATHS)


def _check_module(name: str, module: Snapshot) -> None:
    if paths.IDEAL not in module and not module.under(paths.REGISTERS):
        raise IdyllError(f"`{name}` is no module: it has neither an IDEAL.md nor a registers/ folder.")
    if len(module.files) > MAX_FILES or sum(blob.size for blob in module.files.values()) > MAX_BYTES:
        raise IdyllError(f"`{name}` is over a module's limit of {MAX_FILES} files and {MAX_BYTES >> 20} MB.")
    if errors := _file_errors(module):
        first = errors[0]
        raise IdyllError(f"{first.message} Nothing was added.", f"{name}/{first.path}", first.line)


def _file_errors(module: Snapshot) -> list[IdyllError]:
    if links := [path for path, blob in module.files.items() if not blob.regular]:
        return [IdyllError("A module can't hold a link. Put the file here.", path) for path in links]
    _, action_errors = read_actions(module, ".")
    _, type_errors = read_types(module, ".")
    return [*action_errors, *type_errors.values()]


def _compare_criteria(ours: Idyll, theirs: Idyll) -> tuple[list[Criterion], list[str]]:
    """Return the module's criteria that the goal lacks, and the ids of those that it has in other words."""
    titles = {slug(criterion.title) for criterion in ours.criteria}
    wordings = {criterion.wording for criterion in ours.criteria}
    new = []
    differing_ids = []
    for criterion in theirs.criteria:
        if not ours.get(criterion.id) and slug(criterion.title) not in titles:
            new.append(criterion)
        elif criterion.wording not in wordings:
            differing_ids.append(criterion.id)
    return new, differing_ids


def _with_criteria(
    our_text: str, ours: Idyll, name: str, their_text: str, theirs: Idyll, new: Sequence[Criterion]
) -> str:
    """Return the goal's text with the new criteria in a section of their own.

    The module's other sections go before it, because the criteria may refer to them.
    """
    their_body = read_page(their_text, paths.IDEAL).body
    our_body = read_page(our_text, ours.path()).body
    parts = [our_text.rstrip("\n")]
    for section in sections(their_body):
        holds_criteria = any(section.line <= criterion.line <= section.end for criterion in theirs.criteria)
        if section.level == 2 and not holds_criteria and not find_sections(our_body, section.title):
            parts.append(lines_of(their_body, section.line, section.end).strip())
    heading = ours.settings.criteria.lstrip("# ") or _criteria_heading(our_body, ours)
    label = slug(name.rstrip("/").rpartition("/")[2])
    parts.append(f"## {heading} ({label})")
    parts += map(_as_subsection, new)
    return "\n\n".join(parts) + "\n"


def _criteria_heading(body: str, idyll: Idyll) -> str:
    """Return the heading that the goal's criteria have. Only the best heading is read, so a new section needs it."""
    if idyll.criteria:
        labels = [slug(line, 500) for line in body.split("\n") if _HEADING_LIKE.match(line)]
        for heading in _CRITERIA_HEADINGS:
            if any(slug(heading) in label for label in labels):
                return heading
    return _CRITERIA_HEADINGS[0]


def _as_subsection(criterion: Criterion) -> str:
    """Write a criterion under a `###` heading, whatever form it had in the module."""
    first, *rest = criterion.text.strip().split("\n")
    if first.startswith("#"):
        return "\n".join([re.sub(r"^#+", "###", first), *rest])
    if _LIST_ITEM.match(first):
        lines = [line.strip() for line in rest]
    else:
        lines = [f"- {line}" for line in (first, *rest) if criterion.title not in line]
    return "\n".join([f"### {criterion.title}", *lines])


def _check_same_meaning(idyll: Idyll, wanted: Sequence[Criterion], name: str) -> None:
    """Raise an error unless the edited goal has exactly the wanted criteria, apart from their place and wording."""

    def meaning(criterion: Criterion) -> Criterion:
        return replace(criterion, line=0, end=0, text="", wording="")

    if list(map(meaning, idyll.criteria)) != list(map(meaning, wanted)):
        fix = "Copy them into your criteria by hand, then add it again."
        raise IdyllError(f"The criteria of `{name}` wouldn't read the same here. {fix}", idyll.path())
