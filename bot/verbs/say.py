"""`say` keeps a person's own words."""

import click

from bot.core.doc import Command, Line
from bot.core.text import day_name
from bot.core.words import free_text
from bot.steward.messages import KEPT
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session
from bot.verbs.shared.words import as_typed, keep_words


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("words", nargs=-1, required=True)
@pass_session
def command(session: Session, words: tuple[str, ...]) -> Reply:
    """Keep your own words whole, in contact/said/. No `measure:` reads them."""
    kept = keep_words(session, as_typed(session, words) or free_text(words))
    today = session.scope.today
    return Reply([f"{KEPT} for {day_name(today, today)}.", _who_reads_them(session)], kept.data, kept.effects)


def _who_reads_them(session: Session) -> Line:
    if session.in_action or session.idyll.settings.steward == "off":
        return ""
    if not session.verifier.judge.model_client.available:
        cause = "Nothing was read from them, since ANTHROPIC_API_KEY isn't set here."
        return cause, " To record a number, use ", Command("log FIELD=VALUE"), "."
    if session.request:
        return ""
    return "To have them read, run ", Command("steward"), " or push."
