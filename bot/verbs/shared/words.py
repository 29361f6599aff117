"""Keeps plain words: those of `say`, of a comment with no command, and of `/idyll` with no known verb."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core import paths, said
from bot.core.effects import Commit
from bot.core.errors import IdyllError, nearest
from bot.core.words import split_off_text_below
from bot.steward.messages import NOT_RUN
from bot.sync.comments import commands_in
from bot.sync.request import CommandRequest
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.registry import UnknownVerb
from bot.verbs.shared.session import Reply, Session

MAX_CHARS = 200_000
LONGEST_SLIP = 3
"""More words than this, with no argument among them, are a sentence, whatever the first one looks like."""
TURN_ON = "To use your own words, add `steward: advise` to the frontmatter of IDEAL.md."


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


def answer_unknown_verb(session: Session, request: CommandRequest, unknown: UnknownVerb) -> Reply:
    """Keep `/idyll some plain words` for the steward, unless they are a slip of the finger or the steward is off."""
    was_typed = bool(request.typed.text)  # A reaction's line is nobody's words.
    if not was_typed or not _has_goal(session) or _is_slip(session, request, unknown):
        raise unknown
    if session.idyll.settings.steward == "off":
        raise IdyllError(f"{UnknownVerb(request.typed.verb, known=())} {TURN_ON}")
    addressed = request.comment.body.lstrip().lower().startswith("/idyll")
    kept = keep_words(replace(session, snapshot=request.with_inbox()), _addressed_words(request), addressed)
    if session.verifier.judge.model_client.available:
        return kept
    return replace(kept, doc=[f"{NOT_RUN}{unknown.advice}"])


def _has_goal(session: Session) -> bool:
    """Return whether it is clear which goal is meant, and that goal can be read."""
    try:
        return bool(session.idyll)
    except IdyllError:
        return False


def _is_slip(session: Session, request: CommandRequest, unknown: UnknownVerb) -> bool:
    """Return whether the first word is near a verb, and the others read as that verb's arguments."""
    typed = request.typed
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
