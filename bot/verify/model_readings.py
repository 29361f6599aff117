"""Makes a measure's result say so where it rests on what a model read in somebody's words, and cite those words."""

from contextlib import suppress
from dataclasses import replace

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import read_page
from bot.core.result import Citation, Result
from bot.core.said import holds_words, read_said
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.records.names import READ_FROM

MOST_CITED = 10
READ_BY_MODEL = "It rests on a model's reading of your words."


def with_model_readings(result: Result, scope: Scope) -> Result:
    idyll = scope.idyll
    if idyll.settings.steward == "off" and not scope.snapshot.under(idyll.path(paths.SAID)):
        return result
    cited = dict.fromkeys(citation.path for citation in result.citations)
    sources = sorted({source for path in cited if (source := source_of(scope.snapshot, path))}, reverse=True)
    if not sources:
        return result
    words = filter(None, (_cite(scope, source) for source in sources[:MOST_CITED]))
    return replace(result, explanation=f"{result.explanation} {READ_BY_MODEL}", citations=(*result.citations, *words))


def source_of(snapshot: Snapshot, path: str) -> str:
    """Return the file that a model read a record or an entry's last change from, as the idyll writes it, or ''."""
    with suppress(IdyllError):
        if path.endswith(".md") and path in snapshot and READ_FROM.encode() in snapshot.read(path):
            return str(read_page(snapshot.text(path), path).meta.get(READ_FROM, ""))
    return ""


def _cite(scope: Scope, source: str) -> Citation | None:
    with suppress(IdyllError):
        path = scope.idyll.path(source)
        if holds_words(path) and path in scope.snapshot:
            said = read_said(scope.snapshot, path)
            opening = said.text.partition("\n")[0]
            return Citation(path, said.line, one_line(opening)[:200], said.line + said.text.count("\n"))
        if path in scope.snapshot:
            return Citation(path, 1)
    return None
