"""What the bot says about a task that was handed to a hosted agent."""

from bot.core.doc import Doc, Link, Ref, Span, Strong
from bot.goal.worker import Worker

NO_TASK = "An agent is assigned to a task's issue, and this task has none open. Only the first three have one."
SILENT = "It opened no pull request in two days."
NEEDS_INPUT = "The workflow needs a `workflow_dispatch` trigger with an input called `brief`."


def not_assigned(worker: Worker) -> str:
    return (
        f"GitHub didn't assign `{worker.assign}`. Check that it is turned on for this repository. "
        "Copilot can be assigned only with a person's token, given to the action as `assign-token`. "
        "It must not have expired, and must be able to write to Actions, Contents, Issues and Pull requests."
    )


def refused(worker: Worker, why: str) -> Doc:
    return [(Strong("Not started."), f" The task couldn't be handed to `{worker.name}`. {why}")]


def cut_off(worker: Worker) -> Doc:
    """Say that a round ended between saving the hand-over and hearing GitHub's answer."""
    cause = f"GitHub never confirmed the hand-over to `{worker.name}`."
    return [(Strong("Not known to have started."), f" {cause} Look for its work before you ask again.")]


def not_started(worker: Worker, run_id: int, overdue: bool) -> Doc:
    request = _request_state(worker, run_id)
    if overdue:
        return [(Strong("Not started."), *request, ". It has shown no work in two days, and isn't asked again.")]
    return [(Strong("Not started yet."), *request, ". This is updated when it shows work.")]


def run_status(worker: Worker, run_id: int, state: str) -> Doc:
    run = _run_link(worker, run_id)
    if state == "in_progress":
        return [(Strong("Started."), " ", run, " is under way.")]
    if state == "success":
        return [(Strong("Finished."), " ", run, " has ended. No pull request of its names this task yet.")]
    return [(Strong("Failed."), " ", run, f" ended as `{state}`. It isn't retried.")]


def run_failed(worker: Worker, state: str) -> str:
    return f"Its run of {worker.dispatch} ended as `{state}`, with no pull request."


def opened(worker: Worker, number: int) -> Doc:
    return [(Strong("Started."), f" `{worker.name}` opened ", Ref(number), ", which is gated like any other.")]


def _request_state(worker: Worker, run_id: int) -> tuple[Span, ...]:
    if worker.assign:
        return (f" `{worker.assign}` is assigned",)
    return (" ", _run_link(worker, run_id), " is queued")


def _run_link(worker: Worker, run_id: int) -> Span:
    text = f"The run of {worker.dispatch}"
    if run_id:
        return Link(text, f"actions/runs/{run_id}")
    return Link(text, "actions")
