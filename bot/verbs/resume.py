from dataclasses import replace

import click

from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.text import listing, slug
from bot.threads import wait_messages as words
from bot.threads.waits import Wait, read_waits
from bot.verbs.shared.action_steps import run_steps
from bot.verbs.shared.entry import entry_in
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, person_only=True)
@click.argument("which", nargs=-1, metavar="[ACTION] [SET/NAME]")
@click.option("--drop", is_flag=True, help="End the wait, and leave its steps undone.")
@pass_session
def command(session: Session, which: tuple[str, ...], drop: bool) -> Reply:
    """Let an action that waits for your review go on."""
    path, wait = _chosen(session, which)
    ended = f"{'dropped' if drop else 'resumed'} {session.scope.today} by {session.who()}"
    commit = Commit(f"{'Drop' if drop else 'Resume'} {wait.action}", {path: replace(wait, ended=ended).text})
    if drop:
        return Reply([words.dropped(wait)], {"action": wait.action, "dropped": wait.rest}, [commit])
    reply = run_steps(session, wait.action, wait.steps, wait.entry, [commit])
    return replace(reply, doc=[words.resumed(wait), *reply.doc])


def _chosen(session: Session, which: tuple[str, ...]) -> tuple[str, Wait]:
    """Of several waits of one action on one entry, the oldest."""
    every, errors = read_waits(session.snapshot, session.idyll.folder)
    waits = {path: wait for path, wait in every.items() if not wait.ended}
    if not waits:
        raise errors[0] if errors else IdyllError("No action is waiting for a review.")
    wanted = {slug(word, 500) for word in which} or {slug(entry_in(session), 500)} - {""}
    named = [(p, w) for p, w in waits.items() if wanted <= {slug(n, 500) for n in (w.action, w.entry, p)}]
    if len({(wait.action, wait.entry) for _, wait in named}) == 1:
        return named[0]
    if which and (bare := [(path, wait) for path, wait in named if not wait.entry]):
        return bare[0]
    choices = dict.fromkeys(f"`idyll {words.resume(wait)}`" for wait in waits.values())
    problem = "Several actions are waiting." if named else "No such action is waiting here."
    raise IdyllError(f"{problem} Write {listing(list(choices), 'or')}.")
