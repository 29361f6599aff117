"""What a newcomer is told, who has a goal of their own and may have no model key."""

import re
import shlex

import pytest

from bot.steward.starter import EXAMPLE_SENTENCE
from tests.folder import ideal
from tests.threads.goals import starter

ADVISE = "steward: advise"
SLEEP = "measure: mean of sleep over 7 days; target: >= 7"
NIGHTS = "Date,Bedtime,Time asleep,Sleep score\n2027-01-08,22:50,6h 10m,70\n2027-01-09,00:20,6h 30m,81\n"


@pytest.mark.parametrize(
    ("target", "told"),
    [
        ("by 23:00", "is 23:35, 35 min later than the target of 23:00"),
        ("before 11:45 pm", "is 23:35, which is before 11:45 pm"),
        ("before midnight", "is 23:35, which is before midnight"),
        ("no later than 00:30", "is 23:35, which is no later than 00:30"),
        ("after 23:45", "is 23:35, 10 min earlier than the target of 23:45"),
    ],
)
def test_a_time_of_day_is_a_target_and_is_told_as_a_time(goal, target, told):
    goal.write({"IDEAL.md": ideal(f"measure: mean of bedtime over 7 days; target: {target}"), "contact/n.csv": NIGHTS})
    [criterion] = goal.criteria()
    assert told in criterion["explanation"]
    assert (criterion["verdict"] == "satisfied") == ("which is" in told)


def test_a_measure_that_lacks_its_of_is_shown_with_it(goal):
    goal.write({"IDEAL.md": ideal("measure: average bedtime over 7 days")})
    assert "reads like `mean of bedtime over 7 days`" in goal.idyll("status").out


def test_an_export_is_found_and_a_guess_at_its_field_comes_with_the_others(goal):
    goal.write({"IDEAL.md": ideal(SLEEP), "nights.csv": NIGHTS})
    assert "Not read: `nights.csv`. Move an export to `contact/`" in goal.idyll("records").out

    goal.write({"IDEAL.md": ideal(f"{SLEEP}; from: nights.csv")})
    assert "Not read" not in goal.idyll("records").out
    step = goal.json("status")["next_step"]["text"]
    assert "No record has a field `sleep`." in step and "`Time asleep`" in step


def test_the_starters_example_is_not_taken_for_the_goal(goal):
    goal.write({"IDEAL.md": starter("blank")["IDEAL.md"].replace(EXAMPLE_SENTENCE, "I sleep seven hours a night.")})
    goal.idyll("log", "sleep=5")
    status = goal.json("status")
    assert status["state"].startswith("The goal has no criteria yet but the starter's example")
    assert status["next_step"]["text"].startswith("Say in IDEAL.md what must hold")


def test_with_no_key_the_next_step_is_one_that_needs_none(goal):
    goal.write({"IDEAL.md": ideal("from: essay.md", SLEEP), "essay.md": "Text.\n"})
    assert "idyll log sleep=" in goal.json("status")["next_step"]["text"]


def test_with_no_key_nobody_is_led_to_think_that_their_words_are_read(bot):
    bot.push({"IDEAL.md": ideal(SLEEP, head=ADVISE)})
    assert "aren't read until ANTHROPIC" in bot.read(bot.status)
    assert "Just comment" not in bot.say("/idyll help")
    assert "Nothing was read from them" in bot.say("/idyll say slept 6 hours")


def test_a_reading_that_is_said_to_be_yesterdays_is_dated_so(goal):
    goal.write({"IDEAL.md": ideal(SLEEP)})
    assert goal.read(goal.json("log", "sleep=6", "yesterday")["path"]) == "---\ndate: 2027-01-09\nsleep: 6\n---\n"


def test_a_number_in_a_note_is_pointed_out_even_if_a_count_moves(goal):
    goal.write({"IDEAL.md": ideal("measure: count; target: >= 1", SLEEP)})
    assert "To log a value, write it as `field=value`." in goal.idyll("log", "sleep", "6.5").out


@pytest.mark.parametrize(
    "criterion",
    ["measure: mean of Time asleep; target: >= 7", "measure: count over 1 day; target: >= 1"],
)
def test_the_command_in_a_next_step_runs_as_it_is_written(goal, criterion):
    goal.write({"IDEAL.md": ideal(criterion), "contact/n.csv": NIGHTS})
    command = re.search(r"`idyll (.+?)`", goal.json("status")["next_step"]["text"])[1]
    assert goal.idyll(*shlex.split(command)).code == 0
