import click

from bot.core.errors import IdyllError
from bot.llm.messages import ModelError
from bot.steward import consult_messages as words
from bot.steward.consult import consult
from bot.threads.entries import find_entry
from bot.verbs.shared.entry import entry_in
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session

MAX_QUESTION = 4000


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("question", nargs=-1, required=True)
@pass_session
def command(session: Session, question: tuple[str, ...]) -> Reply:
    """Answer a question from the folder's files, with quotes that were checked.

    Exits 1 if they don't say.
    """
    asked, scope = " ".join(question).strip(), session.scope
    if not asked or len(asked) > MAX_QUESTION:
        raise IdyllError(f"Ask a question, in {MAX_QUESTION:,} characters at most.")
    about = find_entry(scope.snapshot, scope.idyll.folder, name).path if (name := entry_in(session)) else ""
    try:
        answer = consult(asked, about, scope, session.verifier.judge.model_client)
    except ModelError as error:
        raise IdyllError(f"There is no answer. {error}") from error
    return Reply(words.answered(answer), words.answer_data(answer), exit_code=int(not answer.citations))
