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
        before, after = self.before, self.after
        if before.transient or after.transient:
            return Move.UNCLEAR
        if before.verdict is after.verdict:
            if before.gap is None or after.gap is None or before.gap == after.gap or not self._measured:
                return Move.SAME
            return Move.BETTER if after.gap < before.gap else Move.WORSE
        if after.satisfied:
            return Move.BETTER
        return Move.UNCLEAR if before.verdict is Verdict.NOT_VERIFIABLE else Move.WORSE

    @property
    def regressed(self) -> bool:
        return self.before.satisfied and self.move is Move.WORSE

    @property
    def words(self) -> str:
        """'81.2 kg to 80.1 kg', or the verdicts where there are no values."""
        results = (self.before, self.after)
        if self._measured and self.before.value is not None and self.after.value is not None:
            before, after = show_apart(
                Quantity(self.before.value, self.before.unit), Quantity(self.after.value, self.after.unit)
            )
        else:
            before, after = (result.verdict.words for result in results)
        return f"still {after}" if before == after else f"{before} to {after}"

    @property
    def _measured(self) -> bool:
        return Verdict.NOT_VERIFIABLE not in (self.before.verdict, self.after.verdict)


def compare(before: Report, after: Report) -> list[Comparison]:
    return [Comparison(c, result, after.results[c.id]) for c, result in before if c.id in after.results]
