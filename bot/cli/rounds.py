"""Sets a round up, for a shell or for the Action, and `idyll round`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.adapters import shell
from bot.adapters.cache import user_cache
from bot.adapters.git import LocalRepository
from bot.adapters.install import Installation
from bot.adapters.model import connect
from bot.adapters.origin import OriginRepository
from bot.adapters.worktree import find_root, read_worktree
from bot.cli.output import as_json, say, show
from bot.core.errors import IdyllError
from bot.core.github import GitHub, Site
from bot.core.paths import STATE_BRANCH
from bot.core.process import Outcome, Runner
from bot.core.scope import Clock
from bot.gate.step import QUEUE
from bot.goal.find import find_idylls, nearest_idyll
from bot.render.report import reports_data, tokens, tokens_data
from bot.rounds.round import run_round
from bot.rounds.summary import plan, plan_data
from bot.sync.context import Context, RoundOptions
from bot.sync.ledger import Ledger
from bot.sync.measurements import Measurements
from bot.verbs.shared.from_comment import run_from_comment
from bot.verbs.shared.registry import TODAY
from bot.verify.verifier import Verifier

if TYPE_CHECKING:
    from bot.adapters.github import GitHubClient


@dataclass(frozen=True)
class Setup:
    """How a round is run, where that differs between a shell and the Action."""

    options: RoundOptions
    today: date | None = None
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    """What the `measure` jobs of this run brought back."""
    live: Runner | None = None
    """Runs the base's commands on the spot."""


def origin(root: Path) -> OriginRepository:
    if not (root / ".git").exists():
        raise IdyllError("There is no Git repository here. In a workflow, check it out before this step.")
    repository = OriginRepository(root, _server(), os.environ.get("GITHUB_TOKEN", ""))
    click.get_current_context().call_on_close(repository.close)
    return repository


def connect_github(root: Path) -> "GitHubClient":
    from bot.adapters.github import GitHubClient

    if not (token := os.environ.get("GITHUB_TOKEN")):
        raise IdyllError("GITHUB_TOKEN isn't set. Pass it to the action as `github-token`.")
    name = os.environ.get("GITHUB_REPOSITORY") or origin(root).name_on(_server())
    return GitHubClient(os.environ.get("GITHUB_API_URL") or "https://api.github.com", _server(), name, token)


def on_github(root: Path, setup: Setup) -> Context:
    repository, github = origin(root), connect_github(root)
    site = github.site()
    repository.fetch([site.default_branch, "idyll/*", f"{QUEUE}/*"])
    return _round(repository, github, site, repository.tip(site.default_branch), setup)


def _server() -> str:
    return (os.environ.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")


def _locally(root: Path, setup: Setup) -> Context:
    if not (root / ".git").exists():
        raise IdyllError("A round needs a Git repository. Run `git init` and commit the folder.")
    repository = LocalRepository(root)
    click.get_current_context().call_on_close(repository.close)
    return _round(repository, GitHub(), Site("HEAD", datetime.now().astimezone()), repository.resolve("HEAD"), setup)


def _round(repository: LocalRepository, github: GitHub, site: Site, base: str | None, setup: Setup) -> Context:
    if not base:
        raise IdyllError("A round reads commits, and there is none yet. Commit the folder first.")
    ledger = Ledger(repository)
    orders = Measurements(ledger.table("commands", Outcome), setup.outcomes, setup.live)
    cache = ledger.cache("judge") if github.connected else user_cache()
    spent = ledger.spent(site.now.date()) if github.connected else 0
    verifier = Verifier.build(Clock(site.now, setup.today), orders, connect(), cache, spent)
    home = setup.options.path
    run_verb = partial(
        run_from_comment, verifier=verifier, rerun=orders.afresh, home=home, install=Installation(Path())
    )
    return Context(repository, github, site, base, ledger, verifier, orders, run_verb, setup.options)


def report_data(context: Context) -> dict[str, Any]:
    verifier = context.verifier
    data = reports_data(context.verified.reports, verifier.clock.now.date())
    return {**data, "tokens": tokens_data(verifier.judge.model_client.usage)}


def require_an_idyll(context: Context) -> None:
    """Raises, saying why, if there was nothing to verify."""
    if context.verified.broken and not context.verified.progress:
        raise context.verified.broken[0].error
    if not context.verified.progress:
        nearest_idyll(context.verified.base, context.options.path)
        raise IdyllError("`path` and `exclude` leave no idyll to check. Widen them.")


@click.command("round", params=[TODAY])
@click.option("--dry-run", is_flag=True, help="Print the plan and write nothing.")
@click.option("--json", "json_", is_flag=True, help="Print JSON.")
def command(dry_run: bool, json_: bool, today_: datetime | None) -> None:
    """Run one whole round on what is committed.

    With GITHUB_TOKEN it works on origin and GitHub. Without, it makes the same branches locally and prints the rest.
    """
    connected, root = bool(os.environ.get("GITHUB_TOKEN")), find_root(Path.cwd())
    live = None if connected and os.environ.get("GITHUB_ACTIONS") else shell.run  # a job that can write runs no code
    setup = Setup(RoundOptions(dry_run=dry_run), today_.date() if today_ else None, live=live)
    context = on_github(root, setup) if connected else _locally(root, setup)
    run_round(context)
    if not context.verified.progress and not context.verified.broken and find_idylls(read_worktree(root)):
        fix = "Push it to the default branch first." if connected else "Commit it first."
        raise IdyllError(f"A round reads commits, and none holds IDEAL.md. {fix}")
    require_an_idyll(context)
    writer = context.writer
    if json_:
        say(as_json({**report_data(context), **plan_data(writer.steps, writer.problems)}))
    else:
        verified = context.verified
        local = not connected and not dry_run
        proposed = local and context.repository.tip(STATE_BRANCH) not in (verified.state.tip, verified.sha)
        doc = plan(verified.progress, verified.broken, writer.steps, writer.problems, local, proposed)
        show([*doc, tokens(context.verifier.judge.model_client.usage)])
