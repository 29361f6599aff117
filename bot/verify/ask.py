"""An `ask:` criterion: a person's newest answer stands until what it was about changes."""

from collections.abc import Mapping
from datetime import timedelta

from bot.core import paths
from bot.core.decisions import cite_field, read_decisions
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Criterion
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.text import day_name, listing, one_line, plural
from bot.verify.judge.evidence import Evidence
from bot.verify.judge.sources import parts_of

ANSWERS = {"yes": Reason.MET, "no": Reason.GAP}


def asked_about(criterion: Criterion, scope: Scope) -> Evidence:
    """The `from:` files, of any kind: a person can look at a picture. What the bot writes is left out."""
    idyll, headings = scope.idyll, dict[str, list[str]]()
    ours = [idyll.path(name) for name in (paths.STATE, paths.ATTEMPTS, paths.DECISIONS, *paths.RESERVED)]
    for pattern, heading in map(paths.split_section, criterion.sources):
        for path in paths.select(scope.snapshot, idyll.folder, [pattern]):
            if not any(paths.inside(path, place) for place in ours):
                headings.setdefault(path, []).append(heading)
    return Evidence(scope.snapshot, parts_of(headings))


def answer_fields(criterion: Criterion, scope: Scope, answer: str) -> Mapping[str, str]:
    """What `attest` records, so that `ask` can tell later whether the answer still applies."""
    files = asked_about(criterion, scope).digest
    return {"criterion": criterion.id, "answer": answer, "wording": criterion.fingerprint, "files": files}


def ask(criterion: Criterion, scope: Scope) -> Result:
    try:
        return _ask(criterion, scope)
    except IdyllError as error:
        return Result(Reason.UNREADABLE, str(error))


def _ask(criterion: Criterion, scope: Scope) -> Result:
    assert isinstance(criterion.procedure, Ask)
    question, fresh = criterion.procedure.question, criterion.procedure.fresh
    how = f"{question} Answer with `idyll attest {criterion.id} yes` or `no`.".strip()
    files = asked_about(criterion, scope)
    if criterion.sources and not files.size:
        named = listing([f"`{source}`" for source in criterion.sources])
        explanation = f"There is nothing in {named} to answer about."
        return Result(Reason.NO_EVIDENCE, explanation, "Add it, or correct `from:`.")
    answers = [
        decision
        for decision in read_decisions(scope.snapshot, scope.idyll.folder, "attest")
        if decision.fields.get("criterion") == criterion.id
        and decision.fields.get("answer", "").lower() in ANSWERS
        and decision.day <= scope.today
    ]
    if not answers:
        return Result(Reason.UNANSWERED, "Nobody has answered yet.", how, inputs=frozenset(files.parts))
    newest = answers[-1]
    answer, age = newest.fields["answer"].lower(), (scope.today - newest.day).days
    said = f"{newest.by or 'Someone'} answered {answer} on {day_name(newest.day, scope.today)}"
    cited, inputs = (cite_field(scope.snapshot, newest.path, "answer"),), frozenset({*files.parts, newest.path})

    def void(reason: Reason, why: str) -> Result:
        return Result(reason, f"{said}, {why}.", how, citations=cited, inputs=inputs)

    if newest.fields.get("wording", criterion.fingerprint) != criterion.fingerprint:
        return void(Reason.LAPSED, "but the criterion has changed since")
    if criterion.sources and newest.fields.get("files") != files.digest:
        return void(Reason.LAPSED, f"but {listing([f'`{s}`' for s in criterion.sources], 'or')} has changed since")
    if fresh is not None and age > fresh:
        return void(Reason.STALE, f"{plural(age, 'day')} ago, and this criterion allows {fresh}")
    toward_yes = f"What would make the answer yes? Then say so with `idyll attest {criterion.id} yes`."
    return Result(
        ANSWERS[answer],
        f"{said}: “{one_line(newest.note, 600)}”" if newest.note else f"{said}.",
        "" if answer == "yes" else toward_yes,
        citations=cited,
        inputs=inputs,
        valid_until=None if fresh is None else newest.day + timedelta(fresh),
    )
