"""`log` records what happened in the world."""

import re
from collections.abc import Iterator, Mapping, Sequence

import click

from bot.core import paths
from bot.core.days import read_day
from bot.core.doc import Doc
from bot.core.effects import Commit
from bot.core.errors import IdyllError, nearest
from bot.core.idyll import Measure
from bot.core.markdown import write_page
from bot.core.text import day_name, slug
from bot.core.words import NEW_PARAGRAPH, split_fields, split_off_text_below
from bot.progress.comparison import Comparison
from bot.render.report import result_data, warnings
from bot.verbs.shared.measures import compare_measures, moved_list, new_warnings, only_moved
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session
from bot.verbs.shared.units import is_unit
from bot.verify.measure.formula import likely_fields
from bot.verify.measure.logged import questions


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("words", nargs=-1, required=True, metavar="FIELD=VALUE... [NOTE]")
@click.option("--on", metavar="DATE", help="The day that it is about, such as 2027-01-09 or yesterday.")
@pass_session
def command(session: Session, words: tuple[str, ...], on: str | None) -> Reply:
    """Commit a record to contact/, and answer with the verdicts that it moved."""
    today = session.scope.today
    day = today
    if on:
        day = read_day(on, today)
    on_the_line, below = split_off_text_below(words)
    fields, note = _read_fields_and_note(on_the_line, session.given)
    if not on and fields and note.casefold() == "yesterday":
        day = read_day(note, today)
        note = ""
    if day > today:
        raise IdyllError(f"{day_name(day)} hasn't come yet. A record is of what happened.")

    path = session.new_record(paths.CONTACT, day=day)
    changes = {path: _record_text({"date": day.isoformat(), **fields}, note, below)}
    comparisons = compare_measures(session, changes)
    moved = [result_data(comparison.criterion, comparison.after) for comparison in only_moved(comparisons)]
    asked = list(questions(fields, day, session.scope, session.verifier.library))
    return Reply(
        _logged_doc(fields, note, day_name(day, today), comparisons, asked),
        {"path": path, "moved": moved},
        [Commit(f"Log {_as_pairs(fields) or 'a note'}", changes)],
    )


def _record_text(fields: Mapping[str, str], note: str, below: str) -> str:
    """Return the record's file. The text from below the command stays as typed, down to its indentation."""
    if not below:
        return write_page(fields, note)
    body = NEW_PARAGRAPH.join(filter(None, [note, below]))
    return f"{write_page(fields)}{body}\n"


def _read_fields_and_note(words: Sequence[str], given: frozenset[str]) -> tuple[dict[str, str], str]:
    """Return the fields and the note. A value is one word and its unit, and the other words are the note."""
    note, typed_fields = split_fields(words, given)
    fields: dict[str, str] = {}
    for field in typed_fields:
        value, *rest = field.words or [""]
        if rest and value[-1:].isdigit() and is_unit(rest[0]):
            value += f" {rest.pop(0)}"
        note += rest
        if field.name.casefold() == "date":
            raise IdyllError(f"Give the day as `--on {value or 'DATE'}`.")
        if not value or field.name in fields:
            raise IdyllError(f"Give `{field.name}` one value, as in `{field.name}=12`.")
        fields[field.name] = value.rstrip(",;")

    for word in note:
        if re.match(r"--[a-z]", word) and word not in given:
            raise IdyllError(f"There is no option `{word}`. To log another day, write `--on DATE`.")
    return fields, " ".join(note)


def _logged_doc(
    fields: Mapping[str, str], note: str, day: str, comparisons: Sequence[Comparison], asked: list[str]
) -> Doc:
    moved = only_moved(comparisons)
    if fields:
        opening = f"Logged `{_as_pairs(fields)}` for {day}."
    else:
        opening = f"Logged the note for {day}."
    if comparisons and not moved:
        opening += " No measured verdict moved."
    has_number = not fields and any(character.isdigit() for character in note)
    if has_number and any(map(_reads_a_field, comparisons)) and not any(map(_reads_a_field, moved)):
        opening += " To log a value, write it as `field=value`."
    cautions = [*asked, *_misspelling_warnings(fields, comparisons), *new_warnings(comparisons)]
    return [opening, moved_list(moved), *warnings(cautions)]


def _reads_a_field(comparison: Comparison) -> bool:
    procedure = comparison.criterion.procedure
    return isinstance(procedure, Measure) and bool(procedure.field or procedure.where)


def _misspelling_warnings(fields: Mapping[str, str], comparisons: Sequence[Comparison]) -> Iterator[str]:
    procedures = [comparison.criterion.procedure for comparison in comparisons]
    measures = [procedure for procedure in procedures if isinstance(procedure, Measure)]
    measured_fields = {slug(name) for measure in measures for name in likely_fields(measure.field)}
    for field in fields:
        if slug(field) in measured_fields:
            continue
        if match := nearest(slug(field), measured_fields, 0.75):
            yield f"No criterion reads `{field}`. If you meant `{match}`, run `idyll undo` and log it again."


def _as_pairs(fields: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in fields.items())
