"""Where the steward's work on an idyll stands, as its last turn left it."""

from dataclasses import dataclass, field

from bot.core.idyll import Idyll
from bot.sync.ledger import Ledger

WORK_TABLE = "work"


@dataclass(frozen=True)
class WorkState:
    """A row of the ledger's `work` table, by the idyll's folder. It is stored by field name."""

    sentence: str = ""
    """That the steward is at work, or why it has stopped."""
    trouble: tuple[str, ...] = ()
    """What holds up a task until the owner acts, and is shown nowhere else. Each is worth one comment."""
    paused: dict[str, str] = field(default_factory=dict)
    """What `Pauses` remembers."""


def work_state_of(ledger: Ledger, idyll: Idyll) -> WorkState:
    """Return the state, which is empty unless the idyll has `steward: work`."""
    if idyll.settings.steward != "work":
        return WorkState()
    return ledger.table(WORK_TABLE, WorkState).get(idyll.folder, WorkState())
