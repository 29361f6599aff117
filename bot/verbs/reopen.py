"""`reopen` proposes lifting a lock, and records why."""

import click

from bot.core import paths
from bot.core.decisions import decision_text, read_decision
from bot.core.effects import Amend, Commit, Proposal
from bot.core.errors import IdyllError
from bot.core.github import Pull
from bot.core.words import free_text
from bot.gate.findings import GateState
from bot.gate.reopened import vouch_for
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.locks import messages
from bot.locks.lock import Lock, find_lock
from bot.locks.pins import broken_pins
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, starts_from_head=True, context_settings=FREE_TEXT)
@click.argument("name", metavar="LOCK")
@click.argument("why", nargs=-1)
@pass_session
def command(session: Session, name: str, why: tuple[str, ...]) -> Reply:
    """Record the new evidence against a lock, and propose lifting it.

    In a comment on a pull request that the lock blocks, both are added to that pull request.
    """
    lock = find_lock(session.committed, session.idyll.folder, name)
    reason = free_text(why)
    who = session.who()
    if not reason:
        raise IdyllError(f'Say what is new since it was settled: `idyll reopen {lock.name} "why"`.')

    path = session.new_record(paths.DECISIONS, "reopen")
    record = decision_text("reopen", session.scope.today, who, {"lock": lock.name, "was": lock.fingerprint}, reason)
    pull = session.pull
    if pull and not pull.fork and _blocks(session, lock, pull):
        older_than_lock = lock.path not in session.head_of(pull)
        amend = Amend(pull.branch, f"Reopen {lock.name}", {path: record, lock.path: None}, older_than_lock)
        data = {"lock": lock.name, "record": path, "branch": pull.branch}
        return Reply(messages.lifted_here(lock), data, [vouch_for(read_decision(record, path), pull), amend])

    commit = Commit(f"Reopen {lock.name}", {path: record})
    branch = lock.branch("reopen")
    proposal = Proposal(
        branch, f"Lift the lock {lock.name}", {lock.path: None}, messages.lift_pull_body(lock, who, reason)
    )
    return Reply(messages.reopen_reply(lock), {"lock": lock.name, "record": path, "branch": branch}, [commit, proposal])


def _blocks(session: Session, lock: Lock, pull: Pull) -> bool:
    """Return whether a lock stands in a pull request's way. If it pins nothing, go by the gate's last answer."""
    assert session.request
    repository = session.repository
    repository.fetch(commits=[pull.head])
    base = repository.snapshot(session.request.base)
    merged = repository.merge(session.request.base, pull.head)
    if not merged:
        return False
    changed = base.changes_to(merged)
    if lock.path in changed or any(broken_pins(lock, base, merged, changed)):
        return True
    gate = session.ledger.table(GATES_TABLE, GateRow).get(str(pull.number))
    return bool(lock.prose_only and gate and gate.state == GateState.FAIL)
