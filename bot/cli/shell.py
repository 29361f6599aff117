"""Runs a verb in a shell: reads the working tree, applies the effects and prints the reply."""

import getpass
import os
from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from pathlib import Path

import click

from bot.adapters import checkout
from bot.adapters.cache import user_cache
from bot.adapters.install import Installation
from bot.adapters.model import connect
from bot.adapters.runner import LocalRunner
from bot.adapters.worker_sandbox import SandboxRunner
from bot.adapters.worktree import find_root, read_worktree
from bot.cli.output import as_json, live_line, progress, say, show
from bot.core.errors import IdyllError
from bot.core.github import GitHub
from bot.core.idyll import Criterion
from bot.core.repository import Repository
from bot.core.result import Result
from bot.core.scope import Clock
from bot.render.report import tokens_data, usage_sentence
from bot.verbs.shared import registry
from bot.verbs.shared.dispatch import run_call
from bot.verbs.shared.session import Reply, Session, Verb
from bot.verify.sampler import Side
from bot.verify.verifier import Verifier


def in_shell(verb: Verb) -> click.Command:
    """Return a copy of the verb's command that runs it on the working tree and prints the reply."""

    def run(**arguments: object) -> int:
        start = Path.cwd()
        context = click.Context(verb, info_name=f"idyll {verb.name}")
        typed = arguments.get("path")
        if isinstance(typed, str) and not arguments.get("folder_"):  # it may lie in another repository than the shell
            target = (start / typed).resolve()
            start = next(folder for folder in (target, *target.parents) if folder.is_dir())
            arguments["path"] = target.relative_to(start).as_posix()
        context.params = arguments
        call = registry.call_of(context)
        root = find_root(start)
        with ExitStack() as stack:
            stack.callback(progress, "")
            if verb.sees_inbox and not verb.starts_from_head:  # it is quick, and what it writes rests on what it reads
                stack.enter_context(checkout.exclusive(root, progress))
            session = session_at(root, start, call.today)
            reply = _carry_out(run_call(call, session), root, call.session_in(session))
        usage = session.verifier.judge.model_client.usage
        if call.json:
            say(as_json({**reply.data, "tokens": tokens_data(usage)}))
        else:
            show([*reply.doc, usage_sentence(usage)])
        return reply.exit_code

    command = copy(verb)
    command.callback = run
    return command


def _carry_out(reply: Reply, root: Path, session: Session) -> Reply:
    """Apply a reply's effects. If it is the first part of an action, run the rest on the files as it left them."""
    reply = _apply(reply, root, session)
    if not reply.then:
        return reply
    session = replace(session, snapshot=read_worktree(root))
    try:
        rest = reply.then(session)
    except IdyllError as error:
        raise IdyllError(f"{error}\nWhat its earlier steps recorded is committed.") from error
    rest = _carry_out(rest, root, session)
    data = {**reply.data, **rest.data, "steps": reply.data["steps"] + rest.data["steps"]}
    return replace(rest, doc=[*reply.doc, *rest.doc], data=data)


def session_here() -> Session:
    return session_at(find_root(Path.cwd()), Path.cwd(), None)


def session_at(root: Path, start: Path, today: date | None) -> Session:
    @cache
    def repository() -> Repository | None:
        if not (root / ".git").exists():
            return None
        from bot.adapters.git import LocalRepository  # `verify` starts faster without it

        local = LocalRepository(root)
        click.get_current_context().call_on_close(local.close)
        return local

    def github() -> GitHub:
        from bot.cli.rounds import connect_github  # `verify` starts faster without it

        if os.environ.get("GITHUB_TOKEN"):
            return connect_github(root)
        return GitHub()

    def show_judging(done: int, total: int) -> None:
        if done < total:
            progress(f"Judging: {done} of {total} done")
        else:
            progress("")

    def with_last_verdict(verifier: Verifier, criterion: Criterion, now: Side) -> Result:
        if now.result.value is None or not now.scope.snapshot.directory:
            return now.result
        local = repository()
        if not local:
            return now.result
        from bot.sync.ledger import Ledger  # `verify` starts faster without these
        from bot.sync.recall import Recall

        return Recall(Ledger(local), local).in_working_tree(criterion, now)

    def run_steward(session: Session, dry_run: bool) -> Reply:
        from bot.cli.steward import steward_here  # `verify` starts faster without it

        return steward_here(root, session, dry_run)

    runner = click.get_current_context().with_resource(LocalRunner(root))
    clock = Clock(datetime.now().astimezone(), today)
    verifier = Verifier.build(clock, runner, connect(), user_cache(), progress=show_judging)
    return Session(
        read_worktree(root),
        start.relative_to(root).as_posix(),
        replace(verifier, recall=with_last_verdict),
        who=lambda: checkout.user_name(root) or getpass.getuser(),
        read_file=_read_file,
        install=Installation(root),
        git=repository,
        worker_runner=SandboxRunner(root, progress, live_line),
        connect=github,
        run_steward=run_steward,
    )


def _read_file(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise IdyllError(f"This file can't be read: {error.strerror}.", path) from error


def _apply(reply: Reply, root: Path, session: Session) -> Reply:
    """Apply a reply's effects, and return it with what became of them."""
    if not reply.effects:
        return reply
    from bot.sync.reconciler import shell_reconciler  # `verify` starts faster without it

    worktree = checkout.Checkout(root, session.snapshot)
    reconciler = shell_reconciler(worktree, lambda: session.repository, session.verifier.clock.now)
    with checkout.exclusive(root, progress):
        lines = [reconciler.apply(effect) for effect in reply.effects]
    data = dict(reply.data)
    if worktree.warnings:
        data["commit_warning"] = " ".join(worktree.warnings)
    return replace(reply, doc=[*reply.doc, *lines], data=data)
