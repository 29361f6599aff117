"""What a worker is set on when that is no criterion: an entry, a planned item or an idea."""

from dataclasses import replace

from bot.threads.overview import read_overview
from bot.verbs.shared.entry import entry_in
from bot.verbs.shared.session import Session
from bot.work.brief import brief_of
from bot.work.listed_tasks import task_of
from bot.work.tasks import Task, task_for
from bot.work.thread_brief import about_entry


def subject(session: Session, id: str | None, key: str) -> Task | None:
    """`key` is that of the issue on which it was asked. With `id`, an entry's brief has that criterion too."""
    scope, request = session.scope, session.request
    if name := entry_in(session):
        if id:
            gap = task_for(scope.idyll.find(id), session.progress, scope.snapshot)
        else:
            gap = Task("", name, brief_of(scope))
        asked = " ".join(request.typed.arguments) if request else ""
        now = session.verifier.clock.now
        return replace(gap, brief=about_entry(gap.brief, name, scope, session.github, now, asked))
    grown = read_overview(scope.snapshot, scope.idyll.folder)
    listed = (task_of(item, scope) for item in (*grown.planned, *grown.open_ideas))
    return next((task for task in listed if (task.id == id if id else task.key == key)), None)
