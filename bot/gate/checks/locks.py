"""The base's locks hold. A candidate's own come into force only when it is merged."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.core import paths
from bot.core.decisions import Decision
from bot.core.errors import IdyllError
from bot.core.result import Reason
from bot.core.snapshot import Snapshot
from bot.core.text import closing_quote, day_name, listing, one_line
from bot.gate.change import Change
from bot.gate.checks.lock_judge import contradictions
from bot.gate.findings import Finding, FindingKind
from bot.goal.find import own_files
from bot.llm.messages import ModelError
from bot.locks import pins
from bot.locks.lock import Lock, is_reopened, lock_paths, read_lock


def locks(change: Change, vouched_for: Callable[[Decision], bool] = lambda record: False) -> Iterator[Finding]:
    """Block a change that breaks one of the base's locks. Its own `reopen` record counts if that is vouched for."""
    candidate = change.candidate
    for_judge = []
    for path in lock_paths(candidate.base, change.folder):
        lock = _try_read_lock(candidate.base, change.folder, path)
        if isinstance(lock, IdyllError):
            if path not in candidate.changed:
                message = f"A lock can't be read, so it holds nothing. {lock}"
                yield Finding(FindingKind.UNREADABLE, message, path, unchecked=f"the lock `{path}`")
        elif finding := _lock_file_changed(change, lock, vouched_for):
            yield finding
        elif broken := list(pins.broken_pins(lock, candidate.base, candidate.merged, candidate.changed)):
            first_path = broken[0][0]
            yield _broken_lock(change, lock, first_path, listing([deed for _, deed in broken], most=4))
        elif lock.prose_only and lock.decision:
            for_judge.append(lock)
        else:
            yield from _mistyped_pins(change, lock)
    yield from _judge_prose_locks(change, for_judge)


def new_locks(change: Change) -> Iterator[Finding]:
    """Warn of a new or edited lock that would hold nothing, while it can still be corrected."""
    merged = change.candidate.merged
    for path in sorted(change.candidate.changed.intersection(lock_paths(merged, change.folder))):
        lock = _try_read_lock(merged, change.folder, path)
        if isinstance(lock, IdyllError):
            yield Finding(FindingKind.UNREADABLE, f"This lock can't be read, so it would hold nothing. {lock}", path)
        elif missing := pins.missing_pins(lock, merged):
            message = f"The lock `{lock.name}` pins {listing(missing)}, which isn't there."
            yield Finding(FindingKind.UNREADABLE, message, path, advice="Correct the pin, or remove it.")


def _lock_file_changed(change: Change, lock: Lock, vouched_for: Callable[[Decision], bool]) -> Finding | None:
    """Report a change to the lock's own file. It blocks unless the lock was reopened."""
    merged = change.candidate.merged
    reopened_message = f"This lifts the reopened lock `{lock.name}`."
    deed = "removes the lock's own file"
    if lock.path in merged:
        after = _try_read_lock(merged, change.folder, lock.path)
        if isinstance(after, Lock) and after.fingerprint == lock.fingerprint:
            return None
        reopened_message = f"This changes the reopened lock `{lock.name}`."
        deed = "changes the lock's own file"
    if is_reopened(change.candidate.base, lock) or is_reopened(merged, lock, vouched_for):
        return Finding(FindingKind.REOPENED, reopened_message, lock.path)
    return _broken_lock(change, lock, lock.path, deed)


def _mistyped_pins(change: Change, lock: Lock) -> Iterator[Finding]:
    """Warn of a mistyped pin, but only if the candidate changes the file that the pin seems to name."""
    names = [paths.relative(lock.folder, path) for path in change.candidate.changed]
    relevant = tuple(pin for pin in lock.pins if any(name in pin for name in names))
    if missing := pins.missing_pins(replace(lock, pins=relevant, passages=()), change.candidate.base):
        message = f"The lock `{lock.name}` pins {listing(missing)}, which isn't there, so that holds nothing."
        advice = "Reopen the lock, and write its pins as `[a.md#Heading, b.md]`. Exact words go under `passage:`."
        yield Finding(FindingKind.UNREADABLE, message, lock.path, advice=advice)


