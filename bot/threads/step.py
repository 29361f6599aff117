"""The steps of a round that look after threads."""

from bot.core import paths
from bot.sync.context import Context
from bot.threads.issues import follow_stages, plan_closing_orphans, plan_threads
from bot.threads.reactions import Reactor
from bot.threads.reviews import follow_checks, follow_reviews


def follow_threads(context: Context) -> None:
    """Run the reactions to comments, reviews and new stages, and keep each entry's issue up to date."""
    for reactor in _reactors(context):
        if context.github.connected:
            reactor.react_to_comments()
            follow_reviews(reactor)
            follow_stages(reactor)
        context.reconciler.apply_plan(plan_threads(reactor))
        context.writer.mistakes += map(str, reactor.overview.errors)
    context.reconciler.apply_plan(plan_closing_orphans(context))


def follow_failed_checks(context: Context) -> None:
    """Tell each thread of the checks that failed on its pull requests, and run its reaction."""
    base = context.branches.base
    for reactor in _reactors(context):
        follow_checks(reactor)
    if context.branches.base != base:  # A reaction made a record, which the verdicts don't show yet.
        context.left_work = True


def _reactors(context: Context) -> list[Reactor]:
    return [
        Reactor(context, idyll.folder)
        for idyll in context.idylls
        if paths.has_threads_or_inbox(context.base, idyll.folder)
    ]
