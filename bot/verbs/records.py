"""`records` shows what was understood of an idyll's records."""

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
    snapshot = session.snapshot
    scope = session.scope
    folder = scope.idyll.folder
    pattern = ""
    if path:
        pattern = paths.relative(folder, paths.resolve(session.here, path))
    if pattern:
        sources = find_sources(snapshot, folder, [pattern])
    else:
        sources = _default_sources(snapshot, scope.idyll)

    records = session.verifier.library.read(snapshot, sources)
    summary = describe(records, scope.today, scope.idyll.settings.timezone)
    return Reply(summary_doc(summary, scope), summary_data(summary))


def _default_sources(snapshot: Snapshot, idyll: Idyll) -> list[tuple[str, str]]:
    """Return the record files in contact/ and registers/, and those that the measures name. Each is read whole."""
    usual = paths.select(snapshot, idyll.folder, [paths.CONTACT, paths.REGISTERS])
    files = set(record_files(snapshot, idyll.folder, usual))
    measured = [criterion for criterion in idyll.criteria if isinstance(criterion.procedure, Measure)]
    for pattern in {source for criterion in measured for source in criterion.sources}:
        try:
            files.update(path for path, _ in find_sources(snapshot, idyll.folder, [pattern]))
        except Doubt:  # its criterion's verdict says what is wrong
            continue
    return [(path, "") for path in sorted(files)]
