"""A copy behaves like the checkout, measures its own files, and changes nothing outside itself."""

import json
import os
from pathlib import Path

import pytest

from bot.adapters.copies.pool import MAX_COPIES
from bot.adapters.git import LocalRepository
from bot.adapters.runner import LocalRunner
from bot.core.process import Fault, Order
from tests.adapters.environments import (
    activate,
    contents,
    install_by_finder,
    install_by_link,
    install_by_path,
    make_environment,
)

FILES = {".gitignore": ".venv/\nnode_modules/\nmade*\n", "src/app.py": "ANSWER = 'checkout'\n"}
IMPORT = "python -c 'import app; print(app.ANSWER)'"


@pytest.fixture
def base(goal):
    sha = goal.commit(FILES)
    repository = LocalRepository(goal.path)
    yield repository.snapshot(sha)
    repository.close()


@pytest.fixture
def changed(base):
    return base.with_changes({"src/app.py": "ANSWER = 'copy'\n"})


@pytest.fixture
def run(goal):
    with LocalRunner(goal.path) as runner:
        yield lambda command, snapshot, **more: runner(Order(command, ".", 60, snapshot, **more))


def test_an_output_names_files_as_any_checkout_would(base, run):
    outcome = run('echo "$PWD/src/app.py:1"; echo "at ($PWD/src/app.py)" >&2', base)
    assert outcome.stdout.strip() == "src/app.py:1"
    assert outcome.stderr.strip() == "at (src/app.py)"


def test_a_copy_has_the_history_and_the_tags_and_is_clean(goal, base, changed, run):
    goal.git("tag", "-a", "v1.0", "-m", "Release")
    assert run("git rev-parse HEAD; git describe --dirty", base).stdout.split() == [base.commits[0], "v1.0"]
    assert run("git describe --dirty", changed).stdout.startswith("v1.0-1-g")
    assert run("git status --porcelain; git diff --name-only v1.0", changed).stdout == "src/app.py\n"


def test_git_in_a_copy_never_writes_to_the_repository_even_under_a_hook(goal, base, run, monkeypatch):
    before = contents(goal.path)
    monkeypatch.setenv("GIT_DIR", str(goal.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(goal.path / ".git/index"))
    script = "git rm -qr src\ngit commit -qm Gone\ngit tag v2\ngit branch -D main\ngit config a.b c\ngit gc -q"
    assert run(script, base).exit_code == 0
    assert contents(goal.path) == before


def test_a_shallow_clone_makes_a_working_copy(goal, base, tmp_path):
    sha = goal.commit({"more": ""})
    goal.git("clone", "-q", "--depth=1", goal.path.as_uri(), str(tmp_path / "clone"))
    repository = LocalRepository(tmp_path / "clone")
    with LocalRunner(tmp_path / "clone") as runner:
        assert runner(Order("git rev-list HEAD", ".", 60, repository.snapshot(sha))).stdout == f"{sha}\n"
    repository.close()


@pytest.mark.parametrize("place", ["goal/.venv", "elsewhere"])
@pytest.mark.parametrize("install", [install_by_path, install_by_finder, install_by_link])
def test_an_editable_install_leads_to_the_copy(goal, changed, run, tmp_path, monkeypatch, install, place):
    site = make_environment(tmp_path / place)
    install(site, goal.path / "src")
    (site / "dependency.py").write_text("")
    activate(tmp_path / place, monkeypatch)
    outcome = run(f"{IMPORT} && answer && {tmp_path / place}/bin/answer && python -c 'import dependency'", changed)
    assert (outcome.exit_code, outcome.stdout.split()) == (0, ["copy"] * 3)


def test_an_environment_in_the_checkout_needs_no_activating(goal, changed, run):
    install_by_path(make_environment(goal.path / ".venv"), goal.path / "src")
    assert run(".venv/bin/answer; . .venv/bin/activate; answer", changed).stdout.split() == ["copy", "copy"]


def test_a_variable_that_names_the_checkout_names_the_copy(goal, changed, run, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(goal.path / "src"))
    assert run(IMPORT, changed).stdout == "copy\n"


def test_a_committed_link_to_the_checkout_leads_to_the_copy(goal, run):
    (goal.path / "link").symlink_to(goal.path / "src/app.py")
    sha = goal.commit(FILES)
    repository = LocalRepository(goal.path)
    changed = repository.snapshot(sha).with_changes({"src/app.py": "copy"})
    assert run("cat link", changed).stdout == "copy"
    repository.close()


def test_what_a_setup_installs_stays_in_the_copy(goal, changed, run, monkeypatch):
    install_by_path(make_environment(goal.path / ".venv"), goal.path / "src")
    activate(goal.path / ".venv", monkeypatch)
    before = contents(goal.path)
    site = "$(python -B -c 'import sysconfig; print(sysconfig.get_path(\"purelib\"))')"
    setup = f"echo 'print(1)' > {site}/new.py; : > {site}/_app.pth; echo 'echo 2' > $VIRTUAL_ENV/bin/answer"
    assert run("python -m new; answer", changed, setup=setup).stdout.split() == ["1", "2"]
    assert contents(goal.path) == before


def test_node_modules_comes_along_and_its_workspaces_lead_to_the_copy(goal, changed, run):
    goal.write({"node_modules/left-pad/index.js": "pad\n"})
    (goal.path / "node_modules/near").symlink_to("../src")
    (goal.path / "node_modules/far").symlink_to(goal.path / "src")
    before = contents(goal.path)
    outcome = run("cd node_modules; cat left-pad/index.js near/app.py far/app.py; : > left-pad/index.js", changed)
    assert outcome.stdout.splitlines() == ["pad", "ANSWER = 'copy'", "ANSWER = 'copy'"]
    assert run("test -e node_modules/near", changed, setup="rm -r node_modules/*").exit_code == 1
    assert contents(goal.path) == before


def test_commands_share_a_copy_and_a_setup_but_not_what_they_leave(base, changed, run, tmp_path):
    setup = f"pwd >> {tmp_path}/setups; echo made > made"
    run("rm made; touch left; : > src/app.py", base, setup=setup)
    assert run("test ! -e left && cat made src/app.py", base, setup=setup).stdout == "made\nANSWER = 'checkout'\n"
    run("true", changed, setup=setup)
    first, second = (tmp_path / "setups").read_text().split()
    assert first != second


def test_old_copies_make_room_and_none_is_left_at_the_end(goal, base):
    with LocalRunner(goal.path) as runner:
        snapshots = [base.with_changes({"n": str(number)}) for number in range(MAX_COPIES + 1)]
        copies = [Path(runner(Order("pwd", ".", 60, snapshot)).stdout.strip()) for snapshot in snapshots]
        assert [copy.exists() for copy in copies] == [False] + [True] * MAX_COPIES
    assert not any(copy.parent.exists() for copy in copies)


def test_a_failed_setup_stands_for_each_command(base, run, tmp_path):
    outcome = run(f"touch {tmp_path}/ran", base, setup="echo no network >&2; exit 3")
    assert (outcome.fault, outcome.exit_code, outcome.stderr) == (Fault.SETUP, 3, "no network\n")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("command", "setup"), [("cd {} && touch ran", ""), ("sh go.sh", ""), ("true", "sh go.sh")])