def _judge_prose_locks(change: Change, locks: list[Lock]) -> Iterator[Finding]:
    """Have the judge check the locks that pin nothing. Those about the same files share one question."""
    candidate = change.candidate
    groups: dict[frozenset[str], list[Lock]] = {}
    for lock in locks:
        if files := _files_to_judge(change, lock):
            groups.setdefault(files, []).append(lock)
    scope = candidate.verifier.scope(change.idyll, candidate.merged)
    for files, group in groups.items():
        names = _name_locks(group)
        try:
            decisions = {lock.name: lock.decision for lock in group}
            broken, unread = contradictions(candidate.verifier.judge, decisions, candidate.base, scope, sorted(files))
        except ModelError as error:
            kind = FindingKind.OUTAGE
            if error.reason is Reason.NO_KEY:
                kind = FindingKind.UNJUDGED
            yield Finding(kind, f"This wasn't checked against {names}. {error.message}", unchecked=names)
            continue
        for lock in group:
            if contradiction := broken.get(lock.name):
                deed = f"goes against it in `{contradiction.path}`: “{one_line(contradiction.quote, 200)}”"
                yield _broken_lock(change, lock, contradiction.path, deed, contradiction.explanation)
        if unread:
            skipped = listing([f"`{path}`" for path in unread])
            message = f"The change to {skipped} is too large or isn't text, so it wasn't checked against {names}."
            advice = "A lock's `about:` line limits the files that are checked against it."
            yield Finding(FindingKind.UNREAD, message, unread[0], advice=advice, unchecked=names)


def _name_locks(locks: list[Lock]) -> str:
    names = listing([f"`{lock.name}`" for lock in locks])
    if len(locks) == 1:
        return f"the lock {names}"
    return f"the locks {names}"


def _files_to_judge(change: Change, lock: Lock) -> frozenset[str]:
    """Return the changed files that a decision bears on: those that `about:` names, or else the idyll's own work."""
    candidate = change.candidate
    if lock.about:
        return change.changed_matching(lock.about) & candidate.work
    own = {*own_files(candidate.base, change.folder), *own_files(candidate.merged, change.folder)}
    return (candidate.work & own) - change.changed_matching([paths.CONTACT])


def _broken_lock(change: Change, lock: Lock, path: str, deed: str, judge_said: str = "") -> Finding:
    """Return the finding that a lock is broken. `deed` says how, as in 'removes `essay.md`'."""
    decision = "."
    if lock.decision:
        decision = f": {closing_quote(one_line(lock.decision, 300))}"
    if not deed.endswith("”"):
        deed += "."
    message = f"This breaks the lock `{lock.name}`{_who_settled(change, lock)}{decision} It {deed}"
    advice = _how_to_lift(change, lock)
    return Finding(FindingKind.LOCK, message, path, blocking=True, advice=advice, judge_said=judge_said)


def _how_to_lift(change: Change, lock: Lock) -> str:
    if is_reopened(change.candidate.base, lock):
        return f"It has been reopened: merge the proposal to lift it, or delete `{lock.path}` in this change."
    name = lock.name
    if not name.replace("-", "").isalnum():
        name = f'"{name}"'
    command = f'idyll reopen {name} "why"'
    if change.folder != ".":
        command += f" --in /{change.folder}"
    return f"If there is new evidence, say `{command}`."


def _who_settled(change: Change, lock: Lock) -> str:
    """Return a clause on who merged a lock and when. Where Git can't tell, use what the lock itself says."""
    if merged_by := change.candidate.merged_by(lock.path):
        return f", merged by {merged_by}"
    if not lock.by and not lock.day:
        return ""
    clause = ", settled"
    if lock.by:
        clause += f" by {lock.by}"
    if lock.day:
        clause += f" on {day_name(lock.day)}"
    return clause


def _try_read_lock(snapshot: Snapshot, folder: str, path: str) -> Lock | IdyllError:
    try:
        return read_lock(snapshot, folder, path)
    except IdyllError as error:
        return error
