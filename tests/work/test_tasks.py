from inline_snapshot import snapshot

from tests.fakes.model import BAD, verdict
from tests.folder import ideal

WEIGHT = "measure: mean of weight over 7 days; target: <= 78 kg"


def weights(*values):
    return {"contact/w.csv": "date,weight\n" + "".join(f"2027-01-{5 + n:02},{v}\n" for n, v in enumerate(values))}


def tasks(github, state="open"):
    return {i.title: i for i in github.issues if "key=task:" in i.body and i.state == state}


def test_three_tasks_are_open_at_most_and_the_verdict_closes_them(bot, github):
    bot.push({"IDEAL.md": ideal(*(f"run: test -e {n}" for n in "abcd"), "run: false; hidden: true")})
    assert list(tasks(github)) == ["Task: Criterion 1", "Task: Criterion 2", "Task: Criterion 3"]

    bot.push({"b": ""})
    assert list(tasks(github)) == ["Task: Criterion 1", "Task: Criterion 3", "Task: Criterion 4"]
    assert bot.read(tasks(github, "closed")["Task: Criterion 2"]).startswith("Done: `c2` is satisfied.")

    bot.push({"b": None})
    assert list(tasks(github)) == ["Task: Criterion 1", "Task: Criterion 2", "Task: Criterion 3"]


def test_a_first_push_and_an_idle_round_stay_cheap(bot, github):
    bot.push({"IDEAL.md": ideal(*[WEIGHT] * 5)} | weights(81))
    assert len([r for r in github.requests if r.method != "GET"]) <= 5 + 6
    github.forget()
    bot.run()
    assert (github.writes, len(github.requests) <= 10) == ([], True)


def test_a_passing_day_leaves_a_task_as_it_is(bot, github):
    bot.push({"IDEAL.md": ideal(WEIGHT, f"{WEIGHT}; fresh: 1 day")} | weights(82, 81, 81.5))
    before = {title: issue.body for title, issue in tasks(github).items()}
    assert list(before) == ["Task: Criterion 1", "Measure: Criterion 2"]
    assert '`/idyll try "what" --for c1 --until DATE`' in before["Task: Criterion 1"]
    assert "/idyll work" not in before["Task: Criterion 1"]
    github.advance(days=2)
    bot.run()
    assert {title: issue.body for title, issue in tasks(github).items()} == before


def test_a_task_that_a_person_closed_stays_closed_until_its_gap_changes(bot, github):
    bot.push({"IDEAL.md": ideal(WEIGHT)} | weights(81))
    [task] = tasks(github).values()
    github.close(task)
    bot.push(weights(81, 82, 80.2))
    assert task.state == "closed"
    bot.push(weights(81, 82, 80.2, 95, 96))
    assert list(tasks(github).values()) == [task]


def test_an_outage_moves_no_task(bot, github, model):
    model.always(verdict("not_satisfied", explanation="The secret reasoning.", next="Who is it for?"))
    bot.push({"IDEAL.md": ideal("from: essay.md"), "essay.md": "A draft.\n"})
    [task] = tasks(github).values()
    before = task.body
    assert "Who is it for?" in before and "A draft." in before and "secret reasoning" not in before
    model.always(BAD["refusal"])
    bot.push({"essay.md": "Another draft.\n"})
    assert (task.state, task.body) == ("open", before)


def test_next_prints_a_brief_that_stands_alone(goal):
    goal.write(
        {
            "IDEAL.md": ideal("run: echo hush; target: >= 1; hidden: true", "run: echo 2; target: >= 5"),
            "ATTEMPTS.md": "- 2027-01-02 Doubled it -> did not work. 1 to 2, and `c1` regressed. (for `c2`)\n",
            "registers/locks/a.md": "---\npin: [a.md]\n---\nThe opening stays.\n",
            "registers/rules/b.md": "Change one thing at a time.\n\n## Seen in\n- ATTEMPTS.md\n",
        }
    )
    task = goal.json("next")["task"]
    assert (task["id"], task["kind"], task["for"]) == ("c2", "work", "anyone")
    assert (task["locks"], task["rules"]) == (["The opening stays. (pins `a.md`)"], ["Change one thing at a time."])
    assert "Doubled it. Did not work. 1 to 2, and a held-out criterion regressed." in task["brief"]
    assert "idyll verify --only c2" in task["brief"]
    assert "c1" not in str(task) and "hush" not in str(task)
    assert "held out" in goal.idyll("next", "--for", "c1").err


def test_next_says_why_there_is_no_task(goal):
    goal.write({"IDEAL.md": ideal("run: true", "run: false; hidden: true")})
    assert goal.idyll("next").out == snapshot(
        "There is no task: only held-out criteria are open, and those get no brief.\n"
    )


def test_a_dip_in_the_records_reopens_no_task_until_it_has_lasted_a_week(bot, github):
    bot.push(
        {"IDEAL.md": ideal("measure: latest of weight; target: <= 78 kg"), "contact/2027-01-09.md": "weight: 80\n"}
    )
    [task] = [issue for issue in github.issues if issue.title.startswith("Task")]
    states = []
    for days, kg in ((1, 77), (1, 79), (6, 79), (1, 79)):
        github.advance(days=days)
        bot.push({f"contact/{github.now.date()}.md": f"weight: {kg}\n"})
        states.append(task.state)
    assert states == ["closed", "closed", "closed", "open"]


def test_the_gaps_that_only_lack_a_key_share_one_issue(bot, github):
    bot.push({"IDEAL.md": ideal(*["from: essay.md"] * 3, WEIGHT), "essay.md": "Text.\n"} | weights(81))
    assert list(tasks(github)) == ["Measure: Criterion 1", "Task: Criterion 4"]
    github.close(tasks(github)["Measure: Criterion 1"].number)
    bot.run()
    assert list(tasks(github)) == ["Task: Criterion 4"]
