import pytest

from tests.conversation import Bot
from tests.fakes.model import BAD, verdict

IDEAL = "# Get lighter\n\n## Acceptance criteria\n\n- I weigh 78 kg\n- It builds\n  - run: touch built\n"
FILES = {
    "IDEAL.md": IDEAL,
    "contact/weight.csv": "date,weight (kg)\n2027-01-08,83.37\n2027-01-09,81.63\n2027-01-10,81\n",
}
BRANCH = "idyll/sharpen/i-weigh-78-kg"
SHARP = IDEAL.replace("78 kg\n", "78 kg\n  - measure: mean of weight\n  - target: <= 78 kg\n")


def answer(note="", **lines):
    return {"lines": [{"key": key.rstrip("_"), "value": value} for key, value in lines.items()], "note": note}


GOOD = answer("I took the mean.", measure="mean of weight", target="<= 78 kg")


@pytest.fixture
def goal(goal):
    goal.commit(FILES)
    return goal


def branches(goal):
    return goal.git("branch", "--list", "idyll/*", "--format=%(refname:short)").split()


def test_lines_are_tried_and_proposed_on_a_branch(goal, model):
    model.script(GOOD)
    done = goal.idyll("sharpen")
    assert done.code == 0
    assert "Not satisfied. The average of weight is 82 kg, 4 above the target of 78" in done.out
    assert f"git merge {BRANCH}" in done.out
    assert goal.git("status", "--porcelain") == "" and goal.read("IDEAL.md") == IDEAL
    goal.git("merge", BRANCH)
    assert goal.read("IDEAL.md") == SHARP


def test_the_model_sees_fields_but_no_rows_and_no_hidden_criterion(goal, model):
    goal.commit({"IDEAL.md": IDEAL + "- A secret\n  - hidden: true\n"})
    model.script(GOOD)
    goal.idyll("sharpen", "weigh")
    [request] = model.requests
    assert '"name": "weight (kg)"' in request.text and "I weigh 78 kg" in request.text
    assert "83.37" not in request.text and "secret" not in request.text


def test_with_no_id_it_takes_the_first_prose_criterion_that_does_not_hold(goal, model):
    goal.commit({"IDEAL.md": IDEAL.replace("- I weigh", "- I log\n- I weigh")})
    model.always(lambda r: verdict("satisfied" if "I log" in r.criterion else "not_satisfied")(r) if r.files else GOOD)
    assert goal.json("sharpen")["branch"] == BRANCH
    assert not (goal.path / "built").exists()


@pytest.mark.parametrize(
    ("first", "told"),
    [
        (answer(measure="mean of wieght", target="<= 78 kg"), "wieght"),
        (answer(measure="how heavy I am", target="<= 78 kg"), "isn't a computation"),
        (answer(measure="mean of weight"), "target:"),
        (answer(measure="mean of weight", target="<= 78 km"), "km"),
        (answer(measure="mean of weight", target="<= 78 kg", fresh="lately"), "isn't a number of days"),
        (answer(ask="Light?\n  - hidden: true"), "must be one line"),
    ],
)
def test_lines_that_do_not_work_get_one_more_go(goal, model, first, told):
    model.script(first, GOOD)
    assert goal.idyll("sharpen").code == 0
    assert told in model.requests[1].text.rpartition('"problem"')[2]
    assert goal.git("show", f"{BRANCH}:IDEAL.md") == SHARP.strip()


def test_lines_that_fail_twice_are_shown_and_not_proposed(goal, model):
    model.always(answer(measure="mean of weight", target="<= 78 km"))
    done = goal.idyll("sharpen")
    assert (done.code, len(model.requests), branches(goal)) == (1, 2, [])
    assert done.out.startswith("Nothing is proposed.") and "- target: <= 78 km" in done.out


def test_a_field_that_is_yet_to_be_logged_is_proposed_as_not_verifiable(goal, model):
    model.always(answer(measure="latest of waist", target="<= 80 cm"))
    [criterion] = goal.json("sharpen")["criteria"]
    assert (criterion["result"]["verdict"], branches(goal)) == ("not_verifiable", [BRANCH])


