"""`calibrate` shows how often the judge agrees with known verdicts. Its worst mistake, a false pass, comes first."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from bot.core.doc import Block, Code, Command, Doc, Heading, Items, Line, Strong, Table
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll, Settings
from bot.core.result import Result, Verdict
from bot.core.text import decode, one_line, plural
from bot.goal.find import idyll_folders
from bot.render import report
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verify.judge.calibration import (
    Calibration,
    Case,
    corrected_cases,
    count_agreed,
    count_false_passes,
    labelled_cases,
    replay,
)

Replays = Sequence[tuple[Case, Result]]
"""Cases, each with the result that the judge gave it."""
GROUP_TITLES = {
    "held_out": "Newest corrections, which the judge has never seen",
    "older": "Older corrections, which guide the judge",
    "labelled": "",
}
MOST_MISTAKES = 10
NO_CASES = (
    "There are no cases to replay. Add one with ",
    Command("dispute ID VERDICT why"),
    " when the judge is wrong.",
)


@click.command(cls=Verb)
@click.option("--cases", "file", metavar="FILE", help="Replay the labelled cases in this JSON Lines file instead.")
@pass_session
def command(session: Session, file: str | None) -> Reply:
    """Replay your corrections, and show how often the judge now agrees with them.

    Exits 0 if every case got a verdict, right or wrong, and 2 if not.
    """
    if file and not idyll_folders(session.snapshot):
        idyll = Idyll(".", "")  # labelled cases need only the default settings
    else:
        idyll = session.idyll
    cases, warnings = _read_cases(session, idyll, file)

    judge = session.verifier.judge
    if cases and not judge.model_client.available:
        raise IdyllError("Replaying cases needs the model. Set ANTHROPIC_API_KEY.")
    calibration = replay(cases, judge, warnings)
    exit_code = 0
    if calibration.unanswered:
        exit_code = 2
    return Reply(_doc(calibration, idyll.settings), _data(calibration, idyll.settings), exit_code=exit_code)


def _read_cases(session: Session, idyll: Idyll, file: str | None) -> tuple[list[Case], list[str]]:
    """Return the file's cases, or else those of the idyll's corrections, and any warnings about them."""
    scope = session.verifier.scope(idyll, session.snapshot)
    if file is None:
        return corrected_cases(scope)
    if not session.read_file:
        raise IdyllError("`--cases` reads a file from the disk, so it works only in a shell.")
    return labelled_cases(decode(session.read_file(file)), file, scope), []


def _doc(calibration: Calibration, settings: Settings) -> Doc:
    doc: list[Block] = []
    if calibration.answered:
        models = " with ".join(f"`{model}`" for model in (settings.model, settings.second_model) if model)
        doc.append((*_summary(calibration.answered), f" Judged by {models}."))
    groups = _by_group(calibration.answered)
    for group, replays in groups.items():
        if title := GROUP_TITLES[group]:
            doc.append(Heading(title, 3))
            if len(groups) > 1:
                doc.append(_summary(replays))
        doc.append(_confusion_table(replays))
        doc += _mistakes_doc(replays)
    if calibration.unanswered:
        doc += _unanswered_doc(calibration.unanswered)
    if not doc:
        doc.append(NO_CASES)
    return [*doc, *report.warnings(calibration.warnings)]


def _summary(replays: Replays) -> tuple[Strong, str]:
    should_not_pass = sum(case.expected is not Verdict.SATISFIED for case, _ in replays)
    agreement = f"Right verdicts: {count_agreed(replays)} of {len(replays)}."
    return (
        Strong(f"False “satisfied”: {count_false_passes(replays)}"),
        f" of {plural(should_not_pass, 'case')} that should not pass. {agreement}",
    )


def _confusion_table(replays: Replays) -> Table:
    header = ["Right verdict", *(f"Judged {verdict.words}" for verdict in Verdict)]
    rows = [[expected.words, *map(str, counts.values())] for expected, counts in _confusion(replays).items()]
    return Table(header, rows)


def _mistakes_doc(replays: Replays) -> Doc:
    """List the cases that the judge got wrong, with the false passes first."""
    mistakes = [(case, result) for case, result in replays if case.expected is not result.verdict]
    if not mistakes:
        return []
    mistakes.sort(key=lambda mistake: not mistake[1].satisfied)
    lines: list[Line] = []
    for case, result in mistakes[:MOST_MISTAKES]:
        explanation = one_line(result.explanation, 160)
        lines.append((Code(case.name), f" is {case.expected.words}, judged {result.verdict.words}: {explanation}"))
    if len(mistakes) > MOST_MISTAKES:
        lines.append(f"and {len(mistakes) - MOST_MISTAKES:,} more, which `--json` lists")
    return [Strong("Mistakes"), Items(lines)]


def _unanswered_doc(unanswered: Replays) -> Doc:
    causes = Counter(result.explanation for _, result in unanswered)
    headline = Strong(f"No verdict on {plural(len(unanswered), 'case')}.")
    return [
        (headline, " Run this again to ask only for what is missing."),
        Items([f"{plural(count, 'case')}: {cause}" for cause, count in causes.items()]),
    ]


def _data(calibration: Calibration, settings: Settings) -> dict[str, Any]:
    return {
        **_counts_data(calibration.answered),
        "unanswered": len(calibration.unanswered),
        "model": settings.model,
        "second_model": settings.second_model or None,
        "groups": {group: _counts_data(replays) for group, replays in _by_group(calibration.answered).items()},
        "cases": [_case_data(case, result) for case, result in [*calibration.answered, *calibration.unanswered]],
        "warnings": calibration.warnings,
    }


def _counts_data(replays: Replays) -> dict[str, Any]:
    return {
        "false_satisfied": count_false_passes(replays),
        "agreed": count_agreed(replays),
        "answered": len(replays),
        "confusion": _confusion(replays),
    }


def _case_data(case: Case, result: Result) -> dict[str, Any]:
    verdict = None
    if not result.transient:
        verdict = result.verdict
    return {
        "id": case.name,
        "group": case.group,
        "expected": case.expected,
        "verdict": verdict,
        "reason": result.reason,
        "explanation": result.explanation,
    }


def _by_group(replays: Replays) -> dict[str, Replays]:
    groups: dict[str, Replays] = {}
    for group in GROUP_TITLES:
        if members := [(case, result) for case, result in replays if case.group == group]:
            groups[group] = members
    return groups


def _confusion(replays: Replays) -> dict[Verdict, dict[Verdict, int]]:
    """Count by the right verdict, then by the judge's. The first two cells down the first column are false passes."""
    counts = Counter((case.expected, result.verdict) for case, result in replays)
    rows = {}
    for expected in (Verdict.NOT_SATISFIED, Verdict.NOT_VERIFIABLE, Verdict.SATISFIED):
        rows[expected] = {judged: counts[expected, judged] for judged in Verdict}
    return rows
