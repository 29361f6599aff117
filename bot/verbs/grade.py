"""`grade` records a person's own grade of an attempt."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

import click

from bot.core import paths
from bot.core.decisions import decision_text
from bot.core.doc import Code, Doc, Line, Strong
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.rules import written_rules
from bot.core.text import listing, one_line, slug
from bot.core.words import free_text
from bot.progress.attempts import Attempt, Grade, read_grade
from bot.progress.own_grades import by_name
from bot.steward.distill import attempt_source, without_pull_number
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session

GRADE_AND_REASON = re.compile(r"(?is)\s*(worked|did[ _-]not[ _-]work|didn['’]?t[ _-]work|unclear)\b[.,:;]?(.*)")
"""Splits `did-not-work: it came back` into the grade and the rest."""
PULL_NUMBER = re.compile(r"(?i)(?:pr[ -]?)?#?(\d{1,9})")
"""Such as `12`, `#12` or `PR 12`."""
LONGEST_NAME = 500
MOST_LISTED = 5


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, person_only=True, context_settings=FREE_TEXT)
@click.argument("attempt")
@click.argument("grade", metavar="worked|did-not-work|unclear")
@click.argument("why", nargs=-1)
@pass_session
def command(session: Session, attempt: str, grade: str, why: tuple[str, ...]) -> Reply:
    """Give an attempt your own grade. Briefs, stalls and `distill` then go by it.

    ATTEMPT is a pull request's number, a key from ATTEMPTS.md, a date, or some of the attempt's words in quotes.
    """
    outcome, reason = _read_grade_and_reason(grade, why)
    empty_report = session.verifier.verify(session.idyll, session.snapshot, [])  # only the attempts are needed
    attempts = by_name(session.progress_in(empty_report).attempts)
    name = _choose_attempt(attempt, attempts)
    chosen = attempts[name]
    if not reason:
        raise IdyllError(
            f"Say why, so that the next worker can learn from it: `idyll grade {name} {slug(outcome)} why`."
        )

    fields = {"attempt": name, "what": chosen.what, "for": chosen.criterion, "grade": outcome.value}
    path = session.new_record(paths.DECISIONS, "grade")
    record = decision_text("grade", session.scope.today, session.who(), fields, reason)
    doc: Doc = [
        (f"“{chosen.what}” is now graded ", Strong(outcome.value), f". Its grade was “{chosen.outcome}”."),
        "Briefs and rules go by yours, and only another grade from a person replaces it.",
    ]
    if outcome is not chosen.outcome:
        doc = [*doc, *_rules_that_cite(session, attempt_source(list(attempts).index(name) + 1, chosen))]
    data = {"attempt": name, "what": chosen.what, "outcome": outcome, "was": chosen.outcome, "record": path}
    return Reply(doc, data, [Commit(f"Grade {name}: {outcome}", {path: record})])


def _read_grade_and_reason(first_word: str, rest: tuple[str, ...]) -> tuple[Grade, str]:
    """Return the grade, which may be typed as several words, and the reason after it."""
    match = GRADE_AND_REASON.fullmatch(free_text([first_word, *rest]))
    if not match:
        advice = "Write `worked`, `did-not-work` or `unclear`. If the attempt is several words, put them in quotes."
        raise IdyllError(f"`{one_line(first_word, 80)}` isn't a grade. {advice}")
    return read_grade(match[1]), match[2].strip()


def _choose_attempt(typed: str, attempts: Mapping[str, Attempt]) -> str:
    """Return the name of the one graded attempt that was meant."""
    graded = {name: attempt for name, attempt in attempts.items() if attempt.graded}
    matches = _matches(typed, graded)
    if len(matches) == 1:
        return matches[0]
    shown = one_line(typed, 80)
    if matches:
        raise IdyllError(f"`{shown}` fits {len(matches)} attempts. Name one: {_listed(matches[::-1], graded)}.")
    if still_open := _matches(typed, attempts):
        opening = attempts[still_open[0]]
        result_name = opening.key.replace("try-", "result-", 1)
        if result_name in graded:
            return result_name
        raise IdyllError(f"“{opening.what}” has no grade to replace yet. {opening.note} Grade it then.")
    if not graded:
        raise IdyllError("There is no attempt to grade. A pull request becomes one when it is merged or closed.")
    nearest = sorted(graded, key=lambda name: -_likeness(typed, name, graded[name]))[:MOST_LISTED]
    raise IdyllError(f"There is no attempt `{shown}`. The nearest: {_listed(nearest, graded)}.")


def _matches(typed: str, attempts: Mapping[str, Attempt]) -> list[str]:
    """Return the names that fit: by name, else by number, else by date or all the words, else by some words."""
    if typed.casefold() in attempts:
        return [typed.casefold()]
    if number := PULL_NUMBER.fullmatch(typed):
        return [name for name in attempts if f"{name}-".startswith(f"pr-{number[1]}-")]
    wanted = slug(typed, LONGEST_NAME)
    exact = []
    partial = []
    for name, attempt in attempts.items():
        if typed == str(attempt.day) or wanted == slug(without_pull_number(attempt.what), LONGEST_NAME):
            exact.append(name)
        if wanted and wanted in slug(f"{attempt.day} {attempt.what}", LONGEST_NAME):
            partial.append(name)
    return exact or partial


def _likeness(typed: str, name: str, attempt: Attempt) -> float:
    wanted = typed.casefold()[:LONGEST_NAME]
    return max(SequenceMatcher(None, wanted, known).ratio() for known in (name, attempt.what.casefold()))


def _listed(names: list[str], attempts: Mapping[str, Attempt]) -> str:
    choices = [f"`{name}` ({attempts[name].day}, “{one_line(attempts[name].what, 80)}”)" for name in names]
    return listing(choices, "or", most=2 * MOST_LISTED)


def _rules_that_cite(session: Session, source: str) -> list[Line]:
    return [
        ("The rule in ", Code(rule.path), " rests on the old grade. Delete it if it no longer holds.")
        for rule in written_rules(session.snapshot, session.idyll)
        if rule.cites(source)
    ]
