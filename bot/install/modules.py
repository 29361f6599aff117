"""Installs a module: its files where there are none, and those of its criteria that the goal lacks."""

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

MAX_FILES, MAX_BYTES = 500, 10 * 2**20
_LIVED = (
    paths.STATE,
    paths.ATTEMPTS,
    paths.INBOX,
    paths.IDEAS,
    paths.MEMORY,
    paths.CONTACT,
    paths.LOCKS,
    paths.CORRECTIONS,
)
"""What happened to one goal is no part of a module."""


@dataclass(frozen=True)
class Added:
    files: dict[str, Blob | bytes]
    criteria: Sequence[Criterion]
    kept: Sequence[str]
    """Files, and criteria's ids, that the goal already has in another form."""


def install(name: str, module: Snapshot, snapshot: Snapshot, folder: str) -> Added:
    """`module` holds its files as they would lie in an idyll's folder."""
    module = _checked(name, module)
    goal, places = paths.resolve(folder, paths.IDEAL), {paths.resolve(folder, p): b for p, b in module.files.items()}
    files: dict[str, Blob | bytes] = {path: blob for path, blob in places.items() if path not in snapshot}
    kept = [p for p, blob in places.items() if p not in files and p != goal and snapshot.files[p].digest != blob.digest]
    if paths.IDEAL not in module:
        if goal not in snapshot:
            raise IdyllError(f"`{name}` has no criteria, and there is no goal to add it to. Run `idyll init` first.")
        return Added(files, (), kept)
    theirs = parse_idyll(module.text(paths.IDEAL), folder)
    if goal in files:
        return Added(files, theirs.criteria, kept)
    ours = read_idyll(snapshot, folder)
    titles = {slug(criterion.title) for criterion in ours.criteria}
    new = [c for c in theirs.criteria if not ours.get(c.id) and slug(c.title) not in titles]
    kept += [c.id for c in theirs.criteria if c not in new and c.wording not in {o.wording for o in ours.criteria}]
    if new:
        text = _extended(snapshot.text(goal), ours, name, module.text(paths.IDEAL), theirs, new)
        files[goal] = saved = saved_as_before(snapshot, goal, text)
        _same_as_written(parse_idyll(decode(saved), folder), [*ours.criteria, *new], name)
    return Added(files, new, kept)


def _checked(name: str, module: Snapshot) -> Snapshot:
    def wanted(path: str) -> bool:
        return not any(paths.inside(path, lived) for lived in _LIVED) and "/." not in f"/{path}" and path != "README.md"

    module = Snapshot({path: blob for path, blob in module.files.items() if wanted(path)})
    if paths.IDEAL not in module and not module.under(paths.REGISTERS):
        raise IdyllError(f"`{name}` is no module: it has neither an IDEAL.md nor a registers/ folder.")
    if len(module.files) > MAX_FILES or sum(blob.size for blob in module.files.values()) > MAX_BYTES:
        raise IdyllError(f"`{name}` is over a module's limit of {MAX_FILES} files and {MAX_BYTES >> 20} MB.")
    links = [path for path, blob in module.files.items() if not blob.regular]
    errors = [IdyllError("A module can't hold a link. Put the file here.", path) for path in links]
    if errors := errors or [*read_actions(module, ".")[1], *read_types(module, ".")[1].values()]:
        raise IdyllError(f"{errors[0].message} Nothing was added.", f"{name}/{errors[0].path}", errors[0].line)
    return module


def _extended(text: str, ours: Idyll, name: str, source: str, theirs: Idyll, new: Sequence[Criterion]) -> str:
    """The criteria go in a section of their own, after the module's other sections, to which they may refer."""
    body, own = read_page(source, paths.IDEAL).body, read_page(text, ours.path()).body
    context = [
        lines_of(body, section.line, section.end).strip()
        for section in sections(body)
        if section.level == 2
        and not any(section.line <= criterion.line <= section.end for criterion in theirs.criteria)
        and not find_sections(own, section.title)
    ]
    label = slug(name.rstrip("/").rpartition("/")[2])
    heading = f"## {ours.settings.criteria.lstrip('# ') or _heading(own, ours)} ({label})"
    return "\n\n".join([text.rstrip("\n"), *context, heading, *map(_written, new)]) + "\n"


def _heading(body: str, idyll: Idyll) -> str:
    """Only the best of these names is read, so the new section must have the one that the goal has."""
    names = ("Acceptance criteria", "Success criteria", "Key results", "Criteria")
    labels = [slug(line, 500) for line in body.split("\n") if re.match(r"\s*(#|\*\*|__)|[^-*].*:\s*$", line)]
    return next((n for n in names if idyll.criteria and any(slug(n) in label for label in labels)), names[0])


def _written(criterion: Criterion) -> str:
    first, *rest = criterion.text.strip().split("\n")
    if first.startswith("#"):
        return "\n".join([re.sub(r"^#+", "###", first), *rest])
    if re.match(r"(?:[-*+]|\d+[.)])\s", first):
        return "\n".join([f"### {criterion.title}", *(line.strip() for line in rest)])
    return "\n".join(
        [f"### {criterion.title}", *(f"- {line}" for line in (first, *rest) if criterion.title not in line)]
    )


def _same_as_written(idyll: Idyll, wanted: Sequence[Criterion], name: str) -> None:
    def meaning(criterion: Criterion) -> Criterion:
        return replace(criterion, line=0, end=0, text="", wording="")

    if list(map(meaning, idyll.criteria)) != list(map(meaning, wanted)):
        fix = "Copy them into your criteria by hand, then add it again."
        raise IdyllError(f"The criteria of `{name}` wouldn't read the same here. {fix}", idyll.path())
