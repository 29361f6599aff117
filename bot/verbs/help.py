"""`help` describes the built-in verbs and the goal's own actions."""

import click

from bot.core.errors import IdyllError
from bot.verbs.shared import registry
from bot.verbs.shared.help_text import verb_data, verb_doc, verbs_doc
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@click.argument("verb", required=False)
@pass_session
def command(session: Session, verb: str | None) -> Reply:
    """List the verbs, or explain one."""
    shell = session.request is None
    if verb:
        definition = registry.verb(verb, shell, session)
        return Reply(verb_doc(definition), {"verbs": [verb_data(definition)]})

    groups = {"This goal's own": [_action(name, shell, session) for name in registry.actions(session)]}
    for title, names in registry.GROUPS.items():
        usable = [name for name in names if shell or not registry.built_in(name).shell_only]
        groups[title] = [registry.verb(name, shell) for name in usable]
    data = [verb_data(definition) for group in groups.values() for definition in group]
    return Reply(verbs_doc(groups), {"verbs": data})


def _action(name: str, shell: bool, session: Session) -> click.Command:
    """Return an action's command. A broken action is still listed, with its error as its help."""
    try:
        return registry.verb(name, shell, session)
    except IdyllError as error:
        return click.Command(name, help=f"This action can't be read. {error}")
