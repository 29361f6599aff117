"""Runs the steward's steps of a round for `idyll steward`, on the local branches."""

from pathlib import Path

from bot.adapters import checkout
from bot.cli.output import progress as show_progress
from bot.cli.rounds import Setup, local_runner, locally
from bot.core.doc import Block, titled
from bot.core.errors import IdyllError
from bot.core.paths import STATE_BRANCH
from bot.core.said import said_paths
from bot.progress.opening import opening, opening_data
from bot.render.terminal import terminal
from bot.rounds.round import STEWARDS_STEPS, run_round
from bot.rounds.summary import writes_data
from bot.steward.agenda import agenda_in_round
from bot.sync.context import Context, RoundOptions
from bot.verbs.shared.session import Reply, Session

NO_MODEL = "No words were read: that needs a model, and ANTHROPIC_API_KEY isn't set."


def steward_here(root: Path, session: Session, dry_run: bool) -> Reply:
    """Exit with 1 if the steward couldn't catch up."""
    idyll = session.idyll
    options = RoundOptions(path=idyll.folder, dry_run=dry_run)
    with checkout.exclusive(root, show_progress):
        setup = Setup(options, session.verifier.clock.pinned, live=local_runner(root), judge=session.verifier.judge)
        context = locally(root, setup)
        if not any(each.folder == idyll.folder and each.settings.steward != "off" for each in context.idylls):
            raise IdyllError("The steward works from the last commit. Commit this first.", idyll.path())
        _require_committed_words(session, context)
        if not dry_run:
            context.reconciler.worktree = checkout.Checkout(root, context.base)
        run_round(context, STEWARDS_STEPS)
    return _reply(context, idyll.folder)


def _require_committed_words(session: Session, context: Context) -> None:
    """Raise before a call is paid for that wouldn't read them."""
    missing = [path for path in said_paths(session.snapshot, session.idyll.folder) if path not in context.base]
    if missing and context.verifier.judge.model_client.available:
        fix = "Commit them first. If Git ignores contact/, take it out of .gitignore."
        raise IdyllError(f"These words can't be read: the steward works from the last commit. {fix}", missing[0])


def _reply(context: Context, folder: str) -> Reply:
    writer = context.writer
    for broken in context.verified.broken:
        if broken.folder == folder:
            raise broken.error
    [progress] = [each for each in context.verified.progress if each.idyll.folder == folder]
    agenda = agenda_in_round(context, progress)
    problems = [*writer.mistakes, *writer.refusals, *writer.interruptions]
    standing = opening(progress, agenda)
    if context.options.dry_run and context.replies:  # Its verdicts lack the readings that the replies show.
        standing = standing[1:]
    doc: list[Block] = [*context.replies, *standing, *titled("Not done", problems)]
    if not context.verifier.judge.model_client.available:
        doc.append(NO_MODEL)
    if context.options.dry_run:
        doc.append("This was a dry run, so nothing was written.")
    elif context.repository.tip(STATE_BRANCH) not in (context.verified.state.tip, context.verified.sha):
        doc.append(f"`git merge {STATE_BRANCH}` accepts the state.")
    data = {**opening_data(progress, agenda), "reply": terminal(context.replies), **writes_data(writer)}
    is_behind = bool(progress.advice and progress.advice.behind)
    return Reply(doc, data, exit_code=int(is_behind or bool(problems)))
