"""`steward` has the steward think now, in a shell."""

import click

from bot.core.errors import IdyllError
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb, shell_only=True)
@click.option("--dry-run", is_flag=True, help="Print what it would do, and write nothing.")
@pass_session
def command(session: Session, dry_run: bool) -> Reply:
    """Read the new words, record what they say, and name the next step.

    It works from the last commit. Readings are committed. The state, plans and memory go to the branch idyll/state.
    """
    if session.idyll.settings.steward == "off":
        raise IdyllError("The steward is off. Add `steward: advise` to the frontmatter.", session.idyll.path())
    assert session.run_steward
    return session.run_steward(session, dry_run)
