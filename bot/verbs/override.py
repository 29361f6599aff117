"""`override` records a person's decision to let one commit through the gate."""

import click

from bot.core import paths
from bot.core.decisions import decision_text
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.locks.messages import overridden
from bot.verbs.shared.session import FREE_TEXT, SHORTEST_SHA, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("sha")
@click.argument("why", nargs=-1)
@pass_session
def command(session: Session, sha: str, why: tuple[str, ...]) -> Reply:
    """Pass the gate for one commit, on the record.

    The record counts once it is on the base, so in a shell give this on the base's branch.
    """
    commit = _find_commit(session, sha)
    reason = " ".join(why).strip()
    if not reason:
        raise IdyllError(f"Say why, for the record: `idyll override {commit[:7]} why`.")
    if session.committed.commits == (commit,):
        raise IdyllError("That commit is checked out, and a record on top of it wouldn't count. Switch to the base.")

    path = session.new_record(paths.DECISIONS, "override")
    record = decision_text("override", session.scope.today, session.who(), {"commit": commit}, reason)
    effect = Commit(f"Override the gate for {commit[:7]}", {path: record})
    return Reply(overridden(commit), {"commit": commit, "record": path}, [effect])


def _find_commit(session: Session, typed: str) -> str:
    """Return the full SHA of the commit that was named.

    A comment must give a SHA, never a number or a branch: those could move after the person has looked.
    """
    if not session.request:
        return session.commit(typed)
    heads = {pull.head for pull in session.github.pulls}
    matches = [sha for sha in heads if sha.startswith(typed.lower())]
    if len(typed) >= SHORTEST_SHA and len(matches) == 1:
        return matches[0]
    message = f"`{typed}` isn't the SHA of an open pull request's last commit."
    if session.pull:
        message += f" This one's is `{session.pull.head[:12]}`."
    raise IdyllError(message)
