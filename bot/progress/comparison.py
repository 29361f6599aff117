"""The one definition of "better", for the gate, attempts, trends, `select` and the loop."""

from dataclasses import dataclass
from enum import StrEnum

from bot.core.idyll import Criterion
from bot.core.quantity import Quantity, show_apart
from bot.core.result import Report, Result, Verdict


class Move(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    SAME = "same"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Comparison:
    """One criterion's results before and after, under the same wording."""

    criterion: Criterion
    before: Result
    after: Result

    @property
    def move(self) -> Move:
        if self.before.transient or self.after.transient:
            return Move.UNCLEAR
        if self.before.verdict is self.after.verdict:
            return self._move_of_gap()
        if self.after.satisfied:
            return Move.BETTER
        if self.before.verdict is Verdict.NOT_VERIFIABLE:
            return Move.UNCLEAR
        return Move.WORSE

    def _move_of_gap(self) -> Move:
        before = self.before.gap
        after = self.after.gap
        if before is None or after is None or before == after or not self._measured:
            return Move.SAME
        if after < before:
            return Move.BETTER
        return Move.WORSE

    @property
    def regressed(self) -> bool:
        return self.before.satisfied and self.move is Move.WORSE

    @property
    def words(self) -> str:
        """The change, as in '81.2 kg to 80.1 kg'. It names the verdicts where there are no values."""
        if self._measured and self.before.value is not None and self.after.value is not None:
            before, after = show_apart(
                Quantity(self.before.value, self.before.unit), Quantity(self.after.value, self.after.unit)
            )
        else:
            before = self.before.verdict.words
            after = self.after.verdict.words
        if before == after:
            return f"still {after}"
        return f"{before} to {after}"

    @property
    def _measured(self) -> bool:
        return Verdict.NOT_VERIFIABLE not in (self.before.verdict, self.after.verdict)


def compare(before: Report, after: Report) -> list[Comparison]:
    """Return a comparison for each criterion that both reports have."""
    return [
        Comparison(criterion, result, after.results[criterion.id])
        for criterion, result in before
        if criterion.id in after.results
    ]
