from dataclasses import replace

import click

from bot.core.effects import Amend, Proposal
from bot.core.errors import IdyllError
from bot.core.text import listing, one_line
from bot.locks import messages as words
from bot.locks.lock import Lock, free_lock_path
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
    said = " ".join(decision).strip()
    folder, base, pull = session.idyll.folder, session.committed, session.pull
    if not said:
        raise IdyllError('Say what is settled and why, like `idyll lock "The opening stays: readers got it at once"`.')
    if pin and about:
        raise IdyllError("A lock with pins is checked by them alone. Give `--pin` or `--about`, not both.")
    if pull and pull.fork:
        raise IdyllError("The bot can't add to a fork's branch. Merge this first, then lock it from the status issue.")
    files = session.head_of(pull) if pull else base
    lock = Lock(folder, free_lock_path([base], folder, said), said, session.scope.today, about=about, by=session.who())
    lock = with_pins(lock, [(read_place(place, folder), files) for place in pin])
    if missing := missing_pins(replace(lock, pins=(*lock.pins, *about)), files):
        raise IdyllError(f"There is no {listing(missing, 'or')}. Check the spelling, or commit it first.")
    if lock.path in files and files.text(lock.path) != lock.text:
        lock = replace(lock, path=free_lock_path([base, files], folder, said))
    title, changes = f"Lock: {one_line(said, 80)}", {lock.path: lock.text}
    branch = pull.branch if pull else lock.branch("lock")
    effect = Amend(branch, title, changes) if pull else Proposal(branch, title, changes, words.proposal(lock))
    return Reply(words.proposed(lock), {"lock": lock.name, "path": lock.path, "branch": branch}, [effect])
