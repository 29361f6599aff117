"""Carries out the responses of a saved reply: the records first, then the comment that is their receipt."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

from bot.core.doc import Block, Doc, Line
from bot.core.effects import EnsureComment, EnsureIssue, SetRow
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import Interrupted, Refused
from bot.core.said import Said
from bot.llm.messages import ModelError
from bot.progress.page import STATUS_BASIS, status_title
from bot.steward import messages
from bot.steward.deeds import Outcome, Rehearsal
from bot.steward.memory import keep_row, read_trailer, row_of
from bot.steward.thought import Response
from bot.steward.unheard import commit_read_from, is_waiting, mark_heard, reply_key
from bot.sync.branches import CommitSignature
from bot.sync.context import Context
from bot.sync.replay import files_before


def rehearsal_in(context: Context, idyll: Idyll) -> Rehearsal:
    return Rehearsal(context, idyll, context.base, context.branches.state_of(INBOX_BRANCH).start)


def answer(context: Context, idyll: Idyll, outcomes: Sequence[Outcome] | None = None) -> None:
    """Carry out the responses that the ledger holds.

    Without `outcomes`, a round was cut off or waited for a measurement, so the verbs are run again.
    """
    row = row_of(context.ledger, idyll.folder)
    base_before = context.branches.base
    missed_before = context.measurements.missed
    replies: list[tuple[Said, Doc]] = []
    jobs: list[SetRow] = []
    for position, response in enumerate(row.responses):
        try:
            if outcomes is None:
                outcome = _run_again(context, idyll, response)
            else:
                outcome = outcomes[position]
            if not context.options.last and context.measurements.missed > missed_before:
                return
            doc = messages.response_doc(response, outcome.doc, _apply(context, response.heard.said, outcome))
            jobs += [effect for effect in outcome.effects if isinstance(effect, SetRow)]
        except Interrupted:
            raise
        except (IdyllError, ModelError) as error:
            doc = list(messages.not_carried_out(str(error)))
        replies.append((response.heard.said, doc))
    post_replies(context, idyll, replies)

    # One commit of the ledger queues the jobs and ends the responses, so no crash can part the two.
    context.ledger.stage(*jobs)
    for said, _ in replies:
        mark_heard(context, said)
    seen = row.seen
    if seen.commit == base_before:  # Its own records are no news.
        seen = replace(seen, commit=context.branches.base)
    keep_row(context.ledger, idyll.folder, replace(row, seen=seen, responses=()))


def post_replies(context: Context, idyll: Idyll, replies: Sequence[tuple[Said, Doc]]) -> None:
    """Post one comment in each conversation, and rewrite each that says that words wait."""
    if not context.github.connected:
        context.replies += [block for _, doc in replies for block in doc]
        return
    comments: dict[tuple[int, Said], list[Block]] = {}
    answered_under: dict[int, Said] = {}
    for said, doc in reversed(replies):
        waited = is_waiting(context, said)
        if not (waited or any(doc)):
            continue
        with suppress(Refused):  # The repository may have no issues.
            number = said.number or _status_number(context, idyll)
            if waited or number not in answered_under:
                answered_under[number] = said
            comments.setdefault((number, answered_under[number]), [])[:0] = doc
    for (number, said), doc in reversed(comments.items()):
        after = datetime.combine(said.day - timedelta(days=1), time(), UTC)
        body = list(filter(None, doc)) or [messages.READ_NOW]
        with suppress(Refused):  # The conversation may be gone, and must not hold up the others.
            if number:
                context.reconciler.apply(EnsureComment(number, reply_key(said), body, after=after))


def _status_number(context: Context, idyll: Idyll) -> int:
    """Return the issue on which words from a shell are answered. A first round opens it here, and fills it in later."""
    key = f"status:{idyll.folder}"
    if key not in context.issues.keys.values():
        context.reconciler.apply(EnsureIssue(key, status_title(idyll), [], STATUS_BASIS))
    return next((number for number, each in context.issues.keys.items() if each == key), 0)


def _run_again(context: Context, idyll: Idyll, response: Response) -> Outcome:
    said = response.heard.said
    rehearsal = rehearsal_in(context, idyll)
    if earlier := files_before(context, commit_read_from(context, said)):
        rehearsal = Rehearsal(context, idyll, earlier, earlier)
    return rehearsal.run(response.deeds, said)


def _apply(context: Context, said: Said, outcome: Outcome) -> list[Line]:
    """Make the commit and the proposals. Return what must be said of them: where a record went, only if it waits."""
    reconciler = context.reconciler
    receipts: list[Line] = []
    if outcome.changes and not (reconciler.worktree and commit_read_from(context, said)):
        receipt = reconciler.apply(outcome.commit, CommitSignature(trailer=read_trailer(said.path)))
        if reconciler.worktree:
            context.branches.base = context.repository.resolve("HEAD") or context.branches.base
        if not context.branches.commit_with(read_trailer(said.path)) and not context.options.dry_run:
            receipts.append(receipt)
    return receipts + [reconciler.apply(effect) for effect in outcome.effects if not isinstance(effect, SetRow)]
