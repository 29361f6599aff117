"""`audit` lists what is wrong in an idyll's folder."""

import click

from bot.threads import inbox_messages
from bot.threads.overview import read_overview
from bot.verbs.shared.audit_checks import find_problems
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Find what is broken or stale in the folder, or named but never defined.

    Exits 1 if there is any.
    """
    overview = read_overview(session.snapshot, session.idyll.folder)
    problems = find_problems(session, overview)
    data = {"clean": not problems, "findings": inbox_messages.findings_data(problems)}
    return Reply(inbox_messages.audited(problems), data, exit_code=int(bool(problems)))
