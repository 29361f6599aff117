"""What the steward says of its work: why a task waits, why it closed a candidate, and what it added to one."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.doc import Block, Doc, Pre, Ref
from bot.core.errors import IdyllError
from bot.core.github import Pull
from bot.core.snapshot import Snapshot
from bot.core.text import closing_quote, listing, one_line
from bot.goal.worker import Worker
from bot.progress.attempts import Attempt
from bot.progress.progress import Progress
from bot.threads.overview import read_overview
from bot.work.job import Job, JobResult
from bot.work.loop_messages import tries_table
from bot.work.tasks import Task
from bot.work.work_state import WorkState

MOST_REASONS = 4
WORKING = "The steward is at work."
BASE_UNMEASURED = (
    "The steward is waiting. The default branch hasn't been measured yet. If that lasts, see the `measure` job's log."
)
NO_WORKER = "No worker can take the next task. Add one to registers/workers/, or set ANTHROPIC_API_KEY."
STALLED = "The last attempts got nowhere. Keep clear of what was tried and did not work."
SO_FAR = "Your earlier work is in this copy, and waits to be merged. Go on from it"


@dataclass(frozen=True)
class Obstacle:
    """Why no job starts on a task."""

    sentence: str
    is_trouble: bool = False
    for_a_person: str = ""
    """The task's name, if only a person can move it. All of these share one sentence."""
    paused: str = ""
    """The task's name, if it is paused. In the status, all of these share one sentence too."""


STARTED = Obstacle("A job has started.")
UNDER_WAY = Obstacle("")
FOR_REVIEW = Obstacle("What was done waits for your review.")


def until_tomorrow(why: str) -> Obstacle:
    return Obstacle(f"{why} It goes on tomorrow.")


def for_a_person(task: Task) -> Obstacle:
    return Obstacle("", for_a_person=_name(task))


def dismissed(task: Task) -> Obstacle:
    return Obstacle(f"The task for {_name(task)} was closed.")


def assigned(task: Task) -> Obstacle:
    return Obstacle(f"The task for {_name(task)} is assigned.")


def no_verdict(task: Task) -> Obstacle:
    return Obstacle(f"`{task.criterion}` has no verdict just now.")


def paused(task: Task, last: Attempt) -> Obstacle:
    ending = f"The last ended with {closing_quote(one_line(last.note, 200))}"
    advice = f"Change its worker's file to have it tried again, or ask for `idyll diverge 3 --for {task.id}`."
    return Obstacle(f"{_paused_sentence([_name(task)])} {ending} {advice}", is_trouble=True, paused=_name(task))


def _paused_sentence(names: Sequence[str]) -> str:
    return f"Work on {listing(names)} is paused: other approaches got nowhere too."


def unmeasured(pull: Pull) -> Obstacle:
    sentence = f"PR {pull.number} can't be checked: its `measure` job keeps failing, and the log says why."
    return Obstacle(sentence, is_trouble=True)


def not_handed_over(worker: Worker, why: str) -> Obstacle:
    return Obstacle(f"A task couldn't be handed to `{worker.name}`. {why} It is tried again daily.", is_trouble=True)


def agents_pull_fails(worker: Worker, pull: Pull) -> Obstacle:
    advice = "Only a person can send it back: request changes there."
    return Obstacle(f"PR {pull.number} by `{worker.name}` fails the gate. {advice}", is_trouble=True)


def still_assigned(task: Task, worker: Worker) -> str:
    advice = "Unassign it, and it is asked again."
    return f"`{worker.name}` is still assigned to the task for {_name(task)}, and has no pull request open. {advice}"


def cannot_start(error: IdyllError) -> Obstacle:
    return Obstacle(one_line(str(error), 300), is_trouble=True)


def no_candidate_came(task: Task, worker: Worker) -> Obstacle:
    return Obstacle(f"`{worker.name}` has had {_name(task)}, and no pull request came of it.")


def _name(task: Task) -> str:
    if task.brief.subject:
        return f"“{task.brief.subject}”"
    return f"`{task.id}`"


def work_state(working: bool, obstacles: Sequence[Obstacle], progress: Progress, files: Snapshot) -> WorkState:
    """Say that the steward is at work, or why it has stopped."""
    trouble = tuple(dict.fromkeys(obstacle.sentence for obstacle in obstacles if obstacle.is_trouble))
    if working:
        return WorkState(WORKING, trouble)
    others = [obstacle for obstacle in obstacles if not obstacle.paused]
    reasons = [obstacle.sentence for obstacle in sorted(others, key=lambda obstacle: not obstacle.is_trouble)]
    if names := [obstacle.paused for obstacle in obstacles if obstacle.paused]:
        reasons.insert(0, _paused_sentence(names))
    if personal := [obstacle.for_a_person for obstacle in obstacles if obstacle.for_a_person]:
        reasons.append(f"Only a person can move {listing(personal)}.")
    reasons += _beyond_tasks(progress, files)
    if shown := list(dict.fromkeys(filter(None, reasons)))[:MOST_REASONS]:
        return WorkState(" ".join(["The steward is waiting.", *shown]), trouble)
    return WorkState("The steward has no work left: every criterion holds, and nothing is planned.")


def _beyond_tasks(progress: Progress, files: Snapshot) -> list[str]:
    """Return what keeps an idyll from being done, and is no task."""
    overview = read_overview(files, progress.idyll.folder)
    reasons = []
    if not progress.report.results:
        reasons.append("The goal has no criteria yet.")
    for criterion, result in progress.report:
        if result.satisfied:
            continue
        if criterion.hidden:
            reasons.append("A held-out criterion doesn't hold, and no worker is told of those.")
        elif criterion.procedure.method == "idyll":
            reasons.append(f"`{criterion.id}` is another idyll's work.")
        elif result.transient:
            reasons.append(f"`{criterion.id}` has no verdict just now.")
    if numbers := [str(item.number) for item in overview.untriaged]:
        reasons.append(f"The inbox waits for `idyll triage`: item {listing(numbers)}.")
    if overview.waiting:
        reasons.append("An action waits for your review.")
    return reasons


def added_to_candidate(job: Job, result: JobResult, task_number: int) -> Doc:
    """Return the note in a candidate's description on the latest that was added for one task."""
    subject = job.brief.subject
    if job.brief.gap:
        subject = subject or job.brief.gap.title
    blocks: list[Block] = [f"Then `{job.worker.name}` worked on: {subject}", Pre(result.message[:2000])]
    blocks += tries_table(result)
    if job.loop:
        blocks.append("This is its latest turn. The commits list the tries of each.")
    if task_number and job.brief.topic:
        blocks.append(("Closes ", Ref(task_number)))
    if job.criterion:
        blocks.append(job.aim.line)
    return blocks
