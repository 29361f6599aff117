"""Add an entry's note and its thread to a brief."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.github import GitHub, Pull
from bot.core.idyll import Idyll
from bot.core.scope import Scope
from bot.progress.aim import issues_named
from bot.sync.markers import marker_of, trusted_marker
from bot.sync.view import GitHubView
from bot.threads.entries import entry_name_of, find_entry, thread_key
from bot.threads.history import Post, thread_excerpt
from bot.work.brief import Brief, shortened, without_hidden_lines
from bot.work.conversation import is_prose_by_a_writer

BOT_POST_AUTHORS = {"work": "a worker's result", "heard": "from a pull request"}
"""The bot's comments that a brief takes, by the start of their keys. Its replies hold verdicts, and are left out."""


def with_entry(brief: Brief, name: str, scope: Scope, github: GitHubView, until: datetime, asked: str = "") -> Brief:
    """Add an entry's note to a brief, and its thread as it was at `until`. In a shell there is no thread."""
    folder = scope.idyll.folder
    entry = find_entry(scope.snapshot, folder, name)
    key = thread_key(folder, entry.name)
    note = shortened(scope.snapshot.text(entry.path))
    brief = replace(brief, topic=key).with_part(f"What this is about: {paths.relative(folder, entry.path)}", note)
    issue = github.issues.open.get(key) or github.issues.closed.get(key)
    if not issue:
        return brief
    posts = list(_posts(github.api, issue.number, until, scope.idyll))
    return brief.with_part("Its thread, oldest first. Act on the newest posts", thread_excerpt(posts, asked))


def with_source_thread(brief: Brief, pull: Pull, scope: Scope, github: GitHubView, now: datetime) -> Brief:
    """Add to a revision's brief the thread that its candidate came from, if it came from one."""
    for number in issues_named(pull.body):
        if name := entry_name_of(github.issues.key_of(number)):
            with suppress(IdyllError):
                return replace(with_entry(brief, name, scope, github, now), topic="")
    return brief


def _posts(github: GitHub, issue: int, until: datetime, idyll: Idyll) -> Iterator[Post]:
    """Yield the comments of a thread that a worker may read."""
    for comment in github.comments(None, issue):
        if comment.created > until:
            continue
        day = comment.created.date()
        text = comment.body.strip()
        if marker := marker_of(comment.body):
            author = BOT_POST_AUTHORS.get(marker.key.partition(":")[0])
            if author and trusted_marker(comment, github):
                yield Post(day, author, without_hidden_lines(idyll, text.partition("\n")[2]))
        elif is_prose_by_a_writer(comment, github):
            yield Post(day, comment.author.login, text)
