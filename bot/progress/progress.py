"""Where one idyll stands: everything that the status issue, STATE.md and a brief are drawn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from bot.core import paths
from bot.core.idyll import Idyll
from bot.core.result import Reason, Report
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.progress.advice import Advice
from bot.progress.aim import Aim
from bot.progress.attempts import Attempt, read_attempts, with_pending
from bot.progress.experiments import Experiment, experiment_attempts, read_experiments
from bot.progress.history import History, PastVerdict
from bot.progress.lineage import Lineage
from bot.progress.own_grades import grade_lines, read_own_grades, regraded
from bot.progress.renames import demands_the_same
from bot.progress.stalls import is_stalled, with_attempt_counts
from bot.progress.trends import Trends, trends
from bot.records.library import Library
from bot.verify.question import Question, questions


@dataclass(frozen=True)
class Progress:
    checked: Report
    """This round's results, transient ones included."""
    report: Report
    """The same, with the last real result in place of each transient one."""
    new_verdicts: Sequence[PastVerdict]
    """The verdicts that the ledger doesn't have yet."""
    history: History
    """The past verdicts, including the news."""
    attempts: Sequence[Attempt]
    """The attempts on record, each with a person's own grade if it has one."""
    experiments: Sequence[Experiment]
    trends: Trends
    lineage: Lineage
    record: Sequence[Attempt]
    """The lines of ATTEMPTS.md, then those on their way there."""
    advice: Advice | None = None
    """What the steward last made of it, if it has a model."""

    @property
    def idyll(self) -> Idyll:
        return self.report.idyll

    @property
    def measuring(self) -> bool:
        """Whether a command has been ordered and isn't back."""
        return any(result.reason is Reason.PENDING for _, result in self.checked)

    @property
    def question(self) -> Question | None:
        return next(iter(questions(self.report)), None)

    @property
    def open_experiments(self) -> list[Experiment]:
        return [experiment for experiment in self.experiments if experiment.until > self.report.today]

    @property
    def stalls(self) -> list[str]:
        """The ids of the open criteria on which work is paused."""
        return [
            question.criterion.id
            for question in questions(self.report)
            if is_stalled(question.criterion, question.result, self.attempts, self.history)
        ]

    @property
    def valid_until(self) -> date | None:
        return min((result.valid_until for _, result in self.report if result.valid_until), default=None)


def assess(
    checked: Report,
    snapshot: Snapshot,
    library: Library,
    lineage: Lineage,
    past: Sequence[PastVerdict] = (),
    pending: Iterable[Attempt] = (),
) -> Progress:
    """Work out where an idyll stands from this round's report and its past.

    `past` holds every idyll's verdicts. `pending` holds the attempts that were graded but haven't reached ATTEMPTS.md.
    """
    folder = checked.idyll.folder
    stored = History(lineage.verdicts(folder, past))
    head = "".join(snapshot.commits[:1])
    news = stored.news(checked, head)
    report = stored.without_transients(checked)
    history = History([*stored.verdicts, *news])

    scope = Scope(checked.idyll, snapshot, checked.today)
    experiments = [_under_present_name(experiment, checked.idyll, lineage) for experiment in read_experiments(scope)]
    written = read_attempts(snapshot.text(checked.idyll.path(paths.ATTEMPTS)))
    from_experiments = experiment_attempts(experiments, written, scope, history, library)
    record = [lineage.attempt(folder, attempt) for attempt in with_pending(written, [*from_experiments, *pending])]
    own_grades = read_own_grades(snapshot, folder)
    record = with_pending(record, grade_lines(record, own_grades))
    attempts = regraded(record, own_grades)
    news = with_attempt_counts(news, attempts)
    history = History([*stored.verdicts, *news])
    all_trends = trends(report, history, lineage.edits(folder))
    return Progress(checked, report, news, history, attempts, experiments, all_trends, lineage, record)


def with_advice(progress: Progress, advice: Advice | None, snapshot: Snapshot) -> Progress:
    """Add the steward's advice, and its grades of the experiments that haven't reached ATTEMPTS.md."""
    if not advice or progress.idyll.settings.steward == "off":
        return progress
    grades = {attempt.key: attempt for attempt in advice.grades}
    for attempt in read_attempts(snapshot.text(progress.idyll.path(paths.ATTEMPTS))):
        grades.pop(attempt.key, None)
    record = [grades.get(attempt.key, attempt) for attempt in progress.record]
    attempts = regraded(record, read_own_grades(snapshot, progress.idyll.folder))
    return replace(progress, advice=advice, record=record, attempts=attempts)


def _under_present_name(experiment: Experiment, idyll: Idyll, lineage: Lineage) -> Experiment:
    """Return an experiment with its criterion's present id, and with the present wording if only the title changed."""
    criterion = idyll.get(lineage.aim(Aim(idyll.folder, experiment.criterion)).id)
    if not criterion or experiment.wording == criterion.fingerprint:
        return experiment
    experiment = replace(experiment, criterion=criterion.id)
    tried = lineage.worded(idyll.folder, experiment.wording)
    if tried and demands_the_same(tried, criterion):
        return replace(experiment, wording=criterion.fingerprint)
    return experiment
