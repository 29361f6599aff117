import click

from bot.core.errors import IdyllError
from bot.verbs.shared import registry as table
from bot.verbs.shared.help_text import verb_data, verb_doc, verbs_doc
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@click.argument("verb", required=False)
@pass_session
def command(session: Session, verb: str | None) -> Reply:
    """List the verbs, or explain one."""
    shell = session.request is None
    if verb:
        one = table.verb(verb, shell, session)
        return Reply(verb_doc(one), {"verbs": [verb_data(one)]})
    groups = {"This goal's own": [_action(name, shell, session) for name in table.actions(session)]}
    for title, names in table.GROUPS.items():
        groups[title] = [table.verb(name, shell) for name in names if shell or not table.built_in(name).shell_only]
    return Reply(verbs_doc(groups), {"verbs": [verb_data(one) for verbs in groups.values() for one in verbs]})


def _action(name: str, shell: bool, session: Session) -> click.Command:
    try:
        return table.verb(name, shell, session)
    except IdyllError as error:
        return click.Command(name, help=f"This action can't be read. {error}")
