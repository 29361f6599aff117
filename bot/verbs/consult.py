"""`consult` asks the model a question about an idyll's files."""

import click

from bot.core.errors import IdyllError
from bot.core.github import Comment
from bot.llm.messages import ModelError
from bot.steward import consult_messages
from bot.steward.consult import consult
from bot.sync.markers import marker_of
from bot.threads.entries import find_entry
from bot.threads.history import thread_excerpt
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session
from bot.work.brief import brief_of, shortened
from bot.work.conversation import writers_posts
from bot.work.thread_brief import with_entry

LONGEST_QUESTION = 4000


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("question", nargs=-1, required=True)
@pass_session
def command(session: Session, question: tuple[str, ...]) -> Reply:
    """Answer a question from the folder's files, with quotes that were checked.

    Exits 1 if they don't say.
    """
    scope = session.scope
    text = " ".join(question).strip()
    if not text or len(text) > LONGEST_QUESTION:
        raise IdyllError(f"Ask a question, in {LONGEST_QUESTION:,} characters at most.")

    entry_path = ""
    if name := current_entry(session):
        entry_path = find_entry(scope.snapshot, scope.idyll.folder, name).path
    try:
        answer = consult(text, entry_path, scope, session.verifier.judge.model_client, _live_texts(session, text))
    except ModelError as error:
        raise IdyllError(f"There is no answer. {error}") from error
    return Reply(
        consult_messages.answered(answer), consult_messages.answer_data(answer), exit_code=int(not answer.text)
    )


def _live_texts(session: Session, question: str) -> dict[str, str]:
    """Return the verdicts as they are now, and what has been said where the question was asked."""
    verdicts = [
        f"{criterion.title} (`{criterion.id}`) is {result.verdict.words}. {result.explanation}"
        for criterion, result in session.report
    ]
    texts = {"the verdicts": "\n".join(verdicts)}
    if session.request:
        texts["the conversation"] = _conversation(session, session.request.comment, question)
    return texts


def _conversation(session: Session, asking: Comment, question: str) -> str:
    """Return a thread as a brief has it. Of any other issue or pull request, return only what writers wrote."""
    if name := current_entry(session):
        brief = with_entry(brief_of(session.scope), name, session.scope, session.github, asking.created, question)
        return "\n\n".join(part.text for part in brief.asked)
    github = session.github.api
    pulls = [pull.number for pull in [session.pull] if pull]
    words = thread_excerpt(writers_posts(github, [asking.number], pulls, asking.created), question)
    issue = github.issue(asking.number)
    if not issue or marker_of(issue.body) or issue.author.bot or not github.can_write(issue.author):
        return words
    return "\n\n".join([issue.title, shortened(issue.body), words]).strip()
