"""The step of a round that proposes criteria for a goal that has only a paragraph."""

from dataclasses import dataclass, replace
from typing import Any

from bot.core.effects import Proposal, SetRow
from bot.core.idyll import Idyll
from bot.core.scope import Scope
from bot.core.text import digest
from bot.llm.messages import ModelError, UnusableReply
from bot.steward import draft_messages
from bot.steward.sharpen import sharpen, try_answer
from bot.steward.sharpen_proposal import branch_of, proposal_of, words_of
from bot.steward.starter import has_paragraph, lacks_criteria
from bot.sync.context import Context
from bot.sync.markers import marker_of

TABLE = "drafts"
MAX_TRIES = 3


@dataclass(frozen=True)
class DraftRow:
    """What came of one wording of a goal. It is stored in the ledger by field name: a new field needs a default."""

    words: str
    """The digest of the goal's prose."""
    answer: dict[str, Any] | None = None
    """The model's answer, kept so that it is paid for once."""
    failures: int = 0
    stopped: str = ""
    """Why no more is tried for these words."""
    settled: str = ""
    """The digest of the whole IDEAL.md, once nothing is left to write for it."""


def propose_first_criteria(context: Context) -> None:
    """Draft criteria for each goal that has none, and withdraw a draft that its owner's own have overtaken."""
    if not context.github.connected or context.options.dry_run:
        return
    rows = context.ledger.table(TABLE, DraftRow)
    has_key = context.verifier.judge.model_client.available
    for idyll in context.idylls:
        with context.writer.recording_failures():
            if not lacks_criteria(idyll) and idyll.folder in rows:
                _withdraw(context, idyll)
            elif lacks_criteria(idyll) and has_key and idyll.settings.steward != "off" and has_paragraph(idyll):
                _draft(context, context.verifier.scope(idyll, context.base), rows.get(idyll.folder))


def _withdraw(context: Context, idyll: Idyll) -> None:
    branch = branch_of(None, idyll)
    if context.branches.pull_of(branch) and not context.branches.state_of(branch).has_peoples_commits:
        context.reconciler.apply(Proposal(branch, draft_messages.title(idyll), {}))
    context.ledger.stage(SetRow(TABLE, idyll.folder, None, lazy=True))


def _draft(context: Context, scope: Scope, row: DraftRow | None) -> None:
    idyll = scope.idyll
    if not row or row.words != words_of(idyll):
        row = DraftRow(words_of(idyll))
    text = digest(scope.snapshot.text(idyll.path()))
    if row.settled == text:
        return
    if not row.stopped and _is_with_its_owner(context, idyll, row):
        context.ledger.stage(SetRow(TABLE, idyll.folder, replace(row, settled=text)))
        return
    if not row.answer and not row.stopped:
        row = _ask(context, scope, row)
        context.ledger.stage(SetRow(TABLE, idyll.folder, row))
        context.reconciler.save_ledger()
    if row.stopped:
        context.writer.refuse(draft_messages.not_drafted(idyll, row.stopped))
    elif row.answer and _propose(context, scope, row.answer):
        context.ledger.stage(SetRow(TABLE, idyll.folder, replace(row, settled=text)))


def _is_with_its_owner(context: Context, idyll: Idyll, row: DraftRow) -> bool:
    """Return whether a person has edited the draft, or closed or asked for one of these words. No ledger is needed."""
    branch = branch_of(None, idyll)
    open_pull = context.branches.pull_of(branch)
    if open_pull and context.branches.state_of(branch).has_peoples_commits:
        return True
    pulls = [pull for pull in context.github.closed_pulls(branch=branch) if not pull.fork]
    if open_pull and not row.answer:
        pulls.append(open_pull)
    markers = filter(None, (marker_of(pull.body) for pull in pulls))
    return any(marker.basis.startswith(row.words) for marker in markers)


def _ask(context: Context, scope: Scope, row: DraftRow) -> DraftRow:
    """Ask the model. An outage, a refused key or a spent budget doesn't count as a try."""
    try:
        sharpening = sharpen(None, scope.snapshot.read(scope.idyll.path()), scope, context.verifier)
    except UnusableReply as error:
        return _failed(context, scope.idyll, row, error.message)
    except ModelError as error:
        context.writer.refuse(draft_messages.postponed(scope.idyll, str(error)))
        return row
    if sharpening.edited:
        return replace(row, answer=sharpening.answer)
    if sharpening.problem:
        return _failed(context, scope.idyll, row, "The model's draft didn't work when it was tried.")
    return replace(row, stopped=f"The model found no goal to check. {sharpening.note}".strip())


def _failed(context: Context, idyll: Idyll, row: DraftRow, why: str) -> DraftRow:
    if row.failures + 1 >= MAX_TRIES:
        return replace(row, failures=MAX_TRIES, stopped=f"{why} That was the last of {MAX_TRIES} tries.")
    context.writer.refuse(draft_messages.postponed(idyll, why))
    return replace(row, failures=row.failures + 1)


def _propose(context: Context, scope: Scope, answer: dict[str, Any]) -> bool:
    """Lay the saved answer over the files as they are now. Return whether nothing is left to write."""
    sharpening = try_answer(answer, None, scope.snapshot.read(scope.idyll.path()), scope, context.verifier)
    if not sharpening.edited:
        context.writer.refuse(draft_messages.not_drafted(scope.idyll, "The draft no longer fits the goal's files."))
        return False
    proposal = proposal_of(None, sharpening, scope.idyll)
    context.reconciler.apply(proposal)
    return bool(context.branches.pull_of(proposal.branch)) or not context.github.has_pulls
