"""Replay cases whose right verdict is known, to see how often the judge agrees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from bot.core.documents import is_document
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.result import Result, Verdict
from bot.core.rules import written_rules
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.verify.judge.corrections import Correction, basis, guiding, read_corrections
from bot.verify.judge.evidence import Evidence, gather
from bot.verify.judge.judge import Judge
from bot.verify.judge.rules import rules_on
from bot.verify.judge.task import JudgeTask

MAX_CASES = 5000
Group = Literal["held_out", "older", "labelled"]
"""Where a case comes from: a correction that doesn't guide the judge, one that does, or a file of labelled cases."""


@dataclass(frozen=True)
class Case:
    name: str
    group: Group
    expected: Verdict
    task: JudgeTask


@dataclass(frozen=True)
class Calibration:
    answered: Sequence[tuple[Case, Result]]
    unanswered: Sequence[tuple[Case, Result]]
    """The cases whose call failed. That is no verdict, and counting it as not verifiable would flatter the judge."""
    warnings: Sequence[str]


class _EvidenceFile(msgspec.Struct):
    path: str
    text: str


class _LabelledCase(msgspec.Struct):
    """One line of a file of cases. Users write these fields by name."""

    criterion: str
    evidence: list[_EvidenceFile] | _EvidenceFile
    expected: Verdict
    id: str | int = ""

    @property
    def files(self) -> list[_EvidenceFile]:
        if isinstance(self.evidence, list):
            return self.evidence
        return [self.evidence]


def replay(cases: Sequence[Case], judge: Judge, warnings: Sequence[str]) -> Calibration:
    """Put each case to the judge."""
    answered = []
    unanswered = []
    all_warnings = list(warnings)
    for case, result in zip(cases, judge.answer([case.task for case in cases]), strict=True):
        all_warnings.extend(result.warnings)
        if result.transient:
            unanswered.append((case, result))
        else:
            answered.append((case, result))
    return Calibration(answered, unanswered, list(dict.fromkeys(all_warnings)))


def count_false_passes(replays: Sequence[tuple[Case, Result]]) -> int:
    return sum(result.satisfied and case.expected is not Verdict.SATISFIED for case, result in replays)


def count_agreed(replays: Sequence[tuple[Case, Result]]) -> int:
    return sum(case.expected is result.verdict for case, result in replays)


def labelled_cases(text: str, path: str, scope: Scope) -> list[Case]:
    """Read a file with one case on each line.

    The cases have nothing to do with this goal, so they get its settings but not its prose or corrections.
    """
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not 0 < len(lines) <= MAX_CASES:
        raise IdyllError(f"This file has {len(lines):,} cases. It needs from 1 to {MAX_CASES:,}, one to a line.", path)
    settings = replace(scope.idyll.settings, deadline=None)
    bare_scope = replace(scope, idyll=Idyll(".", "", settings=settings))
    return [_read_case(line, path, number, bare_scope) for number, line in lines]


def _read_case(line: str, path: str, number: int, scope: Scope) -> Case:
    try:
        labelled = msgspec.json.decode(line, type=_LabelledCase)
    except (msgspec.DecodeError, RecursionError) as error:
        shape = '{"criterion": "...", "evidence": [{"path": "...", "text": "..."}], "expected": "satisfied"}'
        message = f"This isn't a case: {error}. Write each on one line, as `{shape}`."
        raise IdyllError(message, path, number) from error
    files = {file.path: file.text for file in labelled.files}
    if not labelled.criterion.strip() or not files or len(files) < len(labelled.files):
        raise IdyllError("A case needs a criterion, and evidence files with different paths.", path, number)
    name = str(labelled.id) or f"line {number}"
    return Case(name, "labelled", labelled.expected, _task_from_files(name, labelled.criterion, files, scope))


def corrected_cases(scope: Scope) -> tuple[list[Case], list[str]]:
    """Return a case for each correction as it stood on its day, and any warnings. No case is shown its own answer."""
    corrections, warnings = read_corrections(scope)
    guides = guiding(corrections)
    rules = written_rules(scope.snapshot, scope.idyll)
    cases = []
    for correction in corrections:
        task = _disputed_task(correction, replace(scope, today=correction.day))
        if task is None:
            warnings.append(f"`{correction.path}` was left out: its evidence wasn't copied, and is no longer there.")
            continue
        group: Group = "held_out"
        if correction in guides:
            group = "older"
        other_guides = [guide for guide in guides if guide is not correction]
        task = replace(task, corrections=other_guides, rules=rules_on(correction.id, rules))
        cases.append(Case(correction.path, group, correction.verdict, task))
    return cases, warnings


def _disputed_task(correction: Correction, scope: Scope) -> JudgeTask | None:
    """Rebuild the task whose verdict was corrected. Return None if its evidence wasn't copied and has changed."""
    if correction.files:
        return _task_from_files(correction.id, correction.criterion, correction.files, scope)
    criterion = scope.idyll.get(correction.id)
    if criterion is None:
        return None
    evidence = gather(criterion, scope)
    if not evidence.parts or basis(criterion, evidence) != correction.basis:
        return None
    return JudgeTask(criterion, scope, evidence, correction.basis, replay=True)


def _task_from_files(criterion_id: str, wording: str, files: Mapping[str, str], scope: Scope) -> JudgeTask:
    snapshot = Snapshot().with_changes(files)
    copies = {path: text for path, text in files.items() if is_document(path)}
    evidence = Evidence(snapshot, dict.fromkeys(snapshot.paths, ()), copies=copies)
    criterion = Criterion(criterion_id, title=wording, line=1, end=1, text=wording)
    return JudgeTask(criterion, replace(scope, snapshot=snapshot), evidence, basis(criterion, evidence), replay=True)
