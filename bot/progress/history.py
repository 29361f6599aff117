"""An idyll's past verdicts, as the ledger keeps them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from bot.core import paths
from bot.core.idyll import Criterion, Idyll, Measure, Run
from bot.core.result import Citation, Flaw, Reason, Report, Result
from bot.core.text import digest
from bot.progress.comparison import Comparison
from bot.verify.noise import has_number

KEPT_CITATIONS = 3


@dataclass(frozen=True)
class PastVerdict:
    """A criterion's result from `day` until its next one. It is stored by field name, as a line of the ledger."""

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
    noise: Decimal | None = None
    commit: str = ""
    """The commit on which a command gave the value, or the judge its findings."""
    findings: tuple[Flaw, ...] = ()
    judgement: str = ""
    attempts: int = 0
    """How many attempts had been made at the criterion by then. Days alone can't put the two in order."""

    @property
    def result(self) -> Result:
        citations = tuple(Citation(path, line, end=end) for path, line, end in self.evidence)
        result = Result(self.reason, self.explanation, self.next, self.value, self.unit, self.gap, citations)
        return replace(result, noise=self.noise, findings=self.findings, judgement=self.judgement)

    def same_result_as(self, other: "PastVerdict") -> bool:
        """Tell whether nothing new is to be stored. Findings are stored with each judgement, to be followed from it."""
        names = ["wording", "reason", "value", "gap", "noise"]
        if self.judgement and other.judgement:
            names.append("next")
        if self.findings or other.findings:
            names.append("judgement")
        return all(getattr(self, name) == getattr(other, name) for name in names)


def scale_of(criterion: Criterion) -> str:
    """Return a digest of what a criterion measures, without its target. Values on one scale can be compared."""
    match criterion.procedure:
        case Measure() as measure:
            where = tuple((condition.field, condition.operator, condition.values) for condition in measure.where)
            parts = (measure.statistic, measure.field, measure.daily, measure.window, where, criterion.sources)
            return digest(*parts, *_calendar_of(measure))
        case Run(command):
            return digest(command)
    return ""


def _calendar_of(measure: Measure) -> tuple[str, ...]:
    """Return the further parts that a measure has. One with none keeps the digest under which its past is stored."""
    parts = [measure.period, measure.weekly]
    if measure.since:
        parts.append(measure.since.isoformat())
    if threshold := measure.threshold:
        parts.append(f"{threshold.strict} {threshold.low} {threshold.unit}")
    if measure.skip:
        parts.append(f"{measure.skip.weekdays} {measure.skip.ranges}")
    return tuple(filter(None, parts))


class History:
    """One idyll's past verdicts, oldest first."""

    def __init__(self, verdicts: Iterable[PastVerdict] = ()) -> None:
        self.verdicts = list(verdicts)
        self._by_id: dict[str, list[PastVerdict]] = {}
        for past in self.verdicts:
            self._by_id.setdefault(past.id, []).append(past)

    def of(self, criterion_id: str) -> list[PastVerdict]:
        return self._by_id.get(criterion_id, [])

    def on(self, criterion_id: str, day: date) -> PastVerdict | None:
        """Return the verdict that stood at the end of a day."""
        for past in reversed(self.of(criterion_id)):
            if past.day <= day:
                return past
        return None

    def without_transients(self, report: Report) -> Report:
        """Return the report with the last real result in place of each transient one, so an outage moves nothing."""
        results = dict(report.results)
        for criterion, result in report:
            last = self._last(criterion)
            if result.transient and last and last.wording == criterion.fingerprint:
                results[criterion.id] = last.result
        return replace(report, results=results)

    def news(self, report: Report, sha: str) -> list[PastVerdict]:
        """Return a verdict to store for each result that differs from the last. `sha` is the commit checked."""
        news = []
        for criterion, result in report:
            current = _past_verdict(report, criterion, result)
            last = self._last(criterion)
            if result.transient or (last and last.same_result_as(current)):
                continue
            if has_number(criterion, result) or result.findings:
                current = replace(current, commit=sha)
            if last and _is_regression(report.idyll, criterion, last, result):
                current = replace(current, broke_at=sha)
            news.append(current)
        return news

    def _last(self, criterion: Criterion) -> PastVerdict | None:
        return next(reversed(self.of(criterion.id)), None)


def _is_regression(idyll: Idyll, criterion: Criterion, last: PastVerdict, result: Result) -> bool:
    if last.wording != criterion.fingerprint or not Comparison(criterion, last.result, result).lost_verdict:
        return False
    return result.reason is Reason.GAP and not is_news(idyll, criterion, result)


def is_record(idyll: Idyll, path: str) -> bool:
    """Return whether a file tells what happened, and so is news and not work. Bad news is never a regression."""
    return any(paths.inside(path, idyll.path(name)) for name in (paths.CONTACT, paths.REGISTERS))


def is_news(idyll: Idyll, criterion: Criterion, result: Result) -> bool:
    """Return whether a result rests only on what a person recorded or said. The gate goes by its diff instead."""
    recorded = bool(result.inputs) and all(is_record(idyll, path) for path in result.inputs)
    disputed = any(paths.inside(path, idyll.path(paths.CORRECTIONS)) for path in result.inputs)
    return recorded or disputed or criterion.procedure.method in ("ask", "idyll")


def _past_verdict(report: Report, criterion: Criterion, result: Result) -> PastVerdict:
    return PastVerdict(
        report.today,
        report.idyll.folder,
        criterion.id,
        criterion.fingerprint,
        result.reason,
        result.value,
        result.unit,
        result.gap,
        scale_of(criterion),
        result.explanation,
        result.next,
        tuple((citation.path, citation.line, citation.end) for citation in result.citations[:KEPT_CITATIONS]),
        noise=result.noise,
        findings=result.findings,
        judgement=result.judgement,
    )
