"""What a criterion is checked against: its idyll, some files and a day."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from bot.core.idyll import Idyll
from bot.core.snapshot import Snapshot


@dataclass(frozen=True)
class Scope:
    idyll: Idyll
    snapshot: Snapshot
    today: date


@dataclass(frozen=True)
class Clock:
    """One moment, aware of its zone. `pinned` is `--today`, which overrules every zone."""

    now: datetime
    pinned: date | None = None

    def local(self, idyll: Idyll) -> datetime:
        """Return the moment in the idyll's time zone, if it sets one."""
        if not idyll.settings.timezone:
            return self.now
        from zoneinfo import ZoneInfo

        return self.now.astimezone(ZoneInfo(idyll.settings.timezone))

    def today(self, idyll: Idyll) -> date:
        return self.pinned or (self.local(idyll) - timedelta(minutes=idyll.settings.day_starts)).date()
