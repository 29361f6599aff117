"""Tries a source in a shell, for `records --source`."""

from dataclasses import replace

from bot.core.errors import IdyllError, did_you_mean
from bot.core.paths import SOURCES
from bot.core.snapshot import Blob, same_file
from bot.goal.source import Source, read_sources
from bot.records.summary import Summary, summarize
from bot.render.records import summary_data, summary_doc
from bot.verbs.shared.session import Reply, Session
from bot.work.sources.run import MissingSecrets, run_source


def try_source(session: Session, name: str) -> Reply:
    """Run a source on a copy of the working tree, and show what it gave. Exit with 1 if that would be refused."""
    if not session.worker_runner:
        raise IdyllError("`--source` works only in a shell. On GitHub a source runs on its schedule.")
    source = _find_source(session, name)
    scope = session.scope
    library = session.verifier.library
    try:
        content = run_source(source, scope, library, session.worker_runner)
    except IdyllError as error:
        failure = str(error)
        if isinstance(error, MissingSecrets):
            failure += " Set that in this shell."
        data = {**summary_data(Summary()), "source": source.name, "changed": False, "failure": failure}
        return Reply([f"The source `{source.name}` failed. {failure}"], data, exit_code=1)

    changed = not same_file(scope.snapshot.files.get(source.file), Blob.of(content))
    opening = f"The source `{source.name}` works, and gives what `{source.own_file}` already holds."
    if changed:
        opening = f"The source `{source.name}` works, and would refresh `{source.own_file}`. Nothing was written."
    scope = replace(scope, snapshot=scope.snapshot.with_changes({source.file: content}))
    summary = summarize(scope, [source.file], library)
    data = {**summary_data(summary), "source": source.name, "changed": changed, "failure": ""}
    if not summary.fields:
        return Reply([opening], data)
    return Reply([opening, *summary_doc(summary, scope)], data)


def _find_source(session: Session, typed: str) -> Source:
    name = typed.rpartition("/")[2].removesuffix(".md")
    path = session.idyll.path(f"{SOURCES}/{name}.md")
    sources, errors = read_sources(session.snapshot, session.idyll.folder)
    for error in errors:
        if error.path.lower() == path.lower():
            raise error
    for source in sources:
        if source.path.lower() == path.lower():
            return source
    fix = did_you_mean(name, [source.name for source in sources]) or f" Give `{path}` a `run:` and a `file:` line."
    raise IdyllError(f"No source is called `{name}`.{fix}")
