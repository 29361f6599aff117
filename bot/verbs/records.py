"""`records`: what was understood of an idyll's records."""

import click

from bot.core import paths
from bot.core.idyll import Idyll, Measure
from bot.core.snapshot import Snapshot
from bot.records.sources import find_sources, record_files
from bot.records.summary import describe
from bot.records.table import Doubt
from bot.render.records import summary_data, summary_doc
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@click.argument("path", required=False)
@pass_session
def command(session: Session, path: str | None) -> Reply:
    """Show the fields, units and dates read from the records.

    PATH is a file, folder or glob. Without it: contact/, registers/ and whatever the measures name.
    """
    snapshot, scope = session.snapshot, session.scope
    folder = scope.idyll.folder
    written = path and paths.relative(folder, paths.resolve(session.here, path))
    sources = find_sources(snapshot, folder, [written]) if written else _usual_sources(snapshot, scope.idyll)
    summary = describe(session.verifier.library.shelf(snapshot, sources), scope.today, scope.idyll.settings.timezone)
    return Reply(summary_doc(summary, scope), summary_data(summary))


def _usual_sources(snapshot: Snapshot, idyll: Idyll) -> list[tuple[str, str]]:
    folders = paths.select(snapshot, idyll.folder, [paths.CONTACT, paths.REGISTERS])
    files = set(record_files(snapshot, idyll.folder, folders))
    for written in {each for c in idyll.criteria if isinstance(c.procedure, Measure) for each in c.sources}:
        try:
            files.update(path for path, _ in find_sources(snapshot, idyll.folder, [written]))
        except Doubt:  # its criterion's verdict says so
            continue
    return [(path, "") for path in sorted(files)]
