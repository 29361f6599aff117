"""A worker is told what failed, what a count counts and what is protected, and may add tests where it is let."""

import pytest

from bot.work.counted import listing_command
from tests.folder import ideal

GROW = "run: wc -w < words; target: >= 9"


def worker(script, may_edit="[.]"):
    return {"w.sh": script + "\n", "registers/workers/w.md": f"---\nrun: sh w.sh\nmay_edit: {may_edit}\n---\n"}


@pytest.mark.parametrize(
    ("command", "listing"),
    [
        ("mypy src | grep -c error", "mypy src | grep error"),
        ("eslint . | grep -ciE 'error|warning'", "eslint . | grep -iE 'error|warning'"),
        ("grep -i -rc 'a|b' src || true", "grep -i -rn 'a|b' src"),
        ("rg --count TODO a.py", "rg -n TODO a.py"),
        ("ruff check -q | wc -l | tr -d ' '", "ruff check -q"),
        ("grep -rc TODO src | awk -F: '{n += $2} END {print n}'", ""),
        ("grep --color TODO a | python score.py -c", ""),
        ("wc -w < words", ""),
    ],
)
def test_the_command_that_lists_what_another_counts(command, listing):
    assert listing_command(command) == listing


def test_a_brief_has_the_lines_behind_its_count_and_names_what_is_protected(goal, tmp_path):
    goals = ideal(
        "run: sh lint.sh | grep -c error; target: = 0; protect: lint.sh", "run: true; hidden: yes; protect: secret/"
    )
    goal.commit({"IDEAL.md": goals, "lint.sh": "echo a.py:$((6 * 7)): error\n"} | worker(f"cat > {tmp_path}/brief"))
    goal.idyll("work")
    brief = (tmp_path / "brief").read_text()
    assert "a.py:42: error" in brief
    assert "lint.sh" in brief.partition("Protected: these measure the work")[2].partition("##")[0]
    assert "secret/" not in brief


def test_a_brief_names_the_file_that_a_linter_prints_above_its_warnings(goal, tmp_path):
    linter = 'echo "$PWD/lib/$((6 * 7)).js"; echo "  3:9  warning  no-continue"\n'
    goals = ideal("run: sh lint.sh | grep -c warning; target: = 0")
    goal.commit({"IDEAL.md": goals, "lint.sh": linter} | worker(f"cat > {tmp_path}/brief"))
    goal.idyll("work")
    assert "\n  lib/42.js\n    3:9  warning" in (tmp_path / "brief").read_text()


def test_the_next_try_sees_the_command_that_the_last_one_broke_unless_that_is_hidden(goal, tmp_path):
    goals = ideal(GROW, "run: sh t.sh", "run: grep -c bad words; target: = 0", "run: sh held.sh; hidden: yes")
    checks = {
        name: f"! grep -q bad words || {{ echo {name} line $((6 * 7)); exit 1; }}\n" for name in ("t.sh", "held.sh")
    }
    goal.commit({"IDEAL.md": goals, "words": "one\n", **checks} | worker(f"cat > {tmp_path}/brief; echo bad >> words"))
    goal.idyll("loop", "--for", "c1", "--budget", "2")
    brief = (tmp_path / "brief").read_text()
    assert all(words in brief for words in ("$ sh t.sh", "t.sh line 42", "2:bad", "A held-out criterion got worse"))
    assert "held.sh" not in brief


@pytest.mark.parametrize(
    ("may_edit", "script", "accepted"),
    [
        ("[tests/]", "echo true > tests/b.sh", True),
        ("['**/*.sh']", "echo true > tests/b.sh", True),
        ("[.]", "echo true > tests/b.sh", False),
        ("['**']", "echo true > tests/b.sh", False),
        ("[tests/]", "echo true > tests/b.sh; echo : >> tests/a.sh", False),
    ],
)
def test_a_worker_adds_protected_files_only_where_its_file_names_them(goal, may_edit, script, accepted):
    goals = ideal("run: sh tests/a.sh; protect: tests/", "run: ls tests | wc -l; target: >= 2")
    goal.commit({"IDEAL.md": goals, "tests/a.sh": "true\n"} | worker(script, may_edit))
    assert (goal.json("work", "--for", "c2")["outcome"] == "worked") is accepted


def test_an_added_file_does_not_count_for_the_criterion_that_protects_it(goal):
    goals = ideal("run: test -e tests/skip; protect: tests/")
    goal.commit({"IDEAL.md": goals, "tests/a": ""} | worker("touch tests/skip", "[tests/]"))
    assert goal.json("work")["outcome"] == "did not work"
