"""The steps of a round in which the steward's model thinks.

Words are heard before the verdicts are given, since those must follow from what is read in them. All else that is new
is thought about after. So a remark costs one call, and a second only if it turns a verdict.
"""

from dataclasses import replace

from bot.core import paths
from bot.core.idyll import Ask, Idyll, Measure
from bot.core.result import Report
from bot.llm.client import NO_KEY
from bot.llm.messages import ModelError
from bot.progress.advice import Advice
from bot.progress.progress import Progress, with_advice
from bot.steward import messages
from bot.steward.answering import answer
from bot.steward.failures import failures_on, fall_behind, note_failure, say_they_wait
from bot.steward.memory import follow_move, keep_row, row_of
from bot.steward.news import News, gather_news
from bot.steward.starter import lacks_criteria
from bot.steward.thinking import Occasion, think
from bot.steward.thought import Rejected
from bot.steward.unasked import drafts_of, proposal_of
from bot.steward.unheard import keep_critiques, unheard_words
from bot.sync.context import Context
from bot.sync.verified import ADVICE_TABLE, progress_of
from bot.verify.verifier import SKIPPED
from bot.work.planned_files import with_ticks

MOST_WORDS = 10
"""How many remarks one thought deals with."""
MOST_THOUGHTS = 3


def hear_words(context: Context) -> None:
    """Answer the new words, and record what they say."""
    for idyll in context.idylls:
        for former in context.lineage.folders_of(idyll.folder)[1:]:
            follow_move(context.ledger, idyll.folder, former)
        if _is_listening(context, idyll):
            with context.writer.recording_failures():
                _hear(context, idyll)


def think_ahead(context: Context) -> None:
    """Think about whatever else is new, and put the advice and the drafts where the later steps find them."""
    for progress in context.verified.progress:
        if progress.idyll.settings.steward != "off":
            with context.writer.recording_failures():
                _think_ahead(context, progress)
            with context.writer.recording_failures():
                _publish(context, progress)


def _has_model(context: Context) -> bool:
    return context.verifier.judge.model_client.available


def _is_listening(context: Context, idyll: Idyll) -> bool:
    """A local round leaves HEAD alone, so it can't record what words say. `idyll steward` can."""
    can_record = context.github.connected or context.reconciler.worktree or context.options.dry_run
    return idyll.settings.steward != "off" and _has_model(context) and bool(can_record)


def _hear(context: Context, idyll: Idyll) -> None:
    if row_of(context.ledger, idyll.folder).responses:
        answer(context, idyll)
    for _ in range(MOST_THOUGHTS):
        row = row_of(context.ledger, idyll.folder)
        words = unheard_words(context, idyll)
        if row.responses or not words:
            return
        if lacks_criteria(idyll):
            say_they_wait(context, idyll, messages.NO_CRITERIA)
            return
        words = words[:MOST_WORDS]
        if failures_on(row, words):  # One remark at a time, so that it can't take the others down with it.
            words = words[:1]
        progress = _last_progress(context, idyll)
        if not _think(context, replace(_occasion(context, progress, _news(context, progress)), words=words)):
            return
    context.left_work = context.left_work or bool(unheard_words(context, idyll))


def _think_ahead(context: Context, progress: Progress) -> None:
    idyll = progress.idyll
    row = row_of(context.ledger, idyll.folder)
    if not _has_model(context):
        is_current = context.github.connected and progress.advice and not progress.advice.behind
        if is_current and (_news(context, progress).changes or unheard_words(context, idyll)):
            fall_behind(context, progress, NO_KEY)
        return
    words_come_first = _is_listening(context, idyll) and unheard_words(context, idyll)
    if idyll.settings.steward == "work":
        keep_critiques(context, idyll)
    if words_come_first or row.responses or lacks_criteria(idyll):
        return
    if (context.options.last or not progress.measuring) and (news := _news(context, progress)).changes:
        _think(context, _occasion(context, progress, news))


def _think(context: Context, occasion: Occasion) -> bool:
    """Return whether a usable reply came."""
    try:
        think(context, occasion)
    except (Rejected, ModelError) as error:
        note_failure(context, occasion, error)
        return False
    return True


def _publish(context: Context, progress: Progress) -> None:
    folder = progress.idyll.folder
    row = row_of(context.ledger, folder)
    verified = context.verified
    advised = with_advice(progress, context.ledger.table(ADVICE_TABLE, Advice).get(folder), verified.base)
    all_progress = list(verified.progress)
    all_progress[all_progress.index(progress)] = advised
    context.verified = replace(verified, progress=all_progress)
    if row.edits:
        context.verified = replace(context.verified, drafts=drafts_of(context, verified.state))
    if row.rules:
        for lesson in row.rules:
            context.reconciler.apply(proposal_of(lesson, context.verifier.scope(progress.idyll, verified.base)))
        keep_row(context.ledger, folder, replace(row, rules=()))


def _news(context: Context, progress: Progress) -> News:
    return gather_news(context, progress, row_of(context.ledger, progress.idyll.folder))


def _last_progress(context: Context, idyll: Idyll) -> Progress:
    """Return where an idyll stands, with the last verdict of each criterion that would cost a call or a job."""
    base = context.base
    free = [criterion.id for criterion in idyll.criteria if isinstance(criterion.procedure, Measure | Ask)]
    checked = context.verifier.verify(idyll, base, free)
    results = {criterion.id: checked.results.get(criterion.id, SKIPPED) for criterion in idyll.criteria}
    proposed = context.branches.state_of(paths.STATE_BRANCH).pending
    reports = [Report(idyll, checked.today, results)]
    library = context.verifier.library
    on_github = context.github.connected
    return progress_of(reports, base, library, context.ledger, context.repository, proposed, on_github)[0]


def _occasion(context: Context, progress: Progress, news: News) -> Occasion:
    """The lists are shown as the standing pull request has them, since the steward's edits to them go there."""
    base = context.base
    idyll = progress.idyll
    state = context.branches.state_of(paths.STATE_BRANCH)
    drafts = drafts_of(context, state)
    drafted = state.start.with_changes(drafts)
    files = base.with_changes(drafts)
    if (inbox := context.branches.state_of(paths.INBOX_BRANCH)).pending:
        files = files.with_changes(base.changes_to(inbox.start))
    lists = {path: drafted.files.get(path) for path in map(idyll.path, (*paths.LISTS, paths.MEMORY))}
    files = with_ticks(files.with_changes(lists), context.ledger)
    return Occasion(progress, drafted, files, news)
