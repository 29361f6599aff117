"""`select` combines parts of candidates into a new one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import click

from bot.core import paths
from bot.core.doc import Doc
from bot.core.effects import Proposal
from bot.core.errors import IdyllError
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import digest
from bot.gate.findings import Gate, GateState
from bot.gate.messages import gate_data, gate_doc
from bot.gate.run import gate_snapshots
from bot.locks import messages
from bot.locks.combining import merge_candidates
from bot.locks.lock import Lock, free_lock_path
from bot.locks.proposed import holding, is_prose, written_passages
from bot.locks.selection import Pick, combine_picks, read_pick, with_pins
from bot.progress import trailers
from bot.progress.aim import Aim
from bot.progress.history import is_record
from bot.verbs.shared.session import SHORTEST_SHA, Reply, Session, Verb, pass_session
from bot.work.repair import REPAIR_PREFIX
from bot.work.revisions import BATCH_PREFIX

MOST_PARTS = 50
PULL_REFS = ("{}", "pr/{}", "origin/pr/{}", "pull/{}/head", "origin/pull/{}/head")
"""The names under which people fetch a pull request. Its number goes in the braces."""


@dataclass(frozen=True)
class Candidate:
    """A candidate's last commit, and what it attempts."""

    head: str
    aims: Sequence[Aim] = ()


@click.command(cls=Verb)
@click.argument("parts", metavar="CANDIDATE[:PATH[#HEADING|:L1-9]]...", nargs=-1, required=True)
@click.option(
    "--for", "criterion_id", metavar="ID", help="The criterion that it attempts, if the candidates name none."
)
@click.option("--why", metavar="TEXT", default="", help="The reason to give in the lock.")
@pass_session
def command(session: Session, parts: tuple[str, ...], criterion_id: str | None, why: str) -> Reply:
    """Make a new candidate from others, or from their files, sections or lines, with a lock on what is kept.

    A candidate is a pull request's number or, in a shell, a branch. A shell needs quotes round `#12`, or plain `12`.
    """
    if len(parts) > MOST_PARTS:
        raise IdyllError(f"That is over the limit of {MOST_PARTS} parts. Select larger ones.")
    idyll = session.idyll
    base = session.committed
    picks = [read_pick(part, idyll.folder) for part in parts]
    names = dict.fromkeys(pick.source for pick in picks)
    candidates = {name: _find_candidate(session, name) for name in names}
    heads = [(pick, candidates[pick.source].head) for pick in picks]
    drafts = [(pick, session.repository.snapshot(head)) for pick, head in heads if pick.path]
    merged = _with_whole_candidates(session, {pick.source: head for pick, head in heads if not pick.path})
    selected = merged.with_changes(combine_picks(merged, drafts))
    changes: dict[str, Blob | str | None] = dict(base.changes_to(selected))
    if not changes:
        raise IdyllError("Those parts are the same as the base's, so there is nothing to propose.")

    if criterion_id:
        aims = [Aim(idyll.folder, idyll.find(criterion_id).id)]
    else:
        aims = list(dict.fromkeys(aim for candidate in candidates.values() for aim in candidate.aims))
    title = messages.selection_title(picks)
    lock_path = free_lock_path([base], idyll.folder, _lock_name(aims, picks))
    decision = Lock(idyll.folder, lock_path, f"{title}. {why}".strip(), session.scope.today, by=session.who())
    lock = _lock_on_kept_parts(session, decision, drafts, merged, selected)
    if lock:
        changes[lock.path] = lock.text

    gate = gate_snapshots(session.verifier, base, base.with_changes(changes), lambda snapshot: [idyll])
    branch = paths.proposal_branch("select", digest(*parts)[:8], idyll.folder)
    fails_gate = gate.state is GateState.FAIL
    body = messages.selection(heads, lock, aims)
    batch_lines = _batch_trailers(session, candidates.values())
    return Reply(
        _gate_summary(gate),
        {"branch": branch, "lock": lock and lock.path, **gate_data(gate)},
        [Proposal(branch, title, changes, body, fails_gate=fails_gate, trailers=batch_lines)],
        exit_code=int(fails_gate),
    )


