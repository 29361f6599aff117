"""`approve` records that a writer accepts what one commit does to protected files."""

import click

from bot.core import paths
from bot.core.decisions import decision_text
from bot.core.effects import Commit
from bot.verbs.shared.commits import candidate_commit
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, person_only=True, context_settings=FREE_TEXT)
@click.argument("sha")
@click.argument("note", nargs=-1)
@pass_session
def command(session: Session, sha: str, note: tuple[str, ...]) -> Reply:
    """Let one commit be measured with its own protected files, such as a test that changes with the code.

    An approving review does the same. This is for an owner who can't review their own pull request.
    """
    commit = candidate_commit(session, sha)
    path = session.new_record(paths.DECISIONS, "approve")
    record = decision_text("approve", session.scope.today, session.who(), {"commit": commit}, " ".join(note))
    return Reply(
        [f"Approved `{commit[:7]}`. The gate measures it with its own protected files. A later commit needs its own."],
        {"commit": commit, "record": path},
        [Commit(f"Approve {commit[:7]}", {path: record})],
    )
