"""`gate` checks a change in a shell, as the gate checks a pull request."""

from functools import partial

import click

from bot.core.errors import IdyllError
from bot.core.repository import reaches
from bot.gate.findings import GateState
from bot.gate.messages import gate_data, gate_doc
from bot.gate.run import run_gate
from bot.goal.find import find_idylls
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

EXIT_CODES = {GateState.PASS: 0, GateState.FAIL: 1, GateState.PENDING: 2}


@click.command(cls=Verb, shell_only=True)
@click.option("--base", metavar="REV", help="What the change would be merged into. By default, the default branch.")
@click.option("--head", metavar="REV", default="HEAD", help="The change. By default, the last commit.")
@click.option("--exclude", metavar="PATH", multiple=True, help="Leave out the idylls in this folder or glob.")
@pass_session
def command(session: Session, base: str | None, head: str, exclude: tuple[str, ...]) -> Reply:
    """Check a change by the base's criteria, locks and protected files.

    It reads commits, not the working tree. Exits 0 if the change passes, 1 if it fails, and 2 if it can't tell.
    """
    repository = session.repository
    head_sha = session.commit(head)
    if base is None:
        base = _default_base(session, head, head_sha)
    base_sha = session.commit(base)
    gate = run_gate(session.verifier, repository, base_sha, head_sha, partial(find_idylls, exclude=exclude))

    if reaches(repository, base_sha, head_sha):
        footer = f"`{head}` has no commit that `{base}` lacks, so there was no change to check."
    else:
        footer = f"Checked `{head}` ({head_sha[:7]}) merged into `{base}` ({base_sha[:7]})."
    if head == "HEAD":
        footer += " What isn't committed isn't checked."
    data = {**gate_data(gate), "base": base_sha, "head": head_sha}
    return Reply([*gate_doc(gate), footer], data, exit_code=EXIT_CODES[gate.state])


def _default_base(session: Session, head: str, head_sha: str) -> str:
    """Name the default branch: the local one, unless origin's has moved on or the change is on the local one.

    The branch is a guess, so finding no change is an error rather than a pass.
    """
    assert session.install
    repository = session.repository
    branch = session.install.default_branch()
    local, remote = repository.tip(branch), repository.cloned_tip(branch)
    name, tip = branch, local
    if remote and (not local or not reaches(repository, local, remote) or reaches(repository, local, head_sha)):
        name, tip = f"origin/{branch}", remote
    if not tip:
        raise IdyllError("This repository has no default branch. Name what the change goes into with `--base`.")
    if reaches(repository, tip, head_sha):
        fix = "Commit the change on a branch, or name what it goes into with `--base`."
        raise IdyllError(f"`{head}` has no commit that `{name}` lacks, so there is no change to check. {fix}")
    return name
