"""The entry that a verb acts on, and the `FIELD=VALUE` words that change it."""

from collections.abc import Sequence

from bot.core.errors import IdyllError
from bot.core.words import split_fields
from bot.sync.markers import Marker
from bot.threads.entries import entry_of
from bot.threads.types import EntryType
from bot.verbs.shared.session import Session


def entry_in(session: Session) -> str:
    """SET/NAME, if the verb was given in a thread of its idyll or an action has chosen one."""
    if session.entry:
        return session.entry
    key = session.issue_key
    return entry_of(key) if Marker(key).folder == session.idyll.folder else ""


def split_pairs(words: Sequence[str], session: Session) -> tuple[str, list[tuple[str, str]]]:
    """Return the entry's name, which stands first, and each field with its value. A value runs to the next field."""
    if any(word.startswith("--") and word not in session.given for word in words):
        raise IdyllError("This verb has no such option. Write each change as `FIELD=VALUE`.")
    literal = set(session.given)
    if words and "/" in words[0].partition("=")[0]:  # SET/NAME, whatever follows
        literal.add(words[0])
    name, fields = split_fields(words, literal)
    return " ".join(name), [(field.name, " ".join(field.words).strip()) for field in fields]


def accepted(pairs: Sequence[tuple[str, str]], type: EntryType, session: Session) -> dict[str, str]:
    values = {}
    for typed, value in pairs:
        if not typed or len(typed) > 60 or not typed.isprintable():
            raise IdyllError("Write each change as `FIELD=VALUE`, with a short name for the field.")
        name, kind = type.field(typed)
        try:
            values[name] = kind.accept(value, name, session.scope.today)
        except IdyllError as error:
            raise IdyllError(error.message, type.path) from None
        if name == "stage" and not values[name]:
            raise IdyllError(f"Name the stage, as in `stage={type.stages[0]}`.")
    return values
