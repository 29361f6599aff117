"""The commit that a person's word is about."""

from bot.core.errors import IdyllError
from bot.verbs.shared.session import SHORTEST_SHA, Session


def candidate_commit(session: Session, typed: str) -> str:
    """Return the full SHA of the candidate's commit that was named. A record about it must go on the base."""
    commit = _find_commit(session, typed)
    if session.committed.commits == (commit,):
        raise IdyllError("That commit is checked out, and a record on top of it wouldn't count. Switch to the base.")
    return commit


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
