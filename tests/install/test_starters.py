import shutil

import pytest

from bot.adapters.install import Installation
from tests.install.tools import ROOT

YES, NO, UNKNOWN = "satisfied", "not_satisfied", "not_verifiable"


def start(goal, name):
    goal.idyll("init", "--template", name, "--action", "acme/idyll@v1")
    return goal


def verdicts(goal):
    return {criterion["id"]: criterion["verdict"] for criterion in goal.criteria()}


@pytest.mark.parametrize("name", Installation(ROOT).starters())
def test_a_new_goal_reads_cleanly_and_is_not_yet_reached(goal, name):
    [idyll] = start(goal, name).json("verify")["idylls"]

    assert idyll["warnings"] == []
    assert idyll["criteria"][0]["verdict"] != YES
    assert {criterion["reason"] for criterion in idyll["criteria"]}.isdisjoint({"unreadable", "ambiguous"})


def test_one_note_meets_the_blank_goal(goal):
    start(goal, "blank").write({"contact/2027-01-09.md": "I made a start.\n"})

    assert verdicts(goal) == {"weekly-note": YES}


def test_the_weight_sample_shows_all_three_verdicts(goal):
    shutil.copytree(ROOT / "templates/samples/weight", start(goal, "weight").path, dirs_exist_ok=True)

    assert verdicts(goal) == {"average": NO, "pace": YES, "exercise": YES, "livable": UNKNOWN}


def test_the_job_search_counts_live_and_silent_applications(goal):
    shutil.copytree(ROOT / "templates/samples/job-search", start(goal, "job-search").path, dirs_exist_ok=True)

    assert {c["id"]: c["value"] for c in goal.criteria() if c["verdict"] == NO} == {
        "live": 2,
        "follow-up": 1,
        "accepted": 0,
    }


def test_the_essay_is_measured_as_it_grows(goal):
    start(goal, "essay").write({"essay.md": "word " * 1500})

    assert verdicts(goal)["length"] == YES


@pytest.mark.parametrize(
    ("change", "code"), [({"a.py": ""}, 0), ({"b.py": "# TODO\n"}, 1), ({"ok": None, "pytest.ini": "skip"}, 1)]
)
def test_the_release_has_a_ratchet_and_protects_the_tests_configuration(goal, change, code):
    text = (
        start(goal, "release").read("IDEAL.md").replace("run: `your-test-command`", "run: test -e ok -o -s pytest.ini")
    )
    goal.commit({"IDEAL.md": text, "ok": "", "pytest.ini": "", "a.py": "# TODO\n"})
    goal.git("switch", "-qc", "change")
    goal.commit(change)

    assert goal.idyll("gate", "--base", "main").code == code


def test_the_release_tells_a_worker_where_the_unfinished_work_is(goal, tmp_path):
    worker = f"---\nrun: cat > {tmp_path}/brief\n---\n"
    start(goal, "release").commit({"registers/workers/fixer.md": worker, "a.py": "pass\n# TODO: more\n"})

    goal.idyll("work", "--for", "unfinished")

    brief = (tmp_path / "brief").read_text()
    assert "\n  a.py:2:# TODO: more" in brief
    assert "Which change makes the value better?" in brief


def test_the_release_fits_other_names_of_files_and_counts_a_blocker_plainly(goal):
    start(goal, "release").write({"README.rst": "Use it.\n", "CHANGES.txt": "0.6\n"})

    assert not any("No file matches" in note for note in goal.json("doctor")["notes"])
    reply = goal.idyll("blocker", "No wheel").out
    assert "0 to 1" in reply
    assert "No record has" not in reply
    task = goal.idyll("next", "--for", "blockers").out
    assert "set stage=" in task
    assert "idyll log" not in task
    assert "Protected" not in task
    assert "Set ANTHROPIC_API_KEY" in goal.idyll("next", "--for", "readme").out


@pytest.mark.parametrize("path", ["test/all.sh", "test_app.py"])
def test_the_release_protects_tests_outside_a_folder_named_tests(goal, path):
    text = start(goal, "release").read("IDEAL.md").replace("run: `your-test-command`", f"run: sh {path}")
    goal.commit({"IDEAL.md": text, "ok": "", path: "test -e ok\n"})
    goal.git("switch", "-qc", "change")
    goal.commit({"ok": None, path: "true\n"})

    assert goal.idyll("gate", "--base", "main").code == 1