def test_what_names_the_checkout_is_not_run(goal, base, run, command, setup):
    snapshot = base.with_changes({"go.sh": f"touch {goal.path}/src/../ran; cat {goal.path}/src/app.py"})
    assert run(command.format(goal.path), snapshot, setup=setup).fault is Fault.READS_CHECKOUT
    assert not (goal.path / "ran").exists()


def test_a_setup_may_fetch_an_ignored_file_from_the_checkout(goal, base, run):
    goal.write({"made.csv": "rows"})
    assert run("cat made.csv", base, setup=f"cp {goal.path}/made.csv .").stdout == "rows"


def test_a_tool_with_its_own_editable_install_is_caught(goal, changed, run, tmp_path, monkeypatch):
    install_by_path(make_environment(tmp_path / "tool"), goal.path / "src")
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{tmp_path}/tool/bin")
    outcome = run("answer", changed)
    assert (outcome.fault, outcome.stderr) == (Fault.READS_CHECKOUT, f"It imported {goal.path}/src/app.py")
    assert run("python -c pass", changed).fault is None


def test_an_install_that_is_not_editable_is_caught(goal, changed, run, tmp_path, monkeypatch):
    site = make_environment(tmp_path / "env")
    (site / "app.py").write_text("ANSWER = 'stale'\n")
    (site / "app-1.dist-info").mkdir()
    (site / "app-1.dist-info/RECORD").write_text("app.py,,\n")
    (site / "app-1.dist-info/direct_url.json").write_text(json.dumps({"url": goal.path.as_uri(), "dir_info": {}}))
    activate(tmp_path / "env", monkeypatch)
    assert run("answer", changed).fault is Fault.READS_CHECKOUT
    assert run("answer", changed, setup="cp src/app.py $VIRTUAL_ENV/lib/*/site-packages").stdout == "copy\n"


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("cat made.txt", Fault.NEEDS_CHECKOUT),
        ("cat made.txt | wc -l", Fault.NEEDS_CHECKOUT),
        ("cat made.txt; false", Fault.NEEDS_CHECKOUT),
        ("cat nowhere.txt", None),
        ("cat *.txt 2>/dev/null | grep -c word", None),
        ("test -e $OUTSIDE/ran || { touch $OUTSIDE/ran; false; }", None),
    ],
)
def test_a_failure_is_blamed_on_the_copy_only_if_untracked_files_mend_it(
    goal, base, run, tmp_path, monkeypatch, command, fault
):
    monkeypatch.setenv("OUTSIDE", str(tmp_path))
    before = contents(goal.write({"made.txt": "word\n"}).path)
    assert run(f": > by-product; {command}", base).fault is fault
    assert contents(goal.path) == before
