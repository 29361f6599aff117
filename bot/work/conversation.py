"""Add to a brief what writers have said about its task, and where the other criteria stand."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from bot.core.github import Comment, GitHub, Pull, Review
from bot.progress.aim import Aim, issues_named
from bot.progress.progress import Progress
from bot.sync.comments import commands_in
from bot.sync.markers import marker_of
from bot.sync.view import GitHubView
from bot.threads.history import Post, thread_excerpt
from bot.work.brief import Brief, without_hidden_ids
from bot.work.tasks import Task

TITLE = "What the goal's owners have said about this, oldest first"


def informed(task: Task, progress: Progress, github: GitHubView, until: datetime, pull: Pull | None = None) -> Brief:
    """Return a task's brief with the live verdicts, and the writers' words on its issue and its open candidates.

    A task's issue has neither, as it would have to be rewritten at each of them.
    """
    keys = {task.key, Aim(task.brief.folder, task.criterion).task_key}
    issues = {number for number, key in github.issues.keys.items() if key in keys}
    pulls = {other.number for other in github.pulls if other == pull or _is_for(other, keys, progress, github)}
    words = ""
    if issues or pulls:
        words = thread_excerpt(writers_posts(github.api, issues, pulls, until), task.title)
    brief = task.brief.with_part(TITLE, without_hidden_ids(progress.idyll, words))
    return replace(brief, verdicts=tuple(_verdict_lines(task, progress)))


def _is_for(pull: Pull, keys: set[str], progress: Progress, github: GitHubView) -> bool:
    named = [aim.task_key for aim in github.aims(pull, progress.idyll)]
    return not keys.isdisjoint([*named, *map(github.issues.key_of, issues_named(pull.body))])


def writers_posts(github: GitHub, issues: Iterable[int], pulls: Iterable[int], until: datetime) -> list[Post]:
    """Return the plain words of people with write permission on some issues and pull requests, oldest first.

    A review that requests changes is left out: it is the brief of a job of its own, and is then done with.
    """
    posts: list[Comment | Review] = []
    for number in sorted({*issues, *pulls}):
        posts += github.comments(None, number)
    for number in sorted(pulls):
        posts += [review for review in github.reviews(number) if review.state != "CHANGES_REQUESTED"]
    return [
        Post(post.created.date(), post.author.login, post.body)
        for post in sorted(posts, key=lambda post: post.created)
        if post.created <= until and not marker_of(post.body) and is_prose_by_a_writer(post, github)
    ]


def is_prose_by_a_writer(post: Comment | Review, github: GitHub) -> bool:
    """Return whether a post is more than commands, and comes from a person who can write to the repository."""
    lines = [line for line in post.body.split("\n") if line.strip()]
    only_commands = len(commands_in(post.body)) >= len(lines)
    return not only_commands and not post.author.bot and github.can_write(post.author)


def _verdict_lines(task: Task, progress: Progress) -> Iterator[str]:
    """Yield the verdict of each other criterion. Figures are left out, since they may rest on held-out records."""
    for criterion, result in progress.report:
        if not criterion.hidden and criterion.id != task.criterion:
            yield f"{criterion.title} (`{criterion.id}`): {result.verdict.words}"
