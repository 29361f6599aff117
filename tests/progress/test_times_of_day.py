"""A time of day is shown as a clock shows it, wherever a criterion's value appears."""

import re
from decimal import Decimal

import pytest

from bot.core.errors import IdyllError
from bot.core.times import is_time_target
from bot.goal.target import read_target
from bot.progress.chart.axes import time_ticks
from tests.folder import ideal

BEDTIME = "measure: mean of bedtime over 7 days; target: "
# Three minutes earlier each night, from 00:44 on 11 December to 23:14 on 10 January.
NIGHTS = "date,bedtime\n" + "".join(
    f"{day},{(23 + (104 - 3 * night) // 60) % 24:02}:{(104 - 3 * night) % 60:02}\n"
    for night, day in enumerate([*(f"2026-12-{n}" for n in range(11, 32)), *(f"2027-01-{n:02}" for n in range(1, 11))])
)
IN_HOURS = re.compile(r"\d h\b")


@pytest.mark.parametrize(
    ("target", "shown"),
    [
        ("by 23:00", "target by 23:00"),
        ("<= 11 PM", "target by 23:00"),
        ("before 00:30", "target before 00:30"),
        ("between 10:30 PM and 12:30 AM", "target 22:30 to 00:30"),
    ],
)
def test_a_shell_shows_times(goal, target, shown):
    goal.commit({"IDEAL.md": ideal(BEDTIME + target), "contact/nights.csv": NIGHTS})
    status = goal.idyll("status").out
    assert f"range 23:23 to 00:44, {shown}" in status
    logged = goal.idyll("log", "bedtime=22:10").out
    assert "23:23 to 23:14" in logged
    assert not IN_HOURS.search(status + logged + goal.idyll("why", "c1").out)


def test_records_suggests_a_time(goal):
    goal.write({"IDEAL.md": ideal(BEDTIME + "by 23:00"), "contact/nights.csv": NIGHTS})
    assert "- target: by 23:14" in goal.idyll("records").out


def test_github_shows_times(bot, github):
    bot.push({"IDEAL.md": ideal(BEDTIME + "by 23:00"), "contact/nights.csv": NIGHTS})
    assert "At -21 min a week" in bot.status.body
    assert "Not satisfied: 23:23" in [check.title for check in github.checks]
    github.advance(days=1)
    bot.say("/idyll log bedtime=22:10")
    assert "23:23 to 23:11" in bot.status.body
    assert not IN_HOURS.search(bot.status.body)


def test_an_axis_has_round_times():
    assert list(time_ticks(Decimal("22.8"), Decimal("24.9")).values()) == ["23:00", "23:30", "00:00", "00:30"]


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("between 10:30 PM and 12:30 AM", (22.5, 24.5)),
        ("between 22:30 and 00:30", (22.5, 24.5)),
        ("between 22:30 h and 00:30 h", (22.5, 24.5)),
        ("between 10 and 11 PM", (22, 23)),
        ("11-1am", (23, 25)),
        ("from 10 PM to 11:30", (22, 23.5)),
        ("between 11 and midnight", (23, 24)),
        ("between 6 and 7:30 am", (6, 7.5)),
        ("between 9 AM and 5 PM", (9, 17)),
    ],
)
def test_a_range_of_times_runs_from_the_first_to_the_second(text, ends):
    target = read_target(text)
    assert (target.low, target.high) == ends
    assert is_time_target(target)


@pytest.mark.parametrize("text", ["between 7:00 h and 9:00 h", ">= 7:30 h", ">= 7 h (in bed by 11 pm)"])
def test_a_length_is_no_time_of_day(text):
    assert not is_time_target(read_target(text))


@pytest.mark.parametrize(("text", "told"), [("<= 23:00", "like `by 23:00`"), ("11 PM to 10 PM", "the next day")])
def test_an_unclear_time_is_refused(text, told):
    with pytest.raises(IdyllError, match=told):
        read_target(text)
