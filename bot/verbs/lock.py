"""`lock` proposes a lock, or adds one to a pull request."""

from dataclasses import replace

import click

from bot.core.effects import Amend, Proposal
from bot.core.errors import IdyllError
from bot.core.repository import Repository
from bot.core.snapshot import Snapshot
from bot.core.text import listing, one_line
from bot.locks import messages
from bot.locks.lock import Lock, free_lock_path, read_locks
from bot.locks.pins import missing_pins
from bot.locks.selection import read_place, with_pins
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb, starts_from_head=True)
@click.argument("decision", nargs=-1, required=True)
@click.option("--pin", metavar="PATH", multiple=True, help="A file, folder, `a.md#Heading` or `a.md:L3-9` to hold.")
@click.option("--about", metavar="PATH", multiple=True, help="With no pin: the files that the judge should watch.")
@pass_session
def command(session: Session, decision: tuple[str, ...], pin: tuple[str, ...], about: tuple[str, ...]) -> Reply:
    """Propose a lock: a decision that stays settled once it is merged.

    In a comment on a pull request, the lock is added to that pull request.
    """
    text = " ".join(decision).strip()
    folder = session.idyll.folder
    base = session.committed
    pull = session.pull
    if not text:
        raise IdyllError('Say what is settled and why, like `idyll lock "The opening stays: readers got it at once"`.')
    if pin and about:
        raise IdyllError("A lock with pins is checked by them alone. Give `--pin` or `--about`, not both.")
    if pull and pull.fork:
        raise IdyllError("The bot can't add to a fork's branch. Merge this first, then lock it from the status issue.")

    files = base
    if pull:
        files = session.head_of(pull)
    lock = Lock(folder, free_lock_path([base], folder, text), text, session.scope.today, about=about, by=session.who())
    lock = with_pins(lock, [(read_place(place, folder), files) for place in pin])
    if missing := missing_pins(replace(lock, pins=(*lock.pins, *about)), files):
        raise IdyllError(f"There is no {listing(missing, 'or')}. Check the spelling, or commit it first.")
    if lock.path in files and files.text(lock.path) != lock.text:  # the pull request has another lock of that name
        lock = replace(lock, path=free_lock_path([base, files], folder, text))

    if not pull:
        lock = _apart_from_proposed_locks(lock, base, session.repository)

    title = f"Lock: {one_line(text, 80)}"
    changes = {lock.path: lock.text}
    effect: Amend | Proposal
    if pull:
        effect = Amend(pull.branch, title, changes)
    else:
        effect = Proposal(lock.branch("lock"), title, changes, messages.lock_pull_body(lock))
    return Reply(messages.lock_reply(lock), {"lock": lock.name, "path": lock.path, "branch": effect.branch}, [effect])


def _apart_from_proposed_locks(lock: Lock, base: Snapshot, repository: Repository) -> Lock:
    """Return the lock under a name whose branch holds no other decision. Names are cut short, so two can collide."""
    taken = [base]
    while tip := repository.tip(lock.branch("lock")):
        files = repository.snapshot(tip)
        decisions = {other.path: other.decision for other in read_locks(files, lock.folder)}
        if decisions.get(lock.path, lock.decision) == lock.decision:
            break
        taken.append(files)
        lock = replace(lock, path=free_lock_path(taken, lock.folder, lock.decision))
    return lock
