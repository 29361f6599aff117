"""`sharpen` proposes procedure lines for a prose criterion, or a first set of criteria."""

import click

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Judged
from bot.core.snapshot import Snapshot
from bot.llm.client import NO_KEY
from bot.llm.messages import ModelError
from bot.render.records import summary_data
from bot.steward import sharpen_messages
from bot.steward.sharpen import Sharpening, records_of, sharpen
from bot.steward.sharpen_proposal import proposal_of
from bot.steward.starter import has_paragraph, lacks_criteria
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verify.question import questions


@click.command(cls=Verb, starts_from_head=True)
@click.argument("id", required=False)
@pass_session
def command(session: Session, id: str | None) -> Reply:
    """Propose procedure lines for a prose criterion, or criteria, a deadline and registers for a goal that has none.

    Without ID: the first prose criterion that doesn't hold, else the first.
    """
    criterion = _choose_criterion(session, id)
    scope = session.scope
    if not session.verifier.judge.model_client.available:
        return _without_model(session, criterion)
    try:
        sharpening = sharpen(criterion, _committed_goal(session), scope, session.verifier)
    except ModelError as error:
        raise IdyllError(f"Nothing is proposed. {error}") from error
    if not sharpening.edited:
        doc = sharpen_messages.nothing(criterion, sharpening, scope)
        return Reply(doc, sharpen_messages.data(sharpening, None), exit_code=1)

    proposal = proposal_of(criterion, sharpening, session.idyll)
    data = sharpen_messages.data(sharpening, proposal.branch)
    return Reply(sharpen_messages.proposed(criterion, sharpening), data, [proposal])


def _without_model(session: Session, criterion: Criterion | None) -> Reply:
    """Show what the records hold, so that a person can write the lines by hand."""
    scope = session.scope
    summary = records_of(scope, session.verifier.library)
    data = sharpen_messages.data(Sharpening([], "", problem=NO_KEY), None) | {"records": summary_data(summary)}
    return Reply(sharpen_messages.by_hand(criterion, summary, scope), data, exit_code=2)


def _choose_criterion(session: Session, criterion_id: str | None) -> Criterion | None:
    """Return the prose criterion to sharpen, or None if the goal has no criteria."""
    idyll = session.idyll
    prose = [criterion for criterion in idyll.criteria if isinstance(criterion.procedure, Judged)]
    if criterion_id:
        named = idyll.find(criterion_id)
        if named not in prose:
            message = f"`{named.id}` already has its `{named.procedure.method}:` line. Edit it here."
            raise IdyllError(message, idyll.path(), named.line)
        return named

    if lacks_criteria(idyll):
        if idyll.criteria and not has_paragraph(idyll):
            raise IdyllError("This is still the blank starter. Say in a paragraph what you want.", idyll.path())
        return None
    if not prose:
        raise IdyllError("There is nothing to sharpen: every criterion already says how it is checked.")
    if len(prose) > 1:
        report = session.verifier.verify(idyll, session.snapshot, [criterion.id for criterion in prose])
        if gaps := [question.criterion for question in questions(report)]:
            return gaps[0]
    return prose[0]


def _committed_goal(session: Session) -> bytes:
    """Return the IDEAL.md that the branch starts from. In a shell it is HEAD's, so no uncommitted edit goes along."""
    path = session.idyll.path()
    if not session.snapshot.directory:
        return session.snapshot.read(path)
    committed = Snapshot()
    if head := session.repository.resolve("HEAD"):
        committed = session.repository.snapshot(head)
    if path not in committed or committed.text(path) != session.snapshot.text(path):
        raise IdyllError("This has changes that aren't committed. Commit them, then sharpen it.", path)
    return committed.read(path)
