import re

import click

from bot.core import paths
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.result import Verdict
from bot.render.report import result_data
from bot.verbs.shared.receipts import disputed
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session
from bot.verify.judge.corrections import MOST_COPIED_BYTES, correction_text
from bot.verify.judge.evidence import gather

VERDICT = re.compile(r"(?is)\s*(satisfied|not[ _-]satisfied|not[ _-]verifiable)\b[.,:;]?(.*)")


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("id")
@click.argument("verdict")
@click.argument("why", nargs=-1)
@pass_session
def command(session: Session, id: str, verdict: str, why: tuple[str, ...]) -> Reply:
    """Overrule the judge until the evidence changes, and keep the case for `calibrate`.

    VERDICT is the right one: satisfied, not_satisfied or not_verifiable.
    """
    criterion, scope = session.idyll.find(id), session.scope
    _require_judged(criterion)
    if not (said := VERDICT.fullmatch(" ".join([verdict, *why]))):
        raise IdyllError(f"`{verdict}` isn't a verdict. Write `satisfied`, `not_satisfied` or `not_verifiable`.")
    right, reason = Verdict(re.sub("[ -]", "_", said[1].lower())), said[2].strip()
    if not reason:
        raise IdyllError(f"Say why, so that the judge can learn from it: `idyll dispute {criterion.id} {right} why`.")
    evidence = gather(criterion, scope)
    files = evidence.readable() if evidence.size <= MOST_COPIED_BYTES else {}
    path = session.new_record(paths.CORRECTIONS, criterion.id)
    changes = {path: correction_text(criterion, evidence, files, right, scope.today, session.who(), reason)}
    after = session.verifier.scope(session.idyll, session.snapshot.with_changes(changes))
    [result] = session.verifier.judge.verify([criterion], after)
    return Reply(
        disputed(criterion, result, path, copied=bool(files)),
        {"record": path, "criterion": result_data(criterion, result)},
        [Commit(f"Correct the judge: {criterion.id} is {right.words}", changes)],
    )


def _require_judged(criterion: Criterion) -> None:
    method = criterion.procedure.method
    if method == "ask":
        raise IdyllError(f"A person answers `{criterion.id}`, not the judge. Use `idyll attest {criterion.id} yes|no`.")
    if method != "judge":
        fix = "Correct its evidence, or that line in IDEAL.md."
        raise IdyllError(f"`{criterion.id}` is decided by its `{method}:` line, not by the judge. {fix}")
