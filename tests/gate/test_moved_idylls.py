"""Moving an idyll passes the gate, and lets nothing else through."""

import pytest

from tests.folder import ideal
from tests.gate.goals import BASE, LOCK, gated, kinds, state


def within(folder, files):
    return {f"{folder}/{path}".removeprefix("./"): content for path, content in files.items()}


def moving(files, old="a", new="b"):
    return dict.fromkeys(within(old, files)) | within(new, files)


@pytest.mark.parametrize(("old", "new"), [("a", "b/c"), (".", "b"), ("a", ".")])
def test_a_move_passes(goal, old, new):
    assert kinds(gated(goal, within(old, BASE), moving(BASE, old, new))) == "goal"


def test_a_move_is_measured_on_github(bot, github):
    bot.push(within("a", BASE))
    pull = github.open_pull(moving(BASE))
    bot.run()
    assert state(github, pull) == "success"


@pytest.mark.parametrize(
    ("also", "blocked"),
    [
        ({"b/essay.md": "New.\n"}, "LOCK"),
        ({f"b/{LOCK}": None, f"a/{LOCK}": BASE[LOCK]}, "LOCK"),
        ({"b/ATTEMPTS.md": "# Attempts\n"}, "HISTORY"),
        ({"b/app.txt": "broken\n", "b/tests/check.sh": "true\n"}, "REGRESSION"),
    ],
)
def test_a_move_hides_no_other_change(goal, also, blocked):
    candidate = {path: text for path, text in (moving(BASE) | also).items() if text or path.startswith("a/")}
    assert blocked in kinds(gated(goal, within("a", BASE), candidate)).split()


def test_a_move_that_breaks_a_command_is_blocked(goal):
    files = {"IDEAL.md": ideal("run: test -e ../shared.txt")}
    found = gated(goal, within("a", files) | {"shared.txt": "x\n"}, moving(files, new="b/c"))
    assert "REGRESSION" in kinds(found)
