"""The status issue of each idyll, and its charts."""

from bot.core.doc import Doc
from bot.core.effects import Effect, EnsureIssue, SetRow, StoreFile
from bot.core.paths import IDEAL, STATE_BRANCH, has_threads_or_inbox, resolve
from bot.core.result import Report
from bot.progress import page
from bot.progress.chart import charts
from bot.progress.progress import Progress
from bot.progress.spend import Spend, latest_spend, spend_sentence
from bot.render.report import report_doc
from bot.steward.agenda import agenda_in_round
from bot.sync.context import Context
from bot.sync.markers import Marker
from bot.sync.reconciler import Plan
from bot.threads.issues import thread_numbers
from bot.threads.overview import read_overview
from bot.threads.status_sections import sections
from bot.work.planned_files import planned_files

SHOWN_TABLE = "shown"


def update_status_issues(context: Context) -> None:
    """Bring each idyll's status issue and charts up to date."""
    _note_spend(context)
    context.reconciler.apply_plan(_plan(context))


def _note_spend(context: Context) -> None:
    """Note the spend that the status issues show. Only a round with spending of its own changes it."""
    billed = context.verifier.judge.model_client.usage.billed
    if context.github.connected and (billed or context.options.job_results):
        spend = latest_spend(context.ledger.table("spend", int), context.now.date(), billed)
        context.ledger.stage(SetRow(SHOWN_TABLE, "spend", spend))


def _plan(context: Context) -> Plan:
    for progress in context.verified.progress:
        if context.options.last or not progress.measuring:
            yield _charts_and_issue(context, progress)
    for broken in context.verified.broken:
        key = f"status:{broken.folder}"
        if issue := context.issues.open.get(key):
            yield [EnsureIssue(key, issue.title, report_doc(broken), page.STATUS_BASIS)]
    for key, issue in list(context.issues.open.items()):
        if key.startswith("status:") and resolve(Marker(key).folder, IDEAL) not in context.verified.base:
            yield [EnsureIssue(key, issue.title, ["This idyll is gone."], open=False)]


def _charts_and_issue(context: Context, progress: Progress) -> list[Effect]:
    drawn = charts(progress)
    standing_number = None
    if standing := context.branches.pull_of(STATE_BRANCH):
        standing_number = standing.number
    threads = _thread_sections(context, progress.report)
    spend = spend_sentence(context.ledger.table(SHOWN_TABLE, Spend).get("spend"), progress.idyll.settings.budget)
    shown = page.status_page(progress, agenda_in_round(context, progress), drawn, context.writer.refusals, threads)
    listens = progress.idyll.settings.steward != "off"
    body = page.status_issue(shown, standing_number, spend, listens, context.verifier.judge.model_client.available)
    files = [
        StoreFile(chart.path, chart.svg, lazy=chart.moves_daily and chart.path in context.ledger) for chart in drawn
    ]
    title = page.status_title(progress.idyll)
    return [*files, EnsureIssue(f"status:{progress.idyll.folder}", title, body, page.STATUS_BASIS)]


def _thread_sections(context: Context, report: Report) -> Doc:
    files = planned_files(context)
    if not has_threads_or_inbox(files, report.idyll.folder):
        return ()
    folder = report.idyll.folder
    return sections(read_overview(files, folder), report, thread_numbers(context.issues, folder))
