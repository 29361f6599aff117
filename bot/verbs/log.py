import re

import click

from bot.core import paths
from bot.core.days import read_day
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.idyll import Measure
from bot.core.markdown import write_page
from bot.core.snapshot import Changes
from bot.core.text import day_name
from bot.core.units import canonical_unit, dimension
from bot.core.words import split_fields
from bot.progress.comparison import Comparison, compare
from bot.render.report import result_data
from bot.verbs.shared.log_text import logged, pairs
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("words", nargs=-1, required=True, metavar="FIELD=VALUE... [NOTE]")
@click.option("--on", metavar="DATE", help="The day that it is about, such as 2027-01-09 or yesterday.")
@pass_session
def command(session: Session, words: tuple[str, ...], on: str | None) -> Reply:
    """Commit a record to contact/, and answer with the verdicts that it moved."""
    today = session.scope.today
    day = read_day(on, today) if on else today
    fields, note = _split(words, session.given)
    if day > today:
        raise IdyllError(f"{day_name(day)} hasn't come yet. A record is of what happened.")
    path = session.new_record(paths.CONTACT, day=day)
    changes = {path: write_page({"date": day.isoformat(), **fields}, note)}
    comparisons, moved = measured(session, changes)
    return Reply(
        logged(fields, note, day_name(day, today), comparisons, moved),
        {"path": path, "moved": [result_data(one.criterion, one.after) for one in moved]},
        [Commit(f"Log {pairs(fields) or 'a note'}", changes)],
    )


def measured(session: Session, changes: Changes) -> tuple[list[Comparison], list[Comparison]]:
    """Each `measure:` before and after the changes, and those that moved."""
    ids = [criterion.id for criterion in session.idyll.criteria if isinstance(criterion.procedure, Measure)]
    snapshots = (session.snapshot, session.snapshot.with_changes(changes))
    comparisons = compare(*(session.verifier.verify(session.idyll, snapshot, ids) for snapshot in snapshots))
    return comparisons, [c for c in comparisons if (c.before.reason, c.before.value) != (c.after.reason, c.after.value)]


def _split(words: tuple[str, ...], given: frozenset[str]) -> tuple[dict[str, str], str]:
    """Return the fields and the note. A value is one word and its unit, and the other words are the note."""
    note, typed = split_fields(words, given)
    fields: dict[str, str] = {}
    for field in typed:
        name = field.name
        value, *rest = field.words or [""]
        if rest and value[-1:].isdigit() and is_unit(rest[0]):
            value += f" {rest.pop(0)}"
        note += rest
        if name.casefold() == "date":
            raise IdyllError(f"Give the day as `--on {value or 'DATE'}`.")
        if not value or name in fields:
            raise IdyllError(f"Give `{name}` one value, as in `{name}=12`.")
        fields[name] = value.rstrip(",;")
    if slip := next((word for word in note if re.match(r"--[a-z]", word) and word not in given), None):
        raise IdyllError(f"There is no option `{slip}`. To log another day, write `--on DATE`.")
    return fields, " ".join(note)


def is_unit(word: str) -> bool:
    """Not 'in' or 'second', which start a note more often than they end a value."""
    return word.lower() not in ("in", "second") and bool(dimension(canonical_unit(word)))
