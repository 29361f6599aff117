"""The sentences that open the gate's answer: its state, what it left unchecked, and what moved."""

from collections import Counter
from collections.abc import Sequence

from bot.core.text import listing, plural
from bot.gate.findings import FindingKind, Gate, GateState
from bot.progress.comparison import Comparison, Move

MOVES = {Move.BETTER: "better", Move.UNCLEAR: "newly verifiable", Move.WORSE: "worse"}
MIXED = "better in some places and worse in others"


def answer(gate: Gate) -> str:
    """Return the first sentence of the gate's answer."""
    if gate.overridden:
        return "The gate is overridden."
    if gate.state is GateState.PASS and not gate.unchecked and _setbacks(gate):
        return "The gate passes, with a warning."
    return state_sentence(gate.state, gate.unchecked)


def state_sentence(state: str, unchecked: Sequence[str]) -> str:
    """Say whether the gate passes. It is never said without what was left unchecked."""
    if state == GateState.PASS:
        lead = "The gate passes"
        link = ", but"
    elif state == GateState.FAIL:
        lead = "The gate fails"
        link = ", and"
    else:
        lead = "The gate can't tell yet"
        link = ":"
    if not unchecked:
        return f"{lead}."
    return f"{lead}{link} it left {listing(unchecked, most=3)} unchecked."


def what_moved(gate: Gate) -> str:
    """Return sentences such as '2 criteria are better, 1 worse.'"""
    counts = Counter(_move_words(comparison) for _, comparison in gate.moves())
    if gate.state is GateState.FAIL and set(counts) == {MOVES[Move.BETTER]}:
        return f"{plural(counts.total(), 'criterion is', 'criteria are')} better, but that lifts no block."
    if gate.state is not GateState.PASS or gate.overridden:
        return _count_moves(counts)
    if not counts and not gate.unchecked:
        return "No verdict moves."
    del counts[MOVES[Move.WORSE]]
    return " ".join([_count_moves(counts), *_setbacks(gate)]).strip()


def _move_words(comparison: Comparison) -> str:
    if comparison.mixed:
        return MIXED
    if comparison.lacks_findings:
        return "not comparable with a disputed verdict"
    return MOVES[comparison.move]


def _count_moves(counts: Counter[str]) -> str:
    if not counts:
        return ""
    first, *others = sorted(counts)
    parts = [f"{plural(counts[first], 'criterion is', 'criteria are')} {first}"]
    parts += [f"{counts[move]} {move}" for move in others]
    return ", ".join(parts) + "."


def _setbacks(gate: Gate) -> list[str]:
    """Return a sentence for each way in which criteria got worse without blocking."""
    counts = Counter(
        _setback(gate, folder, comparison) for folder, comparison in gate.moves() if comparison.move is Move.WORSE
    )
    return [sentence.format(plural(count, "criterion", "criteria")) for sentence, count in counts.items()]


def _setback(gate: Gate, folder: str, comparison: Comparison) -> str:
    """Return the sentence for one such way, with a place for the number of criteria."""
    criterion = comparison.criterion
    if gate.has(FindingKind.LAPSED, folder, criterion.id):
        return "It leaves {} to be answered again."
    if gate.has(FindingKind.NEWS, folder, criterion.id):
        return "It records bad news for {}."
    if criterion.procedure.method == "idyll":
        return "A nested idyll sets {} back."
    if criterion.open_ended:
        return "It sets back {} whose target has no end."
    return "It widens the gap of {} that didn't hold before."
