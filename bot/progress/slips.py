"""Finds when a criterion held and then stopped holding."""

from datetime import date
from itertools import groupby, pairwise

from bot.core import paths
from bot.core.idyll import Criterion
from bot.progress.progress import Progress


def ended_holds(criterion: Criterion, progress: Progress) -> list[tuple[date, date]]:
    """Return the day on which a criterion began to hold and the day on which it stopped, for each time that it did.

    It hasn't slipped if it was reworded meanwhile, since the goal moved. Nor has it if a person corrected the judge,
    since it then never held.
    """
    corrections = progress.idyll.path(paths.CORRECTIONS)
    verdicts = [past for past in progress.history.of(criterion.id) if past.wording == criterion.fingerprint]
    turns = [next(run) for _, run in groupby(verdicts, key=lambda past: past.result.satisfied)]
    return [
        (turn.day, later.day)
        for turn, later in pairwise(turns)
        if turn.result.satisfied and not any(paths.inside(path, corrections) for path, _, _ in later.evidence)
    ]
