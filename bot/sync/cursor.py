"""How far the rounds have read GitHub. Whatever lies before the cursor is never seen again."""

from datetime import datetime, timedelta

from bot.core.effects import SetRow
from bot.sync.ledger import Ledger

TABLE = "cursor"
ROW = "read"
LOOK_BACK = timedelta(days=30)
"""How far a round reads when the ledger doesn't say where the last one stopped."""
OVERLAP = timedelta(minutes=5)
"""GitHub's listings can lag, so each round reads a little of what the last one read."""
WORTH_A_COMMIT = 50
"""Once a round has read this many listed items, skipping them next time is worth a commit to the ledger."""
ITEMS_A_REQUEST = 17
"""An item that takes a request of its own counts as this many."""


class Cursor:
    """Moves up to the present, unless a step holds it back at something that it couldn't finish."""

    def __init__(self, ledger: Ledger, now: datetime) -> None:
        self._ledger = ledger
        self.stored = _stored_position(ledger, now)
        self.since = self.stored or now - LOOK_BACK
        """Where this round starts reading."""
        self._next = now - OVERLAP
        self._items_read = 0

    def hold(self, moment: datetime) -> None:
        """Make the next round read again from this moment."""
        self._next = min(self._next, moment)

    def will_pass(self, moment: datetime) -> bool:
        return moment < self._next

    def count_items(self, count: int) -> None:
        self._items_read += count

    def count_request(self) -> None:
        self._items_read += ITEMS_A_REQUEST

    def advance(self) -> None:
        """Note the new position in the ledger. A short read waits for the next commit, so an idle round makes none."""
        position = max(self.since, self._next)
        self._ledger.stage(SetRow(TABLE, ROW, position, lazy=self._items_read < WORTH_A_COMMIT))


def has_read_github(ledger: Ledger) -> bool:
    return bool(ledger.table(TABLE, object))


def _stored_position(ledger: Ledger, now: datetime) -> datetime | None:
    """Ignore a position in the future, which would skip every command until then."""
    position = ledger.table(TABLE, datetime).get(ROW)
    if position and position.tzinfo and position <= now:
        return position
    return None
