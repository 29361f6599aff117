"""What a new user reads."""

from datetime import date, timedelta

from tests.threads.goals import starter


def test_help_leads_with_five_things_and_the_goal_s_own_verbs(goal):
    first, own, rest = goal.write(starter("weight")).idyll("help").out.split("\n\n")

    assert [line.split()[2].rstrip("`:") for line in first.split("\n")] == ["say", "status", "log", "work", "undo"]
    assert "idyll weigh WEIGHT [NOTE]" in own
    assert "idyll help all" in rest
    assert "What most people need:\n  say WORDS " in goal.idyll("--help", today=None).out


def test_help_all_groups_every_verb_and_json_always_has_them(goal):
    groups = goal.write(starter("weight")).idyll("help", "all").out.split("\n\n")

    assert [group.split("  ")[0] for group in groups[:3]] == ["This goal's own", "Day to day", "Setting up"]
    assert goal.json("help") == goal.json("help", "all")


def test_init_names_the_goal_first(goal):
    assert "not yet committed\n- IDEAL.md\n" in goal.write({"a.txt": ""}).idyll("init", "--template", "weight").out


def test_a_first_record_gives_a_verdict_and_trends_wait_for_a_move(goal):
    goal.commit(starter("weight"))
    goal.idyll("round")

    assert "at my target: now not satisfied. The 7-day average" in goal.idyll("weigh", "84").out
    assert "Trends" not in goal.idyll("status").out
    assert "Trends" not in goal.idyll("status", today="2027-01-11").out
    goal.idyll("weigh", "70", today="2027-01-11")
    assert "- Closer: `average`" in goal.idyll("status", today="2027-01-11").out


def test_a_plain_note_gets_no_advice_about_values(goal):
    assert "field=value" not in goal.write(starter("blank")).idyll("log", "A good week.").out


def test_a_steady_habit_still_holds_on_the_morning_of_the_next_session(goal):
    days = (date(2027, 1, 4) + timedelta(weeks=week, days=day) for week in range(4) for day in (0, 2, 4))
    goal.write({**starter("weight"), "contact/gym.csv": "date,exercise\n" + "".join(f"{day},yes\n" for day in days)})

    assert goal.idyll("verify", "--only", "exercise", today="2027-02-01").code == 0
