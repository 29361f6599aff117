"""`records` shows what was understood of an idyll's records."""

import click

from bot.core import paths
from bot.core.idyll import Idyll, Measure
from bot.core.snapshot import Snapshot
from bot.core.text import listing
from bot.records.sources import find_sources, record_files
from bot.records.summary import describe
from bot.records.table import Doubt, code
from bot.render.records import summary_data, summary_doc
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

TABLES = (".csv", ".tsv", ".xlsx", ".ods")


@click.command(cls=Verb)
@click.argument("path", required=False)
@click.option("--source", metavar="NAME", help="Try a source of registers/sources/, and show what it gives.")
@pass_session
def command(session: Session, path: str | None, source: str | None) -> Reply:
    """Show the fields, units and dates read from the records.

    PATH is a file, folder or glob. Without it: contact/, registers/ and whatever the measures name.
    """
    if source is not None:
        from bot.verbs.shared.source_trial import try_source  # `records` starts faster without it

        return try_source(session, source)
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
    summary = describe(records, scope)
    doc = summary_doc(summary, scope)
    if not pattern:
        doc = [*doc, _unread_tables(snapshot, folder, sources)]
    return Reply(doc, summary_data(summary))


def _unread_tables(snapshot: Snapshot, folder: str, sources: list[tuple[str, str]]) -> str:
    """Name the tables that lie beside IDEAL.md, where no measure looks unless it is told to."""
    read = {path for path, _ in sources}
    tables = [path for path in snapshot.paths if path.lower().endswith(TABLES) and paths.parent(path) == folder]
    names = [code(paths.relative(folder, path)) for path in tables if path not in read]
    if not names:
        return ""
    return f"Not read: {listing(names, most=5)}. Move an export to `contact/`, or name it in a `from:` line."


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
