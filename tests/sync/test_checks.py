import json
from pathlib import Path

import pytest

from tests.fakes.model import BAD
from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights

ESSAY = {"essay.md": "The river rises in the north and runs to the sea.\n"}


@pytest.mark.quick
def test_a_push_gets_a_check_for_each_criterion(bot, github, model):
    job = bot.push(
        weight_goal("run: grep -q river essay.md", "from: essay.md", "measure: latest of sleep; target: >= 7") | ESSAY
    )

    assert job.code == 0
    assert bot.checks() == {
        "idyll: c1": "neutral",
        "idyll: c2": "success",
        "idyll: c3": "success",
        "idyll: c4": "skipped",
    }
    assert len(github.checks) == 4
    weight = github.checks[0]
    assert weight.title == "Not satisfied: 80 kg"
    assert f"/blob/{github.tip()}/contact/scale.csv?plain=1#L3)" in weight.summary
    assert [(a["path"], a["start_line"]) for a in weight.annotations] == [("contact/scale.csv", 3)]
    assert job.outputs["satisfied"] == "false"
    assert json.loads(Path(job.outputs["report"]).read_text())["idylls"][0]["criteria"][0]["gap"] == 2
    assert "2 satisfied, 1 not satisfied, 1 not verifiable" in job.summary


def test_a_goal_without_commands_costs_one_job(bot, github):
    github.push(weight_goal() | weights(d9=77))
    job = bot.job(event=github.events.push())
    assert (job.outputs["satisfied"], job.outputs["measure"], job.outputs["work"]) == ("true", "[]", "[]")
    assert not github.dispatches


def test_the_round_runs_no_command_itself(bot, github, tmp_path):
    github.push({"IDEAL.md": ideal(f"run: touch {tmp_path}/ran")})
    assert len(bot.job().orders("measure")) == 1
    assert not (tmp_path / "ran").exists()
    assert not github.checks


def test_a_repeated_event_posts_nothing_twice(bot, github, model):
    bot.push(weight_goal("run: true", "from: essay.md") | ESSAY)
    github.forget()
    assert bot.job(event=github.events.push()).orders("measure") == []
    assert github.writes == []
    assert len(model.requests) == 1


def test_strict_checks_fail(bot):
    bot.push(weight_goal("measure: latest of sleep; target: >= 7", head="checks: strict"))
    assert bot.checks() == {"idyll: c1": "failure", "idyll: c2": "action_required"}


def test_only_the_commit_that_regressed_is_red(bot):
    bot.push({"IDEAL.md": ideal("run: grep -q ready app.txt", WEIGHT), "app.txt": "ready\n"} | weights(d8=77))
    bot.push({"app.txt": "broken\n"} | weights(d9=80))
    bot.run()
    assert bot.checks() == {"idyll: c1": "failure", "idyll: c2": "neutral"}
    bot.push({"README.md": "Hello\n"})
    assert bot.checks() == {"idyll: c1": "neutral", "idyll: c2": "neutral"}


def test_the_schedule_runs_commands_again(bot, github, tmp_path):
    bot.push({"IDEAL.md": ideal(f"run: test -e {tmp_path}/up")})
    github.forget()
    bot.run(github.events.schedule())
    assert github.writes == []
    (tmp_path / "up").touch()
    bot.run(github.events.schedule())
    bot.run()
    assert bot.checks() == {"idyll: c1": "success"}


def test_evidence_goes_stale_without_a_push(bot, github):
    bot.push({"IDEAL.md": ideal(WEIGHT + "; fresh: 3 days")} | weights(d9=77))
    assert "Valid until 12 January" in bot.status.body
    github.advance(days=3)
    bot.run(github.events.schedule())
    assert bot.checks() == {"idyll: c1": "skipped"}
    assert "`/idyll log weight=" in bot.status.body


def test_a_measure_job_that_brings_nothing_is_tried_a_bounded_number_of_times(bot, github, tmp_path):
    github.push({"IDEAL.md": ideal("run: true")})
    for depth in range(4):
        bot.job(event=github.events.workflow_dispatch({"depth": str(depth)}), IDYLL_RESULTS=str(tmp_path / "empty"))
    assert [dispatch.inputs["depth"] for dispatch in github.dispatches] == ["1", "2", "3"]
    assert bot.checks() == {"idyll: c1": "skipped"}
    assert bot.pulls() == []


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b"[" * 100_000, b"{}", b'{"exit_code": "0"}'])
def test_a_malformed_result_is_no_result(bot, github, tmp_path, content):
    github.push({"IDEAL.md": ideal("run: true")})
    [order] = bot.job().orders("measure")
    (tmp_path / f"measure-{order['key']}.json").write_bytes(content)
    assert bot.job(IDYLL_RESULTS=str(tmp_path)).orders("measure") == [order]


def test_an_outage_moves_nothing(bot, github, model):
    bot.push({"IDEAL.md": ideal("from: essay.md")} | ESSAY)
    state, verdicts = github.tip("idyll/state"), github.read("verdicts/2027-01.jsonl", "idyll/ledger")
    model.always(BAD["refusal"])
    bot.push({"essay.md": "The river has been rewritten from the start.\n"})
    assert bot.checks() == {"idyll: c1": "skipped"}
    assert "so its last verdict stands" in bot.status.body
    assert (github.tip("idyll/state"), github.read("verdicts/2027-01.jsonl", "idyll/ledger")) == (state, verdicts)


def test_the_budget_is_a_day_s_across_rounds(bot, github, model):
    bot.push({"IDEAL.md": ideal("from: essay.md", head="budget: 20k")} | ESSAY)
    github.push({"tables/spend.json": '{"2027-01-10": 20000}'}, branch="idyll/ledger")
    bot.push({"essay.md": "The river has been rewritten from the start.\n"})
    assert (len(model.requests), bot.checks()) == (1, {"idyll: c1": "skipped"})
    github.advance(days=1)
    bot.run()
    assert bot.checks() == {"idyll: c1": "success"}


def test_a_broken_idyll_is_named_and_does_not_stop_the_others(bot, github):
    job = bot.push(weight_goal() | {"side/IDEAL.md": ideal("run: true; target: <= <= 3")})
    assert job.code == 0
    assert bot.checks() == {"idyll: c1": "neutral", "idyll: side/IDEAL.md": "failure"}
    assert github.checks[-1].annotations[0]["path"] == "side/IDEAL.md"


def test_with_no_idyll_the_job_fails_with_advice(bot):
    job = bot.push({"README.md": "Hello\n"})
    assert job.code == 2
    assert "::error file=IDEAL.md,line=1::There is no such file. Run `idyll init`" in job.log


def test_path_and_exclude_narrow_the_search(bot):
    bot.inputs = {"IDYLL_PATH": "goals", "IDYLL_EXCLUDE": "goals/old\n"}
    bot.push({f"{folder}/IDEAL.md": ideal(WEIGHT) for folder in ("docs", "goals/new", "goals/old")})
    assert list(bot.checks()) == ["idyll: goals/new/c1"]


def test_many_checks_are_spread_over_runs(bot, github):
    bot.push({"IDEAL.md": ideal(*[WEIGHT] * 90)} | weights(d9=77))
    assert len(github.checks) == 90
    assert {write.status for write in github.writes} <= {200, 201, 204}


def test_a_workflow_of_one_job_does_not_wait_for_measurements(bot, github):
    github.push(weight_goal("run: true"))
    bot.job(GITHUB_JOB="idyll")
    assert "1 not satisfied, 1 not verifiable" in bot.status.body
    assert bot.checks() == {"idyll: c1": "neutral", "idyll: c2": "skipped"}
