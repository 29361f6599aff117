"""Slows calls down once the model's API has limited their rate."""

from collections.abc import Callable
from threading import Lock

STEADY_PAUSE = 1.0
"""The seconds between calls once they are slowed. A new key may be held to one call a second."""
MOST_REFUSED_TURNS = 8
MOST_SECONDS_WAITED = 300


class Pace:
    """Spaces the starts of calls, across threads. Calls that have started still run side by side."""

    def __init__(self, sleep: Callable[[float], None]) -> None:
        self._sleep = sleep
        self._turn = Lock()
        self._pause = 0.0
        self._waited = 0.0
        self._turns_since_reply = 0

    def wait_for_turn(self) -> None:
        """Return when the next call may start: at once, unless a call has been refused."""
        with self._turn:
            if not self._pause:
                return
            pause = self._pause
            self._sleep(pause)
            self._waited += pause
            self._turns_since_reply += 1
            self._pause = min(self._pause, STEADY_PAUSE)

    def slow_down(self, seconds: float) -> bool:
        """Make the next call wait this long. Return False if too much has been waited, so that the call gives up."""
        if self._turns_since_reply >= MOST_REFUSED_TURNS or self._waited + seconds > MOST_SECONDS_WAITED:
            return False
        self._pause = max(self._pause, seconds)
        return True

    def note_reply(self) -> None:
        self._turns_since_reply = 0
