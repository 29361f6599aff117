import click

from bot.core import paths
from bot.core.decisions import decision_text
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.idyll import Ask
from bot.core.result import Reason
from bot.render.report import result_data
from bot.verbs.shared.receipts import attested
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session
from bot.verify.ask import ANSWERS, answer_fields, ask


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("id")
@click.argument("answer", metavar="yes|no")
@click.argument("note", nargs=-1)
@pass_session
def command(session: Session, id: str, answer: str, note: tuple[str, ...]) -> Reply:
    """Answer a criterion's `ask:` question.

    The answer stands until the criterion or its `from:` files change.
    """
    criterion, scope = session.idyll.find(id), session.scope
    if not isinstance(criterion.procedure, Ask):
        instead = f" To correct the judge, use `idyll dispute {criterion.id} VERDICT why`."
        judged = criterion.procedure.method == "judge"
        raise IdyllError(f"`{criterion.id}` has no `ask:` line, so there is nothing to answer.{instead * judged}")
    word = answer.lower().rstrip(".,:;!")
    if word not in ANSWERS:
        raise IdyllError(f"The answer is `yes` or `no`, not `{answer}`. A note may follow it.")
    path = session.new_record(paths.DECISIONS, "attest")
    text = decision_text("attest", scope.today, session.who(), answer_fields(criterion, scope, word), " ".join(note))
    result = ask(criterion, session.verifier.scope(session.idyll, session.snapshot.with_changes({path: text})))
    if result.reason in (Reason.NO_EVIDENCE, Reason.UNREADABLE):
        raise IdyllError(f"{result.explanation} {result.next}".strip())
    return Reply(
        attested(criterion, result, scope.today),
        {"record": path, "criterion": result_data(criterion, result)},
        [Commit(f"Attest {criterion.id}: {word}", {path: text})],
    )
