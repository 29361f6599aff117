"""A worker's copy of the files. It keeps what is held out from a worker that doesn't go looking, and no more."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from math import inf

from bot.core import paths
from bot.core.decisions import read_decisions
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll, Measure
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.gate.checks.contract import named, off_limits
from bot.goal.find import find_idylls
from bot.goal.worker import Worker
from bot.records.dates import DAY, UNREADABLE, read_date
from bot.records.dating import Calendar, date_rows
from bot.records.library import DELIMITED, Library, holds_data, suffix
from bot.records.titles import date_in_name
from bot.work.brief import Brief, without_hidden_ids


def copy_for(worker: Worker, scope: Scope, library: Library) -> Snapshot:
    snapshot = scope.snapshot
    changes: dict[str, str | None] = {}
    if worker.holdout:
        changes |= _without_newest(scope, (scope.today - timedelta(worker.holdout)).toordinal(), library)
    for idyll in find_idylls(snapshot):
        changes |= dict.fromkeys(paths.select(snapshot, idyll.folder, [paths.STATE, paths.CORRECTIONS]))
        if isinstance(idyll, Idyll):
            changes |= _without_hidden(idyll, snapshot, worker)
        else:  # nobody can tell which of its criteria are hidden
            changes[paths.resolve(idyll.folder, paths.IDEAL)] = None
    return snapshot.with_changes(changes)


def fitted(brief: Brief, whole: Snapshot, copy: Snapshot) -> Brief:
    """The brief, without what it quotes or works out from files that the copy leaves out."""
    if not (gap := brief.gap):
        return brief
    left_out = whole.changes_to(copy)
    gap = replace(gap, evidence=tuple(c for c in gap.evidence if c.path not in left_out))
    contact, decisions = paths.resolve(brief.folder, paths.CONTACT), paths.resolve(brief.folder, paths.DECISIONS)
    if any(paths.inside(path, contact) and not paths.inside(path, decisions) for path in left_out):
        gap = replace(gap, output="", figures="" if gap.method == "measure" else gap.figures)
    return replace(brief, gap=gap)


def _without_hidden(idyll: Idyll, snapshot: Snapshot, worker: Worker) -> dict[str, str | None]:
    hidden = [criterion for criterion in idyll.criteria if criterion.hidden]
    if not hidden:
        return {}
    ids = {criterion.id for criterion in hidden}
    changes: dict[str, str | None] = dict.fromkeys(_hidden_cases(idyll, snapshot, worker))
    for kind, field in (("attest", "criterion"), ("try", "for")):
        changes |= {d.path: None for d in read_decisions(snapshot, idyll.folder, kind) if d.fields.get(field) in ids}
    lines = enumerate(snapshot.text(idyll.path()).split("\n"), 1)
    changes[idyll.path()] = "\n".join(line for at, line in lines if not any(c.line <= at <= c.end for c in hidden))
    if (log := idyll.path(paths.ATTEMPTS)) in snapshot:
        kept = (line for line in snapshot.text(log).split("\n") if not any(f"(for `{id}`" in line for id in ids))
        changes[log] = without_hidden_ids(idyll, "\n".join(kept))
    return changes


def _hidden_cases(idyll: Idyll, snapshot: Snapshot, worker: Worker) -> Iterator[str]:
    """The measuring files that belong to hidden criteria, and that neither the worker nor another criterion needs."""
    shown = [criterion for criterion in idyll.criteria if not criterion.hidden]
    hidden_claims = _claims([c for c in idyll.criteria if c.hidden], idyll.folder, snapshot)
    shown_claims = _claims(shown, idyll.folder, snapshot)
    needed = " ".join([worker.run, *(criterion.text for criterion in shown)])
    for path, _ in off_limits(worker.folder, snapshot, hidden_claims):
        if hidden_claims[path] < shown_claims.get(path, inf) and paths.relative(idyll.folder, path) not in needed:
            yield path


def _claims(criteria: list[Criterion], folder: str, snapshot: Snapshot) -> dict[str, int]:
    """For each file that they name, the size of the smallest set that holds it: `tests/held/` outbids `tests/`."""
    sets = [named(snapshot.paths, folder, [pattern]) for c in criteria for pattern in (*c.protect, *c.sources)]
    return {path: len(files) for files in sorted(sets, key=len, reverse=True) for path in files}


def _without_newest(scope: Scope, cutoff: int, library: Library) -> Iterator[tuple[str, str | None]]:
    """A table loses its newest rows. Any other file goes whole, and so does one whose dates can't be settled."""
    measures = (c.procedure for c in scope.idyll.criteria if isinstance(c.procedure, Measure))
    calendar = Calendar(order=next((m.dates for m in measures if m.dates), ""), zone=scope.idyll.settings.timezone)
    for path in scope.snapshot.under(scope.idyll.path(paths.CONTACT)):
        try:
            if max(read_date(date_in_name(path)) or [0]) // DAY > cutoff:
                yield path, None
            elif holds_data(path):
                shelf = library.shelf(scope.snapshot, [(path, "")])
                stamps = (stamp for table in shelf.tables for stamp in date_rows(table, calendar).stamps)
                new = [stamp // DAY > cutoff or stamp == UNREADABLE for stamp in stamps]
                if any(new) or shelf.unread or shelf.foreign:
                    table = shelf.tables[0] if suffix(path) in DELIMITED and len(shelf.tables) == 1 else None
                    yield path, _rows_kept(table.file.lines, list(table.lines), new) if table else None
        except IdyllError:
            yield path, None


def _rows_kept(lines: list[str], starts: list[int], new: list[bool]) -> str:
    spans = zip(starts, [*starts[1:], len(lines) + 1], new, strict=True)
    gone = {at for start, end, is_new in spans if is_new for at in range(start, end)}
    return "\n".join(line for at, line in enumerate(lines, 1) if at not in gone).rstrip("\n") + "\n"
