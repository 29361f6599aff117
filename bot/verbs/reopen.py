"""`reopen` proposes lifting a lock, and records why."""

import click

from bot.core import paths
from bot.core.decisions import decision_text
from bot.core.effects import Commit, Proposal
from bot.core.errors import IdyllError
from bot.core.words import free_text
from bot.locks import messages
from bot.locks.lock import find_lock
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, starts_from_head=True, context_settings=FREE_TEXT)
@click.argument("name", metavar="LOCK")
@click.argument("why", nargs=-1)
@pass_session
def command(session: Session, name: str, why: tuple[str, ...]) -> Reply:
    """Record the new evidence against a lock, and propose lifting it."""
    lock = find_lock(session.committed, session.idyll.folder, name)
    reason = free_text(why)
    who = session.who()
    if not reason:
        raise IdyllError(f'Say what is new since it was settled: `idyll reopen {lock.name} "why"`.')

    path = session.new_record(paths.DECISIONS, "reopen")
    record = decision_text("reopen", session.scope.today, who, {"lock": lock.name, "was": lock.fingerprint}, reason)
    commit = Commit(f"Reopen {lock.name}", {path: record})
    branch = lock.branch("reopen")
    proposal = Proposal(
        branch, f"Lift the lock {lock.name}", {lock.path: None}, messages.lift_pull_body(lock, who, reason)
    )
    return Reply(messages.reopen_reply(lock), {"lock": lock.name, "record": path, "branch": branch}, [commit, proposal])
