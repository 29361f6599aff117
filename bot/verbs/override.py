"""`override` records a person's decision to let one commit through the gate."""

import click

from bot.core import paths
from bot.core.decisions import decision_text
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.words import free_text
from bot.locks.messages import overridden
from bot.verbs.shared.commits import candidate_commit
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("sha")
@click.argument("why", nargs=-1)
@pass_session
def command(session: Session, sha: str, why: tuple[str, ...]) -> Reply:
    """Pass the gate for one commit, on the record.

    The record counts once it is on the base, so in a shell give this on the base's branch.
    """
    reason = free_text(why)
    if not reason:
        raise IdyllError("Say why, for the record: `idyll override SHA why`.")

    commit = candidate_commit(session, sha)
    path = session.new_record(paths.DECISIONS, "override")
    record = decision_text("override", session.scope.today, session.who(), {"commit": commit}, reason)
    effect = Commit(f"Override the gate for {commit[:7]}", {path: record})
    return Reply(overridden(commit), {"commit": commit, "record": path}, [effect])
