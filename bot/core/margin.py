"""How far a number may move before it counts: the value of a `noise:` or a `ratchet:` line."""

from dataclasses import dataclass
from decimal import Decimal

from bot.core.units import convert

ZERO = Decimal(0)


@dataclass(frozen=True)
class Margin:
    amount: Decimal = ZERO
    unit: str = ""

    def around(self, value: Decimal, unit: str) -> Decimal:
        """Return the margin in a value's unit. `3%` is a share of the value, or three points if that is in percent."""
        if self.unit == "%" and unit != "%":
            return abs(value) * self.amount / 100
        end = convert(self.amount, self.unit, unit)
        start = convert(ZERO, self.unit, unit)  # Temperatures have different zeros.
        if end is None or start is None:
            return self.amount
        return end - start