def _lock_name(aims: Sequence[Aim], picks: Sequence[Pick]) -> str:
    if aims:
        return f"kept {aims[0].id}"
    without_extension = picks[0].path.rpartition(".")[0]
    return f"kept {without_extension or picks[0].source}"


def _base_commit(session: Session) -> str:
    if session.request:
        return session.request.base
    return session.commit("HEAD")


def _batch_trailers(session: Session, candidates: Iterable[Candidate]) -> tuple[str, ...]:
    """Return a trailer for each `diverge` that the candidates come from, so that a merge closes its approaches."""
    base = _base_commit(session)
    batches: set[str] = set()
    for candidate in candidates:
        batches |= trailers.batches_of(session.repository, candidate.head, base)
    diverges = [batch for batch in sorted(batches) if not batch.startswith((BATCH_PREFIX, REPAIR_PREFIX))]
    return tuple(f"{trailers.BATCH}: {batch}" for batch in diverges)


def _with_whole_candidates(session: Session, heads: Mapping[str, str]) -> Snapshot:
    if not heads:
        return session.committed
    base = _base_commit(session)
    merged = merge_candidates(session.repository, base, heads, session.idyll.folder, session.verifier.clock.now)
    return session.committed.with_changes(session.repository.snapshot(base).changes_to(merged))


def _lock_on_kept_parts(
    session: Session, lock: Lock, drafts: Sequence[tuple[Pick, Snapshot]], merged: Snapshot, selected: Snapshot
) -> Lock | None:
    """Return the lock with what is kept pinned, or None if that is nothing, as when every part is a deletion.

    Of the whole candidates, which `merged` holds, it pins the new sentences that the parts left in `selected`.
    """
    base = session.committed
    changed = [path for path, blob in base.changes_to(merged).items() if blob and is_prose(path)]
    texts = {path: merged.text(path) for path in changed if not is_record(session.idyll, path)}
    wholes = holding(lock, written_passages(lock.folder, base, selected, texts))
    parts = with_pins(lock, [(pick, draft) for pick, draft in drafts if pick.path in draft])
    if not parts.prose_only:
        return replace(parts, passages=(*parts.passages, *wholes.passages))
    if wholes.passages or wholes.about:
        return wholes
    return None


def _gate_summary(gate: Gate) -> Doc:
    if gate.state is GateState.PENDING and gate.waiting:
        return messages.MEASURED_LATER
    return gate_doc(gate)


def _find_candidate(session: Session, name: str) -> Candidate:
    is_number = name.isdecimal() and len(name) < SHORTEST_SHA
    if not session.request:
        if is_number:
            return _fetched_pull(session, int(name))
        return Candidate(session.commit(name))

    pull = None
    if is_number:
        pull = session.github.api.pull(int(name))
    if not pull:
        raise IdyllError(f"`{name}` isn't the number of a pull request here.")
    session.repository.fetch(commits=[pull.head])
    return Candidate(pull.head, session.github.aims(pull, session.idyll))


def _fetched_pull(session: Session, number: int) -> Candidate:
    """Find a pull request in a shell. With a token GitHub names its last commit, and an older copy won't do."""
    if pull := session.github.api.pull(number):
        if head := session.repository.resolve(pull.head):
            return Candidate(head, session.github.aims(pull, session.idyll))
    else:
        for ref in PULL_REFS:
            if head := session.repository.resolve(ref.format(number)):
                return Candidate(head)
    fetch = f"git fetch origin +pull/{number}/head:pr/{number}"
    raise IdyllError(f"Pull request {number} isn't fetched. Run `{fetch}`, or name a candidate by its branch.")
