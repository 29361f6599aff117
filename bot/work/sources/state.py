"""What the ledger remembers of each source, and what is said of one that fails."""

from dataclasses import dataclass
from datetime import date

from bot.core.doc import Line
from bot.core.idyll import Idyll
from bot.core.snapshot import Snapshot
from bot.core.text import day_name
from bot.goal.source import Source, read_sources
from bot.sync.ledger import Ledger

SOURCES_TABLE = "sources"


@dataclass(frozen=True)
class SourceState:
    """A source's last run. It is stored in the ledger by field name: a new field needs a default."""

    command: str = ""
    """A digest of its command and its file's name. Another one makes it due at once."""
    setting: str = ""
    """A digest of all else that a person may change to mend it. Another one makes it due at once while it fails."""
    failure: str = ""
    since: date = date.min
    """The day on which it began to fail."""


def source_states(ledger: Ledger) -> dict[str, SourceState]:
    """Return each source's state by its path."""
    return ledger.table(SOURCES_TABLE, SourceState)


def failing_sources(ledger: Ledger, snapshot: Snapshot, idyll: Idyll) -> list[tuple[Source, SourceState]]:
    failing = {path: state for path, state in source_states(ledger).items() if state.failure}
    if not failing:
        return []
    sources, _ = read_sources(snapshot, idyll.folder)
    return [(source, failing[source.path]) for source in sources if source.path in failing]


def failure_sentences(source: Source, state: SourceState) -> str:
    since = day_name(state.since)
    return f"The source `{source.name}` hasn't refreshed `{source.file}` since it failed on {since}. {state.failure}"


def how_to_mend(source: Source) -> Line:
    shell = f"`idyll records --source {source.name}` tries it in a shell."
    return f"Mend `{source.path}`. It runs again each day, and as soon as you change it. {shell}"


def pass_secrets(key: str) -> str:
    """Say how a secret reaches the `work` job."""
    line = f"{key}: ${{{{ secrets.{key} }}}}"
    return f"Add an Actions secret of that name, and `{line}` under `env:` in the step `Work` of idyll.yml."
