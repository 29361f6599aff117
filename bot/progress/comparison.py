"""The one definition of "better", for the gate, attempts, trends, `select` and the loop."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from bot.core.idyll import Criterion
from bot.core.quantity import Quantity, show_apart
from bot.core.result import Flaw, Report, Result, Verdict
from bot.core.text import plural
from bot.core.times import is_time_of_day, show_time
from bot.core.units import convert
from bot.verify.sampling import Difference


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
    sampled: Difference | None = None
    """What measuring both sides in turn showed, if that was done. Otherwise the results' own noise is the measure."""

    @property
    def move(self) -> Move:
        if self.before.transient or self.after.transient or self.sampled is Difference.UNKNOWN:
            return Move.UNCLEAR
        if self.within_noise:
            return Move.SAME
        if self.by_findings:
            return self._move_of_findings()
        if self.lacks_findings:
            return Move.UNCLEAR
        if self.before.verdict is self.after.verdict:
            return self._move_of_value()
        if self.after.satisfied:
            return Move.BETTER
        if self.before.verdict is Verdict.NOT_VERIFIABLE:
            return Move.UNCLEAR
        return Move.WORSE

    @property
    def by_findings(self) -> bool:
        """Whether the judge listed findings on both sides, which then decide."""
        return bool(self.before.findings and self.after.findings)

    @property
    def lacks_findings(self) -> bool:
        """Whether a person's "not satisfied" gave way to the judge's, with no two lists of findings to compare."""
        both_fall_short = self.before.verdict is self.after.verdict is Verdict.NOT_SATISFIED
        return both_fall_short and self.before.overruled and not self.after.overruled and not self.by_findings

    @property
    def resolved(self) -> list[Flaw]:
        """The findings that are gone. A result that lists none resolves them only if it is satisfied."""
        if not self.after.findings and not self.after.satisfied:
            return []
        remaining = {flaw.id for flaw in self.after.findings}
        return [flaw for flaw in self.before.findings if flaw.id not in remaining]

    @property
    def added(self) -> list[Flaw]:
        """The findings that the change brought, without those that were there all along and only now noticed."""
        if not self.before.findings and not self.before.satisfied:
            return []
        earlier = {flaw.id for flaw in self.before.findings}
        return [flaw for flaw in self.after.findings if flaw.id not in earlier and not flaw.overlooked]

    @property
    def narrowed(self) -> list[Flaw]:
        """The findings that remain, and ask for less than they did."""
        times_before = {flaw.id: flaw.narrowed for flaw in self.before.findings}
        return [flaw for flaw in self.after.findings if flaw.narrowed > times_before.get(flaw.id, flaw.narrowed)]

    @property
    def only_narrowed(self) -> bool:
        """Whether findings narrowed, and none was resolved or added. That isn't yet better, but it is no failure."""
        return self.move is Move.SAME and bool(self.narrowed)

    @property
    def advanced(self) -> bool:
        """Whether it is better or on its way there, and so worth building on."""
        return self.move is Move.BETTER or self.only_narrowed

    @property
    def sampled_gain(self) -> bool:
        """Whether sampling showed a better number, even if both sides meet the target."""
        return self.sampled in (Difference.LOWER, Difference.HIGHER) and self._loss < 0

    @property
    def mixed(self) -> bool:
        """Whether some findings were resolved and others added, which is neither better nor worse."""
        return bool(self.resolved and self.added)

    @property
    def within_noise(self) -> bool:
        """Whether the two values differ by no more than chance explains."""
        if self.sampled:
            return self.sampled is Difference.NONE
        values = self._values
        noise = max(self.before.noise or 0, self.after.noise or 0)
        if not values or not noise:
            return False
        before, after = values
        return abs(after - before) <= noise

    @property
    def lost_verdict(self) -> bool:
        """Whether the criterion was satisfied, and no longer is."""
        return self.before.satisfied and not self.after.satisfied and self.move is Move.WORSE

    @property
    def breaks_ratchet(self) -> bool:
        """Whether the value got worse by more than the criterion's `ratchet:` line allows."""
        return self.move is Move.WORSE and self._exceeds_ratchet

    @property
    def regressed(self) -> bool:
        return self.lost_verdict or self.breaks_ratchet

    @property
    def words(self) -> str:
        """The change, as in '81.2 kg to 80.1 kg'. It names the verdicts where there are no values."""
        if self.by_findings:
            return self._words_of_findings()
        if self.lacks_findings:
            return "still not satisfied, and the disputed verdict has no findings to compare"
        if self._measured and self.before.value is not None and self.after.value is not None:
            before, after = self._show_values(self.before.value, self.after.value)
        else:
            before = self.before.verdict.words
            after = self.after.verdict.words
        if before == after:
            return f"still {after}"
        if self.within_noise:
            return f"{before} to {after}, which is within its noise"
        return f"{before} to {after}"

    def _show_values(self, before: Decimal, after: Decimal) -> tuple[str, str]:
        if self.before.unit == self.after.unit and is_time_of_day(self.after.unit, self.criterion.target):
            return show_time(before), show_time(after)
        return show_apart(Quantity(before, self.before.unit), Quantity(after, self.after.unit))

    def _words_of_findings(self) -> str:
        """Say what became of the findings, as in '2 of 6 findings resolved, and 1 added'."""
        earlier = plural(len(self.before.findings), "finding")
        if self.mixed:
            return f"{len(self.resolved)} of {earlier} resolved, and {len(self.added)} added"
        if self.resolved:
            return f"{len(self.resolved)} of {earlier} resolved"
        if self.added:
            return f"{plural(len(self.added), 'finding')} added, and none resolved"
        if self.narrowed:
            return f"less is left of {len(self.narrowed)} of {earlier}, and none is resolved"
        return f"still {self.after.verdict.words}, with no finding resolved"

    def _move_of_findings(self) -> Move:
        if self.mixed:
            return Move.UNCLEAR
        if self.resolved:
            return Move.BETTER
        if self.added:
            return Move.WORSE
        return Move.SAME

    def _move_of_value(self) -> Move:
        """Compare two results with one verdict. A value that meets its target moves only if the criterion cares."""
        loss = self._loss
        if self.after.satisfied and not (self.criterion.open_ended or self._exceeds_ratchet):
            return Move.SAME
        if loss < 0:
            return Move.BETTER
        if loss > 0:
            return Move.WORSE
        return Move.SAME

    @property
    def _loss(self) -> Decimal:
        """How much worse the value is after than before. A gain is negative."""
        target = self.criterion.target
        values = self._values
        if target and values and (self.after.satisfied or target.holds(values[1])):
            before, after = values
            return target.shortfall(after) - target.shortfall(before)
        if not self._measured or self.before.gap is None or self.after.gap is None:
            return Decimal(0)
        return self.after.gap - self.before.gap

    @property
    def _exceeds_ratchet(self) -> bool:
        ratchet = self.criterion.ratchet
        if not ratchet or self.before.value is None:
            return False
        return self._loss > ratchet.around(self.before.value, self.before.unit)

    @property
    def _values(self) -> tuple[Decimal, Decimal] | None:
        """Both values in the unit of the first, since a command may print `900 ms` and then `1.1 s`."""
        if not self._measured or self.before.value is None or self.after.value is None:
            return None
        after = convert(self.after.value, self.after.unit, self.before.unit)
        if after is None:
            return None
        return self.before.value, after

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
