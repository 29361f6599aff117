"""`idyll action`: what the workflows call."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

import click

from bot.adapters import shell
from bot.cli import fork, jobs, work, workflow
from bot.cli.output import as_json, show
from bot.cli.rounds import Setup, on_github, report_data, require_an_idyll
from bot.core.effects import Dispatch
from bot.core.errors import IdyllError
from bot.core.text import digest
from bot.render.markdown import Links, markdown
from bot.render.report import report_doc, tokens
from bot.rounds.round import run_round
from bot.rounds.summary import plan, steps_doc
from bot.sync.context import Context, RoundOptions
from bot.sync.measurements import read_outcomes
from bot.verbs.shared.registry import TODAY
from bot.work.queue import JobQueue

MAX_DEPTH = 3
"""How many runs in a row the bot may start by itself."""
JOBS = {"prepare": jobs.prepare, "measure": jobs.measure, "work": work.work, "pr": fork.pr}


@click.command("action", params=[TODAY])
@click.argument("mode", type=click.Choice(["round", *JOBS]), default="round")
def command(mode: str, today_: datetime | None) -> None:
    """Do one job of the GitHub workflows. The default is a round."""
    try:
        with _text_only():
            warnings = _round(today_) if mode == "round" else JOBS[mode]()
    except IdyllError as error:
        workflow.annotate("error", error.message, error.path, error.line)
        raise
    for warning in warnings or ():
        workflow.annotate("warning", warning)


@contextmanager
def _text_only() -> Iterator[None]:
    """The runner obeys `::commands` in a log, and what we print there holds people's text."""
    token = secrets.token_hex(16)
    click.echo(f"::stop-commands::{token}")
    try:
        yield
    finally:
        click.echo(f"::{token}::")


def _round(today: datetime | None) -> list[str]:
    publishing, depth = bool(os.environ.get("IDYLL_RESULTS")), workflow.depth()
    returned = read_outcomes(workflow.results("measure"))
    # In idyll.yml, the job `round` is followed by those that measure. A workflow of one job has none to wait for.
    last = depth >= MAX_DEPTH if publishing else os.environ.get("GITHUB_JOB") != "round"
    options = RoundOptions(*workflow.scope(), last=last)
    if publishing:
        options = replace(options, job_results=workflow.results("work"), secrets=shell.secrets(os.environ))
    context = on_github(workflow.workspace(), Setup(options, today.date() if today else None, returned))
    run_round(context)
    orders = context.measurements
    writer = context.writer
    if os.environ.get("GITHUB_EVENT_NAME") == "schedule" and not publishing:
        orders.renew(context.verified.sha)
    # After a round that gave orders, the publish job goes on. Otherwise it takes another run.
    workflow.outputs(work=(ordered := [] if publishing else JobQueue(context).order_jobs()))
    handed_on = bool(orders.tickets or ordered) and not publishing
    if (
        (orders.tickets or context.unfinished or JobQueue(context).rows("asked"))
        and not handed_on
        and depth < MAX_DEPTH
    ):
        writer.budget = 1
        context.reconciler.apply_plan([[Dispatch(workflow.file_name(), {"depth": str(depth + 1)})]])
    _tell(context)
    require_an_idyll(context)
    return [*writer.problems, *(str(broken.error) for broken in context.verified.broken)]


def _tell(context: Context) -> None:
    writer = context.writer
    usage = tokens(context.verifier.judge.model_client.usage)
    show([*plan(context.verified.progress, context.verified.broken, writer.steps, writer.problems), usage])
    summary = [block for report in context.verified.reports for block in report_doc(report)]
    summary += [usage, *steps_doc(writer.steps, writer.problems)]
    workflow.append(
        "GITHUB_STEP_SUMMARY", markdown(summary, Links(context.site.web, context.verified.sha), limit=900_000)
    )
    report = workflow.temporary(f"idyll-report-{digest(context.options.path, *context.options.exclude)}.json")
    report.write_text(as_json(report_data(context)), "utf-8")
    satisfied = (
        bool(context.verified.progress)
        and not context.verified.broken
        and all(p.checked.satisfied for p in context.verified.progress)
    )
    workflow.outputs(satisfied=satisfied, report=report, measure=context.measurements.tickets)
