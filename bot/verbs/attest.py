"""`attest` records a person's answer to a criterion's question."""

from datetime import date

import click

from bot.core import paths
from bot.core.decisions import decision_text
from bot.core.doc import Doc, Group
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Criterion
from bot.core.result import Reason, Result
from bot.core.text import day_name, listing
from bot.core.words import free_text
from bot.render import report
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session
from bot.verify.ask import ANSWERS, answer_fields, check_answer


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("id")
@click.argument("answer", metavar="yes|no")
@click.argument("note", nargs=-1)
@pass_session
def command(session: Session, id: str, answer: str, note: tuple[str, ...]) -> Reply:
    """Answer a criterion's `ask:` question.

    The answer stands until the criterion or its `from:` files change.
    """
    criterion = session.idyll.find(id)
    scope = session.scope
    _require_question(criterion)
    yes_or_no = answer.lower().rstrip(".,:;!")
    if yes_or_no not in ANSWERS:
        raise IdyllError(f"The answer is `yes` or `no`, not `{answer}`. A note may follow it.")

    path = session.new_record(paths.DECISIONS, "attest")
    fields = answer_fields(criterion, scope, yes_or_no)
    changes = {path: decision_text("attest", scope.today, session.who(), fields, free_text(note))}
    scope_after = session.verifier.scope(session.idyll, session.snapshot.with_changes(changes))
    result = check_answer(criterion, scope_after)
    if result.reason in (Reason.NO_EVIDENCE, Reason.UNREADABLE):
        raise IdyllError(f"{result.explanation} {result.next}".strip())
    return Reply(
        _attested_doc(criterion, result, scope.today),
        {"record": path, "criterion": report.result_data(criterion, result)},
        [Commit(f"Attest {criterion.id}: {yes_or_no}", changes)],
    )


def _require_question(criterion: Criterion) -> None:
    if isinstance(criterion.procedure, Ask):
        return
    message = f"`{criterion.id}` has no `ask:` line, so there is nothing to answer."
    if criterion.procedure.method == "judge":
        message += f" To correct the judge, use `idyll dispute {criterion.id} VERDICT why`."
    raise IdyllError(message)


def _attested_doc(criterion: Criterion, result: Result, today: date) -> Doc:
    until = ""
    if result.valid_until:
        until = f" until {day_name(result.valid_until, today)}"
    sources = [f"`{source}`" for source in criterion.sources]
    depends_on = listing(["the criterion", *sources], "or")
    return [
        report.criterion_label(criterion, result),
        Group(report.verdict_doc(criterion, result)),
        f"It stands{until} unless {depends_on} changes.",
    ]
