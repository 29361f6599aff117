"""What a measure says of records that aren't there, and what `log` says of a new one."""

import pytest

from tests.folder import ideal
from tests.records.measuring import LATEST, WEEK, measured
from tests.verify.samples import KM, WORKOUTS, daily, note


@pytest.mark.parametrize(
    ("lines", "files"),
    [
        (f"{KM}; empty: zero", {}),
        (f"{KM}; where: type = run", note("2026-12-01", "type: run\nkm: 5")),
        (f"{WORKOUTS}; where: mood = 5", note("2026-12-01", "mood: 5")),
        ("measure: sum of km; where: type = run; fresh: 3 days; target: < 1", note("2026-12-01", "type: ride\nkm: 5")),
    ],
)
def test_a_note_that_lacks_the_field_changes_no_verdict(lines, files):
    alone = measured(lines, files)
    beside = measured(lines, files | note("2027-01-09", "type: diary"))
    assert (beside.reason, beside.value) == (alone.reason, alone.value)


@pytest.mark.parametrize("files", [{}, daily("km", 5)])
@pytest.mark.parametrize("words", ["per week", "in the last 7 days", "where type = run", "over a few weeks"])
def test_words_that_were_not_understood_are_named_and_never_logged(words, files):
    result = measured(f"measure: sum of km {words}; empty: zero; target: >= 1", files)
    assert f"`{words}` isn't understood" in result.explanation
    assert "idyll log" not in result.next


def test_advice_names_a_place_that_the_criterion_reads():
    assert "idyll log 'time with kids=...'" in measured("measure: sum of time with kids; target: >= 1", {}).next
    stale = measured(f"{LATEST}; from: contact/scale.csv; fresh: 1 day", daily("weight", 80, name="scale.csv", last=2))
    assert stale.next == "Add a record to `contact/scale.csv`."


@pytest.mark.parametrize(
    ("lines", "logged", "words"),
    [
        (WEEK, "weight=8.12", "Is `weight=8.12` right? Other readings are near 81.4 kg. Did you mean 81.2?"),
        ("measure: days of weight over 7 days; target: >= 3", "weight=179", "Is `weight=179` right?"),
        (WEEK, "weight=179lb", ""),
        (f"{WEEK}; from: contact/log.csv", "weight=81", "add `contact/*.md`"),
    ],
)
def test_log_questions_a_value_at_once(goal, lines, logged, words):
    goal.commit({"IDEAL.md": ideal(lines), **daily("weight", 81.6, 81.4, 81.1)})
    said = " ".join(goal.idyll("log", logged).out.split())
    assert words in said
    assert bool(words) == ("right?" in said or "`from:`" in said)


def test_log_does_not_correct_a_good_value_by_a_lone_slip(goal):
    goal.commit({"IDEAL.md": ideal(WEEK), **daily("weight", 8.12)})
    assert "right?" not in goal.idyll("log", "weight=80.9").out
