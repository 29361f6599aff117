"""How often the judge agrees with known verdicts. Its worst mistake, a false "satisfied", comes first."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bot.core.doc import Block, Code, Command, Doc, Heading, Items, Line, Strong, Table
from bot.core.idyll import Settings
from bot.core.result import Result, Verdict
from bot.core.text import one_line, plural
from bot.render.report import warnings
from bot.verify.judge.calibration import Calibration, Case

Pairs = Sequence[tuple[Case, Result]]
TITLES = {
    "held_out": "Newest corrections, which the judge has never seen",
    "older": "Older corrections, which guide the judge",
    "labelled": "",
}
MOST_MISTAKES = 10


def calibration_doc(calibration: Calibration, settings: Settings) -> Doc:
    doc: list[Block] = []
    if answered := calibration.answered:
        models = " with ".join(f"`{model}`" for model in (settings.model, settings.second_model) if model)
        doc.append((*_summary(answered), f" Judged by {models}."))
    groups = _groups(answered)
    for group, pairs in groups.items():
        if TITLES[group]:
            doc += [Heading(TITLES[group], 3), _summary(pairs) if len(groups) > 1 else ""]
        rows = [[right.words, *map(str, said.values())] for right, said in _confusion(pairs).items()]
        doc += [Table(["Right verdict", *(f"Judged {v.words}" for v in Verdict)], rows), *_mistakes(pairs)]
    if calibration.unanswered:
        causes = Counter(result.explanation for _, result in calibration.unanswered)
        missing = Strong(f"No verdict on {plural(len(calibration.unanswered), 'case')}.")
        doc += [(missing, " Run this again to ask only for what is missing.")]
        doc += [Items([f"{plural(count, 'case')}: {cause}" for cause, count in causes.items()])]
    empty = (
        "There are no cases to replay. Add one with ",
        Command("dispute ID VERDICT why"),
        " when the judge is wrong.",
    )
    return [*(doc or [empty]), *warnings(calibration.warnings)]


def _summary(pairs: Pairs) -> tuple[Strong, str]:
    unmet = sum(case.expected is not Verdict.SATISFIED for case, _ in pairs)
    return (
        Strong(f"False “satisfied”: {_falsely_satisfied(pairs)}"),
        f" of {plural(unmet, 'case')} that should not pass. Right verdicts: {_agreed(pairs)} of {len(pairs)}.",
    )


def _mistakes(pairs: Pairs) -> Doc:
    wrong = sorted((p for p in pairs if p[0].expected is not p[1].verdict), key=lambda pair: not pair[1].satisfied)
    lines: list[Line] = [
        (Code(case.name), f" is {case.expected.words}, judged {r.verdict.words}: {one_line(r.explanation, 160)}")
        for case, r in wrong[:MOST_MISTAKES]
    ]
    rest = [f"and {len(wrong) - MOST_MISTAKES:,} more, which `--json` lists"] if len(wrong) > MOST_MISTAKES else []
    return [Strong("Mistakes"), Items([*lines, *rest])] if wrong else []


def calibration_data(calibration: Calibration, settings: Settings) -> dict[str, Any]:
    def counts(pairs: Pairs) -> dict[str, Any]:
        totals = {"false_satisfied": _falsely_satisfied(pairs), "agreed": _agreed(pairs), "answered": len(pairs)}
        return {**totals, "confusion": _confusion(pairs)}

    cases = [
        {"id": case.name, "group": case.group, "expected": case.expected, "verdict": None if r.transient else r.verdict}
        | {"reason": r.reason, "explanation": r.explanation}
        for case, r in [*calibration.answered, *calibration.unanswered]
    ]
    return {
        **counts(calibration.answered),
        "unanswered": len(calibration.unanswered),
        "model": settings.model,
        "second_model": settings.second_model or None,
        "groups": {group: counts(pairs) for group, pairs in _groups(calibration.answered).items()},
        "cases": cases,
        "warnings": calibration.warnings,
    }


def _groups(pairs: Pairs) -> dict[str, Pairs]:
    return {group: found for group in TITLES if (found := [pair for pair in pairs if pair[0].group == group])}


def _confusion(pairs: Pairs) -> dict[Verdict, dict[Verdict, int]]:
    """Counts by right verdict, then by the judge's. The first two cells down the first column are false passes."""
    counts = Counter((case.expected, result.verdict) for case, result in pairs)
    order = (Verdict.NOT_SATISFIED, Verdict.NOT_VERIFIABLE, Verdict.SATISFIED)
    return {right: {said: counts[right, said] for said in Verdict} for right in order}


def _falsely_satisfied(pairs: Pairs) -> int:
    return sum(result.satisfied and case.expected is not Verdict.SATISFIED for case, result in pairs)


def _agreed(pairs: Pairs) -> int:
    return sum(case.expected is result.verdict for case, result in pairs)
