"""Says in plain words what to do about a gap."""

from bot.core.doc import Command, Line
from bot.core.idyll import Ask, Criterion, Measure, Nested, Run
from bot.core.quantity import show
from bot.core.result import Reason, Result
from bot.core.text import day_name
from bot.core.times import is_time_target
from bot.progress.progress import Progress

_FAULTS = (Reason.CANT_RUN, Reason.TIMEOUT, Reason.NO_NUMBER, Reason.UNREADABLE, Reason.AMBIGUOUS)
"""The advice for these, such as "Install it", makes no sense without its cause."""
WRITE_CRITERIA: Line = (
    "Say in IDEAL.md what must hold for the goal to be met. With a model key, ",
    Command("sharpen"),
    " drafts it.",
)


def first_gap_step(progress: Progress) -> Line:
    """Say what to do about the first gap. It is empty if there is none."""
    if question := progress.question:
        return gap_step(question.criterion, progress)
    if not progress.idyll.criteria:
        return WRITE_CRITERIA
    return ""


def gap_step(criterion: Criterion, progress: Progress, workable: bool = False) -> Line:
    """Say what to do about a criterion. `workable` is true if a worker could do it."""
    result = progress.report.results[criterion.id]
    name = f"“{criterion.title.rstrip('.')}”"
    if criterion.id in progress.stalls:
        return f"Work on {name} has stalled. Try other ways: ", Command(f"diverge 3 --for {criterion.id}"), "."
    for experiment in progress.open_experiments:
        if experiment.criterion == criterion.id and result.reason is Reason.GAP:
            until = day_name(experiment.until, progress.report.today)
            return f"Keep to “{experiment.what}” until {until}, and go on recording."
    if result.next:
        return advice_on(criterion, result)
    if result.reason not in (Reason.GAP, Reason.MET):
        return f"Get a verdict on {name}. {result.explanation}"
    return f"{_aim(criterion, result, name)} {_means(criterion, workable)}".rstrip()


def advice_on(criterion: Criterion, result: Result) -> str:
    """Return a result's own advice, with the criterion that it is about."""
    procedure = criterion.procedure
    if isinstance(procedure, Ask) and procedure.question and result.next.startswith(procedure.question):
        return result.next
    advice = result.next
    if result.reason in _FAULTS or advice.startswith("Did you mean"):
        advice = f"{result.explanation} {advice}"
    return f"For “{criterion.title.rstrip('.')}”: {advice}"


def _aim(criterion: Criterion, result: Result, name: str) -> str:
    if result.satisfied:
        return f"Improve {name} further."
    if result.gap and not is_time_target(criterion.target):
        return f"Close the gap of {show(result.gap, result.unit)} in {name}."
    if isinstance(criterion.procedure, Run) and not criterion.target:
        return f"Make the command of {name} succeed."
    if isinstance(criterion.procedure, Nested):
        return f"Work on the idyll in `{criterion.procedure.folder}`."
    return f"Make {name} hold."


def _means(criterion: Criterion, workable: bool) -> str:
    if isinstance(criterion.procedure, Measure) and criterion.procedure.statistic not in ("count", "sum"):
        return f'To test a change of yours: `idyll try "..." --for {criterion.id} --until 2w`.'
    if workable:
        return "`idyll work` gives it to a worker."
    return ""
