"""What a worker is told of a change that the gate didn't accept."""

import re
from collections.abc import Iterator

from bot.core.idyll import Run
from bot.core.result import Flaw
from bot.gate.findings import Gate
from bot.progress.comparison import Comparison, Move

LONGEST_FEEDBACK = 6000
KEPT_AT_EACH_END = 350
_RULER = re.compile(r"[-=_]{5,}")


def worker_feedback(gate: Gate) -> str:
    """Return what blocks a change, and what it set back: the end of a command's output, or the findings it added.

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


def in_short(feedback: str) -> str:
    """Return it on one line that fits an attempt. Its start names what failed, and the end of an output says why."""
    line = " ".join(_RULER.sub(" ", feedback).split())
    if len(line) <= 2 * KEPT_AT_EACH_END:
        return line
    return f"{line[:KEPT_AT_EACH_END]} … {line[-KEPT_AT_EACH_END:]}"


def worse_criteria(gate: Gate, folder: str) -> tuple[str, ...]:
    """Return the ids of an idyll's criteria that a change made worse, without the hidden ones."""
    comparisons = gate.comparisons.get(folder, ())
    return tuple(each.criterion.id for each in comparisons if each.move is Move.WORSE and not each.criterion.hidden)


def _setbacks(gate: Gate) -> Iterator[Comparison]:
    for _, comparison in gate.moves():
        if comparison.move is Move.WORSE or comparison.mixed:
            yield comparison


def _describe(comparison: Comparison) -> str:
    criterion = comparison.criterion
    change = "got worse"
    if comparison.mixed:
        change = "is no better"
    lines = [f"`{criterion.id}` ({criterion.title}) {change}: {comparison.words}."]
    lines += [f"Added: {_describe_flaw(flaw)}" for flaw in comparison.added]
    lines += [f"Resolved: {_describe_flaw(flaw)}" for flaw in comparison.resolved]
    if isinstance(criterion.procedure, Run):
        lines += [f"$ {criterion.procedure.command}", comparison.after.output[-2000:]]
    return "\n".join(lines).rstrip()


def _describe_flaw(flaw: Flaw) -> str:
    if not flaw.citation:
        return flaw.problem
    return f"{flaw.problem} {flaw.citation.place} “{flaw.citation.quote}”"
