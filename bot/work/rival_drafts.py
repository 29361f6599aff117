"""What each candidate of a `diverge` wrote and deleted, and what the judge still finds in it."""

from contextlib import suppress
from dataclasses import dataclass

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.repository import Repository
from bot.core.result import Flaw
from bot.core.snapshot import Snapshot
from bot.gate.change import Candidate
from bot.gate.settling import changed_prose, prose_comparisons
from bot.locks.lock import lock_paths
from bot.locks.selection import combine_picks, read_place
from bot.locks.splice import deletions, rewrites
from bot.progress.aim import Aim
from bot.verify.verifier import Verifier


@dataclass(frozen=True)
class Paragraph:
    place: str
    """Where it is in its candidate, as `select` reads it: `essay.md:L5-7`."""
    text: str


@dataclass(frozen=True)
class Draft:
    """A candidate's new and deleted paragraphs, and the findings that remain at its criterion."""

    paragraphs: tuple[Paragraph, ...] = ()
    findings: tuple[Flaw, ...] = ()
    holds: bool = False
    deleted: tuple[str, ...] = ()
    paragraphs_suffice: bool = False
    """Whether selecting the paragraphs gives the very files that the judge read."""

    @property
    def changes_prose(self) -> bool:
        return bool(self.paragraphs or self.deleted)


def read_draft(repository: Repository, verifier: Verifier, base: str, head: str, aim: Aim) -> Draft:
    """Return a candidate's draft. It is empty unless the candidate changes the prose of a judged criterion."""
    merged = repository.merge(base, head)
    if not merged:
        return Draft()
    change = Candidate(verifier, repository.snapshot(base), merged).change_to(aim.folder)
    start = repository.snapshot(repository.merge_base(base, head) or base)
    files = repository.snapshot(head)
    for comparison in prose_comparisons(change):
        if comparison.criterion.id != aim.id:
            continue
        paragraphs = []
        deleted = []
        for path in changed_prose(change, comparison.criterion):
            with suppress(IdyllError):
                paragraphs += _new_paragraphs(paths.relative(aim.folder, path), start.text(path), files.text(path))
                deleted += _deleted_paragraphs(start.text(path), files.text(path))
        suffice = _paragraphs_suffice(paragraphs, files, change.candidate, aim.folder)
        return Draft(tuple(paragraphs), comparison.after.findings, comparison.after.satisfied, tuple(deleted), suffice)
    return Draft()


def _paragraphs_suffice(paragraphs: list[Paragraph], files: Snapshot, candidate: Candidate, folder: str) -> bool:
    """Return whether `select` would make the whole candidate, but for its lock, from these paragraphs of `files`."""
    try:
        picks = [(read_place(paragraph.place, folder), files) for paragraph in paragraphs]
        selected = candidate.base.with_changes(combine_picks(candidate.base, picks))
    except IdyllError:
        return False
    return set(selected.changes_to(candidate.merged)) <= set(lock_paths(candidate.merged, folder))


def _deleted_paragraphs(old: str, new: str) -> list[str]:
    lines = old.split("\n")
    return ["\n".join(lines[start:end]) for start, end in deletions(lines, new.split("\n"))]


def _new_paragraphs(name: str, old: str, new: str) -> list[Paragraph]:
    lines = new.split("\n")
    paragraphs = []
    for _, written in rewrites(old.split("\n"), lines):
        for start, end in written:
            place = f"{name}:L{start + 1}"
            if end > start + 1:
                place += f"-{end}"
            paragraphs.append(Paragraph(place, "\n".join(lines[start:end])))
    return paragraphs
