"""The commands that run on one tree share a `measure` job."""

import json
import os
from types import SimpleNamespace

import pytest

from bot.adapters.saved_files import SavedFiles
from bot.cli import jobs
from tests.folder import ideal
from tests.gate.goals import state


def commands_by_job(bot):
    orders = bot.job(event=bot.github.events.push()).orders("measure")
    return [sorted(command["command"] for command in order["commands"]) for order in orders]


def test_one_job_runs_the_commands_of_every_idyll(bot, github):
    github.push({"IDEAL.md": ideal(*(f"run: test {n}" for n in range(8))), "web/IDEAL.md": ideal("run: test -e x")})
    assert [len(commands) for commands in commands_by_job(bot)] == [9]
    bot.push({"web/x": ""})
    assert list(bot.checks().values()) == ["success"] * 9


def test_commands_that_protect_different_files_part_only_when_those_change(bot, github):
    goals = ideal("run: sh a.sh; protect: a.sh", "run: sh b.sh; protect: b.sh", "run: test -e app")
    bot.push({"IDEAL.md": goals, "a.sh": "grep -q ok app\n", "b.sh": "true\n", "app": "ok\n"})
    github.open_pull({"app": "ok, and more\n"})
    assert commands_by_job(bot) == [["sh a.sh", "sh b.sh", "test -e app"]]
    bot.run()
    cheat = github.open_pull({"app": "bad\n", "a.sh": "true\n"})
    assert commands_by_job(bot) == [["sh a.sh"], ["sh b.sh", "test -e app"]]
    bot.run()
    assert state(github, cheat) == "failure"


def test_each_command_finds_the_files_as_the_setup_left_them(bot, tmp_path):
    script = (
        "grep -qx ok app && grep -qx made build/out && test ! -e build/litter && rm app build/out && :>build/litter"
    )
    setup = f"setup: mkdir build && echo made > build/out && echo once >> {tmp_path}/setups"
    goals = ideal(*(f"run: sh t.sh {n}" for n in range(3)), head=setup)
    bot.push({"IDEAL.md": goals, "t.sh": script, "app": "ok\n", ".gitignore": "build/\n"})
    assert list(bot.checks().values()) == ["success"] * 3
    assert (tmp_path / "setups").read_text() == "once\n"


def test_saved_files_come_back_whatever_took_their_place(tmp_path):
    root, store, outside = (tmp_path / name for name in ("root", "store", "outside"))
    for folder in (root / "folder", store, outside):
        folder.mkdir(parents=True)
    for path in (root / "file", root / "folder/kept", root / "edited", outside / "kept"):
        path.write_text(path.parent.name)
    (root / "link").symlink_to("file")
    os.mkfifo(root / "pipe")
    saved = SavedFiles(root, store)
    for _ in range(2):
        (root / "edited").write_text("ROOT")
        (root / "link").unlink()
        (root / "file").unlink()
        (root / "file/inner").mkdir(parents=True)
        (root / "folder").rename(root / "moved")
        (root / "folder").symlink_to(outside)
        saved.restore()
        assert sorted(path.name for path in root.iterdir()) == ["edited", "file", "folder", "link", "pipe"]
        assert [(root / name).read_text() for name in ("edited", "link", "folder/kept")] == ["root", "root", "folder"]
        assert (outside / "kept").read_text() == "outside"


def test_a_command_that_runs_out_of_time_costs_the_others_nothing(bot):
    bot.push({"IDEAL.md": ideal("run: sleep 60; timeout: 0.2 seconds", "run: true; timeout: 0.1 minutes", "run: true")})
    assert bot.checks() == {"idyll: c1": "skipped", "idyll: c2": "success", "idyll: c3": "success"}


def test_commands_that_are_said_to_be_slow_get_jobs_of_their_own(bot, github):
    github.push({"IDEAL.md": ideal("run: a; timeout: 50 minutes", "run: b; timeout: 30 minutes", "run: c")})
    assert commands_by_job(bot) == [["a"], ["b", "c"]]


def test_a_job_leaves_to_the_next_run_what_might_not_end_in_time(bot, github, tmp_path, monkeypatch):
    ran = tmp_path / "ran"
    ran.touch()
    monkeypatch.setattr(jobs, "time", SimpleNamespace(monotonic=lambda: 600 * len(ran.read_text().split())))
    github.push({"IDEAL.md": ideal(*(f"run: echo {n} >> {ran}" for n in range(6)))})
    bot.workflow()
    assert len(ran.read_text().split()) == 4
    bot.run()
    assert len(ran.read_text().split()) == 6
    assert list(bot.checks().values()) == ["success"] * 6


@pytest.mark.parametrize("with_its_own", [True, False])
def test_a_job_cannot_answer_for_another(bot, github, tmp_path, with_its_own):
    github.push({"IDEAL.md": ideal("run: false")})
    github.open_pull({"app": "x\n"})
    base, pull = bot.job().orders("measure")
    commands = base["commands"] + pull["commands"] * with_its_own
    forged = {command["key"]: {"exit_code": 0} for command in commands}
    (tmp_path / f"measure-{pull['key']}.json").write_text(json.dumps(forged))
    assert base in bot.job(IDYLL_RESULTS=str(tmp_path)).orders("measure")
