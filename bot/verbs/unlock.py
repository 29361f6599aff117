"""`unlock` takes the proposed locks off a candidate."""

import click

from bot.core.effects import Amend
from bot.core.errors import IdyllError
from bot.goal.find import idyll_folders
from bot.locks import messages
from bot.locks.lock import lock_paths, name_of
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb, starts_from_head=True)
@click.argument("branch", required=False)
@pass_session
def command(session: Session, branch: str | None) -> Reply:
    """Take the proposed locks off a candidate, so that merging it locks nothing.

    Say it in a comment on the pull request. In a shell, name the candidate's branch.
    """
    if not session.request and branch:
        files = session.repository.snapshot(session.commit(branch))
    elif session.pull and not session.pull.fork and not branch:
        branch = session.pull.branch
        files = session.head_of(session.pull)
    else:
        raise IdyllError("Say just `idyll unlock` on a pull request that isn't a fork's. In a shell, name its branch.")

    locks = [path for folder in idyll_folders(files) for path in lock_paths(files, folder)]
    proposed = [path for path in locks if path not in session.committed]
    if not proposed:
        raise IdyllError('This proposes no lock. To lift one that is in force, say `idyll reopen LOCK "why"`.')
    names = [name_of(path) for path in proposed]
    amend = Amend(branch, "Take off the proposed lock", dict.fromkeys(proposed))
    return Reply(messages.unlocked(names), {"locks": names, "branch": branch}, [amend])
