"""What the verdicts have been. An entry is a line of the ledger, so its fields are a stored format."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from bot.core import paths
from bot.core.idyll import Criterion, Idyll, Measure, Run
from bot.core.result import Citation, Reason, Report, Result
from bot.core.text import digest
from bot.progress.comparison import Comparison

KEPT_CITATIONS = 3


@dataclass(frozen=True)
class PastVerdict:
    """A criterion's result from `day` until the next entry."""

    day: date
    idyll: str
    id: str
    wording: str
    """The criterion's fingerprint."""
    reason: Reason
    value: Decimal | None = None
    unit: str = ""
    gap: Decimal | None = None
    scale: str = ""
    """Names what the value is a value of. It outlasts a change of target."""
    explanation: str = ""
    next: str = ""
    evidence: tuple[tuple[str, int, int | None], ...] = ()
    broke_at: str = ""
    """The commit on which it stopped being satisfied, if that was a regression."""

    @property
    def result(self) -> Result:
        citations = tuple(Citation(path, line, end=end) for path, line, end in self.evidence)
        return Result(self.reason, self.explanation, self.next, self.value, self.unit, self.gap, citations)

    def same_result_as(self, other: "PastVerdict") -> bool:
        return all(getattr(self, name) == getattr(other, name) for name in ("wording", "reason", "value", "gap"))


def scale(criterion: Criterion) -> str:
    match criterion.procedure:
        case Measure() as m:
            where = tuple((c.field, c.operator, c.values) for c in m.where)
            return digest(m.statistic, m.field, m.daily, m.window, where, criterion.sources)
        case Run(command):
            return digest(command)
    return ""


class History:
    """One idyll's entries, oldest first."""

    def __init__(self, entries: Iterable[PastVerdict] = ()) -> None:
        self.entries = list(entries)
        self._by_id: dict[str, list[PastVerdict]] = {}
        for entry in self.entries:
            self._by_id.setdefault(entry.id, []).append(entry)

    def of(self, id: str) -> list[PastVerdict]:
        return self._by_id.get(id, [])

    def on(self, id: str, day: date) -> PastVerdict | None:
        return next((entry for entry in reversed(self.of(id)) if entry.day <= day), None)

    def settled(self, report: Report) -> Report:
        """The report with each transient result replaced by the last real one, so that an outage moves nothing."""
        results = dict(report.results)
        for criterion, result in report:
            if result.transient and (past := self.of(criterion.id)) and past[-1].wording == criterion.fingerprint:
                results[criterion.id] = past[-1].result
        return replace(report, results=results)

    def news(self, report: Report, sha: str) -> list[PastVerdict]:
        """An entry for each result that says something new."""
        found = []
        for criterion, result in report:
            entry, last = _entry(report, criterion, result), next(reversed(self.of(criterion.id)), None)
            if result.transient or (last and last.same_result_as(entry)):
                continue
            fell = last and last.wording == entry.wording and Comparison(criterion, last.result, result).regressed
            broke = fell and result.reason is Reason.GAP and not is_news(report.idyll, criterion, result)
            found.append(replace(entry, broke_at=sha) if broke else entry)
        return found


def is_record(idyll: Idyll, path: str) -> bool:
    """Whether a file tells what happened, and so is news and not work. Bad news is never a regression."""
    return any(paths.inside(path, idyll.path(name)) for name in (paths.CONTACT, paths.REGISTERS))


def is_news(idyll: Idyll, criterion: Criterion, result: Result) -> bool:
    """Whether a result rests only on what a person recorded or said. The gate has a diff, and asks that instead."""
    recorded = bool(result.inputs) and all(is_record(idyll, path) for path in result.inputs)
    disputed = any(paths.inside(path, idyll.path(paths.CORRECTIONS)) for path in result.inputs)
    return recorded or disputed or criterion.procedure.method in ("ask", "idyll")


def _entry(report: Report, criterion: Criterion, result: Result) -> PastVerdict:
    return PastVerdict(
        report.today,
        report.idyll.folder,
        criterion.id,
        criterion.fingerprint,
        result.reason,
        result.value,
        result.unit,
        result.gap,
        scale(criterion),
        result.explanation,
        result.next,
        tuple((c.path, c.line, c.end) for c in result.citations[:KEPT_CITATIONS]),
    )
