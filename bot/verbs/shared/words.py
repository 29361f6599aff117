"""Keeps plain words: those of `say`, of a comment, and of a sentence after `/idyll`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import click

from bot.core import paths, said
from bot.core.effects import Commit
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.text import one_line
from bot.core.words import NEW_PARAGRAPH, split_off_text_below
from bot.steward.messages import NOT_RUN
from bot.sync.comments import TypedCommand, commands_in, text_above
from bot.sync.remark_origin import NO_ORIGIN, Origin, origin_of
from bot.sync.request import CommandRequest
from bot.threads.frontmatter import with_values
from bot.verbs.shared import registry
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.registry import UnknownVerb
from bot.verbs.shared.session import Reply, Session, Verb

MAX_CHARS = 200_000
LONGEST_COMMAND = 300
LONGEST_SLIP = 3
"""More words than this, with no argument among them, are a sentence, whatever the first one looks like."""
TURN_ON = "To use your own words, add `steward: advise` to the frontmatter of IDEAL.md."
_FIELD_OR_OPTION = re.compile(r"=|^--?[^\W\d]")


def keep_words(session: Session, text: str, addressed: bool = False, origin: Origin = NO_ORIGIN) -> Reply:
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
        shared = session.in_action or origin != NO_ORIGIN or len(commands_in(comment.body)) > 1
        words = replace(words, number=comment.number, comment=comment.id, shared=shared)
    content = with_values(said.said_text(words), origin.fields, path)
    return Reply([], {"path": path}, [Commit(f"Keep what {words.by} said", {path: content})])


def keep_plain_words(session: Session, request: CommandRequest) -> Reply:
    """Keep what a comment says beside its commands, unless it is kept already. After an edit, it replaces that."""
    comment = request.comment
    commands = commands_in(comment.body)
    if comment.author.bot or not commands:
        commands = []
        text = comment.body
    else:
        text = _words_beside(session, comment.body, commands)
    earlier = _last_kept(session, comment.id, commands)
    if not text or (earlier and earlier.text.split() == text.split()):
        return Reply([])
    origin = Origin(tuple(one_line(" ".join([typed.verb, *typed.arguments]), LONGEST_COMMAND) for typed in commands))
    if earlier:
        origin = replace(origin, replaces=said.name_of(earlier.path))
    return keep_words(session, text, origin=origin)


def _words_beside(session: Session, body: str, commands: Sequence[TypedCommand]) -> str:
    """Return the text that no command takes, or '' if all of it is a quotation, which only shows what they answer."""
    parts = [text_above(body)]
    for typed in commands:
        with suppress(IdyllError):  # The command was turned down with the text below it.
            named = registry.session_for_words(session, typed.arguments)
            if is_sentence(named, typed):
                if len(commands) == 1:
                    return ""
            elif not registry.definition(typed.verb, False, named, ()).takes_text_below:
                parts.append(typed.below)
    text = NEW_PARAGRAPH.join(filter(None, parts))
    if all(line.startswith(">") for line in map(str.strip, text.split("\n")) if line):
        return ""
    return text


def _last_kept(session: Session, comment: int, commands: Sequence[TypedCommand]) -> said.Said | None:
    """Return the plain words that were last kept from a comment. Those that one of its commands kept don't count."""
    files = session.snapshot
    for path in reversed(said.said_paths(files, session.idyll.folder)):
        with suppress(IdyllError):
            if f"-c{comment}" in path and (kept := said.read_said(files, path)).comment == comment:
                by_a_command = kept.shared or any(typed.text.endswith(kept.text) for typed in commands)
                if origin_of(files, path) != NO_ORIGIN or not by_a_command:
                    return kept
    return None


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
