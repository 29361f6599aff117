"""Answers commands: the effect first, then the reply that is its receipt, so a cut-off round repeats nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from bot.core.doc import Block, Doc, Line
from bot.core.effects import Acknowledge, Commit, Effect, EnsureComment, SetRow
from bot.core.errors import IdyllError
from bot.core.github import Comment, User
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import RECORDER, Interrupted, Person, Refused, Revision
from bot.core.snapshot import Snapshot
from bot.core.text import digest
from bot.sync import command_messages
from bot.sync.branches import CommitSignature
from bot.sync.comments import MAX_COMMANDS, TypedCommand, commands_in
from bot.sync.context import Context
from bot.sync.listening import is_remark
from bot.sync.replay import command_trailer, commit_with, earlier_commits, files_before, records_the_same
from bot.sync.request import CommandRequest

ANSWERED = "answered"
"""The ledger's second receipt, for a post that gets no reply, or whose reply a person deleted."""
BEGUN = "begun"
"""The ledger's digest of each post that has queued a job and has no reply yet."""


@dataclass(frozen=True)
class TriggeredCommand:
    """A verb that an event runs, where nobody typed one."""

    typed: TypedCommand
    receipt: str
    opening: Line


def receipt_key(comment: Comment) -> str:
    return f"reply:{comment.id}"


def remark_key(comment: Comment, edited: datetime | None = None) -> str:
    """Return the receipt of a comment's kept words. It is their own, and so is that of each edit."""
    return f"kept:{comment.id}{_version(edited)}"


def _version(edited: datetime | None) -> str:
    if edited:
        return f"@{edited:%Y%m%dT%H%M%S}"
    return ""


def person_of(user: User) -> Person:
    return Person(user.login, f"{user.id}+{user.login}@users.noreply.github.com")


def keep_remark(context: Context, comment: Comment, edited: datetime | None) -> None:
    """Commit a comment's plain words as `say` would, once, and react to it. In their trailer, the position is 0."""
    context.writer.check_allowance()
    typed = TypedCommand("say", (), plain=True)
    doc, effects = context.run_verb(_request(context, typed, comment, None))
    trailer = command_trailer(comment.id, f"0{_version(edited)}")
    receipt = remark_key(comment, edited)
    if doc or effects or commit_with(context, trailer):
        by = CommitSignature(person_of(comment.author), comment.created, trailer)
        post_reply(context, comment, receipt, _carry_out(context, typed, doc, effects, by))
    else:  # It has no words, or no new ones.
        context.ledger.stage(SetRow(ANSWERED, receipt, True))


def answer_comment(context: Context, comment: Comment, triggered: TriggeredCommand | None = None) -> bool:
    """Run a comment's commands, or the triggered one, and reply. Return False if a measurement must come first."""
    reply: list[Block] = []
    if triggered:
        receipt = triggered.receipt
        if receipt in context.ledger.table(ANSWERED, bool):
            return True
        commands = [triggered.typed]
        author = RECORDER
        reply.append(triggered.opening)
    else:
        receipt = receipt_key(comment)
        commands = commands_in(comment.body)
        author = person_of(comment.author)

    context.writer.check_allowance()
    answers = _run_commands(context, comment, commands, author)
    if answers is None:
        return False
    post_reply(context, comment, receipt, [*reply, *answers])
    return True


def post_reply(context: Context, comment: Comment, receipt: str, reply: Doc) -> None:
    """Post a receipt: the reply or, if there is nothing to say, a reaction."""
    reconciler = context.reconciler
    has_words = any(reply)
    if has_words:
        reconciler.apply(EnsureComment(comment.number, receipt, reply, after=comment.created))
    else:
        with suppress(Refused):  # A locked conversation takes no reaction, and the ledger's receipt will do.
            reconciler.apply(Acknowledge(comment.node, comment.number))
    reconciler.apply(SetRow(ANSWERED, receipt, True, lazy=has_words and comment.number not in reconciler.locked))
    reconciler.apply(SetRow(BEGUN, str(comment.id), None, lazy=True))


def _run_commands(context: Context, comment: Comment, commands: Sequence[TypedCommand], author: Person) -> Doc | None:
    """Run the commands and return their answers, or None if a measurement must come first.

    A typed command must do what it did in a round that was cut off. Otherwise the answer says what that round did.
    """
    earlier = earlier_commits(context, comment.id)
    last_recorded = max(earlier, default=0)
    changed = command_messages.not_run(command_messages.CHANGED, earlier.values())
    text = digest(comment.body)
    if context.ledger.table(BEGUN, str).get(str(comment.id), text) != text:
        return [command_messages.JOBS_STAND, *changed]
    if last_recorded > len(commands):
        return changed

    answers: list[Block] = []
    missed_before = context.measurements.missed
    for position, typed in enumerate(commands[:MAX_COMMANDS], 1):
        doc, effects = context.run_verb(_request(context, typed, comment, earlier.get(position)))
        if not context.options.last and context.measurements.missed > missed_before:
            return None
        is_replay = author != RECORDER and position <= last_recorded
        if is_replay and not records_the_same(context, effects, earlier.get(position)):
            return [*answers, *changed]
        by = CommitSignature(author, comment.created, command_trailer(comment.id, position))
        answers += _carry_out(context, typed, doc, effects, by)
        if any(isinstance(effect, SetRow) for effect in effects):
            context.ledger.stage(SetRow(BEGUN, str(comment.id), text))
            context.reconciler.save_ledger()
    if len(commands) > MAX_COMMANDS:
        answers.append(f"Only the first {MAX_COMMANDS} commands of a comment are run. Send the rest in another.")
    return answers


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
    if not doc and all(isinstance(effect, Commit) for effect in effects):
        return []  # Kept words get a reaction, and no reply.
    return [*doc, *dict.fromkeys(lines)]


def _request(context: Context, typed: TypedCommand, comment: Comment, commit: Revision | None) -> CommandRequest:
    """Gather what a verb may read.

    If an earlier round made this command's `commit` and was cut off, the verb sees the files that it saw then.
    """
    earlier = files_before(context, commit)

    def with_inbox() -> Snapshot:
        if earlier:
            return earlier
        return context.branches.state_of(INBOX_BRANCH).start

    files = earlier or context.base
    base = context.branches.base
    request = CommandRequest(
        typed, comment, files, with_inbox, context.view, context.repository, context.ledger, base, context.now
    )
    return replace(request, is_listened_to=bool(typed.below) and is_remark(context, comment))
