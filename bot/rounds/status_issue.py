"""The status issue of each idyll, and its charts."""

from bot.core.doc import Doc
from bot.core.effects import Effect, EnsureIssue, StoreFile
from bot.core.paths import IDEAL, STATE_BRANCH, has_threads_or_inbox, resolve
from bot.core.result import Report
from bot.progress import page as words
from bot.progress.chart import charts
from bot.render.report import report_doc
from bot.sync.context import Context
from bot.sync.markers import Marker
from bot.sync.reconciler import Plan
from bot.threads.issues import thread_numbers
from bot.threads.overview import read_overview
from bot.threads.status_sections import sections

BASIS = "status"
"""It never changes, so a status issue that a person closed stays closed until they reopen it."""


def update_status_issues(context: Context) -> None:
    """Bring each idyll's status issue and charts up to date."""
    context.reconciler.apply_plan(_plan(context))


def _plan(context: Context) -> Plan:
    standing = next(
        (pull.number for pull in context.branches.pulls if pull.branch == STATE_BRANCH and not pull.fork), None
    )
    for progress in context.verified.progress:
        key = f"status:{progress.idyll.folder}"
        if context.options.last or not progress.measuring:
            drawn = charts(progress)
            body = words.status_issue(
                progress, drawn, context.writer.refusals, standing, _grown(context, progress.report)
            )
            kept: list[Effect] = [
                StoreFile(c.path, c.svg, lazy=c.moves_daily and c.path in context.ledger) for c in drawn
            ]
            yield [*kept, EnsureIssue(key, words.status_title(progress.idyll), body, BASIS)]
    for broken in context.verified.broken:
        if issue := context.issues.open.get(key := f"status:{broken.folder}"):
            yield [EnsureIssue(key, issue.title, report_doc(broken), BASIS)]
    for key, issue in list(context.issues.open.items()):
        if key.startswith("status:") and resolve(Marker(key).folder, IDEAL) not in context.verified.base:
            yield [EnsureIssue(key, issue.title, ["This idyll is gone."], open=False)]


def _grown(context: Context, report: Report) -> Doc:
    if not has_threads_or_inbox(context.verified.base, report.idyll.folder):
        return ()
    folder = report.idyll.folder
    return sections(read_overview(context.verified.base, folder), report, thread_numbers(context.issues, folder))
