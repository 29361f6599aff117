"""A loop keeps real gains and no others, also towards a target with no end."""

from tests.folder import ideal
from tests.noisy import Benchmark
from tests.work.workers import ADD, worker


def kept(goal, *options):
    return [try_["kept"] for try_ in goal.json("loop", *options)["tries"]]


def test_only_the_try_that_made_it_faster_is_kept(goal, tmp_path):
    script = f"{ADD}; [ $IDYLL_TRY != 3 ] || echo 85 > cost"
    goal.commit(Benchmark(tmp_path).goal("target: minimize", 100) | worker(script, may_edit="[cost, text.list]"))
    assert kept(goal, "--budget", "4") == [False, False, True, False]


def test_noise_in_another_criterion_costs_no_fix(goal, tmp_path):
    files = Benchmark(tmp_path).goal("target: <= 100", 100, "run: wc -w < text.list; target: >= 4")
    goal.commit(files | {"text.list": "one\n"} | worker(ADD))
    assert kept(goal, "--for", "c2") == [True] * 3


def test_one_lucky_run_does_not_end_the_loop(goal, tmp_path):
    lucky = tmp_path / "lucky"
    bench = f"if [ -e {lucky} ] && [ $(cat cost) = 55 ]; then rm {lucky}; echo 49; else cat cost; fi\n"
    lucky.touch()
    script = "echo $((70 - 15 * IDYLL_TRY)) > cost; echo Faster"
    files = {"IDEAL.md": ideal("run: sh bench.sh; target: <= 50"), "bench.sh": bench, "cost": "100\n"}
    goal.commit(files | worker(script, may_edit="[cost]"))
    assert kept(goal) == [True, True]


def test_a_number_whose_noise_spans_the_target_is_worked_on_until_it_is_clear(goal, tmp_path):
    script = "echo $((94 - 15 * IDYLL_TRY)) > cost; echo Faster"
    goal.commit(Benchmark(tmp_path).goal("target: <= 82", 100) | worker(script, may_edit="[cost]"))
    assert kept(goal) == [True, True]


def test_a_loop_makes_a_try_at_a_gap_that_its_own_runs_miss(goal, tmp_path):
    runs = tmp_path / "runs"
    bench = (
        f"echo >> {runs}; n=$(wc -l < {runs}); if [ $n = 1 ]; then echo 51; else echo $(($(cat cost) + n % 2)); fi\n"
    )
    files = {"IDEAL.md": ideal("run: sh bench.sh; target: <= 50"), "bench.sh": bench, "cost": "45\n"}
    goal.commit(files | worker("echo 30 > cost; echo Faster", may_edit="[cost]"))
    assert kept(goal) == [True]


def test_the_gate_closes_no_gap_that_the_default_branch_would_keep(goal, tmp_path):
    base = goal.commit(Benchmark(tmp_path).goal("target: <= 82", 100))
    goal.commit({"cost": "79\n"})
    [change] = goal.json("gate", "--base", base)["changes"]
    assert (change["move"], change["after"]) == ("better", "not_satisfied")


def test_a_gain_towards_a_target_with_no_end_is_graded_as_one(goal):
    goal.commit({"IDEAL.md": ideal("run: wc -w < text.list; target: maximize"), "text.list": "one\n"} | worker(ADD))
    goal.git("merge", "-q", goal.json("loop", "--budget", "2")["branch"])
    brief = goal.idyll("next").out
    assert "The target has no end" in brief
    assert "Worked. 1 to 3." in brief
    assert goal.criteria()[0]["value"] == 3
