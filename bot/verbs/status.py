"""`status` shows where an idyll stands."""

from dataclasses import replace
from typing import Any

import click

from bot.core import paths
from bot.core.doc import Doc, Heading
from bot.core.repository import reaches
from bot.core.result import Report
from bot.progress.chart import charts
from bot.progress.opening import opening_data
from bot.progress.page import progress_data, status_page
from bot.progress.spend import Spend, latest_spend, spend_data, spend_sentence
from bot.steward.agenda import agenda_of, passing_pulls
from bot.threads.issues import thread_numbers
from bot.threads.overview import read_overview
from bot.threads.status_sections import sections, sections_data
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verbs.shared.subject import planned
from bot.work.work_state import work_state_of


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Show where the goal stands, the next step and what waits for you."""
    progress = session.progress
    # A comment can show only the charts that the ledger already holds.
    shown_charts = [chart for chart in charts(progress) if not session.request or chart.path in session.ledger]
    overview_doc, overview_data = _threads_and_inbox(session, progress.report)
    passing = passing_pulls(session.github.pulls, session.ledger, session.idyll.folder)
    agenda = agenda_of(progress, planned(session), passing)
    agenda = replace(agenda, waiting=(*_unmerged_candidates(session), *agenda.waiting))
    agenda = replace(agenda, work=work_state_of(session.ledger, session.idyll).sentence)
    doc = [Heading(session.idyll.title), *status_page(progress, agenda, shown_charts, register_sections=overview_doc)]
    spend = _spend(session)
    budget = session.idyll.settings.budget
    data = {**progress_data(progress), **opening_data(progress, agenda), **overview_data}
    return Reply([*doc, spend_sentence(spend, budget)], {**data, "spend": spend_data(spend, budget)})


def _unmerged_candidates(session: Session) -> list[str]:
    """Return a line for each branch that a worker left in this clone. On GitHub, candidates are pull requests."""
    repository = session.git()
    if session.request or not repository or not (head := repository.resolve("HEAD")):
        return []
    return [
        f"A worker's candidate is on `{branch}`. Merge that branch, or delete it."
        for branch, tip in repository.branches(paths.WORK_BRANCHES).items()
        if not reaches(repository, head, tip)
    ]


def _spend(session: Session) -> Spend | None:
    """Return the last day's spend on GitHub. A command in a shell has a budget of its own, and adds nothing to it."""
    unsaved = 0
    if session.request:
        unsaved = session.verifier.judge.model_client.usage.billed
    return latest_spend(session.ledger.table("spend", int), session.verifier.clock.now.date(), unsaved)


def _threads_and_inbox(session: Session, report: Report) -> tuple[Doc, dict[str, Any]]:
    """Return the sections on the idyll's threads and inbox, and their JSON. Both are empty if it has neither."""
    if not paths.has_threads_or_inbox(session.snapshot, session.idyll.folder):
        return (), {}
    overview = read_overview(session.snapshot, session.idyll.folder)
    threads = thread_numbers(session.github.issues, overview.folder)
    return sections(overview, report, threads), sections_data(overview, report)
