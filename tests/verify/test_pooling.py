"""Ordinary folders whose files are to be added up, and those that look most like them and are not."""

import pytest

from tests.records.measuring import WEEK, check, measured, table
from tests.verify.samples import KM, SPENT, daily, rows

HOURS = "measure: sum of hours over 7 days; target: >= 20"
BALANCE = "measure: latest of balance; target: >= 3000"
BANK = rows("date,description,amount,balance", "3,Shop,80,920", "6,Fuel,60,860", name="checking.csv")
ACME = rows("date,hours,task", "4,6,design", "5,7,code", "6,6,code", name="acme.csv")


def card(*lines, name="visa.csv"):
    return rows("date,merchant,amount", *lines, name=name)


POOLED = {
    "a card that begins on the bank's last day": (SPENT, BANK | card("6,Books,95", "9,Film,25"), 260),
    "two like projects": (HOURS, ACME | rows("date,hours,task", "4,6,call", "5,6.5,docs"), 31.5),
    "a side project": (HOURS, ACME | rows("date,hours,task", "4,1,call", "5,0.5,docs", "7,1,docs"), 21.5),
    "more steps with a new watch": (
        "measure: mean of steps over 7 days; target: >= 8000",
        daily("steps", 7000, 7200, last=6, name="old.csv") | rows("day,steps,floors", "7,9400,3", "8,9600,4"),
        8300,
    ),
    "an automatic export": (KM, daily("km", 6, last=5) | daily("km", 7, name="Health Auto Export.csv"), 13),
    "cycling to work": (KM, rows("date,km,purpose", "4,6,commute", name="cycling.csv") | daily("km", 7), 13),
    "mornings and evenings": (
        "measure: mean of systolic; target: <= 130",
        daily("systolic", 135, 136, name="morning.csv") | daily("systolic", 122, 121, name="evening.csv"),
        128.5,
    ),
    "a name in two cases": (WEEK, rows("date,user,weight", "4,Sam,79", "6,sam,76", "8,Sam,76"), 77),
    "a new address": (WEEK, rows("date,email,weight", "4,a@x,79", "5,a@x,78.5", "8,b@x,77.5", "9,b@x,77"), 78),
    "last year's guest": (WEEK, table("date,user,weight", "2026-03-01,Guest,74", "2027-01-08,Sam,79"), 79),
    "savings that moved": (BALANCE, rows("date,account,balance", "1,A,2500", "2,A,2700", "5,B,2900", "9,B,3100"), 3100),
}  # fmt: skip
ASKED = {
    "two banks": (SPENT, BANK | card("3,Books,95", "9,Film,25"), "checking.csv` (giving $260)"),
    "two clients' forms": (HOURS, ACME | rows("date,ticket,hours", "5,A1,2", "8,A2,3"), "(giving 24 h)"),
    "an app that repeats the bank": (SPENT, BANK | card("4,Shop,80", "6,Tea,3"), "from:"),
    "income beside spending": (SPENT, BANK | card("3,Acme,95", name="income.csv"), "from:"),
    "a card with the other sign": (SPENT, BANK | card("3,Books,-95", "4,Film,-25"), "from:"),
    "a timer beside its timesheet": (HOURS, ACME | rows("date,project,hours", "4,A,6.3", "5,A,6.6"), "from:"),
    "two people in turn": (WEEK, rows("date,user,weight", "4,A,76", "5,A,76", "8,B,80", "9,B,80"), "where:"),
    "another's week on the scale": (WEEK, rows("date,user,weight", "1,A,79", "8,B,76", "9,B,76"), "where:"),
    "scores on other days": (
        "measure: mean of score; target: >= 80",
        rows("date,score,deep", "4,70,1", "8,76,1", name="a.csv") | rows("date,quiz,score", "5,a,85"),
        "side by side",
    ),
}


@pytest.mark.parametrize(("lines", "files", "expected"), [*POOLED.values(), *ASKED.values()], ids=[*POOLED, *ASKED])
def test_files_are_pooled_unless_they_may_repeat_each_other(lines, files, expected):
    check(lines, files, expected)


def test_files_of_two_forms_are_pooled_once_from_names_them():
    lines, files, _ = ASKED["two banks"]
    result = measured(f"{lines}; from: contact/checking.csv, contact/visa.csv", files)
    assert (result.value, result.warnings) == (260, ())


def test_a_file_that_only_may_hold_weekly_totals_is_asked_about():
    short = table("date,km", "2026-12-29,5", "2026-12-31,5", "2027-01-05,4", "2027-01-07,5", name="short.csv")
    long = table("date,km", "2027-01-03,10", "2027-01-10,9", name="long.csv")
    check("measure: sum of km; target: >= 30", short | long, "same totals")
