"""Keeps plain words: those of `say`, of a comment with no command, and of a sentence after `/idyll`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import click

from bot.core import paths, said
from bot.core.effects import Commit
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.words import split_off_text_below
from bot.steward.messages import NOT_RUN
from bot.sync.comments import TypedCommand, commands_in
from bot.sync.request import CommandRequest
from bot.verbs.shared import registry
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.registry import UnknownVerb
from bot.verbs.shared.session import Reply, Session, Verb

MAX_CHARS = 200_000
LONGEST_SLIP = 3
"""More words than this, with no argument among them, are a sentence, whatever the first one looks like."""
TURN_ON = "To use your own words, add `steward: advise` to the frontmatter of IDEAL.md."
_FIELD_OR_OPTION = re.compile(r"=|^--?[^\W\d]")


def keep_words(session: Session, text: str, addressed: bool = False) -> Reply:
    """Commit the words as they are. The reply says nothing, so a reaction is its receipt."""
    if not text.strip():
        raise IdyllError("There are no words to keep. Write them after `say`.")
    if len(text) > MAX_CHARS:
        raise IdyllError(f"These words are over the limit of {MAX_CHARS:,} characters. Put them in a file in contact/.")
    # The steward knows words by their file's name, so no two idylls may have the same.
    taken = {said.name_of(path) for path in session.snapshot.files if said.holds_words(path)}
    path = session.new_record(paths.SAID, said.NAME, taken=taken)
    words = said.Said(path, session.scope.today, session.who(), text, entry=current_entry(session), addressed=addressed)
    if session.request:
        comment = session.request.comment
        shared = session.in_action or len(commands_in(comment.body)) > 1
        words = replace(words, number=comment.number, comment=comment.id, shared=shared)
    return Reply([], {"path": path}, [Commit(f"Keep what {words.by} said", {path: said.said_text(words)})])


def as_typed(session: Session, words: Sequence[str]) -> str:
    """Return what follows `/idyll say` in a comment, with its quotes and spaces. Otherwise return ''."""
    if not session.request or session.in_action:
        return ""
    typed = session.request.typed
    if typed.arguments != tuple(split_off_text_below(words)[0]):  # Some of them were options.
        return ""
    return "".join(typed.text.split(maxsplit=1)[1:])


def is_sentence(session: Session, typed: TypedCommand) -> bool:
    """Return whether what follows `/idyll` is for the steward: it has no verb, or only begins with the name of one."""
    was_typed = bool(typed.text)  # A reaction's line is nobody's words.
    if not was_typed or not _has_goal(session) or session.idyll.settings.steward == "off":
        return False
    try:
        verb = registry.definition(typed.verb, False, session, ())
    except UnknownVerb as unknown:
        return not _is_slip(session, typed, unknown)
    return session.verifier.judge.model_client.available and _has_extra_words(verb, typed)


def keep_sentence(session: Session, request: CommandRequest) -> Reply:
    """Keep `/idyll some plain words` for the steward."""
    addressed = request.comment.body.lstrip().lower().startswith("/idyll")
    kept = keep_words(replace(session, snapshot=request.with_inbox()), _addressed_words(request), addressed)
    if session.verifier.judge.model_client.available:
        return kept
    advice = did_you_mean(request.typed.verb, [*registry.VERBS, *registry.actions(session)])
    return replace(kept, doc=[f"{NOT_RUN}{advice}"])


def unknown_verb_error(session: Session, typed: TypedCommand, unknown: UnknownVerb) -> IdyllError:
    """Return the error for words that aren't kept. Unless they are a slip of the finger, the steward is off."""
    if not typed.text or not _has_goal(session) or _is_slip(session, typed, unknown):
        return unknown
    return IdyllError(f"{UnknownVerb(typed.verb, known=())} {TURN_ON}")


def _has_extra_words(verb: Verb, typed: TypedCommand) -> bool:
    """Return whether a line has more words than its verb takes, and no field or option but `--in`."""
    pairs = pairwise(["", *typed.arguments])
    words = [word for before, word in pairs if "--in" not in (before, word.partition("=")[0])]
    counts = [parameter.nargs for parameter in verb.params if isinstance(parameter, click.Argument)]
    takes_any_number = -1 in counts
    return not takes_any_number and len(words) > sum(counts) and not any(map(_FIELD_OR_OPTION.search, words))


def _has_goal(session: Session) -> bool:
    """Return whether it is clear which goal is meant, and that goal can be read."""
    try:
        return bool(session.idyll)
    except IdyllError:
        return False


def _is_slip(session: Session, typed: TypedCommand, unknown: UnknownVerb) -> bool:
    """Return whether the first word is near a verb, and the others read as that verb's arguments."""
    if not nearest(typed.verb, unknown.known):
        return False
    ids = {criterion.id for criterion in session.idyll.criteria}
    if not typed.arguments or typed.arguments[0] in ids:
        return True
    if any("=" in word or (word.startswith("--") and word[2:3].isalpha()) for word in typed.arguments):
        return True
    return len(typed.arguments) < LONGEST_SLIP and bool(nearest(typed.verb, unknown.known, 0.75))


def _addressed_words(request: CommandRequest) -> str:
    """Return what follows `/idyll`, or the whole comment if words lead up to its only command."""
    body = request.comment.body
    if len(commands_in(body)) == 1 and not body.lstrip().lower().startswith("/idyll"):
        return body
    return request.typed.text
