from collections.abc import Iterator
from itertools import pairwise, takewhile

import click

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.words import split_fields
from bot.threads import inbox_messages as words
from bot.threads.actions import BLANK, WAIT, ActionStep
from bot.threads.overview import Overview, read_overview
from bot.threads.types import find_type
from bot.verbs.shared import registry as table
from bot.verbs.shared.audit_checks import audit
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Find what is broken or stale in the folder, or named but never defined.

    Exits 1 if there is any.
    """
    found = findings(session, read_overview(session.snapshot, session.idyll.folder))
    return Reply(
        words.audited(found), {"clean": not found, "findings": words.findings_data(found)}, (), int(bool(found))
    )


def findings(session: Session, grown: Overview) -> list[IdyllError]:
    """What the files show, and what only the table of verbs can tell."""
    found = audit(session.scope, grown)
    for action in grown.actions.values():
        if action.name in (*table.VERBS, *table.OWN):
            found.append(IdyllError(f"`{action.name}` is a verb already, so this never runs. Rename it.", action.path))
    lines = [(line, a.path, a.line) for a in grown.actions.values() for line in a.lines if line != WAIT]
    lines += [(line, t.path, t.line) for t in grown.types.values() for line in t.reactions.values()]
    for line, path, number in lines:
        try:
            for problem in _undefined(line, session, grown):
                found.append(IdyllError(f"In `{line}`: {problem}", path, number))
        except IdyllError as error:
            if not error.path:  # a broken file is reported once, as itself
                found.append(IdyllError(f"In `{line}`: {error.message}", path, number))
    return found


def _undefined(line: str, session: Session, grown: Overview) -> Iterator[str]:
    step = ActionStep(line)
    table.verb(step.verb, True, session)
    words = [part for word in step.words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    for before, word in pairwise(words):
        register, slash, _ = word.partition("/")
        if before in ("open", "set") and slash and "=" not in register and not BLANK.search(register):
            find_type(session.snapshot, grown.folder, register)
        elif BLANK.search(word):
            continue
        elif before == "--for":
            session.idyll.find(word)
        elif before == "--worker" and session.idyll.path(f"{paths.WORKERS}/{word}.md") not in session.snapshot:
            yield f"There is no worker `{word}`. Write `{paths.WORKERS}/{word}.md`."
    if step.verb in ("open", "set"):
        yield from _unknown_stages(step, grown)


def _unknown_stages(step: ActionStep, grown: Overview) -> Iterator[str]:
    types = grown.types.values()
    _, fields = split_fields(step.words[1:])
    for field in fields:
        stage = " ".join(takewhile(lambda word: not word.startswith("--"), field.words))
        if field.name != "stage" or BLANK.search(stage):
            continue
        if not any(type.stage.choice(stage) for type in types):
            fix = did_you_mean(stage, [known for type in types for known in type.stages])
            yield f"No type has the stage `{stage}`.{fix or ' Add it to `stages:`.'}"
