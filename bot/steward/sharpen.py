"""Has the model write procedure lines, and tries them on the real records before anyone is asked to accept them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Judged, Measure, Run
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.text import one_line
from bot.goal.edit import Edited, NewCriterion, ProcedureLine, with_criteria, with_lines
from bot.records.library import Library
from bot.records.sources import record_files
from bot.records.summary import Summary, summarize
from bot.steward import sharpen_prompt as prompt
from bot.verify.judge.excluded import is_excluded
from bot.verify.verifier import Verifier

_PROBE = NewCriterion("A criterion", [ProcedureLine("ask", "Is there room for a line here?")])


@dataclass(frozen=True)
class Sharpening:
    drafts: Sequence[NewCriterion]
    """What the model wrote."""
    note: str
    edited: Edited | None = None
    """None if there is nothing to propose."""
    results: Mapping[str, Result] = field(default_factory=dict)
    """By id. A command has none: what a model wrote isn't run here."""
    problem: str = ""
    """Why the lines don't work or, beside `edited`, why they can't be checked yet."""


def records_of(scope: Scope, library: Library) -> Summary:
    """What contact/, the registers, tables beside IDEAL.md and the criteria's own sources hold."""
    idyll, snapshot = scope.idyll, scope.snapshot
    named = [paths.split_section(source)[0] for c in idyll.criteria if not c.hidden for source in c.sources]
    found = paths.select(snapshot, idyll.folder, [paths.CONTACT, paths.REGISTERS, "*.{csv,tsv}", *named])
    files = [path for path in record_files(snapshot, idyll.folder, found) if not is_excluded(path, scope)]
    return summarize(snapshot, files, library, scope.today, idyll.settings.timezone)


def sharpen(criterion: Criterion | None, data: bytes, scope: Scope, verifier: Verifier) -> Sharpening:
    """Lines for a criterion or, with None, a first set of criteria. `data` is IDEAL.md. Raises ModelError."""
    _write([_PROBE], criterion, data, scope)  # a file that can't take lines is refused before anything is paid for
    summary = records_of(scope, verifier.library)
    blocks = [prompt.material(scope, summary), prompt.task(criterion)]

    def ask(*more: str) -> dict[str, Any]:
        schema = prompt.ONE if criterion else prompt.SEVERAL
        return verifier.judge.model_client.ask(scope.idyll.settings, prompt.SYSTEM, [*blocks, *more], schema)

    first = _try(answer := ask(), criterion, data, scope, verifier)
    if not first.problem or (first.edited and not summary.records):
        return first
    second = _try(ask(prompt.again(answer, first.problem)), criterion, data, scope, verifier)
    return first if first.edited and second.problem and not second.edited else second


def _try(answer: dict[str, Any], old: Criterion | None, data: bytes, scope: Scope, verifier: Verifier) -> Sharpening:
    written = [{"title": old.title, **answer}] if old else answer["criteria"]
    drafts = [NewCriterion(each["title"], [ProcedureLine(**line) for line in each["lines"]]) for each in written]
    note = one_line(answer["note"], 600)
    if not drafts or (old and not drafts[0].steps):
        return Sharpening([], note)
    try:
        _check_size(drafts, titled=not old)
        edited = _write(drafts, old, data, scope)
        for draft, criterion in zip(drafts, edited.criteria, strict=True):
            _check_sense(draft, criterion)
    except IdyllError as error:
        return Sharpening(drafts, note, problem=error.message)
    if edited.data == data:
        return Sharpening([], note)
    safe = {criterion.id for criterion in edited.criteria if not isinstance(criterion.procedure, Run)}
    snapshot = scope.snapshot.with_changes({scope.idyll.path(): edited.data})
    results = verifier.verify(edited.idyll, snapshot, safe).results

    def complaints(*reasons: Reason) -> str:
        return " ".join(f"`{id}`: {r.explanation} {r.next}".strip() for id, r in results.items() if r.reason in reasons)

    if problem := complaints(Reason.AMBIGUOUS, Reason.UNREADABLE):
        return Sharpening(drafts, note, problem=problem)
    return Sharpening(drafts, note, edited, results, complaints(Reason.NO_EVIDENCE))


def _write(drafts: Sequence[NewCriterion], old: Criterion | None, data: bytes, scope: Scope) -> Edited:
    return with_lines(data, scope.idyll, old, drafts[0].steps) if old else with_criteria(data, scope.idyll, drafts)


def _check_size(drafts: Sequence[NewCriterion], titled: bool) -> None:
    values = [step.value for draft in drafts for step in draft.steps] + [draft.title for draft in drafts if titled]
    if len(drafts) > prompt.MOST_CRITERIA or any(len(draft.steps) > prompt.MOST_LINES for draft in drafts):
        raise IdyllError(f"The limit is {prompt.MOST_CRITERIA} criteria, of {prompt.MOST_LINES} lines each.")
    if any(len(value) > prompt.LONGEST_VALUE or "\n" in value.strip() for value in values):
        raise IdyllError(f"Each title and value must be one line, of at most {prompt.LONGEST_VALUE} characters.")


def _check_sense(draft: NewCriterion, criterion: Criterion) -> None:
    """The parser leaves some slips to the judge. Here they are errors."""
    procedure, keys = criterion.procedure, {step.key for step in draft.steps}
    if isinstance(procedure, Judged) and keys - {"from"}:
        raise IdyllError(procedure.note or "Without a `measure:`, `run:` or `ask:` line, only `from:` has an effect.")
    if isinstance(procedure, Measure) and not criterion.target:
        raise IdyllError("A `measure:` line needs a `target:` line.")
