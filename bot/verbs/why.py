import click

from bot.progress.history import History
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verbs.shared.why_text import why_data, why_doc


@click.command(cls=Verb)
@click.argument("id")
@pass_session
def command(session: Session, id: str) -> Reply:
    """Explain one verdict, with its history and what was tried."""
    criterion = session.idyll.find(id)
    progress = session.progress_in(session.verifier.verify(session.idyll, session.snapshot, [criterion.id]))
    stored = (entry for entry in session.ledger.entries() if entry.idyll == session.idyll.folder)
    entries = History([*stored, *progress.news]).of(criterion.id)
    return Reply(why_doc(criterion, progress, entries), why_data(criterion, progress, entries))
