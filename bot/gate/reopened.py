"""The `reopen` records that the bot has put on pull requests, so that one merge can lift a lock.

Anyone can commit a file that looks like such a record. So one counts only if the ledger names its very words.
If the ledger is deleted before the merge, `reopen` must be said again.
"""

from bot.core.decisions import Decision
from bot.core.effects import SetRow
from bot.core.github import Pull
from bot.core.text import digest
from bot.sync.ledger import Ledger

TABLE = "reopened"
"""The number of the pull request that each record is for, by the record's digest."""


def vouch_for(record: Decision, pull: Pull) -> SetRow:
    return SetRow(TABLE, _key(record), pull.number)


def is_vouched_for(ledger: Ledger, pull: Pull | None, record: Decision) -> bool:
    """Return whether a writer made this record, for this pull request. A merge queue's branch has none of its own."""
    number = ledger.table(TABLE, int).get(_key(record))
    return bool(number) and (not pull or pull.number == number)


def _key(record: Decision) -> str:
    return digest(record.path, record.day, record.by, record.note, *sorted(record.fields.items()))
