"""`gate` checks a change in a shell, as the gate checks a pull request."""

from functools import partial

import click

from bot.gate.findings import GateState
from bot.gate.messages import gate_data, gate_doc
from bot.gate.run import run_gate
from bot.goal.find import find_idylls
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

EXIT_CODES = {GateState.PASS: 0, GateState.FAIL: 1, GateState.PENDING: 2}


@click.command(cls=Verb, shell_only=True)
@click.option("--base", metavar="REV", required=True, help="What the change would be merged into.")
@click.option("--head", metavar="REV", default="HEAD", help="The change. By default, the last commit.")
@click.option("--exclude", metavar="PATH", multiple=True, help="Leave out the idylls in this folder or glob.")
@pass_session
def command(session: Session, base: str, head: str, exclude: tuple[str, ...]) -> Reply:
    """Check a change by the base's criteria, locks and protected files.

    It reads commits, not the working tree. Exits 0 if the change passes, 1 if it fails, and 2 if it can't tell.
    """
    repository = session.repository
    base_sha = session.commit(base)
    head_sha = session.commit(head)
    gate = run_gate(session.verifier, repository, base_sha, head_sha, partial(find_idylls, exclude=exclude))

    if repository.merge_base(base_sha, head_sha) == head_sha:
        footer = f"`{head}` has no commit that `{base}` lacks, so there was no change to check."
    else:
        footer = f"Checked `{head}` ({head_sha[:7]}) merged into `{base}` ({base_sha[:7]})."
    if head == "HEAD":
        footer += " What isn't committed isn't checked."
    data = {**gate_data(gate), "base": base_sha, "head": head_sha}
    return Reply([*gate_doc(gate), footer], data, exit_code=EXIT_CODES[gate.state])
