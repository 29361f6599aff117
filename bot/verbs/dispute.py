"""`dispute` records a person's correction of the judge."""

import re
from collections.abc import Mapping

import click

from bot.core import paths
from bot.core.doc import Code, Command, Doc, Group
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.result import Result, Verdict
from bot.core.words import free_text
from bot.render import report
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session
from bot.verify.judge.corrections import MOST_COPIED_BYTES, correction_text
from bot.verify.judge.evidence import gather

VERDICT_AND_REASON = re.compile(r"(?is)\s*(satisfied|not[ _-]satisfied|not[ _-]verifiable)\b[.,:;]?(.*)")
"""Splits `Not satisfied: it has no source` into the verdict and the rest."""


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("id")
@click.argument("verdict")
@click.argument("why", nargs=-1)
@pass_session
def command(session: Session, id: str, verdict: str, why: tuple[str, ...]) -> Reply:
    """Overrule the judge until the evidence changes, and keep the case for `calibrate`.

    VERDICT is the right one: satisfied, not_satisfied or not_verifiable.
    """
    criterion = session.idyll.find(id)
    scope = session.scope
    _require_judged(criterion)
    right_verdict, reason = _read_verdict_and_reason(verdict, why)
    if not reason:
        example = f"idyll dispute {criterion.id} {right_verdict} why"
        raise IdyllError(f"Say why, so that the judge can learn from it: `{example}`.")

    evidence = gather(criterion, scope)
    copies: Mapping[str, str] = {}
    if evidence.text_size <= MOST_COPIED_BYTES:
        copies = evidence.readable()
    path = session.new_record(paths.CORRECTIONS, criterion.id)
    changes = {path: correction_text(criterion, evidence, copies, right_verdict, scope.today, session.who(), reason)}

    scope_after = session.verifier.scope(session.idyll, session.snapshot.with_changes(changes))
    [result] = session.verifier.judge.verify([criterion], scope_after)
    return Reply(
        _disputed_doc(criterion, result, path, copied=bool(copies)),
        {"record": path, "criterion": report.result_data(criterion, result)},
        [Commit(f"Correct the judge: {criterion.id} is {right_verdict.words}", changes)],
    )


def _require_judged(criterion: Criterion) -> None:
    method = criterion.procedure.method
    if method == "ask":
        raise IdyllError(f"A person answers `{criterion.id}`, not the judge. Use `idyll attest {criterion.id} yes|no`.")
    if method != "judge":
        fix = "Correct its evidence, or that line in IDEAL.md."
        raise IdyllError(f"`{criterion.id}` is decided by its `{method}:` line, not by the judge. {fix}")


def _read_verdict_and_reason(first_word: str, rest: tuple[str, ...]) -> tuple[Verdict, str]:
    """Return the verdict, which may be typed as two words, and the reason after it."""
    match = VERDICT_AND_REASON.fullmatch(free_text([first_word, *rest]))
    if not match:
        raise IdyllError(f"`{first_word}` isn't a verdict. Write `satisfied`, `not_satisfied` or `not_verifiable`.")
    verdict = Verdict(re.sub("[ -]", "_", match[1].lower()))
    return verdict, match[2].strip()


def _disputed_doc(criterion: Criterion, result: Result, path: str, copied: bool) -> Doc:
    evidence = ", without a copy of the evidence. "
    if copied:
        evidence = ", with a copy of the evidence. "
    return [
        report.criterion_label(criterion, result),
        Group(report.verdict_doc(criterion, result, most=1)),
        ("The case is in ", Code(path), evidence, Command("calibrate"), " replays it."),
    ]
