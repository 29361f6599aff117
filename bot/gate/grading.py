"""What a candidate yielded, by what the gate found."""

from bot.gate.findings import FindingKind, Gate
from bot.progress.attempts import Grade, grade_attempt
from bot.progress.comparison import Comparison, Move


def grade_candidate(gate: Gate, folder: str, aim: Comparison) -> tuple[Grade, str]:
    """The outcome for the criterion that it aimed at, and the sentences that support it and say what it cost."""
    regressed = (gate.comparison(f.idyll, f.criterion) for f in gate.findings if f.kind == FindingKind.REGRESSION)
    outcome, why = grade_attempt(aim, filter(None, regressed), _doubt(gate, folder, aim))
    fell = [c for _, c in gate.moves() if c.move is Move.WORSE and not c.regressed and c is not aim]
    costs = [f"`{c.criterion.id}` got worse." for c in fell]
    if gate.has(FindingKind.UNPROTECTED, folder, aim.criterion.id):
        costs.append("It edits the script that the criterion runs.")
    return outcome, " ".join([why, *costs])


def _doubt(gate: Gate, folder: str, aim: Comparison) -> str:
    id, gained = aim.criterion.id, aim.move is Move.BETTER
    if any(row.criterion.id == id for row in gate.rewordings.get(folder, ())):
        return "it changed the criterion too"
    if gate.has(FindingKind.UNSTABLE, folder, id):
        return "the result is unstable"
    if gained and gate.has(FindingKind.SELF_REPORTED, folder, id):
        return "that is self-reported"
    if gained and gate.has(FindingKind.FORK) and aim.criterion.procedure.method in ("run", "idyll"):
        return "the fork measured that itself"
    return ""
