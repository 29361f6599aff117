"""What the ledger remembers for the steward, so that it thinks once about each thing. Stored by field name."""

from dataclasses import dataclass

from bot.core.effects import SetRow
from bot.core.said import name_of
from bot.progress.advice import Advice
from bot.steward.thought import Lesson, Response
from bot.sync.ledger import Ledger
from bot.sync.verified import ADVICE_TABLE

STEWARD_TABLE = "steward"
HEARD_TABLE = "heard"
"""By their names, whether some kept words have been dealt with. False means that a reply says that they wait."""


@dataclass(frozen=True)
class Seen:
    """How things stood when the steward last thought."""

    commit: str = ""
    goal: str = ""
    verdicts: str = ""
    attempts: str = ""
    inbox: tuple[str, ...] = ()
    candidates: tuple[int, ...] = ()
    """The numbers of the workers' open pull requests."""


@dataclass(frozen=True)
class Edit:
    """A file's new text, on its way to the standing pull request. It holds only while the file is as it was."""

    path: str
    before: str
    """The digest of the text that it replaces."""
    text: str


@dataclass(frozen=True)
class StewardRow:
    """One idyll's row. A reply is saved here before any of it is carried out, so a crash doesn't pay for it twice."""

    seen: Seen = Seen()
    wake_on: str = ""
    failures: int = 0
    """How many rounds in a row got no usable reply."""
    failed_on: str = ""
    """The name of the first of the words that those rounds were about, if they were about words."""
    own_steps: tuple[str, ...] = ()
    """The ids of the steps that the steward wrote and hasn't closed. It may drop only those, and writes none twice."""
    responses: tuple[Response, ...] = ()
    edits: tuple[Edit, ...] = ()
    rules: tuple[Lesson, ...] = ()


def row_of(ledger: Ledger, folder: str) -> StewardRow:
    return ledger.table(STEWARD_TABLE, StewardRow).get(folder, StewardRow())


def keep_row(ledger: Ledger, folder: str, row: StewardRow) -> None:
    ledger.stage(SetRow(STEWARD_TABLE, folder, row))


def follow_move(ledger: Ledger, folder: str, former: str) -> None:
    """Carry over to an idyll's new folder what names no path. The steward then takes a first look there."""
    if old := ledger.table(STEWARD_TABLE, StewardRow).get(former):
        advice = ledger.table(ADVICE_TABLE, Advice).get(former)
        ledger.stage(SetRow(STEWARD_TABLE, former, None), SetRow(ADVICE_TABLE, former, None))
        ledger.stage(SetRow(ADVICE_TABLE, folder, advice))
        keep_row(ledger, folder, StewardRow(own_steps=old.own_steps))


def keep_advice(ledger: Ledger, folder: str, advice: Advice) -> None:
    ledger.stage(SetRow(ADVICE_TABLE, folder, advice))


def read_trailer(path: str) -> str:
    """Return the trailer of the commit that holds what was read from some words. It outlasts the ledger."""
    return f"Idyll-Read: {name_of(path)}"
