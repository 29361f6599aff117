"""A failing candidate goes back to its worker, and no try is forgotten."""

from tests.folder import ideal

GOALS = ideal("run: wc -w < words; target: >= 3", "run: sh t.sh; protect: t.sh")
FILES = {
    "IDEAL.md": GOALS,
    "words": "one\n",
    "t.sh": "! grep -q bad words || { echo line $((6 * 7)) failed; exit 1; }\n",
}
MENDS_WHEN_TOLD = (
    "if grep -q 'line 42 failed'; then echo one two three > words; else echo bad bad >> words; fi; echo Add words"
)


def worker(script, more=""):
    return {"w.sh": script + "\n", "registers/workers/w.md": f"---\nrun: sh w.sh\nmay_edit: [words]\n{more}\n---\n"}


def gate_state(github, pull):
    return [status.state for status in github.statuses if status.sha == pull.sha][-1]


def test_in_a_shell_a_failing_candidate_is_mended_before_it_is_offered(goal):
    goal.commit(FILES | worker(MENDS_WHEN_TOLD))
    done = goal.json("work", "--for", "c1")
    assert (done["gate"], goal.git("show", done["branch"] + ":words")) == ("pass", "one two three")


def test_in_a_shell_a_worker_that_never_mends_it_runs_three_times(goal, tmp_path):
    goal.commit(FILES | worker(f"echo bad >> words; echo >> {tmp_path}/runs"))
    assert goal.json("work", "--for", "c1")["gate"] == "fail"
    assert (tmp_path / "runs").read_text() == "\n" * 3


def test_on_github_it_is_mended_on_its_branch_with_no_further_comment(bot, github):
    bot.push(FILES | worker(MENDS_WHEN_TOLD))
    bot.say("/idyll work --for c1")
    bot.run()
    [pull] = bot.pulls("idyll/work")
    assert (gate_state(github, pull), github.read("words", pull.branch)) == ("success", "one two three\n")
    assert pull.comments == []


def test_on_github_the_repairs_end_also_without_the_ledger(bot, github, tmp_path):
    bot.push(FILES | worker(f"echo bad >> words; echo >> {tmp_path}/runs"))
    bot.say("/idyll work --for c1")
    bot.run()
    bot.run()
    github.delete_branch("idyll/ledger")
    bot.run()
    assert (tmp_path / "runs").read_text() == "\n" * 3


def test_loops_that_kept_nothing_reach_the_next_brief_and_the_record(goal, tmp_path):
    goal.commit(
        FILES
        | worker(f"cat > {tmp_path}/brief; : > words; echo >> {tmp_path}/runs; echo Way $(wc -l < {tmp_path}/runs)")
    )
    for _ in range(3):
        assert goal.json("loop", "--for", "c1", "--budget", "1")["branch"] is None
    assert all(way in (tmp_path / "brief").read_text() for way in ("Way 1", "Way 2"))
    assert "is paused" in goal.idyll("loop", "--for", "c1").err
    goal.git("merge", "idyll/attempts/dropped")
    assert [attempt["outcome"] for attempt in goal.json("status")["attempts"]] == ["did not work"] * 3


def test_a_schedule_whose_worker_only_fails_pauses_after_three_days(bot, github, tmp_path):
    bot.push(FILES | worker(f"echo >> {tmp_path}/runs; exit 3", "schedule: daily\nbudget: 1"))
    for _ in range(4):
        github.advance(days=1)
        bot.run(github.events.schedule())
    assert (tmp_path / "runs").read_text() == "\n" * 3
    assert github.read("ATTEMPTS.md", "idyll/state").count("It exited with 3") == 3


def test_diverge_runs_its_workers_at_the_same_time(goal, tmp_path):
    """Each waits until both have started."""
    wait = f"touch {tmp_path}/started$IDYLL_TRY; until [ -e {tmp_path}/started1 -a -e {tmp_path}/started2 ]; do sleep 0.05; done"
    goal.commit(FILES | worker(f"{wait}; echo word$IDYLL_TRY >> words", "timeout: 30s"))
    assert [one["outcome"] for one in goal.json("diverge", "2", "--for", "c1")["candidates"]] == ["worked"] * 2
