"""`help` describes the built-in verbs and the goal's own actions."""

from contextlib import suppress

import click

from bot.core.errors import IdyllError
from bot.verbs.shared import registry
from bot.verbs.shared.help_text import short_doc, verb_data, verb_doc, verbs_doc
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

ALL = "all"


@click.command(cls=Verb)
@click.argument("verb", required=False)
@pass_session
def command(session: Session, verb: str | None) -> Reply:
    """Show what most people need, or explain one verb. `help all` lists every verb."""
    shell = session.request is None
    own = registry.actions(session)
    if verb and (verb != ALL or ALL in own):
        definition = registry.verb(verb, shell, session)
        return Reply(verb_doc(definition), {"verbs": [verb_data(definition)]})

    actions = [_action(name, shell, session) for name in own]
    groups = {"This goal's own": actions}
    for title, names in registry.GROUPS.items():
        usable = [name for name in names if shell or not registry.built_in(name).shell_only]
        groups[title] = [registry.verb(name, shell) for name in usable]
    data = [verb_data(definition) for group in groups.values() for definition in group]
    if not verb:
        return Reply(
            short_doc(actions, not shell and _listens(session), not shell or session.in_idyll), {"verbs": data}
        )
    doc = list(verbs_doc(groups))
    if shell:
        doc.append("`idyll round` runs the bot itself, and `idyll action` is what its workflow runs.")
    return Reply(doc, {"verbs": data})


def _listens(session: Session) -> bool:
    with suppress(IdyllError):  # Help is given for a goal that can't be read, too.
        return session.idyll.settings.steward != "off" and session.verifier.judge.model_client.available
    return False


def _action(name: str, shell: bool, session: Session) -> click.Command:
    """Return an action's command. A broken action is still listed, with its error as its help."""
    try:
        return registry.verb(name, shell, session)
    except IdyllError as error:
        return click.Command(name, help=f"This action can't be read. {error}")
