"""How often noise is taken for a change, and a change for noise: for Idyll's comparison, and for keep-if-better.

Each try goes through the verifier, and the comparison that the gate and the loop use. Only the command is
simulated, by a seeded runner. `python -m benchmarks.noise SEED` draws other numbers.
"""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import sin
from random import Random

from benchmarks.timing import report
from bot.core.process import Order, Outcome
from bot.core.scope import Clock
from bot.core.snapshot import Snapshot
from bot.goal.parse import parse_idyll
from bot.progress.comparison import Move
from bot.progress.paired import compare_numbers
from bot.verify.sampler import Side
from bot.verify.verifier import Verifier

GOAL = "# Quick\n\n## Criteria\n\n### It is quick\n- run: bench\n- target: <= 10\n"
IDYLL = parse_idyll(GOAL, ".")
[CRITERION] = IDYLL.criteria
IDLE_TRIES = 10_000
GAINS = 1_000
TRIES_A_COMMAND = 25
"""After so many tries, what was learned about the command is forgotten, as if it were a new one."""

Noise = Callable[[Random, float, int], float]
"""Returns what a command prints, given its true cost and how many runs came before."""
NOISES: dict[str, Noise] = {
    "normal": lambda random, cost, run: round(cost * random.gauss(1, 0.03), 2),
    "skewed": lambda random, cost, run: round(cost * (0.97 + random.expovariate(1 / 0.03)), 2),
    "rounded": lambda random, cost, run: round(cost * random.gauss(1, 0.03)),
    "drifting": lambda random, cost, run: round(cost * (random.gauss(1, 0.02) + 0.03 * sin(run / 8)), 2),
}


@dataclass
class Command:
    """A runner whose command prints the number in the file `cost`, with noise."""

    noise: Noise
    random: Random
    printed: list[float] = field(default_factory=list)

    def __call__(self, order: Order) -> Outcome:
        self.printed.append(self.noise(self.random, float(order.snapshot.read("cost")), len(self.printed)))
        return Outcome(0, str(self.printed[-1]))


@dataclass
class Tally:
    tries: int
    moves: Counter[Move] = field(default_factory=Counter)
    plain: Counter[Move] = field(default_factory=Counter)
    """What the first run of each side said by itself."""
    runs: list[int] = field(default_factory=list)

    @property
    def runs_a_side(self) -> str:
        return f"{sum(self.runs) / self.tries / 2:.1f} runs a side, at most {max(self.runs) // 2}"


def make_tries(noise: Noise, cost: float, tries: int, seed: str) -> Tally:
    """Compare a base that costs 100 with a change that costs `cost`, so many times."""
    command = Command(noise, Random(seed))
    verifier = Verifier.build(Clock(datetime(2027, 1, 10, tzinfo=UTC)), command, None, {})
    tally = Tally(tries)
    for number in range(tries):
        if number % TRIES_A_COMMAND == 0:
            verifier.variations.clear()
        start = len(command.printed)
        comparison = compare_numbers(verifier, CRITERION, _measure(verifier, 100), _measure(verifier, cost))
        tally.moves[comparison.move] += 1
        tally.plain[_plain_move(*command.printed[start : start + 2])] += 1
        tally.runs.append(len(command.printed) - start)
    return tally


def _measure(verifier: Verifier, cost: float) -> Side:
    files = Snapshot().with_changes({"IDEAL.md": GOAL, "cost": str(cost)})
    return Side(verifier.scope(IDYLL, files), verifier.verify(IDYLL, files).results[CRITERION.id])


def _plain_move(before: float, after: float) -> Move:
    if after < before:
        return Move.BETTER
    if after > before:
        return Move.WORSE
    return Move.SAME


def _rows_for(name: str, noise: Noise, seed: str) -> list[tuple[str, str, str, bool]]:
    idle = make_tries(noise, 100, IDLE_TRIES, f"{seed} {name} idle")
    wrong = IDLE_TRIES - idle.moves[Move.SAME]
    plain_wrong = IDLE_TRIES - idle.plain[Move.SAME]
    gains = make_tries(noise, 90, GAINS, f"{seed} {name} gains")
    kept = gains.moves[Move.BETTER]
    small = make_tries(noise, 95, GAINS, f"{seed} {name} small gains")
    return [
        (
            f"{name}: idle tries called better or worse",
            f"{wrong} of {IDLE_TRIES:,} (plain: {plain_wrong:,}), {idle.runs_a_side}",
            "1 in 1,000",
            wrong * 1000 <= IDLE_TRIES,
        ),
        (f"{name}: gains of 10% kept", _kept(gains), "95 in 100", kept * 100 >= GAINS * 95),
        (f"{name}: gains of 5% kept", _kept(small), "none", True),
    ]


def _kept(tally: Tally) -> str:
    return f"{tally.moves[Move.BETTER]} of {tally.tries:,} (plain: {tally.plain[Move.BETTER]}), {tally.runs_a_side}"


def main(seed: str = "0") -> int:
    rows = [row for name, noise in NOISES.items() for row in _rows_for(name, noise, seed)]
    steady = make_tries(lambda random, cost, run: cost, 99.9, GAINS, seed)
    holds = steady.moves[Move.BETTER] == GAINS and max(steady.runs) <= 4
    rows.append(("steady: gains of 0.1% kept", _kept(steady), "all, in 2 runs a side", holds))
    return report(rows)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
