"""One thought of the steward's: gather the situation, ask the model, check and try its reply, and save it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.core import paths
from bot.core.effects import SetRow
from bot.core.said import Said
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line
from bot.llm.file_tools import as_data, reading_tools
from bot.progress.advice import Advice
from bot.progress.attempts import Attempt, read_attempts
from bot.progress.progress import Progress
from bot.render.terminal import terminal
from bot.steward import messages
from bot.steward.answering import answer, rehearsal_in
from bot.steward.deeds import Outcome
from bot.steward.limits import Limits
from bot.steward.memory import Edit, StewardRow, keep_advice, keep_row, row_of
from bot.steward.news import News, is_recent
from bot.steward.prompt import SCHEMA, SYSTEM
from bot.steward.reply import ReplyChecker
from bot.steward.reviews import review_observations
from bot.steward.shown_files import stewards_files
from bot.steward.situation import Situation
from bot.steward.thought import Deed, Heard, Rejected, Response, Thought, Voice
from bot.steward.unasked import STEWARD, edits_of
from bot.sync.context import Context
from bot.work.brief import without_hidden_ids
from bot.work.daily_jobs import jobs_left, why_no_job_today
from bot.work.queue import JobQueue
from bot.work.rows import JOBS_TABLE


@dataclass(frozen=True)
class Occasion:
    """Why the steward thinks, and the files that it works from."""

    progress: Progress
    drafted: Snapshot
    """The files as the standing pull request would leave them."""
    files: Snapshot
    """The same, with the records that wait on the inbox branch."""
    news: News
    words: Sequence[Heard] = ()


@dataclass(frozen=True)
class _Tried:
    """A reply that passed every check, and what its verbs and edits come to."""

    thought: Thought
    responses: Sequence[Response]
    outcomes: Sequence[Outcome]
    edits: Sequence[Edit]


def think(context: Context, occasion: Occasion) -> None:
    """Think once, and carry out what the words call for. Raise Rejected or ModelError, having changed nothing."""
    idyll = occasion.progress.idyll
    row = row_of(context.ledger, idyll.folder)
    situation = _situation(context, occasion, row)
    missed_before = context.measurements.missed
    try:
        tried = _ask(context, occasion, situation, "")
    except Rejected as fault:
        tried = _ask(context, occasion, situation, str(fault))

    _save(context, occasion, row, tried)
    if not context.options.last and context.measurements.missed > missed_before:
        return  # A verb needs a measurement, so the round that has it runs the verbs again.
    answer(context, idyll, tried.outcomes)


def _ask(context: Context, occasion: Occasion, situation: Situation, fault: str) -> _Tried:
    idyll = situation.idyll
    blocks = list(situation.blocks)
    if fault:
        why = as_data("(why)", without_hidden_ids(idyll, fault))
        blocks.append(f"Your last reply was thrown away. Give it again, mended.\n{why}")
    tools = reading_tools(situation.files, situation.files.paths)
    reply = context.verifier.judge.model_client.ask(idyll.settings, SYSTEM, blocks, SCHEMA, tools)

    limits = Limits(idyll, occasion.files, _why_no_jobs(context, occasion))
    thought = ReplyChecker(situation, limits).thought_of(reply)
    edits = edits_of(context, idyll, thought, occasion.drafted)
    responses = [response for response in thought.responses if response.heard.voice is not Voice.NOTE]
    rehearsal = rehearsal_in(context, idyll)
    outcomes = [rehearsal.run(response.deeds, response.heard.said) for response in responses]
    _require_room_for_jobs(context, outcomes)
    return _Tried(thought, responses, outcomes, edits)


def _require_room_for_jobs(context: Context, outcomes: Sequence[Outcome]) -> None:
    effects = [effect for outcome in outcomes for effect in outcome.effects]
    jobs = sum(isinstance(effect, SetRow) and effect.table == JOBS_TABLE for effect in effects)
    if jobs > (left := jobs_left(context.ledger, context.now.date())):
        raise Rejected(f"That would start {jobs} jobs, and the day allows only {left} more.")


def _save(context: Context, occasion: Occasion, row: StewardRow, tried: _Tried) -> None:
    """Save the reply before anything is done about it."""
    thought = tried.thought
    folder = occasion.progress.idyll.folder
    advice = thought.advice
    if tried.edits:
        advice = replace(advice, drafts=digest(*(edit.text for edit in tried.edits)))
    if occasion.news.unread_notes:
        advice = replace(advice, notices=(*advice.notices, messages.unread_notes(occasion.news.unread_notes)))
    closed = {step.id for step in (*thought.done_steps, *thought.dropped_steps)}
    own_steps = [id for id in (*row.own_steps, *(step.id for step in thought.new_steps)) if id not in closed]
    new_row = StewardRow(
        seen=occasion.news.seen,
        wake_on=thought.wake_on,
        own_steps=tuple(own_steps[-50:]),
        responses=tuple(tried.responses),
        edits=(*row.edits, *tried.edits),
        rules=(*row.rules, *(lesson for lesson in thought.lessons if lesson.rule)),
    )
    keep_row(context.ledger, folder, new_row)
    keep_advice(context.ledger, folder, advice)
    context.reconciler.save_ledger()


def _situation(context: Context, occasion: Occasion, row: StewardRow) -> Situation:
    progress = occasion.progress
    reviews = ""
    if context.github.connected and progress.attempts and occasion.news.seen.attempts != row.seen.attempts:
        observed = review_observations(context.view, progress.idyll)
        reviews = "\n".join(f"{review.source}: {one_line(review.said, 300)}" for review in observed)
    return Situation(
        progress=progress,
        files=stewards_files(progress, occasion.files, reviews),
        heard=[*occasion.words, *occasion.news.notes],
        changes=occasion.news.changes,
        own_steps=row.own_steps,
        work=_work_under_way(context, progress),
        audit=_audit(context, progress),
        to_grade=_to_grade(context, progress),
    )


def _work_under_way(context: Context, progress: Progress) -> list[str]:
    """Only the bot's own pull requests are named, since anyone can write another's title."""
    lines = []
    for pull in context.branches.pulls:
        if pull.branch.startswith("idyll/") and not pull.fork and pull.branch != paths.STATE_BRANCH:
            lines.append(f"Pull request {pull.number} is open: {pull.title}")
    for row in JobQueue(context).rows():
        job = row.job
        if job.brief.folder == progress.idyll.folder and row.stage != "back":
            lines.append(f"`{job.worker.name}` is working on: {job.title or job.criterion or job.brief.topic}")
    return lines


def _audit(context: Context, progress: Progress) -> str:
    with suppress(Rejected):
        said = Said("", progress.report.today, STEWARD, "")
        return terminal(rehearsal_in(context, progress.idyll).run_one(Deed("audit"), said)[0])
    return ""


def _to_grade(context: Context, progress: Progress) -> list[Attempt]:
    """Return the results of experiments that neither the steward has graded nor a person has merged."""
    written = read_attempts(context.base.text(progress.idyll.path(paths.ATTEMPTS)))
    advice = progress.advice or Advice(progress.report.today)
    known = {attempt.key for attempt in (*written, *advice.grades)}
    visible = {criterion.id for criterion in progress.idyll.criteria if not criterion.hidden}
    results = [attempt for attempt in progress.record if attempt.key.startswith("result-")]
    return [attempt for attempt in results if attempt.key not in known and attempt.criterion in visible]


def _why_no_jobs(context: Context, occasion: Occasion) -> str:
    if not context.github.connected:
        return "In a shell you start no worker. Give the line as `offer`."
    if not all(is_recent(heard.said.day, occasion.progress.report.today) for heard in occasion.words):
        return "Some of these words are too old to start a worker. Give the line as `offer`."
    return why_no_job_today(context.ledger, occasion.progress.idyll, context.now.date())
