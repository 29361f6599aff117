"""The base's locks hold. A candidate's own come into force only when it is merged."""

from collections.abc import Iterator
from dataclasses import replace

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.result import Reason
from bot.core.snapshot import Snapshot
from bot.core.text import day_name, listing, one_line
from bot.gate.change import Change
from bot.gate.checks.lock_judge import contradictions
from bot.gate.findings import Finding, FindingKind
from bot.goal.find import own_files
from bot.llm.messages import ModelError
from bot.locks import pins
from bot.locks.lock import Lock, is_reopened, lock_paths, read_lock


def locks(change: Change) -> Iterator[Finding]:
    candidate, prose = change.candidate, []
    for path in lock_paths(candidate.base, change.folder):
        lock = _read(candidate.base, change.folder, path)
        if isinstance(lock, IdyllError):
            if path not in candidate.changed:
                yield Finding(FindingKind.UNREADABLE, f"A lock can't be read, so it holds nothing. {lock}", path)
            continue
        now = _read(candidate.merged, change.folder, path) if path in candidate.merged else None
        if not isinstance(now, Lock) or now.fingerprint != lock.fingerprint:
            if is_reopened(candidate.base, lock):
                deed = "changes" if now else "lifts"
                yield Finding(FindingKind.REOPENED, f"This {deed} the reopened lock `{lock.name}`.", path)
            else:
                yield _broken(change, lock, path, f"{'changes' if now else 'removes'} the lock's own file")
        elif breaches := list(pins.broken_pins(lock, candidate.base, candidate.merged, candidate.changed)):
            yield _broken(change, lock, breaches[0][0], listing([deed for _, deed in breaches], most=4))
        elif lock.prose_only and lock.decision:
            prose.append(lock)
        else:
            yield from _idle_pins(change, lock)
    yield from _prose(change, prose)


def new_locks(change: Change) -> Iterator[Finding]:
    """A lock that would hold nothing is better found before it is merged."""
    merged = change.candidate.merged
    for path in sorted(change.candidate.changed.intersection(lock_paths(merged, change.folder))):
        lock = _read(merged, change.folder, path)
        if isinstance(lock, IdyllError):
            yield Finding(FindingKind.UNREADABLE, f"This lock can't be read, so it would hold nothing. {lock}", path)
        elif loose := pins.missing_pins(lock, merged):
            message = f"The lock `{lock.name}` pins {listing(loose)}, which isn't there."
            yield Finding(FindingKind.UNREADABLE, message, path, next="Correct the pin, or remove it.")


def _idle_pins(change: Change, lock: Lock) -> Iterator[Finding]:
    """A mistyped pin holds nothing. That is said to a change of the file which it seems to name, and to no other."""
    names = [paths.relative(lock.folder, path) for path in change.candidate.changed]
    near = tuple(pin for pin in lock.pins if any(name in pin for name in names))
    if loose := pins.missing_pins(replace(lock, pins=near, passages=()), change.candidate.base):
        message = f"The lock `{lock.name}` pins {listing(loose)}, which isn't there, so that holds nothing."
        advice = "Reopen the lock, and write its pins as `[a.md#Heading, b.md]`. Exact words go under `passage:`."
        yield Finding(FindingKind.UNREADABLE, message, lock.path, next=advice)


def _prose(change: Change, locks: list[Lock]) -> Iterator[Finding]:
    candidate, groups = change.candidate, dict[frozenset[str], list[Lock]]()
    for lock in locks:
        if files := _subject(change, lock):
            groups.setdefault(files, []).append(lock)
    scope = candidate.verifier.scope(change.idyll, candidate.merged)
    for files, group in groups.items():
        names = listing([f"`{lock.name}`" for lock in group])
        try:
            decisions = {lock.name: lock.decision for lock in group}
            found, unread = contradictions(candidate.verifier.judge, decisions, candidate.base, scope, sorted(files))
        except ModelError as error:
            kind = FindingKind.UNJUDGED if error.reason is Reason.NO_KEY else FindingKind.OUTAGE
            yield Finding(kind, f"This wasn't checked against {names}, which holds nothing up. {error.message}")
            continue
        for lock in group:
            if lock.name in found:
                path, quote, why = found[lock.name]
                yield _broken(change, lock, path, f"goes against it in `{path}`: “{one_line(quote, 200)}”", why)
        if unread:
            skipped = listing([f"`{path}`" for path in unread])
            yield Finding(
                FindingKind.UNREAD, f"The change to {skipped} is too large to be checked against {names}.", unread[0]
            )


def _subject(change: Change, lock: Lock) -> frozenset[str]:
    """The changed files that a prose decision bears on: those that `about:` names, else the idyll's own work."""
    candidate = change.candidate
    if lock.about:
        return change.named(lock.about) & candidate.work
    own = {*own_files(candidate.base, change.folder), *own_files(candidate.merged, change.folder)}
    return (candidate.work & own) - change.named([paths.CONTACT])


def _broken(change: Change, lock: Lock, path: str, deed: str, why: str = "") -> Finding:
    merger = change.candidate.settled(lock.path)
    since = f", merged by {merger}" if merger else _signed(lock)
    decision = f": “{one_line(lock.decision, 300)}”" if lock.decision else "."
    message = f"This breaks the lock `{lock.name}`{since}{decision} It {deed}{'' if deed.endswith('”') else '.'}"
    where = "" if change.folder == "." else f" --in /{change.folder}"
    name = lock.name if lock.name.replace("-", "").isalnum() else f'"{lock.name}"'
    advice = f'If there is new evidence, say `idyll reopen {name} "why"{where}` and merge what that proposes.'
    if is_reopened(change.candidate.base, lock):
        advice = f"It has been reopened: merge the proposal to lift it, or delete `{lock.path}` in this change."
    return Finding(FindingKind.LOCK, message, path, True, advice, judge_said=why)


def _signed(lock: Lock) -> str:
    """What the lock itself says, where Git can't tell who merged it."""
    said = (f" by {lock.by}" if lock.by else "") + (f" on {day_name(lock.day)}" if lock.day else "")
    return said and f", settled{said}"


def _read(snapshot: Snapshot, folder: str, path: str) -> Lock | IdyllError:
    try:
        return read_lock(snapshot, folder, path)
    except IdyllError as error:
        return error
