"""`resume` ends an action's wait, and runs or drops the steps that are left."""

from dataclasses import replace

import click

from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.text import listing, slug
from bot.threads import wait_messages
from bot.threads.waits import Wait, read_waits
from bot.verbs.shared.action_steps import run_steps
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

LONGEST_NAME = 500


@click.command(cls=Verb, sees_inbox=True, person_only=True)
@click.argument("which", nargs=-1, metavar="[ACTION] [SET/NAME]")
@click.option("--drop", is_flag=True, help="End the wait, and leave its steps undone.")
@pass_session
def command(session: Session, which: tuple[str, ...], drop: bool) -> Reply:
    """Let an action that waits for your review go on."""
    path, wait = _choose_wait(session, which)
    when_and_who = f"{session.scope.today} by {session.who()}"
    if drop:
        dropped = replace(wait, ended=f"dropped {when_and_who}")
        commit = Commit(f"Drop {wait.action}", {path: dropped.text})
        return Reply([wait_messages.dropped(wait)], {"action": wait.action, "dropped": wait.steps_left}, [commit])

    resumed = replace(wait, ended=f"resumed {when_and_who}")
    commit = Commit(f"Resume {wait.action}", {path: resumed.text})
    reply = run_steps(session, wait.action, wait.steps, wait.entry, first=[commit])
    return replace(reply, doc=[wait_messages.resumed(wait), *reply.doc])


def _choose_wait(session: Session, which: tuple[str, ...]) -> tuple[str, Wait]:
    """Return the wait that was meant, with its path. Of several waits of one action on one entry, it is the oldest."""
    waits = _open_waits(session)
    wanted = _wanted_names(session, which)
    matches = [(path, wait) for path, wait in waits.items() if wanted <= _names_of(path, wait)]
    if len({(wait.action, wait.entry) for _, wait in matches}) == 1:
        return matches[0]
    if which:
        for path, wait in matches:
            if not wait.entry:  # an action's name alone means its wait that has no entry
                return path, wait

    problem = "No such action is waiting here."
    if matches:
        problem = "Several actions are waiting."
    choices = dict.fromkeys(f"`idyll {wait_messages.resume(wait)}`" for wait in waits.values())
    raise IdyllError(f"{problem} Write {listing(list(choices), 'or')}.")


def _open_waits(session: Session) -> dict[str, Wait]:
    """Return the waits that haven't ended, by path. It is an error if there are none."""
    waits, errors = read_waits(session.snapshot, session.idyll.folder)
    if open_waits := {path: wait for path, wait in waits.items() if not wait.ended}:
        return open_waits
    if errors:
        raise errors[0]
    raise IdyllError("No action is waiting for a review.")


def _wanted_names(session: Session, which: tuple[str, ...]) -> set[str]:
    """Return the names that the wait must have: those that were typed, or else the current entry's."""
    if which:
        return {slug(word, LONGEST_NAME) for word in which}
    if entry := slug(current_entry(session), LONGEST_NAME):
        return {entry}
    return set()


def _names_of(path: str, wait: Wait) -> set[str]:
    return {slug(name, LONGEST_NAME) for name in (wait.action, wait.entry, path)}
