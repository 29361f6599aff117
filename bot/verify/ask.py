"""Check an `ask:` criterion. A person's newest answer stands until what it was about changes."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from bot.core import paths
from bot.core.decisions import Decision, cite_field, read_decisions
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Criterion
from bot.core.result import Reason, Result
from bot.core.said import holds_words
from bot.core.scope import Scope
from bot.core.text import day_name, listing, one_line, plural
from bot.verify.judge.evidence import Evidence
from bot.verify.judge.sources import parts_of

ANSWERS = {"yes": Reason.MET, "no": Reason.GAP}


def asked_about(criterion: Criterion, scope: Scope) -> Evidence:
    """Return the `from:` files, except those that the bot writes. Any kind counts: a person can look at a picture."""
    idyll = scope.idyll
    written_by_bot = [idyll.path(name) for name in (paths.STATE, paths.ATTEMPTS, paths.DECISIONS, *paths.RESERVED)]
    headings: dict[str, list[str]] = {}
    for source in criterion.sources:
        pattern, heading = paths.split_section(source)
        for path in paths.select(scope.snapshot, idyll.folder, [pattern]):
            if not holds_words(path) and not any(paths.inside(path, place) for place in written_by_bot):
                headings.setdefault(path, []).append(heading)
    return Evidence(scope.snapshot, parts_of(headings))


def answer_fields(criterion: Criterion, scope: Scope, answer: str) -> Mapping[str, str]:
    """Return the fields that `attest` records, so that `ask` can tell later whether the answer still applies."""
    files = asked_about(criterion, scope).digest
    return {"criterion": criterion.id, "answer": answer, "wording": criterion.fingerprint, "files": files}


def check_answer(criterion: Criterion, scope: Scope) -> Result:
    """Return the result that the newest answer gives."""
    try:
        return _check(criterion, scope)
    except IdyllError as error:
        return Result(Reason.UNREADABLE, str(error))


def _check(criterion: Criterion, scope: Scope) -> Result:
    procedure = criterion.procedure
    assert isinstance(procedure, Ask)
    evidence = asked_about(criterion, scope)
    if criterion.sources and not evidence.size:
        explanation = f"There is nothing in {_list_sources(criterion, 'and')} to answer about."
        return Result(Reason.NO_EVIDENCE, explanation, "Add it, or correct `from:`.")

    how_to_answer = f"{procedure.question} Answer with `idyll attest {criterion.id} yes` or `no`.".strip()
    decision = _newest_answer(criterion, scope)
    if decision is None:
        return Result(Reason.UNANSWERED, "Nobody has answered yet.", how_to_answer, inputs=frozenset(evidence.parts))

    if lapse := _why_lapsed(decision, criterion, evidence, procedure.fresh, scope):
        reason, why = lapse
        result = Result(reason, f"{_who_answered(decision, scope)}, {why}.", how_to_answer)
    else:
        result = _standing_answer(decision, criterion, procedure.fresh, scope)
    citation = cite_field(scope.snapshot, decision.path, "answer")
    return replace(result, citations=(citation,), inputs=frozenset({*evidence.parts, decision.path}))


def _newest_answer(criterion: Criterion, scope: Scope) -> Decision | None:
    newest = None
    for decision in read_decisions(scope.snapshot, scope.idyll.folder, "attest"):
        is_answer = decision.fields.get("answer", "").lower() in ANSWERS
        if is_answer and decision.fields.get("criterion") == criterion.id and decision.day <= scope.today:
            newest = decision
    return newest


def _why_lapsed(
    decision: Decision, criterion: Criterion, evidence: Evidence, fresh: int | None, scope: Scope
) -> tuple[Reason, str] | None:
    """Return the reason why the answer no longer stands, and a clause that says so. Return None if it stands."""
    if decision.fields.get("wording", criterion.fingerprint) != criterion.fingerprint:
        return Reason.LAPSED, "but the criterion has changed since"
    if criterion.sources and decision.fields.get("files") != evidence.digest:
        return Reason.LAPSED, f"but {_list_sources(criterion, 'or')} has changed since"
    age = (scope.today - decision.day).days
    if fresh is not None and age > fresh:
        return Reason.STALE, f"{plural(age, 'day')} ago, and this criterion allows {fresh}"
    return None


def _standing_answer(decision: Decision, criterion: Criterion, fresh: int | None, scope: Scope) -> Result:
    answer = decision.fields["answer"].lower()
    explanation = _who_answered(decision, scope)
    if decision.note:
        explanation += f": “{one_line(decision.note, 600)}”"
    else:
        explanation += "."
    advice = ""
    if answer != "yes":
        advice = f"What would make the answer yes? Then say so with `idyll attest {criterion.id} yes`."
    valid_until = None
    if fresh is not None:
        valid_until = decision.day + timedelta(fresh)
    return Result(ANSWERS[answer], explanation, advice, valid_until=valid_until)


def _who_answered(decision: Decision, scope: Scope) -> str:
    answer = decision.fields["answer"].lower()
    return f"{decision.by or 'Someone'} answered {answer} on {day_name(decision.day, scope.today)}"


def _list_sources(criterion: Criterion, conjunction: str) -> str:
    return listing([f"`{source}`" for source in criterion.sources], conjunction)
