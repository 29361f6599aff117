"""A `reads:` line names what a command depends on, so that other changes run nothing."""

import pytest

from tests.folder import ideal
from tests.gate.goals import gated, kinds, state

APP = {"src/app.txt": "ready\n", "bin/check.sh": "grep -q ready src/app.txt\n", "tests/case": "", "install.sh": ""}


def counted(tmp_path, reads="src/"):
    """A goal whose command leaves a line in a file each time that it runs."""
    (tmp_path / "runs").touch()
    criterion = f"run: echo ran >> {tmp_path}/runs && sh bin/check.sh; reads: {reads}; protect: tests/; from: essay.md"
    return APP | {"IDEAL.md": ideal(criterion, head="setup: sh install.sh")}


def runs(tmp_path):
    return len((tmp_path / "runs").read_text().split())


def test_the_gate_in_a_shell_runs_nothing_for_other_files(goal, tmp_path):
    assert gated(goal, counted(tmp_path), {"docs/a.md": "x\n", "essay.md": "x\n"})["pass"]
    assert runs(tmp_path) == 0


@pytest.mark.parametrize(
    "change", [{"src/app.txt": "broken\n"}, {"src/app.txt": None}, {"bin/check.sh": "false\n"}, {"install.sh": "false"}]
)
def test_the_gate_runs_it_for_what_it_reads_its_script_and_its_setup(goal, tmp_path, change):
    assert "REGRESSION" in kinds(gated(goal, counted(tmp_path), change))


@pytest.mark.parametrize(
    ("command", "script"),
    [('sh "my check.sh"', "my check.sh"), ("cd bin && . ./x", "bin/x"), ("python3 -m bin.check", "bin/check.py")],
)
def test_a_script_is_found_however_the_command_names_it(goal, command, script):
    base = {"IDEAL.md": ideal(f"run: `{command}`; reads: src/*.txt"), "src/a.txt": "", script: ""}
    assert not gated(goal, base, {script: "broken(\n"})["pass"]


def test_an_outcome_is_reused_until_something_that_it_depends_on_changes(bot, github, tmp_path):
    bot.push(counted(tmp_path))
    bot.push({"docs/a.md": "x\n", "essay.md": "x\n"})
    bot.run(github.events.schedule())
    assert (runs(tmp_path), bot.checks()) == (1, {"idyll: c1": "success"})
    changes = [
        {"src/new.txt": ""},
        {"tests/case": "more\n"},
        {"bin/check.sh": "true\n"},
        {"install.sh": "true\n"},
        {"IDEAL.md": github.read("IDEAL.md").replace("sh install.sh", "sh -e install.sh")},
        {".github/workflows/idyll.yml": "name: idyll\n"},
    ]
    for number, change in enumerate(changes, 2):
        bot.push(change)
        assert runs(tmp_path) == number, change
    bot.say("/idyll verify")
    assert runs(tmp_path) == len(changes) + 2


def test_a_merge_reuses_what_its_pull_request_measured(bot, github, tmp_path):
    bot.push(counted(tmp_path))
    pull = github.open_pull({"src/new.txt": ""})
    bot.run()
    bot.push({"docs/a.md": "x\n"})
    github.merge(pull)
    bot.run()
    assert (runs(tmp_path), bot.checks()) == (2, {"idyll: c1": "success"})


def test_the_schedule_tries_again_a_command_that_could_not_run(bot, github, tmp_path):
    bot.push(APP | {"IDEAL.md": ideal(f"run: {tmp_path}/tool; reads: src/")})
    assert bot.checks() == {"idyll: c1": "skipped"}
    (tmp_path / "tool").write_text("true\n")
    (tmp_path / "tool").chmod(0o755)
    bot.run(github.events.schedule())
    assert bot.checks() == {"idyll: c1": "success"}


def test_a_path_that_matches_nothing_is_named_and_not_relied_on(bot, github, tmp_path):
    bot.push(counted(tmp_path, reads="bin/, scr/"))
    assert "`scr/`" in bot.status.body
    pull = github.open_pull({"src/app.txt": "broken\n"})
    bot.run()
    assert state(github, pull) == "failure"


def test_paths_are_those_of_the_idylls_own_folder(goal, tmp_path):
    goals = ideal(f"run: echo ran >> {tmp_path}/runs && cat */a; reads: src/, /lib/")
    base = {"web/IDEAL.md": goals, "web/src/a": "", "lib/a": "", "src/a": ""}
    gated(goal, base, {"src/a": "x\n"})
    assert not (tmp_path / "runs").exists()
    gated(goal, None, {"lib/a": "x\n"}, "shared")
    assert runs(tmp_path) == 2
    assert not gated(goal, None, {"web/src/a": None}, "own")["pass"]


def test_prose_that_looks_like_the_key_stays_prose(goal):
    goal.commit({"IDEAL.md": ideal("run: true; ready: when it is; leads: Ada; readers: many; read: every day")})
    assert goal.idyll("verify").code == 0
    goal.commit({"IDEAL.md": "# Essay\n\n## Acceptance criteria\n\n- Short: one page\n- Reads: well aloud\n"})
    assert len(goal.json("verify", "--no-judge")["idylls"][0]["criteria"]) == 2
