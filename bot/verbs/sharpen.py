"""`sharpen`: procedure lines for a prose criterion, or a first set of criteria, as a proposal."""

import click

from bot.core import paths
from bot.core.effects import Proposal
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Judged
from bot.core.snapshot import Snapshot
from bot.core.text import digest
from bot.llm.client import NO_KEY
from bot.llm.messages import ModelError
from bot.render.records import summary_data
from bot.steward import sharpen_messages as words
from bot.steward.sharpen import Sharpening, records_of, sharpen
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verify.question import questions


@click.command(cls=Verb, starts_from_head=True)
@click.argument("id", required=False)
@pass_session
def command(session: Session, id: str | None) -> Reply:
    """Propose procedure lines for a prose criterion, or criteria for a goal that has none.

    Without ID: the first prose criterion that doesn't hold, else the first.
    """
    old, scope, folder = _chosen(session, id), session.scope, session.idyll.folder
    if not session.verifier.judge.model_client.available:
        summary = records_of(scope, session.verifier.library)
        data = words.data(Sharpening([], "", problem=NO_KEY), None) | {"records": summary_data(summary)}
        return Reply(words.by_hand(old, summary, scope), data, exit_code=2)
    try:
        made = sharpen(old, _committed(session), scope, session.verifier)
    except ModelError as error:
        raise IdyllError(f"Nothing is proposed. {error}") from error
    if not made.edited:
        return Reply(words.nothing(old, made, scope), words.data(made, None), exit_code=1)
    branch = paths.proposal_branch("sharpen", old.id if old else "criteria", folder)
    changes, basis = {scope.idyll.path(): made.edited.data}, digest(*(c.wording for c in made.edited.criteria))
    proposal = Proposal(branch, words.title(old, scope), changes, words.pull_request(old, made), basis)
    return Reply(words.proposed(old, made), words.data(made, branch), [proposal])


def _chosen(session: Session, id: str | None) -> Criterion | None:
    """None if the goal has no criteria."""
    idyll = session.idyll
    prose = [criterion for criterion in idyll.criteria if isinstance(criterion.procedure, Judged)]
    if id:
        if (named := idyll.find(id)) not in prose:
            line = f"`{named.procedure.method}:` line"
            raise IdyllError(f"`{named.id}` already has its {line}. Edit it here.", idyll.path(), named.line)
        return named
    if idyll.criteria and not prose:
        raise IdyllError("There is nothing to sharpen: every criterion already says how it is checked.")
    if len(prose) > 1:
        report = session.verifier.verify(idyll, session.snapshot, [criterion.id for criterion in prose])
        prose = [question.criterion for question in questions(report)] or prose
    return next(iter(prose), None)


def _committed(session: Session) -> bytes:
    """IDEAL.md as the branch will start from it. In a shell that is HEAD's, so no unsaved edit is carried along."""
    snapshot, path = session.snapshot, session.idyll.path()
    if snapshot.directory:
        head = session.repository.resolve("HEAD")
        snapshot = session.repository.snapshot(head) if head else Snapshot()
        if path not in snapshot or snapshot.text(path) != session.snapshot.text(path):
            raise IdyllError("This has changes that aren't committed. Commit them, then sharpen it.", path)
    return snapshot.read(path)
