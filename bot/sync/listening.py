"""Decides whose plain words are kept: those on the status issue, a thread or a question's task."""

from datetime import datetime, timedelta

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.github import Comment
from bot.core.idyll import Ask, Settings
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot
from bot.goal.settings import read_settings
from bot.progress.aim import Aim
from bot.sync.comments import commands_in, text_above
from bot.sync.context import Context
from bot.sync.markers import Marker, marker_of


def is_remark(context: Context, post: Comment) -> bool:
    """Return whether a post has text that the steward listens to, provided that a person who wrote it may write."""
    key = context.issues.key_of(post.number)
    is_listened_on = key.startswith(("status:", "thread:")) or _is_question(context, key)
    if not is_listened_on or marker_of(post.body) or not post.body.strip():
        return False
    if not post.author.bot and _has_only_commands(post):
        return False
    folder = Marker(key).folder
    if not any(idyll.folder == folder for idyll in context.find_idylls(context.base)):  # Another job may keep it.
        return False
    path = paths.resolve(folder, paths.IDEAL)
    settings = _settings(context.base, path)
    if not settings:
        return not post.author.bot  # It waits until the settings can be read.
    if not _listens(settings, key, post):
        return False
    is_new = bool(post.node) and post.node == context.options.woken_by
    return is_new or _listens(_settings_at(context, path, post.created) or settings, key, post)


def can_be_kept(context: Context, post: Comment) -> bool:
    """Return whether the goal that a remark is about can be read. If not, the remark waits until it is mended."""
    folder = Marker(context.issues.key_of(post.number)).folder
    return any(idyll.folder == folder for idyll in context.idylls)


def _has_only_commands(post: Comment) -> bool:
    commands = commands_in(post.body)
    return bool(commands) and not any(typed.below for typed in commands) and not text_above(post.body)


def _is_question(context: Context, key: str) -> bool:
    """Return whether an issue is the task of an `ask:` criterion, where a plain comment may be the answer."""
    if not key.startswith("task:"):
        return False
    for idyll in context.idylls:
        for criterion in idyll.criteria:
            if isinstance(criterion.procedure, Ask) and Aim(idyll.folder, criterion.id).task_key == key:
                return True
    return False


def _listens(settings: Settings, key: str, post: Comment) -> bool:
    if settings.steward == "off":
        return False
    if post.author.bot:
        return key.startswith("thread:") and post.author.login.lower().removesuffix("[bot]") in settings.listen_to
    return True


def _settings_at(context: Context, path: str, moment: datetime) -> Settings | None:
    """Return the settings that stood at a moment, if they were edited since. So a new setting hears no old comment."""
    edits = context.repository.edits(context.branches.base, paths.IDEAL, moment.date() - timedelta(days=1))
    for edit in reversed(edits):
        if edit.path == path and edit.before and moment <= edit.when <= context.now:
            return _settings(Snapshot({path: edit.before}), path)
    return None


def _settings(snapshot: Snapshot, path: str) -> Settings | None:
    """Return a goal's settings, whatever is wrong with its criteria, or None if they can't be read."""
    try:
        return read_settings(read_page(snapshot.text(path), path), path)[0]
    except IdyllError:
        return None
