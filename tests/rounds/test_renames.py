"""A moved idyll, a retitled criterion and a rewritten history keep their past, and repeat nothing."""

import pytest

from tests.gate.goals import entries

NOTE = "registers/pieces/tides.md"
GOAL = "# Health\n\n## Acceptance criteria\n\n### Light\n- measure: latest of weight\n- target: <= 78 kg\n"
PIECES = "---\nstages: [idea, draft, final]\nreactions: {stage: {draft: log drafted=yes, final: log done=yes}}\n---\n"


def weighing(kg, folder="a"):
    return {f"{folder}/contact/scale.csv": f"date,weight (kg)\n2027-01-09,{kg}\n"}


def note(stage, folder="a"):
    return {f"{folder}/{NOTE}": f"---\nstage: {stage}\nthread: yes\n---\n# Tides\n"}


def move(github, old="a", new="b"):
    files = [path for path in github.files() if path.startswith(f"{old}/")]
    return dict.fromkeys(files) | {new + path.removeprefix(old): github.read(path) for path in files}


def retitle(github):
    return {"a/IDEAL.md": GOAL.replace("Light", "Light enough")}


def rewrite(github):
    tip = []
    for old in reversed(github.commits()):
        same = {"tree": old.tree, "message": old.message, "committer": old.committer, "when": github.now}
        tip = [github.repository.commit(parents=tip, author="Ada <ada@example.com>", **same)]
    github.move_branch("main", *tip, "owner")


def logged(github, word):
    return sum(word in github.read(path) for path in github.files() if "/contact/" in path)


@pytest.mark.parametrize(("change", "folder"), [(move, "b"), (retitle, "a")])
def test_issues_attempts_and_trends_follow_a_new_name(bot, github, change, folder):
    bot.push({"a/IDEAL.md": GOAL, "a/registers/pieces/README.md": PIECES} | weighing(82) | note("idea"))
    github.advance(days=2)
    github.merge(github.open_pull(weighing(80), "Walk", "Criterion: light"))
    bot.run()
    issues = [(issue.number, issue.state) for issue in github.issues]
    bot.push(change(github))
    assert [(issue.number, issue.state) for issue in github.issues] == issues
    assert "82 kg to 80 kg" in bot.status.body.partition("Trends")[2]
    assert github.read(f"{folder}/ATTEMPTS.md", "idyll/state").count("Walk") == 1
    why = bot.say("/idyll why light")
    assert "Walk" in why and "82 kg" in why
    github.forget()
    bot.run()
    assert not github.writes


@pytest.mark.parametrize(("change", "folder"), [(move, "b"), (retitle, "a")])
def test_a_merge_is_graded_although_its_aim_is_renamed_before_the_round(bot, github, change, folder):
    bot.push({"a/IDEAL.md": GOAL} | weighing(82))
    github.merge(github.open_pull(weighing(80), "Walk", "Criterion: a:light"))
    bot.push(change(github))
    assert "82 kg to 80 kg" in github.read(f"{folder}/ATTEMPTS.md", "idyll/state")


@pytest.mark.parametrize(("target", "note"), [("78", "82 kg to 80 kg"), ("81", "The criterion changed meanwhile")])
def test_a_new_title_alone_does_not_make_a_grade_unclear(bot, github, target, note):
    bot.push({"IDEAL.md": GOAL, "contact/a.md": "date: 2027-01-08\nweight: 82 kg\n"})
    pull = github.open_pull({"contact/b.md": "date: 2027-01-09\nweight: 80 kg\n"}, body="Criterion: light")
    github.push({"IDEAL.md": GOAL.replace("Light", "Lighter").replace("78", target)})
    github.merge(pull)
    bot.run()
    [line] = entries(github)
    assert note in line and "`lighter`" in line


@pytest.mark.parametrize("typo", [("<= 78", "<<"), ("### Light\n- measure: latest of weight\n- target: <= 78 kg", "")])
def test_an_attempt_is_recorded_while_the_goal_is_mistyped(bot, github, typo):
    bot.push({"a/IDEAL.md": GOAL} | weighing(82))
    github.merge(github.open_pull(weighing(80), "Walk", "Criterion: light"))
    bot.push({"a/IDEAL.md": GOAL.replace(*typo)})
    github.advance(days=40)
    bot.push({"a/IDEAL.md": GOAL})
    assert "82 kg to 80 kg" in github.read("a/ATTEMPTS.md", "idyll/state")


@pytest.mark.parametrize("folder", ["a", "b"], ids=["rewritten", "moved"])
def test_only_a_new_stage_fires_a_reaction(bot, github, folder):
    bot.push({"a/IDEAL.md": GOAL, "a/registers/pieces/README.md": PIECES} | note("idea"))
    for stage in ("draft", "idea", "draft"):
        bot.push(note(stage))
    if folder == "b":
        bot.push(move(github))
    else:
        rewrite(github)
    bot.push(note("final", folder))
    assert (logged(github, "drafted"), logged(github, "done")) == (2, 1)


@pytest.mark.parametrize(("old", "rewritten"), [("", False), ("a/", False), ("a/", True)])
def test_a_persons_edit_of_the_standing_pull_request_follows_a_move(bot, github, old, rewritten):
    files = {"IDEAL.md": GOAL, "contact/a.md": "date: 2027-01-08\nweight: 82 kg\n"}
    bot.push({old + path: text for path, text in files.items()})
    github.close(github.open_pull({"walk.md": "Daily.\n"}, "Walk", "Criterion: light"))
    bot.run()
    state = github.read(f"{old}STATE.md", "idyll/state")
    github.push_to(bot.standing, {f"{old}STATE.md": f"{state}\nMy own line.\n"}, "owner")
    if rewritten:
        rewrite(github)
    bot.push(dict.fromkeys(github.files()) | {f"b/{path}": text for path, text in files.items()})
    github.merge(bot.standing)
    assert github.files() == ["b/ATTEMPTS.md", "b/IDEAL.md", "b/STATE.md", "b/contact/a.md"]
    assert "My own line." in github.read("b/STATE.md")
    assert github.read("b/ATTEMPTS.md").count("Walk") == 1


def test_a_commit_dated_long_ago_hides_no_move(bot, github):
    bot.push({"a/IDEAL.md": GOAL} | weighing(82))
    issues = [(issue.number, issue.state) for issue in github.issues]
    github.push(move(github))
    now = github.now
    github.now = now.replace(year=1980)
    github.push({"other.md": "Written with a wrong clock.\n"})
    github.now = now
    bot.run()
    assert [(issue.number, issue.state) for issue in github.issues] == issues