def test_a_command_is_left_for_the_gate_to_run(goal, model):
    model.script(answer(run=f"touch {goal.path}/ran"))
    assert "The pull request's check will try it" in goal.idyll("sharpen").out
    assert branches(goal) == [BRANCH] and not (goal.path / "ran").exists()
    goal.idyll("gate", "--base", "main", "--head", BRANCH)
    assert (goal.path / "ran").exists()


def test_a_goal_with_no_criteria_gets_a_draft(goal, model):
    goal.commit({"IDEAL.md": "# Get lighter\n\nDown to 78 kg.\n"})
    drafts = [{"title": "I weigh 78 kg", **GOOD}, {"title": "It builds", **answer(run="touch built")}]
    model.script({"criteria": drafts, "note": ""})
    said = goal.json("sharpen")
    assert [(c["id"], c["result"] and c["result"]["value"]) for c in said["criteria"]] == [
        ("i-weigh-78-kg", 82),
        ("it-builds", None),
    ]
    assert goal.git("show", "idyll/sharpen/criteria:IDEAL.md").endswith("- It builds\n  - run: `touch built`")
    assert not (goal.path / "built").exists()


def test_two_idylls_do_not_share_a_branch(goal, model):
    goal.commit({f"my goals/{path}": text for path, text in FILES.items()})
    model.always(GOOD)
    goal.idyll("sharpen")
    other = goal.json("sharpen", "--in", "my goals")["branch"]
    assert branches(goal) == [BRANCH, other] and goal.git("diff", "--name-only", "HEAD", other) == "my goals/IDEAL.md"


@pytest.mark.parametrize(
    ("reply", "code", "said"), [(answer("It is a feeling."), 1, "It is a feeling."), (BAD["refusal"], 2, "declined")]
)
def test_no_answer_proposes_nothing(goal, model, reply, code, said):
    model.script(reply)
    done = goal.idyll("sharpen")
    assert (done.code, branches(goal)) == (code, []) and said in done.out + done.err


@pytest.mark.parametrize(
    ("files", "id", "said"),
    [
        ({}, "builds", "`it-builds` already has its `run:` line"),
        ({"IDEAL.md": SHARP}, "", "There is nothing to sharpen"),
        ({"IDEAL.md": IDEAL + "\nA thought.\n"}, "", "Commit them, then sharpen it"),
    ],
)
def test_a_mistake_costs_no_model_call(goal, model, files, id, said):
    done = goal.write(files).idyll("sharpen", *id.split())
    assert (done.code, model.requests) == (2, []) and said in done.err


def test_with_no_key_it_shows_how_to_do_it_by_hand(goal):
    done = goal.idyll("sharpen")
    assert done.code == 2 and branches(goal) == []
    assert done.out.startswith("Sharpening needs a model, and ANTHROPIC_API_KEY isn't set.")
    assert "`IDEAL.md:5`" in done.out and "- measure: latest of weight" in done.out


def test_a_comment_opens_a_pull_request_with_both_wordings_and_the_verdict(github, model, tmp_path):
    bot = Bot(github, tmp_path / "jobs")
    bot.push({"IDEAL.md": IDEAL.partition("- It builds")[0], "contact/weight.csv": "date,weight\n2020-01-01,81\n"})
    model.script(GOOD | {"note": "Ask @someone <!-- about #1"})
    reply = bot.say("/idyll sharpen")
    [pull] = bot.pulls("idyll/sharpen/")
    assert (pull.branch, pull.title) == (BRANCH, "Sharpen: I weigh 78 kg")
    assert reply.endswith(f"Proposed in #{pull.number}. Merge it to accept.")
    body = bot.read(pull)
    assert "### Before\n\n```text\n- I weigh 78 kg\n```\n\n### After\n\n```text\n- I weigh 78 kg\n  - measure:" in body
    assert "**Not satisfied.**" in body and body.endswith("Ask `@someone` \\<!-- about `#1`")


def test_arithmetic_weeks_and_days_off_can_be_proposed(goal, model):
    model.script(answer(measure="median of weight * 2 / 2 this week", skip="Friday", target="<= 78 kg"))
    assert "this week is 81.32 kg" in goal.idyll("sharpen").out
