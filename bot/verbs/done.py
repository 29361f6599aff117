"""`done` says whether anything is left to do in an idyll."""

import click

from bot.threads import inbox_messages
from bot.threads.overview import read_overview
from bot.verbs.shared.audit_checks import find_problems
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verbs.shared.subject import planned


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Ask whether the idyll is done: its criteria hold, nothing is planned or untriaged, and the audit is clean.

    Exits 0 if so, and 1 if stopping now would be stopping early.
    """
    overview = read_overview(planned(session), session.idyll.folder)
    report = session.progress.checked
    problems = find_problems(session, overview)

    conditions = {"criteria": report.satisfied, "settled": overview.is_settled(report), "audit": not problems}
    done = all(conditions.values())
    state = "stopped early"
    if done:
        state = "done"
    data = {
        "done": done,
        "state": state,
        "conditions": conditions,
        "items": inbox_messages.items_data(overview.open_items),
        "steps": inbox_messages.steps_data(overview.open_steps(report)),
        "findings": inbox_messages.findings_data(problems),
    }
    return Reply(inbox_messages.conclusion(report, overview, problems), data, exit_code=int(not done))
