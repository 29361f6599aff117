"""The round's step that hears people: it decides which new posts are run, turned down or ignored."""

from datetime import timedelta

from bot.core.effects import SetRow
from bot.core.github import Comment, PostEdit
from bot.sync import command_messages
from bot.sync.commands import ANSWERED, answer_comment, keep_remark, post_reply, receipt_key, remark_key
from bot.sync.comments import commands_in
from bot.sync.context import Context
from bot.sync.listening import can_be_kept, is_remark
from bot.sync.markers import Marker, marker_of, trusted_marker
from bot.sync.posts import read_new_posts
from bot.sync.replay import earlier_commits

TIME_TO_CORRECT = timedelta(minutes=15)
"""How long after it was made a post may be edited, and still be run."""
OLDEST_WITHOUT_LEDGER = timedelta(days=1)
"""With no ledger, an older command with no reply is more likely to have been ignored than missed."""
TIME_TO_GAIN_PERMISSION = timedelta(hours=1)
"""After this, an ignored command is worth a commit to the ledger, so that it stays ignored."""


def answer_commands(context: Context) -> None:
    """Answer each writer's new command and request for changes to a proposal, and keep each remark, in their order."""
    new = read_new_posts(context)
    posts = [*new.edited, *new.posts]
    answered = context.ledger.table(ANSWERED, bool)
    unheard = [post for post in posts if remark_key(post) not in answered or _may_be_reworded(post)]
    remarks = {post for post in unheard if is_remark(context, post)}
    unanswered = set(_unanswered(context, new.posts))
    for post in filter((remarks | unanswered).__contains__, posts):
        with context.retrying_from(post.created):
            if post in unanswered and not _answer(context, post, post.number in new.locked):
                context.cursor.hold(post.created)
            elif post in remarks:  # after its commands, so that an `undo` among them doesn't take the words
                _hear_remark(context, post)


def _answer(context: Context, post: Comment, is_locked: bool) -> bool:
    """Run a post's commands, turn them down or ignore them. Return False if a measurement must come first."""
    if not context.github.can_write(post.author):
        _ignore(context, post, receipt_key(post))
    elif not commands_in(post.body):
        post_reply(context, post, receipt_key(post), [_advice_on_proposal(context, post)])
    elif not context.cursor.stored and _is_acknowledged(context, post):
        context.ledger.stage(SetRow(ANSWERED, receipt_key(post), True))
    elif is_locked and _ledger_may_have_known(context, post):
        context.writer.refuse(command_messages.locked_and_no_ledger(post.number))
        context.ledger.stage(SetRow(ANSWERED, receipt_key(post), True))
    elif reason := _reason_not_to_run(context, post):
        reply = command_messages.not_run(reason, earlier_commits(context, post.id).values())
        post_reply(context, post, receipt_key(post), reply)
    else:
        return answer_comment(context, post)
    return True


def _hear_remark(context: Context, post: Comment) -> None:
    """Keep a remark or its author's edit, unless another had a hand in it. A bot's is here only if it's listened to."""
    edits = _edits(context, post)
    edited = max((edit.when for edit in edits if _may_be_reworded(post)), default=None)
    receipt = remark_key(post, edited)
    is_heard = post.author.bot or context.github.can_write(post.author)
    has_one_receipt = not edited and not commands_in(post.body)  # Otherwise a reaction may be for something else.
    if receipt in context.ledger.table(ANSWERED, bool):
        context.cursor.count_request()
    elif not is_heard or any(edit.by.login != post.author.login for edit in edits):
        _ignore(context, post, receipt)
    elif not context.cursor.stored and has_one_receipt and _is_acknowledged(context, post):
        context.ledger.stage(SetRow(ANSWERED, receipt, True))
    elif can_be_kept(context, post):
        keep_remark(context, post, edited)
    else:
        context.cursor.hold(post.created)


def _may_be_reworded(post: Comment) -> bool:
    """A bot is heard once, since it may rewrite its comment at every push."""
    return post.updated != post.created and not post.author.bot


def _unanswered(context: Context, posts: list[Comment]) -> list[Comment]:
    """Return the posts that call for an answer and have no receipt, either in the ledger or as a reply."""
    answered = context.ledger.table(ANSWERED, bool)
    replies: dict[Marker | None, list[Comment]] = {}
    for comment in context.comments:
        replies.setdefault(marker_of(comment.body), []).append(comment)
    return [
        post
        for post in posts
        if receipt_key(post) not in answered
        and (commands_in(post.body) or _advice_on_proposal(context, post))
        and not any(trusted_marker(reply, context.github) for reply in replies.get(Marker(receipt_key(post)), ()))
    ]


def _is_acknowledged(context: Context, post: Comment) -> bool:
    """Return whether a post has the reaction that stands for a reply. The bot may be an App or a writer."""
    return any(user.bot or context.github.can_write(user) for user in context.github.acknowledgers(post.node))


def _advice_on_proposal(context: Context, post: Comment) -> str:
    """Return the answer to a review that requests changes on an open proposal, or '' for any other post."""
    if not post.requests_changes:
        return ""
    for pull in context.branches.pulls:
        if pull.number == post.number and not pull.fork:
            return command_messages.how_to_change(pull.branch)
    return ""


def _ignore(context: Context, post: Comment, receipt: str) -> None:
    is_new = context.now - post.created < TIME_TO_GAIN_PERMISSION
    context.ledger.stage(SetRow(ANSWERED, receipt, True, lazy=is_new))
    context.cursor.count_request()


def _ledger_may_have_known(context: Context, post: Comment) -> bool:
    """Return whether a deleted ledger may have held this post's receipt. The post that woke this run is new."""
    return not context.cursor.stored and post.node != context.options.woken_by


def _reason_not_to_run(context: Context, post: Comment) -> str:
    """Return why a writer's post can't be taken as a new command of theirs, or '' if it can."""
    for edit in _edits(context, post):
        if _is_by_stranger(context, post, edit):
            return command_messages.edited_by(edit.by)
        if edit.when - post.created > TIME_TO_CORRECT:
            return command_messages.EDITED_LATE
    if _ledger_may_have_known(context, post) and context.now - post.created > OLDEST_WITHOUT_LEDGER:
        return command_messages.LEDGER_IS_NEW
    return ""


def _edits(context: Context, post: Comment) -> list[PostEdit]:
    if post.updated == post.created:
        return []
    return context.github.edits(post)


def _is_by_stranger(context: Context, post: Comment, edit: PostEdit) -> bool:
    return edit.by.login != post.author.login and (edit.by.bot or not context.github.can_write(edit.by))
