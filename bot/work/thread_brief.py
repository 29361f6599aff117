"""A brief drawn from an entry's note and its thread."""

import re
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
from bot.sync.comments import commands_in
from bot.sync.markers import marker_of, trusted_marker
from bot.sync.view import GitHubView
from bot.threads.entries import entry_of, find_entry, thread_key
from bot.threads.history import Post, thread_excerpt
from bot.work.brief import Brief, shortened

GATHERED = {"work": "a worker's result", "heard": "from a pull request"}
"""Those of the bot's own comments that a brief takes, by the start of their keys. Its replies hold verdicts."""


def about_entry(brief: Brief, name: str, scope: Scope, github: GitHubView, until: datetime, asked: str = "") -> Brief:
    """Nothing that was said after `until` is in it. A shell has no thread, so there the note is all."""
    entry = find_entry(scope.snapshot, scope.idyll.folder, name)
    place = paths.relative(scope.idyll.folder, entry.path)
    key = thread_key(scope.idyll.folder, entry.name)
    brief = replace(brief, topic=key).with_part(
        f"What this is about: {place}", shortened(scope.snapshot.text(entry.path))
    )
    issue = github.issues.open.get(key) or github.issues.closed.get(key)
    if not issue:
        return brief
    posts = list(_posts(github.api, issue.number, until, scope.idyll))
    return brief.with_part("Its thread, oldest first. Act on the newest posts", thread_excerpt(posts, asked))


def _posts(github: GitHub, issue: int, until: datetime, idyll: Idyll) -> Iterator[Post]:
    held_out = [re.compile(rf"\b{re.escape(name)}\b") for c in idyll.criteria if c.hidden for name in (c.title, c.id)]
    for comment in github.comments(None, issue):
        if comment.created > until:
            continue
        day, text = comment.created.date(), comment.body.strip()
        if marker := marker_of(comment.body):
            if (by := GATHERED.get(marker.key.partition(":")[0])) and trusted_marker(comment, github):
                lines = [line for line in text.split("\n")[1:] if not any(name.search(line) for name in held_out)]
                yield Post(day, by, "\n".join(lines))
        elif len(commands_in(text)) <= text.count("\n") and not comment.author.bot and github.can_write(comment.author):
            yield Post(day, comment.author.login, text)


def for_revision(brief: Brief, pull: Pull, scope: Scope, github: GitHubView, now: datetime) -> Brief:
    """A candidate that came from a thread goes back to its worker with that thread."""
    for name in filter(None, (entry_of(github.issues.key_of(number)) for number in issues_named(pull.body))):
        with suppress(IdyllError):
            return replace(about_entry(brief, name, scope, github, now), topic="")
    return brief
