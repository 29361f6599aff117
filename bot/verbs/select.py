from collections.abc import Sequence
from dataclasses import dataclass

import click

from bot.core import paths
from bot.core.effects import Proposal
from bot.core.errors import IdyllError
from bot.core.text import digest
from bot.gate.findings import GateState
from bot.gate.messages import gate_data, gate_doc
from bot.gate.run import gate_snapshots
from bot.locks import messages as words
from bot.locks.lock import Lock, free_lock_path
from bot.locks.selection import combine, read_pick, with_pins
from bot.progress.aim import Aim
from bot.verbs.override import SHORTEST_SHA
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

MOST_PARTS = 50
PULL_REFS = ("{}", "pr/{}", "origin/pr/{}", "pull/{}/head", "origin/pull/{}/head")


@dataclass(frozen=True)
class Source:
    """A candidate's last commit, and what it attempts."""

    head: str
    aims: Sequence[Aim] = ()


@click.command(cls=Verb)
@click.argument("parts", metavar="CANDIDATE:PATH[#HEADING|:L1-9]...", nargs=-1, required=True)
@click.option("--for", "id", metavar="ID", help="The criterion that it attempts, if the candidates name none.")
@click.option("--why", metavar="TEXT", default="", help="The reason to give in the lock.")
@pass_session
def command(session: Session, parts: tuple[str, ...], id: str | None, why: str) -> Reply:
    """Make a new candidate from files, sections or lines of others, with a lock on what is kept.

    A candidate is a pull request's number or, in a shell, a branch. A shell needs quotes round `#12`, or plain `12`.
    """
    if len(parts) > MOST_PARTS:
        raise IdyllError(f"That is over the limit of {MOST_PARTS} parts. Select larger ones.")
    idyll, base = session.idyll, session.committed
    picks = [read_pick(part, idyll.folder) for part in parts]
    sources = {name: _source(session, name) for name in dict.fromkeys(pick.source for pick in picks)}
    drafts = [(pick, session.repository.snapshot(sources[pick.source].head)) for pick in picks]
    changes = combine(base, drafts)
    if not base.changes_to(base.with_changes(changes)):
        raise IdyllError("Those parts are the same as the base's, so there is nothing to propose.")
    aimed = [Aim(idyll.folder, idyll.find(id).id)] if id else [aim for one in sources.values() for aim in one.aims]
    title = words.selection_title(picks)
    path = free_lock_path([base], idyll.folder, f"kept {aimed[0].id if aimed else picks[0].path.rpartition('.')[0]}")
    unpinned = Lock(idyll.folder, path, f"{title}. {why}".strip(), session.scope.today, by=session.who())
    kept = [(pick, draft) for pick, draft in drafts if pick.path in draft]  # a deletion leaves nothing to pin
    lock = with_pins(unpinned, kept) if kept else None
    if lock:
        changes[lock.path] = lock.text
    gate = gate_snapshots(session.verifier, base, base.with_changes(changes), lambda snapshot: [idyll])
    body = words.selection([(pick, sources[pick.source].head) for pick in picks], lock, list(dict.fromkeys(aimed)))
    branch = paths.proposal_branch("select", digest(*parts)[:8], idyll.folder)
    return Reply(
        words.MEASURED_LATER if gate.state is GateState.PENDING else gate_doc(gate),
        {"branch": branch, "lock": lock and lock.path, **gate_data(gate)},
        [Proposal(branch, title, changes, body)],
        exit_code=int(gate.state is GateState.FAIL),
    )


def _source(session: Session, name: str) -> Source:
    numbered = name.isdecimal() and len(name) < SHORTEST_SHA
    if not session.request:
        return _fetched(session, int(name)) if numbered else Source(session.commit(name))
    if not (numbered and (pull := session.github.api.pull(int(name)))):
        raise IdyllError(f"`{name}` isn't the number of a pull request here.")
    session.repository.fetch(commits=[pull.head])
    return Source(pull.head, session.github.aims(pull, session.idyll))


def _fetched(session: Session, number: int) -> Source:
    """A pull request, in a shell. With a token GitHub names its last commit, and an older copy won't do."""
    pull = session.github.api.pull(number)
    names = [pull.head] if pull else [ref.format(number) for ref in PULL_REFS]
    if head := next(filter(None, map(session.repository.resolve, names)), None):
        return Source(head, session.github.aims(pull, session.idyll) if pull else ())
    fetch = f"git fetch origin +pull/{number}/head:pr/{number}"
    raise IdyllError(f"Pull request {number} isn't fetched. Run `{fetch}`, or name a candidate by its branch.")
