"""Cases whose right verdict is known, replayed to see how often the judge agrees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.result import Result, Verdict
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.verify.judge.corrections import Correction, basis, older, read_corrections
from bot.verify.judge.evidence import Evidence, gather
from bot.verify.judge.judge import Judge
from bot.verify.judge.question import JudgeTask

MOST_CASES = 5000
Group = Literal["held_out", "older", "labelled"]


@dataclass(frozen=True)
class Case:
    name: str
    group: Group
    expected: Verdict
    question: JudgeTask


@dataclass(frozen=True)
class Calibration:
    answered: Sequence[tuple[Case, Result]]
    unanswered: Sequence[tuple[Case, Result]]
    """A failed call is no verdict. Counting it as not verifiable would flatter the judge."""
    warnings: Sequence[str]


class _File(msgspec.Struct):
    path: str
    text: str


class _Line(msgspec.Struct):
    criterion: str
    evidence: list[_File] | _File
    expected: Verdict
    id: str | int = ""


def replay(cases: Sequence[Case], judge: Judge, warnings: Sequence[str]) -> Calibration:
    pairs = list(zip(cases, judge.answer([case.question for case in cases]), strict=True))
    advice = dict.fromkeys([*warnings, *(warning for _, result in pairs for warning in result.warnings)])
    return Calibration([p for p in pairs if not p[1].transient], [p for p in pairs if p[1].transient], list(advice))


def labelled_cases(text: str, path: str, scope: Scope) -> list[Case]:
    """They have nothing to do with this goal, so they get its settings but not its prose or corrections."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not 0 < len(lines) <= MOST_CASES:
        raise IdyllError(f"This file has {len(lines):,} cases. It needs from 1 to {MOST_CASES:,}, one to a line.", path)
    bare = replace(scope, idyll=Idyll(".", "", settings=replace(scope.idyll.settings, deadline=None)))
    cases = []
    for number, line in lines:
        try:
            case = msgspec.json.decode(line, type=_Line)
        except (msgspec.DecodeError, RecursionError) as error:
            shape = '{"criterion": "...", "evidence": [{"path": "...", "text": "..."}], "expected": "satisfied"}'
            message = f"This isn't a case: {error}. Write each on one line, as `{shape}`."
            raise IdyllError(message, path, number) from error
        listed = case.evidence if isinstance(case.evidence, list) else [case.evidence]
        files, name = {file.path: file.text for file in listed}, str(case.id) or f"line {number}"
        if not case.criterion.strip() or len(files) < max(len(listed), 1):
            raise IdyllError("A case needs a criterion, and evidence files with different paths.", path, number)
        cases.append(Case(name, "labelled", case.expected, _question(name, case.criterion, files, bare)))
    return cases


def corrected_cases(scope: Scope) -> tuple[list[Case], list[str]]:
    """Each correction as it stood on its day. No case is ever shown its own answer."""
    corrections, warnings = read_corrections(scope)
    guides, cases = older(corrections), []
    for correction in corrections:
        if question := _as_disputed(correction, replace(scope, today=correction.day)):
            lessons = [guide for guide in guides if guide is not correction]
            group: Group = "older" if correction in guides else "held_out"
            cases.append(Case(correction.path, group, correction.verdict, replace(question, lessons=lessons)))
        else:
            warnings.append(f"`{correction.path}` was left out: its evidence wasn't copied, and is no longer there.")
    return cases, warnings


def _as_disputed(correction: Correction, scope: Scope) -> JudgeTask | None:
    if correction.files:
        return _question(correction.id, correction.criterion, correction.files, scope)
    if not (criterion := scope.idyll.get(correction.id)):
        return None
    evidence = gather(criterion, scope)
    unchanged = evidence.parts and basis(criterion, evidence) == correction.basis
    return JudgeTask(criterion, scope, evidence, correction.basis, replay=True) if unchanged else None


def _question(id: str, wording: str, files: Mapping[str, str], scope: Scope) -> JudgeTask:
    snapshot = Snapshot().with_changes(files)
    evidence = Evidence(snapshot, dict.fromkeys(snapshot.paths, ()))
    criterion = Criterion(id, wording, 1, 1, wording)
    return JudgeTask(criterion, replace(scope, snapshot=snapshot), evidence, basis(criterion, evidence), replay=True)
