"""Whether many worker runs end at the goal: under Idyll, and under the usual ways to repeat an agent.

The workers are simulated. `simulation/worker.py` has their odds, and each arm meets the same draws of them.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.simulation.baselines import keep_everything, keep_if_better
from benchmarks.simulation.intervals import mean_text, share_text, sign_test
from benchmarks.simulation.stewarded import steward
from benchmarks.simulation.task import MOST_RUNS, NOISE, Outcome, Task
from benchmarks.timing import report

SEEDS = 22
IDYLL = "Idyll"
ARMS: dict[str, Callable[[Task, Path], Outcome]] = {
    "keep everything": keep_everything,
    "keep if better": keep_if_better,
    "keep if better, with a log": partial(keep_if_better, with_log=True),
    IDYLL: steward,
}
COUNTS = {
    "runs": "worker runs",
    "measurements": "measurements",
    "regressions": "regressions shipped",
    "decisions": "decisions",
}
Row = tuple[str, str, str, bool]


def run_arms(scorer: str, seed: int) -> dict[str, Outcome]:
    outcomes = {}
    for name, arm in ARMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            outcomes[name] = arm(Task(Path(scratch, "state"), seed, scorer), Path(scratch, "arm"))
    return outcomes


def rows_for(scorer: str, tasks: Sequence[dict[str, Outcome]]) -> list[Row]:
    ours = [task[IDYLL] for task in tasks]
    rows: list[Row] = []
    for name in ARMS:
        outcomes = [task[name] for task in tasks]
        rows.append((f"{scorer}: {name}", "", "", True))
        rows.append(("  truly met", share_text([each.met for each in outcomes]), "", True))
        rows.append(("  passed, but not met", share_text([e.claimed and not e.met for e in outcomes]), "", True))
        for count, words in COUNTS.items():
            rows.append((f"  {words}", mean_text([getattr(each, count) for each in outcomes]), "", True))
        if name != IDYLL:
            rows.append(_against(ours, outcomes))
    failing = sum(each.failing_tests for each in ours)
    return [*rows, ("  failing tests shipped", str(failing), "0", not failing)]


def _against(ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> Row:
    """Compare task by task. Only a task that one arm met and the other didn't says which is better."""
    wins = sum(our.met > their.met for our, their in zip(ours, theirs, strict=True))
    losses = sum(our.met < their.met for our, their in zip(ours, theirs, strict=True))
    chance = sign_test(wins, losses)
    verdict = "too close to call"
    if chance < 0.05:
        verdict = "a real difference"
    measured = f"{wins}, {losses}: {verdict} (p = {chance:.2g})"
    return "  met only by Idyll, only by this", measured, "no real loss", wins >= losses or chance >= 0.05


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS, help="tasks for each scorer (default: %(default)s)")
    parser.add_argument("--cores", type=int, default=os.cpu_count(), help="tasks at once (default: %(default)s)")
    options = parser.parse_args(arguments)
    if min(options.seeds, options.cores) < 1:
        parser.error("--seeds and --cores must be at least 1")
    print(f"The workers are simulated. Each arm has {MOST_RUNS} worker runs a task. In brackets: 95% intervals.")
    with ProcessPoolExecutor(options.cores) as pool:
        tasks = {scorer: pool.map(partial(run_arms, scorer), range(options.seeds)) for scorer in NOISE}
        return report([row for scorer in NOISE for row in rows_for(scorer, list(tasks[scorer]))])


if __name__ == "__main__":
    sys.exit(main())
