"""Runs a verb in a shell: reads the working tree, applies the effects and prints the reply."""

import getpass
import os
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from pathlib import Path

import click

from bot.adapters import checkout, shell
from bot.adapters.cache import user_cache
from bot.adapters.install import Installation
from bot.adapters.model import connect
from bot.adapters.worker_sandbox import SandboxRunner
from bot.adapters.worktree import find_root, read_worktree
from bot.cli.output import as_json, progress, say, show
from bot.core.doc import Doc
from bot.core.effects import Effect
from bot.core.errors import IdyllError
from bot.core.github import GitHub
from bot.core.repository import Repository
from bot.core.scope import Clock
from bot.render.report import tokens, tokens_data
from bot.verbs.shared import registry
from bot.verbs.shared.dispatch import run_call
from bot.verbs.shared.session import Reply, Session
from bot.verify.verifier import Verifier


def in_shell(verb: click.Command) -> click.Command:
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
        session = session_at(root, start, call.today)
        try:
            reply = _run_remaining_steps(run_call(call, session), root, call.session_in(session))
        finally:
            progress("")
        applied = _apply(reply.effects, root, session)
        usage = session.verifier.judge.model_client.usage
        if call.json:
            say(as_json({**reply.data, "tokens": tokens_data(usage)}))
        else:
            show([*reply.doc, *applied, tokens(usage)])
        return reply.exit_code

    command = copy(verb)
    command.callback = run
    return command


def _run_remaining_steps(reply: Reply, root: Path, session: Session) -> Reply:
    """Run the rest of an action. Each part sees the files as the part before it left them."""
    while reply.then:
        doc = [*reply.doc, *_apply(reply.effects, root, session)]
        try:
            rest = reply.then(replace(session, snapshot=read_worktree(root)))
        except IdyllError as error:
            raise IdyllError(f"{error}\nWhat its earlier steps recorded is committed.") from error
        reply = replace(
            rest, doc=[*doc, *rest.doc], data={**rest.data, "steps": reply.data["steps"] + rest.data["steps"]}
        )
    return reply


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

    clock = Clock(datetime.now().astimezone(), today)
    return Session(
        read_worktree(root),
        start.relative_to(root).as_posix(),
        Verifier.build(clock, shell.run, connect(), user_cache(), progress=show_judging),
        who=lambda: checkout.user_name(root) or getpass.getuser(),
        read_file=_read_file,
        install=Installation(root),
        git=repository,
        worker_runner=SandboxRunner(progress),
        connect=github,
    )


def _read_file(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise IdyllError(f"This file can't be read: {error.strerror}.", path) from error


def _apply(effects: Sequence[Effect], root: Path, session: Session) -> Doc:
    if not effects:
        return []
    from bot.sync.reconciler import shell_reconciler  # `verify` starts faster without it

    reconciler = shell_reconciler(checkout.Checkout(root), lambda: session.repository, session.verifier.clock.now)
    return [reconciler.apply(effect) for effect in effects]
