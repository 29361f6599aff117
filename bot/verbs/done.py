import click

from bot.threads import inbox_messages as words
from bot.threads.overview import read_overview
from bot.verbs.audit import findings
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Ask whether the idyll is done: its criteria hold, nothing is planned or untriaged, and the audit is clean.

    Exits 0 if so, and 1 if stopping now would be stopping early.
    """
    grown, report = read_overview(session.snapshot, session.idyll.folder), session.report
    found = findings(session, grown)
    holds = {"criteria": report.satisfied, "settled": not grown.unsettled, "audit": not found}
    done = all(holds.values())
    data: dict[str, object] = {"done": done, "state": "done" if done else "stopped early", "conditions": holds}
    data |= {"items": words.items_data(grown.open_items), "findings": words.findings_data(found)}
    return Reply(words.conclusion(report, grown, found), data, exit_code=int(not done))
