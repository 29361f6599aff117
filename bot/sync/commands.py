"""Answers commands: the effect first, then the reply that is its receipt, so a cut-off round repeats nothing."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from bot.core.doc import Block, Doc, Line
from bot.core.effects import Effect, EnsureComment, SetRow
from bot.core.errors import IdyllError
from bot.core.github import Comment, GitHub
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import RECORDER, Interrupted, Person, Refused
from bot.core.snapshot import Snapshot
from bot.sync.branches import CommitSignature
from bot.sync.comments import MAX_COMMANDS, TypedCommand, commands_in
from bot.sync.context import Context
from bot.sync.markers import Marker, marker_of, trusted_marker
from bot.sync.request import CommandRequest

ANSWERED = "answered"
"""The ledger's second receipt, for a reply that a person deleted or that a locked conversation didn't take."""


@dataclass(frozen=True)
class TriggeredCommand:
    """A verb that an event runs, where nobody typed one."""

    typed: TypedCommand
    receipt: str
    opening: Line


def answer_commands(context: Context) -> None:
    """Run and answer each new command from someone with write permission."""
    recent = [comment for comment in context.comments if comment.created >= context.cursor.since]
    for comment in _unanswered(recent, context.github, context.ledger.table(ANSWERED, bool)):
        with context.retrying_from(comment.created):
            if not context.github.can_write(comment.author):
                context.cursor.count_request()
            elif not answer_comment(context, comment):
                context.cursor.hold(comment.created)


def _unanswered(comments: Sequence[Comment], github: GitHub, answered: Container[str]) -> list[Comment]:
    """Return the comments that hold commands and have no receipt, either in the ledger or as a reply."""
    receipts: dict[Marker | None, list[Comment]] = {}
    for comment in comments:
        receipts.setdefault(marker_of(comment.body), []).append(comment)
    return [
        comment
        for comment in comments
        if _receipt(comment).key not in answered
        and commands_in(comment.body)
        and not any(trusted_marker(reply, github) for reply in receipts.get(_receipt(comment), ()))
    ]


def answer_comment(context: Context, comment: Comment, triggered: TriggeredCommand | None = None) -> bool:
    """Run a comment's commands, or the triggered one, and reply. Return False if a measurement must come first."""
    reconciler = context.reconciler
    reply: list[Block] = []
    if triggered:
        receipt = triggered.receipt
        if receipt in context.ledger.table(ANSWERED, bool):
            return True
        commands = [triggered.typed]
        author = RECORDER
        reply.append(triggered.opening)
    else:
        receipt = _receipt(comment).key
        commands = commands_in(comment.body)
        user = comment.author
        author = Person(user.login, f"{user.id}+{user.login}@users.noreply.github.com")

    reconciler.writer.check_allowance()
    missed_before = context.measurements.missed
    for position, typed in enumerate(commands[:MAX_COMMANDS], 1):
        by = CommitSignature(author, comment.created, command_trailer(comment.id, position))
        doc, effects = context.run_verb(_request(context, typed, comment, by.trailer))
        if not context.options.last and context.measurements.missed > missed_before:
            return False
        reply += _carry_out(context, typed, doc, effects, by)
        if any(isinstance(effect, SetRow) for effect in effects):
            reconciler.save_ledger()
    if len(commands) > MAX_COMMANDS:
        reply.append(f"Only the first {MAX_COMMANDS} commands of a comment are run. Send the rest in another.")
    reconciler.apply(EnsureComment(comment.number, receipt, reply, after=comment.created))
    reconciler.apply(SetRow(ANSWERED, receipt, True, lazy=comment.number not in reconciler.locked))
    return True


def _carry_out(context: Context, typed: TypedCommand, doc: Doc, effects: Sequence[Effect], by: CommitSignature) -> Doc:
    """Apply a command's effects. Return its part of the reply: the verb's answer, or why the effects failed."""
    try:
        lines = [context.reconciler.apply(effect, by) for effect in effects]
    except Interrupted:
        raise
    except IdyllError as error:
        if isinstance(error, Refused):
            context.writer.refuse(str(error))
        return [f"`{typed.verb}` couldn't be carried out. {error} Then send it again."]
    return [*doc, *dict.fromkeys(lines)]


def command_trailer(comment: int, position: int) -> str:
    return f"Idyll-Command: {comment} ({position})"


def _request(context: Context, typed: TypedCommand, comment: Comment, trailer: str) -> CommandRequest:
    """Gather what a verb may read.

    If an earlier round made this command's commit and was cut off, the verb sees the files that it saw then.
    """
    earlier = _files_before(context, trailer)

    def with_inbox() -> Snapshot:
        if earlier:
            return earlier
        return context.branches.state_of(INBOX_BRANCH).start

    files = earlier or context.base
    base = context.branches.base
    return CommandRequest(
        typed, comment, files, with_inbox, context.view, context.repository, context.ledger, base, context.now
    )


def _files_before(context: Context, trailer: str) -> Snapshot | None:
    """Return the files on which the commit with this trailer was made, if there is such a commit."""
    commit = context.branches.commit_with(trailer) or context.branches.commit_with(trailer, INBOX_BRANCH)
    if not commit or not commit.parents:
        return None
    first, *others = commit.parents
    if others and (merged := context.repository.merge(first, others[0])):
        return merged
    return context.repository.snapshot(first)


def _receipt(comment: Comment) -> Marker:
    return Marker(f"reply:{comment.id}")
