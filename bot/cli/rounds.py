"""Sets a round up, for a shell or for the Action, and `idyll round`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.adapters.cache import user_cache
from bot.adapters.git import LocalRepository
from bot.adapters.install import Installation
from bot.adapters.model import connect
from bot.adapters.origin import OriginRepository
from bot.adapters.runner import LocalRunner
from bot.adapters.worktree import find_root, read_worktree
from bot.cli.output import as_json, say, show
from bot.core.errors import IdyllError
from bot.core.github import GitHub, Site
from bot.core.paths import STATE_BRANCH
from bot.core.process import Outcome, Runner
from bot.core.scope import Clock
from bot.goal.find import find_idylls, nearest_idyll
from bot.render.report import reports_data, tokens_data, usage_sentence
from bot.rounds.round import run_round
from bot.rounds.summary import round_summary, writes_data
from bot.sync.context import Context, RoundOptions
from bot.sync.ledger import Ledger
from bot.sync.measurements import Measurements
from bot.sync.recall import Recall
from bot.verbs.shared.from_comment import run_from_comment
from bot.verbs.shared.registry import TODAY
from bot.verify.judge import Judge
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
    judge: Judge | None = None
    """The judge of the verb that runs the round, so that its tokens are counted once."""


def day_of(moment: datetime | None) -> date | None:
    if moment:
        return moment.date()
    return None


def origin(root: Path) -> OriginRepository:
    if not (root / ".git").exists():
        raise IdyllError("There is no Git repository here. In a workflow, check it out before this step.")
    repository = OriginRepository(root, _server(), os.environ.get("GITHUB_TOKEN", ""))
    click.get_current_context().call_on_close(repository.close)
    return repository


def local_runner(root: Path) -> LocalRunner:
    """Return a runner whose copies are removed when the command ends."""
    return click.get_current_context().with_resource(LocalRunner(root))


def connect_github(root: Path) -> "GitHubClient":
    from bot.adapters.github import GitHubClient  # slow to import, and a local round needs none

    token = os.environ.get("GITHUB_TOKEN")
    if not token:
        raise IdyllError("GITHUB_TOKEN isn't set. Pass it to the action as `github-token`.")
    name = os.environ.get("GITHUB_REPOSITORY") or origin(root).name_on(_server())
    api = os.environ.get("GITHUB_API_URL") or "https://api.github.com"
    return GitHubClient(api, _server(), name, token, os.environ.get("IDYLL_ASSIGN_TOKEN", ""))


def on_github(root: Path, setup: Setup) -> Context:
    """Return the context of a round that works on origin and GitHub."""
    from bot.adapters.signing import Signer  # slow to import, and a local round needs none

    repository = origin(root)
    github = connect_github(root)
    site = github.site()
    repository.signer = Signer(github.rest, repository, site.default_branch)
    repository.fetch(["*"])
    return _build_context(repository, github, site, repository.tip(site.default_branch), setup)


def _server() -> str:
    return (os.environ.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")


def locally(root: Path, setup: Setup) -> Context:
    if not (root / ".git").exists():
        raise IdyllError("A round needs a Git repository. Run `git init` and commit the folder.")
    repository = LocalRepository(root)
    click.get_current_context().call_on_close(repository.close)
    return _build_context(
        repository, GitHub(), Site("HEAD", datetime.now().astimezone()), repository.resolve("HEAD"), setup
    )


def _build_context(repository: LocalRepository, github: GitHub, site: Site, base: str | None, setup: Setup) -> Context:
    if not base:
        raise IdyllError("A round reads commits, and there is none yet. Commit the folder first.")
    ledger = Ledger(repository, site.id)
    measurements = Measurements(
        ledger.table("commands", Outcome), setup.outcomes, repository.snapshot(base), setup.live
    )
    if github.connected:
        cache = ledger.cache("judge")
        spent = ledger.spent(site.now.date())
    else:
        cache = user_cache()
        spent = 0
    verifier = Verifier.build(Clock(site.now, setup.today), measurements, connect(), cache, spent)
    verifier = replace(verifier, judge=setup.judge or verifier.judge)
    recall = Recall(ledger, repository, lambda: context.branches.base)
    verifier = replace(verifier, sampler=measurements.sample, recall=recall.on_branch)
    if github.connected:
        verifier = replace(verifier, variations=ledger.cache("variations"))
    home = setup.options.path
    run_verb = partial(
        run_from_comment, verifier=verifier, rerun=measurements.afresh, home=home, install=Installation(Path())
    )
    context = Context(repository, github, site, base, ledger, verifier, measurements, run_verb, setup.options)
    return context


def report_data(context: Context) -> dict[str, Any]:
    verifier = context.verifier
    data = reports_data(context.verified.reports, verifier.clock.now.date())
    return {**data, "tokens": tokens_data(verifier.judge.model_client.usage)}


def require_an_idyll(context: Context) -> None:
    """Raise an error that says why, if there was nothing to verify."""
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
    connected = bool(os.environ.get("GITHUB_TOKEN"))
    root = find_root(Path.cwd())
    live: Runner | None = local_runner(root)
    if connected and os.environ.get("GITHUB_ACTIONS"):
        live = None  # a job that can write runs no code
    setup = Setup(RoundOptions(dry_run=dry_run), day_of(today_), live=live)
    if connected:
        context = on_github(root, setup)
    else:
        context = locally(root, setup)
    run_round(context)
    if not context.verified.progress and not context.verified.broken and find_idylls(read_worktree(root)):
        fix = "Commit it first."
        if connected:
            fix = "Push it to the default branch first."
        raise IdyllError(f"A round reads commits, and none holds IDEAL.md. {fix}")
    require_an_idyll(context)
    writer = context.writer
    if json_:
        say(as_json({**report_data(context), **writes_data(writer)}))
    else:
        verified = context.verified
        local = not connected and not dry_run
        proposed = local and context.repository.tip(STATE_BRANCH) not in (verified.state.tip, verified.sha)
        doc = round_summary(verified, writer, local, proposed)
        show([*doc, usage_sentence(context.verifier.judge.model_client.usage)])
