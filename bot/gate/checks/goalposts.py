"""A candidate may change the goal or do the work that the goal measures, but not both."""

from collections.abc import Iterator

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll, Nested, Run
from bot.core.text import listing, plural
from bot.gate.change import Change
from bot.gate.findings import Finding, FindingKind, Rewording
from bot.goal.find import idyll_folders


def goalposts(change: Change) -> Iterator[Finding]:
    path, old, new = change.idyll.path(), change.old, change.new
    if path not in change.candidate.changed:
        return
    if isinstance(new, IdyllError):
        kind, blocking = (FindingKind.REGRESSION, True) if isinstance(old, Idyll) else (FindingKind.GOAL, False)
        yield Finding(kind, f"After this change the goal can't be read. {new}", path, blocking)
    moved = _moved(change)
    if work := {c.id: files for c in moved if (files := _measured(change, c))}:
        which = listing([f"`{id}`" for id in work])
        what = listing([f"`{file}`" for file in sorted(frozenset().union(*work.values()))], most=4)
        message = f"This changes both the criteria ({which}) and what they measure ({what})."
        yield Finding(
            FindingKind.GOALPOSTS, message, path, True, f"Move the change to `{path}` into a pull request of its own."
        )
    elif new is None:
        yield Finding(FindingKind.GOAL, f"This removes the goal in `{path}`.", path)
    elif isinstance(new, Idyll) and not isinstance(old, Idyll):
        count = plural(len(new.criteria), "criterion", "criteria")
        yield Finding(
            FindingKind.GOAL, f"This {'mends the' if old else 'adds a'} goal in `{path}`, with {count}.", path
        )
    elif isinstance(new, Idyll) and (ids := dict.fromkeys(c.id for c in (*moved, *_brought(change)))):
        yield Finding(FindingKind.GOAL, f"This changes the goal itself: {listing([f'`{id}`' for id in ids])}.", path)


def rewordings(change: Change) -> tuple[Rewording, ...]:
    """Each verdict under the old and the new wording, so that a person sees what moving the goal does."""
    if not isinstance(change.old, Idyll) or not isinstance(change.new, Idyll):
        return ()
    moved, brought = _moved(change), _brought(change)
    old, new = change.before(moved), change.after(brought, idyll=change.new)
    criteria = {criterion.id: criterion for criterion in (*moved, *brought)}
    return tuple(Rewording(criterion, old.get(id), new.get(id)) for id, criterion in criteria.items())


def _moved(change: Change) -> list[Criterion]:
    """The base's criteria that the candidate rewords or removes. Adding one moves no goalpost."""
    kept = {c.fingerprint for c in change.new.criteria} if isinstance(change.new, Idyll) else set()
    return [criterion for criterion in change.idyll.criteria if criterion.fingerprint not in kept]


def _brought(change: Change) -> list[Criterion]:
    known = {criterion.fingerprint for criterion in change.idyll.criteria}
    return [c for c in change.new.criteria if c.fingerprint not in known] if isinstance(change.new, Idyll) else []


def _measured(change: Change, criterion: Criterion) -> frozenset[str]:
    """The work in the candidate that a criterion measures, under either of its wordings."""
    successor = change.new.get(criterion.id) if isinstance(change.new, Idyll) else None
    files = frozenset().union(*(_evidence(change, c) for c in (criterion, successor) if c))
    return (files & change.candidate.work) - change.named(criterion.protect)


def _evidence(change: Change, criterion: Criterion) -> frozenset[str]:
    if isinstance(criterion.procedure, Nested):
        return change.named(["/" + criterion.procedure.folder])
    if not isinstance(criterion.procedure, Run):
        return change.touched(criterion)
    if criterion.sources:
        return change.named(criterion.sources)
    # A command can read anything. Contact and the folders of unrelated idylls are the only things surely not its work.
    folders = idyll_folders(change.candidate.base)
    apart = [f for f in folders if not paths.inside(f, change.folder) and not paths.inside(change.folder, f)]
    if paths.CONTACT not in criterion.procedure.command:
        apart.append(change.idyll.path(paths.CONTACT))
    return frozenset(p for p in change.candidate.work if not any(paths.inside(p, folder) for folder in apart))
