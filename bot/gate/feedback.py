"""What a worker is told of a change that the gate didn't accept."""

from collections.abc import Iterator

from bot.core.idyll import Run
from bot.gate.findings import Gate
from bot.progress.comparison import Comparison, Move

LONGEST_FEEDBACK = 6000


def worker_feedback(gate: Gate) -> str:
    """Return what blocks a change, with each command that it made worse and the end of that command's output.

    It holds nothing about a hidden criterion, and none of the judge's explanations.
    """
    setbacks = list(_setbacks(gate))
    paragraphs = [_describe(comparison) for comparison in setbacks if not comparison.criterion.hidden]
    if len(paragraphs) < len(setbacks):
        paragraphs.append("A held-out criterion got worse.")
    for finding in gate.blocking:
        if not finding.criterion:  # one about a criterion is among the setbacks
            paragraphs.append(finding.message)
    return "\n\n".join(paragraphs)[:LONGEST_FEEDBACK]


def worse_criteria(gate: Gate, folder: str) -> tuple[str, ...]:
    """Return the ids of an idyll's criteria that a change made worse, without the hidden ones."""
    comparisons = gate.comparisons.get(folder, ())
    return tuple(each.criterion.id for each in comparisons if each.move is Move.WORSE and not each.criterion.hidden)


def _setbacks(gate: Gate) -> Iterator[Comparison]:
    for _, comparison in gate.moves():
        if comparison.move is Move.WORSE:
            yield comparison


def _describe(comparison: Comparison) -> str:
    criterion = comparison.criterion
    lines = [f"`{criterion.id}` ({criterion.title}) got worse: {comparison.words}."]
    if isinstance(criterion.procedure, Run):
        lines += [f"$ {criterion.procedure.command}", comparison.after.output[-2000:]]
    return "\n".join(lines).rstrip()
