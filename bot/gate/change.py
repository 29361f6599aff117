"""A candidate, and what it changes for one idyll. Each of the gate's checks takes such a `Change`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Criterion, Idyll, Judged, Measure, Nested, Run
from bot.core.protect import pattern_from_root, restore_protected
from bot.core.reads import files_read
from bot.core.result import Reason, Report, Result
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.goal.find import idyll_folders, read_idyll
from bot.progress.comparison import Comparison
from bot.progress.history import is_record
from bot.progress.paired import compare_numbers
from bot.verify import nested
from bot.verify.ask import asked_about
from bot.verify.judge.evidence import gather
from bot.verify.noise import has_number
from bot.verify.sampler import Side
from bot.verify.verifier import Verifier

BOOKKEEPING = (paths.IDEAL, paths.STATE, paths.ATTEMPTS, paths.DECISIONS, *paths.RESERVED)


@dataclass(frozen=True)
class Candidate:
    """The files of the base, and the files after the candidate is merged into it."""

    verifier: Verifier
    base: Snapshot
    merged: Snapshot
    merged_by: Callable[[str], str] = lambda path: ""
    """Return who merged the file at a path and when, as in 'Ada on 5 January 2027', if that is known."""
    find_approver: Callable[[], str] = lambda: ""

    @cached_property
    def approver(self) -> str:
        """A writer who has approved this very commit, or ''. Finding out may take a request."""
        return self.find_approver()

    @cached_property
    def changed(self) -> frozenset[str]:
        return frozenset(self.base.changes_to(self.merged))

    @cached_property
    def work(self) -> frozenset[str]:
        """The changed files, without any idyll's goal, state, history and decisions."""
        folders = {*idyll_folders(self.base), *idyll_folders(self.merged)}
        places = [paths.resolve(folder, name) for folder in folders for name in BOOKKEEPING]
        return frozenset(path for path in self.changed if not is_inside_any(path, places))

    @cached_property
    def _changes(self) -> dict[str, "Change"]:
        return {}

    def change_to(self, folder: str) -> "Change":
        """Return the change to the idyll in a folder. It is kept, so that its criteria are compared only once."""
        return self._changes.setdefault(folder, Change(self, folder))


