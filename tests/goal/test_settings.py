from datetime import UTC, date, datetime

import pytest

from bot.core.idyll import Settings
from bot.core.scope import Clock
from bot.goal.parse import parse_idyll
from tests.goal.reading import TOP, error_of


def goal_with(head):
    return f"---\ntitle: Mine\n{head}\n---\n{TOP}- A\n"


def test_reads_every_setting():
    head = "Timezone: Europe/Paris\ndeadline: June 1st, 2027\nchecks: strict\nmodel: a\nsecond-model: b\nbudget: 1.5M"
    assert parse_idyll(goal_with(head), ".").settings == Settings(
        "Europe/Paris", date(2027, 6, 1), "", "strict", "a", "b", 1_500_000
    )


@pytest.mark.parametrize("budget", ["500k", "500,000", "500_000 tokens"])
def test_a_budget_counts_tokens(budget):
    assert parse_idyll(goal_with(f"budget: {budget}"), ".").settings.budget == 500_000


@pytest.mark.parametrize("budget", ["$2000", "2.000 €", "2000 EUR", "$2k"])
def test_a_budget_in_money_is_the_goals_own_business(budget):
    idyll = parse_idyll(goal_with(f"budget: {budget}"), ".")
    assert idyll.settings == Settings()
    assert idyll.warnings == (f"IDEAL.md:3: `budget` counts model tokens, so `{budget}` is ignored. Rename it `cost`.",)


@pytest.mark.parametrize("time", ["04:30", "4:30 am", "4h30"])
def test_today_starts_when_the_day_does(time):
    idyll = parse_idyll(goal_with(f"timezone: UTC\nday_starts: {time}"), ".")
    days = [Clock(datetime(2027, 1, 9, 4, minute, tzinfo=UTC)).today(idyll).day for minute in (29, 30)]
    assert days == [8, 9]


def test_the_keys_of_other_tools_pass():
    keys = "date tags mode status modified created created_date timeline time headline module checklist due id priority"
    idyll = parse_idyll(goal_with("\n".join(f"{key}: [x]" for key in keys.split()) + "\nassignee: @me\ndeadline:"), ".")
    assert (idyll.settings, idyll.warnings) == (Settings(), ())


@pytest.mark.parametrize(
    ("head", "says"),
    [
        ("timzone: UTC", "Did you mean `timezone`?"),
        ("time_zone: UTC", "Did you mean `timezone`?"),
        ("modle: a", "Did you mean `model`?"),
        ("check: strict", "Did you mean `checks`?"),
        ("timezone: new york", "Did you mean `America/New_York`?"),
        ("timezone: ../x", "isn't a time zone"),
        ("deadline: 2027-02-30", "isn't a date"),
        ("day_starts: 16:00", "before noon"),
        ("checks: loud", "`quiet` or `strict`"),
        ("budget: -5", "like `500k` or `2M`"),
        ("model: [a, b]", "one value"),
        ("criteria: Acceptence criteria", "Did you mean `Acceptance criteria`?"),
        ("a: b: c", "isn't valid YAML"),
        ("a: [&x y, *x]", "aliases"),
    ],
)
def test_a_bad_setting_is_told_with_its_line_and_fix(head, says):
    error = error_of(goal_with(head))
    assert (error.path, error.line) == ("IDEAL.md", 3)
    assert says in error.message


@pytest.mark.parametrize("text", ["---\nchecks: strict\n# T\n", "---\nchecks:strict\n---\n# T\n"])
def test_settings_that_are_not_quite_frontmatter_are_not_passed_over(text):
    assert "between two `---` lines" in error_of(text).message
