"""What is said of a task that was handed to a hosted agent."""

from bot.core.doc import Doc, Link, Ref, Span, Strong
from bot.goal.worker import Worker

NO_TASK = "An agent is assigned to a task's issue, and this criterion has none open. Reopen it, or use another worker."
NEEDS_INPUT = "The workflow needs a `workflow_dispatch` trigger with an input called `brief`."


def not_assigned(worker: Worker) -> str:
    return (
        f"GitHub didn't assign `{worker.assign}`. Check that it is turned on for this repository. "
        "Copilot can be assigned only with a person's token, given to the action as `github-token`."
    )


def refused(worker: Worker, why: str) -> Doc:
    return [(Strong("Not started."), f" The task couldn't be handed to `{worker.name}`. {why}")]


def cut_off(worker: Worker) -> Doc:
    advice = "Look for its work before you ask again."
    return [
        (Strong("Not known to have started."), f" GitHub never confirmed the hand-over to `{worker.name}`. {advice}")
    ]


def not_started(worker: Worker, run: int, late: bool) -> Doc:
    asked = (f" `{worker.assign}` is assigned",) if worker.assign else (" ", _run(worker, run), " is queued")
    then = "It has shown no work in two days, and isn't asked again." if late else "This is updated when it shows work."
    return [(Strong("Not started." if late else "Not started yet."), *asked, f". {then}")]


def ran(worker: Worker, run: int, state: str) -> Doc:
    if state == "in_progress":
        return [(Strong("Started."), " ", _run(worker, run), " is under way.")]
    if state == "success":
        return [
            (Strong("Finished."), " ", _run(worker, run), " has ended. No pull request of its names this task yet.")
        ]
    return [(Strong("Failed."), " ", _run(worker, run), f" ended as `{state}`. It isn't retried.")]


def opened(worker: Worker, number: int) -> Doc:
    return [(Strong("Started."), f" `{worker.name}` opened ", Ref(number), ", which is gated like any other.")]


def _run(worker: Worker, run: int) -> Span:
    return Link(f"The run of {worker.dispatch}", f"actions/runs/{run}" if run else "actions")
