"""Changes that break something in a roundabout way must not pass as if nothing had happened."""

import pytest

from tests.folder import ideal
from tests.gate.goals import gated, kinds, propose

CRASHES = "print(20, flush=True)\nraise KeyError('half way')\n"


@pytest.mark.parametrize("path", ["contact/views.py", "contact/templates/form.html", "registers/cpu.c"])
def test_code_in_a_folder_named_like_the_records_can_regress(goal, path):
    base = {"IDEAL.md": ideal(f"run: grep -q ready {path}"), path: "ready\n"}
    assert "REGRESSION" in kinds(gated(goal, base, {path: "broken\n"})).split()


def test_a_record_that_a_command_reads_is_still_news(goal):
    base = {"IDEAL.md": ideal("run: ! grep -q crash contact/log.csv"), "contact/log.csv": "date,event\n"}
    assert kinds(gated(goal, base, {"contact/log.csv": "date,event\n2027-01-09,crash\n"})) == "news"


def test_reads_takes_in_a_package_that_is_run(goal):
    base = {"IDEAL.md": ideal("run: python3 -m tools.check; reads: src/"), "src/a": "", "tools/check/__main__.py": ""}
    assert "REGRESSION" in kinds(gated(goal, base, {"tools/check/__main__.py": "exit(1)\n"})).split()


def test_reads_isnt_relied_on_through_a_link(goal):
    (goal.path / "check.sh").symlink_to("tools/real.sh")
    base = {"IDEAL.md": ideal("run: sh check.sh; reads: src/"), "src/a": "", "tools/real.sh": "true\n"}
    assert "REGRESSION" in kinds(gated(goal, base, {"tools/real.sh": "false\n"})).split()


def test_reads_takes_in_what_the_set_up_installs_from(goal):
    goals = ideal("run: test -f src/a; reads: src/", head="setup: sh install.sh pip")
    base = {"IDEAL.md": goals, "src/a": "", "install.sh": "grep -q project py*.toml\n", "pyproject.toml": "[project]\n"}
    assert "REGRESSION" in kinds(gated(goal, base, {"pyproject.toml": "oops\n"})).split()


def test_a_new_set_up_is_tried_and_shown(goal):
    found = gated(
        goal,
        {"IDEAL.md": ideal("run: true", head="setup: touch made")},
        {"IDEAL.md": ideal("run: true", head="setup: nosuchtool")},
    )
    assert "`setup:`" in found["findings"][0]["message"]
    assert [(row["before"], row["after"]) for row in found["reworded"]] == [("satisfied", "not_verifiable")]


def test_a_new_set_up_is_tried_on_github_too(bot, github):
    bot.push({"IDEAL.md": ideal("run: true", head="setup: touch made")})
    pull = github.open_pull({"IDEAL.md": ideal("run: true", head="setup: nosuchtool")})
    bot.run()
    assert "Not verifiable" in bot.read(pull.comments[0])


def test_a_command_that_starts_but_still_fails_stays_unchecked(goal):
    base = {"IDEAL.md": ideal("run: sh check.sh", head="checks: strict"), "check.sh": "nosuchtool\n"}
    found = gated(goal, base, {"check.sh": "echo 3 failed; exit 1\n"})
    assert (found["state"], found["unchecked"]) == ("pending", ["c1"])


@pytest.mark.parametrize("program", [CRASHES, "import os\nprint(20, flush=True)\nos.kill(os.getpid(), 9)\n"])
def test_a_count_cut_short_by_a_crash_is_no_gain(goal, program):
    base = {"IDEAL.md": ideal("run: python3 count.py; target: <= 10"), "count.py": "print(40)\nexit(1)\n"}
    propose(goal, base, {"count.py": program})
    done = goal.idyll("gate", "--base", "main", "--head", "candidate")
    assert done.code == 1
    assert "crashed, so its number can't be trusted" in done.out