@dataclass(frozen=True)
class Change:
    """What a candidate does to the idyll in one folder."""

    candidate: Candidate
    folder: str

    @cached_property
    def old(self) -> Idyll | IdyllError | None:
        """The idyll on the base, or why it can't be read, or None if there is none."""
        return _try_read_idyll(self.candidate.base, self.folder)

    @cached_property
    def new(self) -> Idyll | IdyllError | None:
        """The idyll after the merge, or why it can't be read, or None if there is none."""
        return _try_read_idyll(self.candidate.merged, self.folder)

    @property
    def idyll(self) -> Idyll:
        """The base's idyll. One that is missing or broken has no criteria, so it never blocks its own repair."""
        if isinstance(self.old, Idyll):
            return self.old
        return Idyll(self.folder, "")

    @property
    def scope_before(self) -> Scope:
        """Where the results from before the change come from."""
        return self.candidate.verifier.scope(self.idyll, self.candidate.base)

    @cached_property
    def comparisons(self) -> tuple[Comparison, ...]:
        """A comparison for each of the base's criteria whose evidence the candidate may change."""
        criteria = [criterion for criterion in self.idyll.criteria if self.changed_evidence(criterion)]
        before = self.results_before(criteria)
        after = self.results_after(criteria)
        return tuple(self.compare(criterion, before[criterion.id], after[criterion.id]) for criterion in criteria)

    def compare(self, criterion: Criterion, before: Result, after: Result) -> Comparison:
        """Compare a criterion's two results, sampling a noisy number and following the judge's findings."""
        if before.overruled and before.reason is Reason.GAP and after.judgement:
            before = self.candidate.verifier.judge.with_own_findings(criterion, before, self.scope_before)
        has_numbers = has_number(criterion, before) and has_number(criterion, after)
        if not has_numbers and not (before.findings and after.judgement):
            return Comparison(criterion, before, after)
        candidate = self.candidate
        verifier = candidate.verifier
        patterns = self._protected_patterns(criterion)
        merged = restore_protected(candidate.base, candidate.merged, patterns)
        base_side = Side(self.scope_before, before)
        merged_side = Side(verifier.scope(self.idyll, merged), after, patterns)
        if has_numbers:
            return compare_numbers(verifier, criterion, base_side, merged_side)
        followed = verifier.judge.follow_up(criterion, before, base_side.scope, after, merged_side.scope)
        return Comparison(criterion, before, followed)

    def is_record(self, path: str) -> bool:
        return is_record(self.idyll, path)

    def changed_matching(self, patterns: Iterable[str]) -> frozenset[str]:
        """Return the changed files that the patterns name, before or after the merge."""
        globs = [paths.split_section(pattern)[0] for pattern in patterns]
        before = paths.select(self.candidate.base, self.folder, globs)
        after = paths.select(self.candidate.merged, self.folder, globs)
        return self.candidate.changed & {*before, *after}

    def changed_evidence(self, criterion: Criterion) -> frozenset[str]:
        """Return the changed files that may bear on a criterion."""
        candidate = self.candidate
        scopes = [candidate.verifier.scope(self.idyll, side) for side in (candidate.base, candidate.merged)]
        try:
            match criterion.procedure:
                case Measure():
                    sources = self.changed_matching(criterion.sources or [paths.CONTACT])
                    return sources - self.changed_matching([paths.DECISIONS])
                case Run(command):
                    mentioned = {path for path in candidate.changed if paths.relative(self.folder, path) in command}
                    return self._read_by(criterion, candidate.work | mentioned)
                case Nested(folder):
                    child = candidate.change_to(folder)
                    criteria = [comparison.criterion for comparison in child.comparisons]
                    return frozenset().union(*map(child.changed_evidence, criteria))
                case Ask():
                    before, after = (asked_about(criterion, scope) for scope in scopes)
                    answers = self.changed_matching([paths.DECISIONS])
                case _:
                    before, after = (gather(criterion, scope) for scope in scopes)
                    answers = frozenset()
            if before.digest == after.digest:
                return answers
            return answers | (candidate.changed & {*before.parts, *after.parts})
        except IdyllError:
            return candidate.work

    def _read_by(self, criterion: Criterion, changed: frozenset[str]) -> frozenset[str]:
        """Return those of the changed files that a command depends on, before or after the merge."""
        before = files_read(criterion, self.idyll, self.candidate.base)
        after = files_read(criterion, self.idyll, self.candidate.merged)
        if not before or not after:
            return changed
        return changed & {*before, *after}

    def results_before(self, criteria: Iterable[Criterion], again: bool = False) -> dict[str, Result]:
        """Verify criteria on the base. `again` asks for a second run or a second opinion."""
        ids = [criterion.id for criterion in criteria]
        scope = self.scope_before
        report = self.candidate.verifier.verify(scope.idyll, scope.snapshot, ids, again=again)
        return dict(report.results)

    def results_after(
        self, criteria: Iterable[Criterion], again: bool = False, idyll: Idyll | None = None
    ) -> dict[str, Result]:
        """Verify criteria on the merged files. The files that each one protects are taken from the base."""
        candidate = self.candidate
        idyll = idyll or self.idyll
        results: dict[str, Result] = {}
        ids_by_protection: dict[tuple[str, ...], list[str]] = {}
        for criterion in criteria:
            if isinstance(criterion.procedure, Nested) and idyll is self.old:
                scope = candidate.verifier.scope(idyll, candidate.base)
                results[criterion.id] = nested.check_nested(criterion.procedure.folder, scope, self._child_report_after)
            else:
                ids_by_protection.setdefault(self._protected_patterns(criterion), []).append(criterion.id)
        for patterns, ids in ids_by_protection.items():
            try:
                snapshot = restore_protected(candidate.base, candidate.merged, patterns)
                results |= candidate.verifier.verify(idyll, snapshot, ids, patterns, again).results
            except IdyllError as error:
                results |= dict.fromkeys(ids, Result(Reason.UNREADABLE, str(error)))
        return results

    def _protected_patterns(self, criterion: Criterion) -> tuple[str, ...]:
        patterns = list(criterion.protect)
        if self.changed_matching(patterns) and self.candidate.approver:
            patterns = []
        if isinstance(criterion.procedure, Judged):
            # A correction overrules the judge and a rule guides it, so a candidate can't bring its own.
            patterns += [paths.CORRECTIONS, paths.RULES]
        return tuple(pattern_from_root(self.folder, pattern) for pattern in patterns)

    def _child_report_after(self, child: Idyll) -> Report:
        """Return a nested idyll's report on the base, updated with the results that the candidate changes."""
        report = self.candidate.verifier.verify(child, self.candidate.base)
        results = dict(report.results)
        for comparison in self.candidate.change_to(child.folder).comparisons:
            results[comparison.criterion.id] = comparison.after
        return replace(report, results=results)


def is_inside_any(path: str, places: Iterable[str]) -> bool:
    return any(paths.inside(path, place) for place in places)


def _try_read_idyll(snapshot: Snapshot, folder: str) -> Idyll | IdyllError | None:
    if paths.resolve(folder, paths.IDEAL) not in snapshot:
        return None
    try:
        idyll = read_idyll(snapshot, folder)
        nested.refuse_cycles(idyll, snapshot)
    except IdyllError as error:
        return error
    return idyll
