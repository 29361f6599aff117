from typing import Any

import click

from bot.core import paths
from bot.core.doc import Doc, Heading
from bot.core.result import Report
from bot.progress.chart import charts
from bot.progress.page import progress_data, status_page
from bot.threads.issues import thread_numbers
from bot.threads.overview import read_overview
from bot.threads.status_sections import sections, sections_data
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Show the verdicts, the next question, the trends and the open attempts."""
    progress = session.progress
    drawn = [chart for chart in charts(progress) if not session.request or chart.path in session.ledger]
    more, data = (
        _grown(session, progress.report)
        if paths.has_threads_or_inbox(session.snapshot, session.idyll.folder)
        else ((), {})
    )
    return Reply(
        [Heading(session.idyll.title), *status_page(progress, drawn, grown=more)], progress_data(progress) | data
    )


def _grown(session: Session, report: Report) -> tuple[Doc, dict[str, Any]]:
    grown = read_overview(session.snapshot, session.idyll.folder)
    threads = thread_numbers(session.github.issues, grown.folder)
    return sections(grown, report, threads), sections_data(grown, report)
