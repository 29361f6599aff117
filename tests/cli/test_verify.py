import json
import subprocess
import sys

import pytest
from inline_snapshot import snapshot

from tests.folder import Folder, ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights


def test_the_report_leads_with_the_answer(goal):
    done = goal.write(weight_goal("run: echo Two tests failed >&2 && false", "from: IDEAL.md")).idyll(
        "verify", "--only", "c1", "--only", "2"
    )
    assert (done.code, done.out.split("\n")) == snapshot(
        (
            1,
            [
                "A goal",
                "",
                "✗ Criterion 1 (c1)",
                "  Not satisfied. The latest weight is 80 kg, 2 above the target of 78 (9 Jan).",
                "  - contact/scale.csv:3 “2027-01-09,80”",
                "  Next: Which change closes the gap?",
                "",
                "✗ Criterion 2 (c2)",
                "  Not satisfied. `echo Two tests failed >&2 && false` failed with exit code 1.",
                "  - IDEAL.md:14 “run: echo Two tests failed >&2 && false”",
                "    Two tests failed",
                "  Next: What makes the command fail?",
                "",
                "2 not satisfied on 10 January 2027.",
                "",
            ],
        )
    )


def test_the_json_has_the_contract_s_keys(goal):
    report = goal.write(weight_goal()).json("verify")
    [idyll] = report["idylls"]
    assert (report["version"], report["today"], report["tokens"]["total"]) == (1, "2027-01-10", 0)
    assert (idyll["path"], idyll["title"], idyll["warnings"]) == (".", "A goal", [])
    wanted = {
        "id": "c1",
        "title": "Criterion 1",
        "method": "measure",
        "verdict": "not_satisfied",
        "reason": "gap",
        "value": 80,
        "unit": "kg",
        "gap": 2,
    }
    assert wanted.items() <= idyll["criteria"][0].items()
    assert idyll["criteria"][0]["evidence"] == [
        {"path": "contact/scale.csv", "line": 3, "end_line": 3, "quote": "2027-01-09,80"}
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (ideal("run: true"), 0),
        (ideal("run: true", "run: false"), 1),
        (ideal("from: a.md"), 1),
        ("# No criteria\n", 1),
        (ideal("run: true", head="timezon: UTC"), 2),
    ],
)
def test_exit_codes(goal, text, code):
    assert goal.write({"IDEAL.md": text}).idyll("verify").code == code


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["verify"], "IDEAL.md: There is no such file."),
        (["verify", "nowhere"], "nowhere/IDEAL.md"),
        (["verfy"], "Did you mean `verify`?"),
        (["verify", "--tody"], "--today"),
    ],
)
def test_a_mistake_gets_advice(goal, arguments, says):
    done = goal.idyll(*arguments)
    assert (done.code, says in done.err, done.out) == (2, True, "")


def test_an_error_is_json_too_when_json_was_asked_for(goal):
    assert json.loads(goal.idyll("verify", "--json").out)["error"].startswith("IDEAL.md: ")


def test_a_misspelt_path_does_not_verify_something_else(goal):
    done = goal.write(weight_goal() | {"health/IDEAL.md": ideal("run: true")}).idyll("verify", "helth")
    assert (done.code, done.err) == snapshot((2, "There is no folder `helth`. Did you mean `health`?\n"))


def test_an_id_in_place_of_the_path_is_told_the_option(goal):
    done = goal.write(weight_goal()).idyll("verify", "c1")
    assert (done.code, done.err) == (2, "There is no folder `c1`. To check that criterion, write `--only c1`.\n")


def test_a_submodule_is_not_called_a_link(goal):
    Folder(goal.path / "scale").commit({"log.csv": "date,weight\n2027-01-09,77\n"})
    goal.commit({"IDEAL.md": ideal("measure: latest of weight; target: <= 78; from: scale/")})
    assert "This is a submodule" in goal.criteria()[0]["explanation"]


def test_one_broken_idyll_does_not_stop_the_others(goal):
    goal.commit(
        {
            "a/IDEAL.md": ideal("run: true"),
            "b/IDEAL.md": ideal("run: true; target: about"),
            "c/IDEAL.md": ideal("run: false"),
        }
    )
    idylls = goal.json("verify")["idylls"]
    assert [(i["path"], len(i["criteria"]), "error" in i) for i in idylls] == [
        ("a", 1, False),
        ("b", 0, True),
        ("c", 1, False),
    ]
    assert goal.idyll("verify").code == 2
    assert goal.idyll("verify", "--exclude", "b", "--exclude", "c").code == 0
    assert [i["path"] for i in goal.json("verify", cwd="a")["idylls"]] == ["a"]
    assert [i["path"] for i in goal.json("verify", "../c/IDEAL.md", cwd="a")["idylls"]] == ["c"]


def test_no_judge_makes_no_call(goal, model):
    [result] = goal.write({"IDEAL.md": ideal("from: a.md"), "a.md": "Some words to judge.\n"}).criteria("--no-judge")
    assert (result["verdict"], result["transient"], model.requests) == ("not_verifiable", True, [])


def test_today_follows_the_timezone(goal):
    days = {
        goal.write({"IDEAL.md": ideal(WEIGHT, head=f"timezone: {zone}")}).json("verify", today=None)["today"]
        for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago")
    }
    assert len(days) == 2


def test_without_a_key_it_imports_no_client_library(goal):
    goal.commit(weight_goal("from: contact/", "run: true"))
    script = "import sys, atexit; atexit.register(lambda: print({'anthropic', 'github', 'git', 'dateparser'} & set(sys.modules))); from bot.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "verify", "--today", "2027-01-10"], cwd=goal.path, capture_output=True, text=True
    )
    assert done.stdout.endswith("\nset()\n")


@pytest.mark.parametrize(
    ("child", "verdict"),
    [
        (["run: true"], "satisfied"),
        (["run: true", WEIGHT], "not_verifiable"),
        ([WEIGHT, "run: false"], "not_satisfied"),
        ([], "not_verifiable"),
    ],
)
def test_a_nested_idyll_holds_when_all_its_criteria_do(goal, child, verdict):
    [result] = goal.write(
        {"IDEAL.md": ideal("idyll: health"), "health/IDEAL.md": ideal(*child)} | weights(d9=70)
    ).criteria()
    assert (result["method"], result["verdict"]) == ("idyll", verdict)


def test_a_nested_idyll_s_commands_run_once(goal):
    goal.write({"IDEAL.md": ideal("idyll: a", "idyll: /a/"), "a/IDEAL.md": ideal("run: echo ran >> ../log")}).idyll(
        "verify"
    )
    assert goal.read("log") == "ran\n"


def test_a_misspelt_or_circular_idyll_line(goal):
    assert (
        "Did you mean `health`?"
        in goal.write({"IDEAL.md": ideal("idyll: helth"), "health/IDEAL.md": ideal("run: true")}).criteria()[0][
            "explanation"
        ]
    )
    done = goal.write({"IDEAL.md": ideal("idyll: health"), "health/IDEAL.md": ideal("idyll: ..")}).idyll("verify")
    assert (done.code, "health/IDEAL.md:7: `idyll:` lines make a cycle: . -> health -> .." in done.out) == (2, True)
