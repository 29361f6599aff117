"""Grades a candidate as an attempt, by what the gate found."""

from bot.gate.findings import FindingKind, Gate
from bot.progress.attempts import NOT_TRIED, Grade, grade_attempt
from bot.progress.comparison import Comparison, Move

NEVER_CHECKED = (Grade.UNCLEAR, "It was never checked.")
CRITERION_CHANGED = (Grade.UNCLEAR, "The criterion changed meanwhile.")
UNTRIED = (Grade.UNCLEAR, f"{NOT_TRIED}: it changes none of the evidence.")


def grade_candidate(gate: Gate, folder: str, aim: Comparison) -> tuple[Grade, str]:
    """Return the grade at the criterion that it aimed at, and sentences that support it and say what it cost."""
    regressions = [finding for finding in gate.findings if finding.kind == FindingKind.REGRESSION]
    regressed = [gate.comparison(finding.idyll, finding.criterion) for finding in regressions]
    grade, why = grade_attempt(aim, filter(None, regressed), _reason_to_doubt(gate, folder, aim))
    if grade is Grade.FAILED and not regressions and _is_only_a_plan(gate, folder, aim):
        grade, why = UNTRIED
    sentences = [why]
    for _, comparison in gate.moves():
        if comparison.move is Move.WORSE and not comparison.regressed and comparison is not aim:
            sentences.append(f"`{comparison.criterion.id}` got worse.")
    if gate.has(FindingKind.UNPROTECTED, folder, aim.criterion.id):
        sentences.append("It edits the script that the criterion runs.")
    return grade, " ".join(sentences)


def _is_only_a_plan(gate: Gate, folder: str, aim: Comparison) -> bool:
    """Return whether a candidate leaves its criterion's evidence alone, so that the verdict says nothing of it.

    A command is run on the files themselves, so any change to them has been tried.
    """
    if aim.criterion.procedure.method == "run" or gate.has(FindingKind.CONFLICT):
        return False
    return not gate.comparison(folder, aim.criterion.id)


def _reason_to_doubt(gate: Gate, folder: str, aim: Comparison) -> str:
    criterion = aim.criterion
    if any(rewording.criterion.id == criterion.id for rewording in gate.rewordings.get(folder, ())):
        return "it changed the criterion too"
    if gate.has(FindingKind.UNSTABLE, folder, criterion.id):
        return "the result is unstable"
    if aim.move is not Move.BETTER:
        return ""
    if gate.has(FindingKind.SELF_REPORTED, folder, criterion.id):
        return "that is self-reported"
    if gate.has(FindingKind.FORK) and criterion.procedure.method in ("run", "idyll"):
        return "the fork measured that itself"
    return ""
