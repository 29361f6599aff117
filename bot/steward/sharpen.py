"""Have the model write procedure lines, and try them on the real records before anyone is asked to accept them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Judged, Measure, Run
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.text import one_line, slug
from bot.goal.edit import Edited, NewCriterion, ProcedureLine, with_criteria, with_lines
from bot.records.library import Library
from bot.records.sources import record_files
from bot.records.summary import Summary, summarize
from bot.steward import draft_prompt
from bot.steward import sharpen_prompt as prompt
from bot.steward.groundwork import Groundwork, check_registers, read_groundwork, with_deadline
from bot.steward.starter import without_examples
from bot.verify.judge.excluded import is_excluded
from bot.verify.verifier import Verifier

LONGEST_ID = 24
_PROBE = NewCriterion("A criterion", [ProcedureLine("ask", "Is there room for a line here?")])


@dataclass(frozen=True)
class Sharpening:
    """The model's answer, and what came of trying it."""

    drafts: Sequence[NewCriterion]
    """What the model wrote."""
    note: str
    edited: Edited | None = None
    """The goal with the new lines, or None if there is nothing to propose."""
    results: Mapping[str, Result] = field(default_factory=dict)
    """The results by criterion id. A command has none, because what a model wrote isn't run here."""
    problem: str = ""
    """Why the lines don't work or, beside `edited`, why they can't be checked yet."""
    groundwork: Groundwork = field(default_factory=Groundwork)
    answer: dict[str, Any] = field(default_factory=dict)
    """The answer that `edited` came from, which `try_answer` takes again."""


def records_of(scope: Scope, library: Library) -> Summary:
    """Summarize the records in contact/, the registers, the tables beside IDEAL.md and the criteria's own sources."""
    idyll = scope.idyll
    patterns = [paths.CONTACT, paths.REGISTERS, "*.{csv,tsv}"]
    for criterion in idyll.criteria:
        if not criterion.hidden:
            patterns += [paths.split_section(source)[0] for source in criterion.sources]
    selected = paths.select(scope.snapshot, idyll.folder, patterns)
    files = [path for path in record_files(scope.snapshot, idyll.folder, selected) if not is_excluded(path, scope)]
    return summarize(scope, files, library)


def sharpen(criterion: Criterion | None, data: bytes, scope: Scope, verifier: Verifier) -> Sharpening:
    """Draft lines for a criterion or, given None, a first set of criteria. `data` is the content of IDEAL.md.

    If the first answer doesn't work, the model is told why and asked once more. Raises ModelError.
    """
    if not criterion:
        data, scope = without_examples(data, scope)
    _edit_goal([_PROBE], criterion, data, scope)  # Refuse a file that can't take lines before anything is paid for.
    summary = records_of(scope, verifier.library)
    if criterion:
        task = prompt.task(criterion)
        schema = prompt.SCHEMA
    else:
        task = draft_prompt.task(scope)
        schema = draft_prompt.SCHEMA
    blocks = [prompt.material(scope, summary), task]

    def ask(*more: str) -> dict[str, Any]:
        return verifier.judge.model_client.ask(scope.idyll.settings, prompt.SYSTEM, [*blocks, *more], schema)

    first_answer = ask()
    first = try_answer(first_answer, criterion, data, scope, verifier)
    if not first.problem or (first.edited and not summary.records):
        return first
    second_answer = ask(prompt.correction_request(first_answer, first.problem))
    second = try_answer(second_answer, criterion, data, scope, verifier)
    if first.edited and second.problem and not second.edited:
        return first
    return second


def try_answer(
    answer: dict[str, Any], old: Criterion | None, data: bytes, scope: Scope, verifier: Verifier
) -> Sharpening:
    """Write the model's lines into a copy of the goal, and verify them there."""
    drafts = _read_drafts(answer, old)
    note = one_line(answer["note"], 600)
    if not drafts or (old and not drafts[0].lines):
        return Sharpening([], note)
    path = scope.idyll.path()
    groundwork = Groundwork()
    try:
        _check_size(drafts, check_titles=not old)
        if not old:
            data, scope = without_examples(data, scope)
            groundwork = read_groundwork(answer, scope)
        edited = _edit_goal(drafts, old, with_deadline(data, groundwork.deadline, path), scope)
        snapshot = scope.snapshot.with_changes({path: edited.data, **groundwork.changes})
        if not old:
            check_registers(edited.criteria, snapshot, scope.idyll.folder)
        for draft, criterion in zip(drafts, edited.criteria, strict=True):
            _check_procedure(draft, criterion)
    except IdyllError as error:
        return Sharpening(drafts, note, problem=error.message)
    if edited.data == data:
        return Sharpening([], note)

    safe_ids = {criterion.id for criterion in edited.criteria if not isinstance(criterion.procedure, Run)}
    results = verifier.verify(edited.idyll, snapshot, safe_ids).results
    if problem := _explain(results, Reason.AMBIGUOUS, Reason.UNREADABLE):
        return Sharpening(drafts, note, problem=problem)
    return Sharpening(drafts, note, edited, results, _explain(results, Reason.NO_EVIDENCE), groundwork, answer)


def _read_drafts(answer: dict[str, Any], old: Criterion | None) -> list[NewCriterion]:
    if old:
        return [_read_draft({"title": old.title, **answer})]
    return [_read_draft({**each, "title": each["title"].rstrip(".")}) for each in answer["criteria"]]


def _read_draft(written: dict[str, Any]) -> NewCriterion:
    lines = [ProcedureLine(**line) for line in written["lines"]]
    if short_id := slug(written.get("id", ""), LONGEST_ID):
        lines.insert(0, ProcedureLine("id", short_id))
    return NewCriterion(written["title"], lines)


def _explain(results: Mapping[str, Result], *reasons: Reason) -> str:
    """Join the explanations of the results that have one of these reasons."""
    return " ".join(
        f"`{criterion_id}`: {result.explanation} {result.next}".strip()
        for criterion_id, result in results.items()
        if result.reason in reasons
    )


def _edit_goal(drafts: Sequence[NewCriterion], old: Criterion | None, data: bytes, scope: Scope) -> Edited:
    if old:
        return with_lines(data, scope.idyll, old, drafts[0].lines)
    return with_criteria(data, scope.idyll, drafts)


def _check_size(drafts: Sequence[NewCriterion], check_titles: bool) -> None:
    if len(drafts) > prompt.MAX_CRITERIA or any(len(draft.lines) > prompt.MAX_LINES for draft in drafts):
        raise IdyllError(f"The limit is {prompt.MAX_CRITERIA} criteria, of {prompt.MAX_LINES} lines each.")
    values = [line.value for draft in drafts for line in draft.lines]
    if check_titles:
        values += [draft.title for draft in drafts]
    if any(len(value) > prompt.LONGEST_VALUE or "\n" in value.strip() for value in values):
        raise IdyllError(f"Each title and value must be one line, of at most {prompt.LONGEST_VALUE} characters.")


def _check_procedure(draft: NewCriterion, criterion: Criterion) -> None:
    """Refuse the mistakes in a procedure that the parser would leave to the judge."""
    procedure = criterion.procedure
    if isinstance(procedure, Judged) and any(line.key not in ("from", "id") for line in draft.lines):
        raise IdyllError(procedure.note or "Without a `measure:`, `run:` or `ask:` line, only `from:` has an effect.")
    if isinstance(procedure, Measure) and not criterion.target:
        raise IdyllError("A `measure:` line needs a `target:` line.")
