"""Noise moves nothing on GitHub, and the samples that tell it from a change are taken inside one job."""

import json

import pytest

from tests.folder import ideal
from tests.gate.goals import entries, state
from tests.gate.test_forks import measure, upload
from tests.noisy import Benchmark


def pass_days(bot, github, days):
    for _ in range(days):
        github.advance(days=1)
        bot.run(github.events.schedule())


def conclusions(github):
    return {check.conclusion for check in github.checks}


def verdict_lines(github):
    return github.read("verdicts/2027-01.jsonl", "idyll/ledger").splitlines()


def test_days_of_noise_at_the_target_keep_the_verdict_and_say_so(bot, github, tmp_path):
    benchmark = Benchmark(tmp_path)
    bot.push(benchmark.goal("target: <= 100", 100))
    first = conclusions(github)
    pass_days(bot, github, 2)
    benchmark.move_to_machine(1.12)
    pass_days(bot, github, 2)
    benchmark.move_to_machine(0.9)
    pass_days(bot, github, 2)
    assert conclusions(github) == first
    assert len(verdict_lines(github)) <= 4
    assert "spans the target, so it keeps its verdict" in bot.read(bot.status)


def test_a_push_goes_red_for_slower_code_and_not_for_a_slower_machine(bot, github, tmp_path):
    benchmark = Benchmark(tmp_path)
    bot.push(benchmark.goal("target: <= 100", 92))
    benchmark.move_to_machine(1.2)
    bot.push({"notes.md": "x"})
    assert bot.checks() == {"idyll: c1": "success"}
    benchmark.move_to_machine(1)
    bot.push({"cost": "140\n"})
    assert bot.checks() == {"idyll: c1": "failure"}


def test_a_steady_number_that_the_world_moves_is_believed(bot, github, tmp_path):
    outdated = tmp_path / "outdated"
    outdated.write_text("100")
    bot.push({"IDEAL.md": ideal(f"run: cat {outdated}; target: <= 100")})
    outdated.write_text("101")
    pass_days(bot, github, 1)
    assert bot.checks() == {"idyll: c1": "failure"}


def test_a_stated_noise_orders_no_samples(bot, github, tmp_path):
    benchmark = Benchmark(tmp_path)
    bot.push(benchmark.goal("target: <= 100; noise: 20%", 100))
    pass_days(bot, github, 3)
    assert (benchmark.runs, len(verdict_lines(github))) == (4, 1)


def test_both_sides_of_a_pull_request_are_sampled_in_one_job(bot, github, tmp_path):
    bot.push(Benchmark(tmp_path).goal("target: <= 100", 90))
    pull = github.open_pull({"cost": "115\n", "bench.sh": "echo 1\n"})
    [order] = bot.workflow(github.events.workflow_dispatch()).orders("measure")
    assert len(order["commands"][0]["samples"]["sides"]) == 2
    assert state(github, pull) == "pending"
    bot.run()
    assert state(github, pull) == "failure"


@pytest.mark.parametrize(("change", "grade"), [({"notes.md": "x"}, "did not work"), ({"cost": "80\n"}, "worked")])
def test_a_merge_is_graded_beyond_the_noise(bot, github, tmp_path, change, grade):
    bot.push(Benchmark(tmp_path).goal("target: <= 50", 100))
    pull = github.open_pull(change, "Faster", "Criterion: c1")
    bot.run()
    github.merge(pull)
    bot.run(github.events.push())
    assert f"-> {grade}." in entries(github)[0]


@pytest.mark.parametrize(("cost", "expected"), [("100.0", "success"), ("115", "failure")])
def test_a_fork_takes_its_samples_in_its_own_job(bot, github, tmp_path, cost, expected):
    benchmark = Benchmark(tmp_path)
    bot.push(benchmark.goal("target: <= 50; ratchet: yes", 100))
    pull = github.open_pull({"cost": f"{cost}\n"}, by="stranger", fork=True)
    upload(github, pull, measure(bot, github, pull))
    runs = benchmark.runs
    bot.run()
    assert (state(github, pull), benchmark.runs) == (expected, runs)


@pytest.mark.parametrize("text", ["", '{"values":[["1"]]}', '{"values":[[],[]]}', '{"values":[["NaN","1"],["1","1"]]}'])
def test_samples_that_make_no_sense_count_for_nothing(bot, github, text):
    bot.push({"IDEAL.md": ideal("run: cat cost; target: <= 50; ratchet: yes"), "cost": "100"})
    pull = github.open_pull({"cost": "101"}, by="stranger", fork=True)
    [(name, data)] = measure(bot, github, pull).items()
    outcomes = json.loads(data)
    [samples] = [outcome for outcome in outcomes.values() if "values" in outcome["stdout"]]
    samples["stdout"] = text
    upload(github, pull, {name: json.dumps(outcomes).encode()})
    bot.run()
    assert state(github, pull) == "failure"


def test_a_shell_shows_what_was_printed_and_keeps_the_last_verdict(goal):
    goal.commit({"IDEAL.md": ideal("run: cat cost; target: <= 100; noise: 3"), "cost": "99"})
    goal.idyll("round")
    [near] = goal.write({"cost": "102"}).criteria()
    assert (near["verdict"], near["value"]) == ("satisfied", 102)
    assert goal.write({"cost": "104"}).criteria()[0]["verdict"] == "not_satisfied"
