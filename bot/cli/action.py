"""`idyll action`: what the workflows call."""

import os
import secrets
import sys
from datetime import datetime

import click

from bot.adapters import shell
from bot.cli import fork, jobs, runs, work, workflow
from bot.cli.output import as_json, say, show
from bot.cli.rounds import Setup, day_of, on_github, report_data, require_an_idyll
from bot.core.errors import IdyllError
from bot.core.text import digest
from bot.render.escape import printable
from bot.render.markdown import Links, markdown
from bot.render.report import report_doc, usage_sentence
from bot.rounds.round import run_round
from bot.rounds.summary import round_summary, writes_doc
from bot.sync.context import Context, RoundOptions
from bot.sync.orders import read_outcomes
from bot.verbs.shared.registry import TODAY

JOBS = {"prepare": jobs.prepare, "measure": jobs.measure, "work": work.work, "pr": fork.pr}


@click.command("action", params=[TODAY])
@click.argument("mode", type=click.Choice(["round", *JOBS]), default="round")
def command(mode: str, today_: datetime | None) -> None:
    """Do one job of the GitHub workflows. The default is a round."""
    resume = _stop_commands()
    try:
        warnings = _run_mode(mode, today_)
    except IdyllError as error:
        say(printable(str(error)))  # on stderr, the runner could read it after the next line
        click.echo(resume)
        workflow.annotate("error", error.message, error.path, error.line)
        sys.exit(2)
    click.echo(resume)
    for warning in warnings:
        workflow.annotate("warning", warning)


def _stop_commands() -> str:
    """Stop the runner from obeying `::commands` in the log, because what we print there holds people's text.

    Return the line that lets it obey them again. After a crash they stay stopped, since the traceback follows.
    """
    token = secrets.token_hex(16)
    click.echo(f"::stop-commands::{token}")
    return f"::{token}::"


def _run_mode(mode: str, today: datetime | None) -> list[str]:
    """Do the job, and return its warnings."""
    if mode == "round":
        return _round(today)
    JOBS[mode]()
    return []


def _round(today: datetime | None) -> list[str]:
    publishing = bool(os.environ.get("IDYLL_RESULTS"))
    outcomes = read_outcomes(workflow.results("measure"))
    context = on_github(workflow.workspace(), Setup(_round_options(publishing), day_of(today), outcomes))
    run_round(context)
    if os.environ.get("GITHUB_EVENT_NAME") == "schedule" and not publishing:
        context.measurements.renew(context.verified.sha)

    if publishing:
        orders = runs.after_publishing(context)
    else:
        orders = runs.after_round(context)
    workflow.outputs(work=orders.work, measure=orders.measure)

    _publish_results(context)
    require_an_idyll(context)
    return [*context.writer.problems, *(str(broken.error) for broken in context.verified.broken)]


def _round_options(publishing: bool) -> RoundOptions:
    path, exclude = workflow.scope()
    job_results = None
    if runs.has_workers():  # Any other run knows nothing of the workers that are out, so it can't call them lost.
        job_results = workflow.results("work")
    job_secrets = shell.secrets(os.environ)
    if not publishing:
        # In idyll.yml, the job `round` is followed by those that measure. A workflow of one job has none to wait for.
        last = os.environ.get("GITHUB_JOB") != "round"
        return RoundOptions(path, exclude, last=last, secrets=job_secrets, woken_by=workflow.post_of_event())
    return RoundOptions(
        path,
        exclude,
        last=workflow.depth() >= runs.MAX_DEPTH,
        job_results=job_results,
        secrets=job_secrets,
    )


def _publish_results(context: Context) -> None:
    """Write the log, the job's summary, the JSON report and the action's outputs."""
    verified = context.verified
    usage = usage_sentence(context.verifier.judge.model_client.usage)
    show([*round_summary(verified, context.writer), usage])

    summary = [block for report in verified.reports for block in report_doc(report)]
    summary += [usage, *writes_doc(context.writer)]
    workflow.append("GITHUB_STEP_SUMMARY", markdown(summary, Links(context.site.web, verified.sha), limit=900_000))

    report = workflow.temporary(f"idyll-report-{digest(context.options.path, *context.options.exclude)}.json")
    report.write_text(as_json(report_data(context)), "utf-8")
    all_read = bool(verified.progress) and not verified.broken
    satisfied = all_read and all(progress.checked.satisfied for progress in verified.progress)
    workflow.outputs(satisfied=satisfied, report=report)
