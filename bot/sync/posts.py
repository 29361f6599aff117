"""Gathers what people have written since the cursor, wherever a command may stand."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.github import Comment, Conversation
from bot.sync.context import Context

ITEMS_A_PAGE = 100


@dataclass(frozen=True)
class NewPosts:
    posts: list[Comment]
    """Descriptions, comments, reviews and comments on lines, oldest first."""
    edited: list[Comment]
    """People's older comments that have changed."""
    locked: set[int]
    """The numbers of the locked conversations among theirs."""


def read_new_posts(context: Context) -> NewPosts:
    """Read the new posts. An App's description or review is left out, since it may repeat anyone's words."""
    since = context.cursor.since
    conversations = context.conversations
    _count_long_listing(context, conversations)
    others = [conversation.description for conversation in conversations]
    with context.retrying_from(since):
        others += context.review_posts

    posts = [*context.comments, *(post for post in others if not post.author.bot)]
    new_posts = [post for post in posts if post.created >= since]
    edited = [post for post in context.comments if post.created < since and not post.author.bot]
    locked = {conversation.description.number for conversation in conversations if conversation.locked}
    return NewPosts(sorted(new_posts, key=lambda post: post.created), edited, locked)


def _count_long_listing(context: Context, conversations: Sequence[Conversation]) -> None:
    """Make the cursor worth saving if that spares the next round a page."""
    if len(conversations) > ITEMS_A_PAGE:
        cursor = context.cursor
        cursor.count_items(sum(cursor.will_pass(conversation.description.updated) for conversation in conversations))
