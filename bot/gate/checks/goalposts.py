"""A candidate may change the goal or do the work that the goal measures, but not both."""

from collections.abc import Iterator

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll, Nested, Run
from bot.core.text import listing, plural
from bot.gate.change import Change, is_inside_any
from bot.gate.findings import Finding, FindingKind, Rewording
from bot.goal.find import idyll_folders


def goalposts(change: Change) -> Iterator[Finding]:
    """Report a change to IDEAL.md. It blocks if it breaks the goal, or comes with the work that it measures."""
    path = change.idyll.path()
    if path not in change.candidate.changed:
        return
    if isinstance(change.new, IdyllError):
        message = f"After this change the goal can't be read. {change.new}"
        if isinstance(change.old, Idyll):
            yield Finding(FindingKind.REGRESSION, message, path, blocking=True)
        else:
            yield Finding(FindingKind.GOAL, message, path)
    if finding := _criteria_changed_with_work(change, path):
        yield finding
    elif message := _describe_goal_change(change, path):
        yield Finding(FindingKind.GOAL, message, path)


def rewordings(change: Change) -> tuple[Rewording, ...]:
    """Return each result under the old and the new wording, so that a person sees what changing the goal does."""
    if not isinstance(change.old, Idyll) or not isinstance(change.new, Idyll):
        return ()
    set_up_anew = _commands_set_up_anew(change)
    outgoing = [*_outgoing_criteria(change), *set_up_anew]
    incoming = [*_incoming_criteria(change), *set_up_anew]
    old = change.results_before(outgoing)
    new = change.results_after(incoming, idyll=change.new)
    by_id = {criterion.id: criterion for criterion in (*outgoing, *incoming)}
    return tuple(Rewording(criterion, old.get(criterion.id), new.get(criterion.id)) for criterion in by_id.values())


def _criteria_changed_with_work(change: Change, path: str) -> Finding | None:
    work: dict[str, frozenset[str]] = {}
    for criterion in _outgoing_criteria(change):
        if files := _measured_work(change, criterion):
            work[criterion.id] = files
    if not work:
        return None
    ids = listing([f"`{criterion_id}`" for criterion_id in work])
    names = listing([f"`{file}`" for file in sorted(frozenset().union(*work.values()))], most=4)
    message = f"This changes both the criteria ({ids}) and what they measure ({names})."
    advice = f"Move the change to `{path}` into a pull request of its own."
    return Finding(FindingKind.GOALPOSTS, message, path, blocking=True, advice=advice)


def _describe_goal_change(change: Change, path: str) -> str:
    if change.new is None:
        return f"This removes the goal in `{path}`."
    if not isinstance(change.new, Idyll):
        return ""
    count = plural(len(change.new.criteria), "criterion", "criteria")
    if change.old is None:
        return f"This adds a goal in `{path}`, with {count}."
    if not isinstance(change.old, Idyll):
        return f"This mends the goal in `{path}`, with {count}."
    criteria = [*_outgoing_criteria(change), *_incoming_criteria(change)]
    if ids := dict.fromkeys(f"`{criterion.id}`" for criterion in criteria):
        return f"This changes the goal itself: {listing(list(ids))}."
    if _commands_set_up_anew(change):
        return "This changes `setup:`, which prepares every command."
    return ""


def _commands_set_up_anew(change: Change) -> list[Criterion]:
    """Return the criteria that keep their command, if the candidate changes the `setup:` that comes before it."""
    if not isinstance(change.new, Idyll) or change.new.settings.setup == change.idyll.settings.setup:
        return []
    incoming = _incoming_criteria(change)
    commands = [criterion for criterion in change.new.criteria if isinstance(criterion.procedure, Run)]
    return [criterion for criterion in commands if criterion not in incoming]


def _outgoing_criteria(change: Change) -> list[Criterion]:
    """Return the base's criteria that the candidate rewords or removes. Only adding one moves no goalpost."""
    if not isinstance(change.new, Idyll):
        return list(change.idyll.criteria)
    kept = {criterion.fingerprint for criterion in change.new.criteria}
    return [criterion for criterion in change.idyll.criteria if criterion.fingerprint not in kept]


def _incoming_criteria(change: Change) -> list[Criterion]:
    """Return the criteria that the candidate adds, and the new wording of those that it rewords."""
    if not isinstance(change.new, Idyll):
        return []
    known = {criterion.fingerprint for criterion in change.idyll.criteria}
    return [criterion for criterion in change.new.criteria if criterion.fingerprint not in known]


def _measured_work(change: Change, criterion: Criterion) -> frozenset[str]:
    """Return the work in the candidate that a criterion measures, under either of its wordings.

    A command can read anything, so all work counts as what it measures, unless the criterion has a `from:` line.
    """
    files = _measured_files(change, criterion)
    if isinstance(change.new, Idyll):
        reworded = change.new.get(criterion.id)
        if reworded:
            files |= _measured_files(change, reworded)
    return (files & change.candidate.work) - change.changed_matching(criterion.protect)


def _measured_files(change: Change, criterion: Criterion) -> frozenset[str]:
    if isinstance(criterion.procedure, Nested):
        return change.changed_matching(["/" + criterion.procedure.folder])
    if not isinstance(criterion.procedure, Run):
        return change.changed_evidence(criterion)
    if criterion.sources:
        return change.changed_matching(criterion.sources)
    # A command can read anything. Contact and the folders of unrelated idylls are the only things surely not its work.
    unrelated = [
        folder
        for folder in idyll_folders(change.candidate.base)
        if not paths.inside(folder, change.folder) and not paths.inside(change.folder, folder)
    ]
    if paths.CONTACT not in criterion.procedure.command:
        unrelated.append(change.idyll.path(paths.CONTACT))
    return frozenset(path for path in change.candidate.work if not is_inside_any(path, unrelated))
