"""One idyll's view of a candidate. Every check is a function of this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Criterion, Idyll, Judged, Measure, Nested, Run
from bot.core.protect import protected, rooted
from bot.core.result import Reason, Report, Result
from bot.core.snapshot import Snapshot
from bot.goal.find import idyll_folders, read_idyll
from bot.progress.comparison import Comparison
from bot.progress.history import is_record
from bot.verify import nested
from bot.verify.ask import asked_about
from bot.verify.judge.evidence import gather
from bot.verify.verifier import Verifier

BOOKKEEPING = (paths.IDEAL, paths.STATE, paths.ATTEMPTS, paths.DECISIONS, *paths.RESERVED)


@dataclass(frozen=True)
class Candidate:
    verifier: Verifier
    base: Snapshot
    merged: Snapshot
    settled: Callable[[str], str] = lambda path: ""
    """Who merged the file at this path and when, as in 'Ada on 5 January 2027', if that is known."""

    @cached_property
    def changed(self) -> frozenset[str]:
        return frozenset(self.base.changes_to(self.merged))

    @cached_property
    def work(self) -> frozenset[str]:
        """The changed files, without any idyll's goal, state, history and decisions."""
        folders = {*idyll_folders(self.base), *idyll_folders(self.merged)}
        kept = [paths.resolve(folder, name) for folder in folders for name in BOOKKEEPING]
        return frozenset(path for path in self.changed if not any(paths.inside(path, place) for place in kept))

    @cached_property
    def _changes(self) -> dict[str, "Change"]:
        return {}

    def to(self, folder: str) -> "Change":
        return self._changes.setdefault(folder, Change(self, folder))


@dataclass(frozen=True)
class Change:
    candidate: Candidate
    folder: str

    @cached_property
    def old(self) -> Idyll | IdyllError | None:
        return _read(self.candidate.base, self.folder)

    @cached_property
    def new(self) -> Idyll | IdyllError | None:
        return _read(self.candidate.merged, self.folder)

    @property
    def idyll(self) -> Idyll:
        """The base's. One that is missing or broken has no criteria, so it never blocks its own repair."""
        return self.old if isinstance(self.old, Idyll) else Idyll(self.folder, "")

    @cached_property
    def comparisons(self) -> tuple[Comparison, ...]:
        touched = [criterion for criterion in self.idyll.criteria if self.touched(criterion)]
        before, after = self.before(touched), self.after(touched)
        return tuple(Comparison(criterion, before[criterion.id], after[criterion.id]) for criterion in touched)

    def is_record(self, path: str) -> bool:
        return is_record(self.idyll, path)

    def named(self, patterns: Iterable[str]) -> frozenset[str]:
        """The changed files that some patterns name, on either side."""
        candidate = self.candidate
        wanted = [paths.split_section(pattern)[0] for pattern in patterns]
        sides = (paths.select(side, self.folder, wanted) for side in (candidate.base, candidate.merged))
        return candidate.changed & frozenset().union(*sides)

    def touched(self, criterion: Criterion) -> frozenset[str]:
        """The changed files that may bear on a criterion."""
        candidate = self.candidate
        scopes = [candidate.verifier.scope(self.idyll, side) for side in (candidate.base, candidate.merged)]
        try:
            match criterion.procedure:
                case Measure():
                    return self.named(criterion.sources or [paths.CONTACT]) - self.named([paths.DECISIONS])
                case Run(command):
                    return candidate.work | {p for p in candidate.changed if paths.relative(self.folder, p) in command}
                case Nested(folder):
                    child = candidate.to(folder)
                    return frozenset().union(*(child.touched(c.criterion) for c in child.comparisons))
                case Ask():
                    before, after = (asked_about(criterion, scope) for scope in scopes)
                    answers = self.named([paths.DECISIONS])
                case _:
                    before, after = (gather(criterion, scope) for scope in scopes)
                    answers = frozenset()
            same = before.digest == after.digest
            return answers if same else answers | (candidate.changed & {*before.parts, *after.parts})
        except IdyllError:
            return candidate.work

    def before(self, criteria: Iterable[Criterion], again: bool = False) -> dict[str, Result]:
        ids = [criterion.id for criterion in criteria]
        return dict(self.candidate.verifier.verify(self.idyll, self.candidate.base, ids, again=again).results)

    def after(
        self, criteria: Iterable[Criterion], again: bool = False, idyll: Idyll | None = None
    ) -> dict[str, Result]:
        """Results on the merged files, each with the base's set of the files that measure it."""
        candidate, idyll = self.candidate, idyll or self.idyll
        results: dict[str, Result] = {}
        groups: dict[tuple[str, ...], list[str]] = {}
        for criterion in criteria:
            if isinstance(criterion.procedure, Nested) and idyll is self.old:
                scope = candidate.verifier.scope(idyll, candidate.base)
                results[criterion.id] = nested.result(criterion.procedure.folder, scope, self._child)
            else:
                groups.setdefault(self._protect(criterion), []).append(criterion.id)
        for patterns, ids in groups.items():
            try:
                snapshot = protected(candidate.base, candidate.merged, patterns)
                results |= candidate.verifier.verify(idyll, snapshot, ids, patterns, again).results
            except IdyllError as error:
                results |= dict.fromkeys(ids, Result(Reason.UNREADABLE, str(error)))
        return results

    def _protect(self, criterion: Criterion) -> tuple[str, ...]:
        """A correction overrules the judge, so a candidate can't bring its own."""
        corrections = [paths.CORRECTIONS] if isinstance(criterion.procedure, Judged) else []
        return tuple(rooted(self.folder, pattern) for pattern in (*criterion.protect, *corrections))

    def _child(self, idyll: Idyll) -> Report:
        report = self.candidate.verifier.verify(idyll, self.candidate.base)
        moved = {c.criterion.id: c.after for c in self.candidate.to(idyll.folder).comparisons}
        return replace(report, results={**report.results, **moved})


def _read(snapshot: Snapshot, folder: str) -> Idyll | IdyllError | None:
    if paths.resolve(folder, paths.IDEAL) not in snapshot:
        return None
    try:
        idyll = read_idyll(snapshot, folder)
        nested.refuse_cycles(idyll, snapshot)
    except IdyllError as error:
        return error
    return idyll
