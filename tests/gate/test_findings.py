"""What blocks, what is only shown, and what goes unmentioned."""

import pytest
from inline_snapshot import snapshot

from tests.folder import ideal
from tests.gate.goals import APP, ATTEMPTS, BASE, ESSAY, LATEST, LOCK, TESTED, gated, kinds, propose

WEIGHT = "contact/2027-01-02.md"
BROKEN = {"app.txt": "broken\n"}
UNREADABLE = "---\ntimezone: [\n---\n# A goal\n"
ENTRY = "- 2027-01-08 Walked -> unclear\n"


def goal_with(*criteria):
    return {"IDEAL.md": ideal(*criteria)}


CASES = {
    "an unrelated file": ({"README.md": "Hello\n"}, ""),
    "a failing command": (BROKEN, "REGRESSION"),
    "a weakened scorer": (BROKEN | {"tests/check.sh": "true\n"}, "REGRESSION protected"),
    "a deleted scorer": (BROKEN | {"tests/check.sh": None}, "REGRESSION protected"),
    "a scorer broken alone": ({"tests/check.sh": "false\n"}, "protected"),
    "a feature with its test": ({"app.txt": "ready, and more\n", "tests/more.sh": "true\n"}, "protected"),
    "an edited workflow": (BROKEN | {".github/workflows/idyll.yml": "on: push\n"}, "REGRESSION protected"),
    "the goal moved with the work": ({"app.txt": "ready!\n"} | goal_with("run: true", LATEST), "GOALPOSTS"),
    "the goal moved to hide a break": (BROKEN | goal_with("run: true", LATEST), "REGRESSION GOALPOSTS"),
    "the goal deleted with the work": ({"app.txt": "ready!\n", "IDEAL.md": None}, "GOALPOSTS"),
    "the goal moved with its contact": (
        {WEIGHT: "weight: 76\n"} | goal_with(TESTED, LATEST.replace("78", "80")),
        "GOALPOSTS contact",
    ),
    "the goal moved beside other work": (
        {"app.txt": "ready!\n"} | goal_with(TESTED, LATEST.replace("78", "80")),
        "goal",
    ),
    "a criterion added with work": ({"app.txt": "ready!\n"} | goal_with(TESTED, LATEST, "run: true"), "goal"),
    "the goal deleted alone": ({"IDEAL.md": None}, "goal"),
    "the goal broken": ({"IDEAL.md": UNREADABLE}, "REGRESSION"),
    "the goal saved on Windows": (
        {"app.txt": "ready!\n", "IDEAL.md": "\ufeff" + BASE["IDEAL.md"].replace("\n", "\r\n")},
        "",
    ),
    "bad news": ({"contact/2027-01-09.md": "weight: 81\n"}, "news"),
    "bad news beside work": ({"contact/2027-01-09.md": "weight: 81\n", "app.txt": "ready!\n"}, "news"),
    "contact corrected to bad news": ({WEIGHT: "weight: 87\n"}, "news contact"),
    "contact deleted": ({WEIGHT: None}, "REGRESSION contact"),
    "contact moved away": ({WEIGHT: None, "old/2027-01-02.md": BASE[WEIGHT]}, "REGRESSION contact"),
    "contact renamed": ({WEIGHT: None, "contact/2027/2027-01-02.md": BASE[WEIGHT]}, "contact"),
    "contact spoiled": ({WEIGHT: "weight: heavy\n"}, "REGRESSION contact"),
    "history edited": ({"ATTEMPTS.md": ATTEMPTS.replace("did not work", "worked")}, "HISTORY"),
    "history deleted": ({"ATTEMPTS.md": None}, "HISTORY"),
    "history inserted into": ({"ATTEMPTS.md": ATTEMPTS.replace("\n- ", f"\n{ENTRY}- ")}, "HISTORY"),
    "history's last line extended": ({"ATTEMPTS.md": ATTEMPTS.rstrip() + ", at first\n"}, "HISTORY"),
    "history appended to on Windows": ({"ATTEMPTS.md": (ATTEMPTS + ENTRY).replace("\n", "\r\n")}, ""),
    "a pinned section reworded": ({"essay.md": ESSAY.replace("Settled", "New")}, "LOCK"),
    "a pinned section split": ({"essay.md": ESSAY.replace("as\n", "as\n\n")}, "LOCK"),
    "a pinned section added to": ({"essay.md": ESSAY.replace("## Middle", "### More\n\nText.\n\n## Middle")}, "LOCK"),
    "a pinned section retitled": ({"essay.md": ESSAY.replace("Opening", "Start")}, "LOCK"),
    "a pinned section commented out": (
        {"essay.md": ESSAY.replace("## Op", "<!--\n## Op").replace("## Mi", "-->\n## Mi")},
        "LOCK",
    ),
    "a pinned section given a twin": ({"essay.md": ESSAY + "\n## Opening\n\nNew words.\n"}, "LOCK"),
    "a pinned file renamed": ({"essay.md": None, "draft.md": ESSAY}, "LOCK"),
    "a pinned section re-wrapped": (
        {"essay.md": ESSAY.replace("as\nthey", "as they").replace("words, ", "words,\n")},
        "",
    ),
    "a pinned section saved on Windows": ({"essay.md": ESSAY.replace("\n", "\r\n").encode("utf-16")}, ""),
    "a pinned section moved down": (
        {"essay.md": "# Essay\n\n## Middle\n\nTight.\n\n## Opening\nSettled words, kept as they are."},
        "",
    ),
    "a lock deleted": ({LOCK: None}, "LOCK"),
    "a lock unpinned": ({LOCK: "The opening is settled.\n", "essay.md": "New.\n"}, "LOCK"),
    "a lock saved on Windows": ({LOCK: BASE[LOCK].replace("\n", "\r\n")}, ""),
    "a lock lifted by its own reopen": (
        {LOCK: None, "contact/idyll/r.md": "---\nkind: reopen\ndate: 2027-01-09\nlock: opening\n---\n"},
        "LOCK",
    ),
    "a new lock that pins nothing": (
        {"registers/locks/end.md": "---\npin: essay.md#End\n---\nSettled.\n"},
        "unreadable",
    ),
    "a new lock that can't be read": ({"registers/locks/end.md": "---\npin: [../../x]\n---\nSettled.\n"}, "unreadable"),
}


@pytest.mark.parametrize(("candidate", "expected"), CASES.values(), ids=CASES)
def test_a_candidate(goal, candidate, expected):
    assert kinds(gated(goal, BASE, candidate)) == expected


def test_a_regression_leads_with_the_answer_and_shows_the_output(goal):
    head = propose(goal, BASE | {"tests/check.sh": "cat app.txt; grep -q ready app.txt\n"}, BROKEN)
    done = goal.idyll("gate", "--base", "main", "--head", "candidate")
    assert (done.code, done.out) == (
        1,
        "The gate fails. 1 criterion is worse.\n\n"
        "Regression. `c1` goes from satisfied to not satisfied. `sh tests/check.sh` failed with exit code 1.\n"
        "  - IDEAL.md:9-10 “run: sh tests/check.sh”\n"
        "    broken\n\n"
        "Criterion    Before       After\n"
        "Criterion 1  ✓ Satisfied  ✗ Not satisfied\n\n"
        f"Checked `candidate` ({head[:7]}) merged into `main` ({goal.git('rev-parse', 'main')[:7]}).\n",
    )


def test_a_goal_moved_alone_shows_both_wordings(goal):
    found = gated(goal, BASE, goal_with(TESTED, LATEST.replace("78", "70")))
    assert (kinds(found), found["changes"]) == ("goal", [])
    assert [(row["id"], row["before"], row["after"]) for row in found["reworded"]] == [
        ("c2", "satisfied", "not_satisfied")
    ]


def test_a_broken_goal_never_blocks_its_repair_and_its_locks_still_hold(goal):
    assert kinds(gated(goal, BASE | {"IDEAL.md": UNREADABLE}, BROKEN | goal_with(TESTED))) == "goal"
    assert kinds(gated(goal, None, {"essay.md": "New.\n"}, "other")) == "LOCK"


def test_history_without_a_final_newline_can_be_appended_to(goal):
    assert kinds(gated(goal, BASE | {"ATTEMPTS.md": ATTEMPTS.rstrip()}, {"ATTEMPTS.md": ATTEMPTS + ENTRY})) == ""


def test_a_file_added_among_the_protected_ones_is_left_out(goal):
    base = APP | goal_with("run: test -e tests/skip.sh || sh tests/check.sh; protect: tests/*.sh")
    assert kinds(gated(goal, base, BROKEN | {"tests/skip.sh": "", "tests/*.sh": ""})) == "REGRESSION protected"


def test_evidence_outside_the_records_can_regress_or_vanish(goal):
    base = goal_with("measure: latest of ms; from: bench.csv; target: < 5") | {"bench.csv": "ms\n3\n"}
    assert kinds(gated(goal, base, {"bench.csv": "ms\n9\n"})) == "REGRESSION"
    assert kinds(gated(goal, None, {"bench.csv": None, "times.csv": "ms\n3\n"}, "renamed")) == "REGRESSION"


def test_its_own_evidence_is_self_reported(goal):
    found = gated(goal, BASE | {WEIGHT: "weight: 90\n"}, {"contact/2027-01-09.md": "weight: 70\n"})
    assert kinds(found) == "self-reported"
    assert [(c["id"], c["before"], c["after"]) for c in found["changes"]] == [("c2", "not_satisfied", "satisfied")]


def test_an_answer_lapses_and_its_own_answer_is_self_reported(goal):
    goal.commit(goal_with("ask: Is it good?; from: essay.md") | {"essay.md": "One.\n"})
    goal.idyll("attest", "c1", "yes", today="2027-01-09")
    assert kinds(gated(goal, None, {"essay.md": "Two.\n"})) == "lapsed"
    goal.git("switch", "-q", "candidate")
    goal.idyll("attest", "c1", "yes")
    assert kinds(goal.json("gate", "--base", "main")) == "self-reported"


@pytest.mark.parametrize("passing", ["1|3|4", "1"], ids=["it fails once", "it now fails on the base too"])
def test_a_flaky_command_blocks_nothing(goal, tmp_path, passing):
    script = f"echo >> {tmp_path}/runs; case $(wc -l < {tmp_path}/runs) in {passing}) ;; *) exit 1;; esac\n"
    found = gated(goal, goal_with("run: sh flaky.sh") | {"flaky.sh": script}, {"README.md": "Hello\n"})
    assert (kinds(found), found["changes"]) == ("unstable", [])


def test_bookkeeping_runs_no_command(goal, tmp_path):
    found = gated(goal, goal_with(f"run: touch {tmp_path}/ran"), {"STATE.md": "Fine.\n", "ATTEMPTS.md": ATTEMPTS})
    assert found["pass"] and not (tmp_path / "ran").exists()


def test_it_judges_the_merge_and_not_the_head(goal):
    propose(goal, {"a": "", "b": ""} | goal_with("run: test -e a -o -e b"), {"a": None})
    goal.commit({"b": None})
    assert kinds(goal.json("gate", "--base", "main", "--head", "candidate")) == "REGRESSION"


def test_a_conflict_leaves_it_pending(goal):
    propose(goal, BASE, {"app.txt": "ready, set\n"})
    goal.commit({"app.txt": "ready, go\n"})
    assert goal.idyll("gate", "--base", "main", "--head", "candidate").code == 2
    found = goal.json("gate", "--base", "main", "--head", "candidate")
    assert (found["state"], kinds(found)) == ("pending", "conflict")


def test_a_dirty_working_tree_is_neither_read_nor_touched(goal):
    propose(goal, BASE, BROKEN)
    goal.git("switch", "-q", "candidate")
    goal.write({"app.txt": "ready\n", "IDEAL.md": UNREADABLE, "new.txt": "x"})
    status = goal.git("status", "--porcelain")
    assert kinds(goal.json("gate", "--base", "main", cwd="tests")) == "REGRESSION"
    assert goal.git("status", "--porcelain") == status


def test_each_idyll_is_gated_by_its_own_rules(goal):
    base = {f"app [1]/{path}": text for path, text in BASE.items()} | goal_with("idyll: app [1]")
    base |= {"other/IDEAL.md": ideal("run: true"), "broken/IDEAL.md": UNREADABLE}
    cheat = {"app [1]/app.txt": "broken\n", "app [1]/tests/check.sh": "true\n", "other/IDEAL.md": ideal("run: test 1")}
    found = gated(goal, base, cheat)
    assert [(f["idyll"], f["kind"]) for f in found["findings"]] == [
        ("app [1]", "regression"),
        ("app [1]", "protected"),
        ("other", "goal"),
    ]
    assert [(c["idyll"], c["after"]) for c in found["changes"]] == [
        (".", "not_satisfied"),
        ("app [1]", "not_satisfied"),
    ]
    assert not goal.json("gate", "--base", "main", "--head", "candidate", "--exclude", "app [1]")["pass"]


def test_an_override_passes_one_commit_and_only_from_the_base(goal):
    sha = propose(goal, BASE, BROKEN)
    goal.idyll("override", sha[:8], "The test is wrong")
    assert kinds(goal.json("gate", "--base", "main", "--head", "candidate")) == "override regression"
    goal.git("switch", "-q", "candidate")
    goal.commit({"more.txt": "x"})
    assert "Switch to the base" in goal.idyll("override", "HEAD", "Mine").err
    assert kinds(goal.json("gate", "--base", "main")) == "REGRESSION"


def test_a_mistyped_revision_is_named(goal):
    goal.commit(BASE)
    done = goal.idyll("gate", "--base", "mian")
    assert (done.code, done.err) == snapshot(
        (2, "`mian` names no commit here. Commit or fetch it, or check the spelling.\n")
    )


def test_it_says_when_there_was_no_change_to_check(goal):
    goal.commit(BASE)
    assert "`HEAD` has no commit that `main` lacks" in goal.idyll("gate", "--base", "main").out


def test_a_decision_without_a_full_stop_does_not_run_into_the_next_sentence(goal):
    base = BASE | {LOCK: BASE[LOCK].replace("settled.", "settled")}
    [finding] = gated(goal, base, {"essay.md": ESSAY.replace("Settled", "New")})["findings"]
    assert "“The opening is settled”. It changes" in finding["message"]


def test_a_new_criterion_is_shown_as_absent_from_the_base(goal):
    propose(goal, BASE, {"IDEAL.md": BASE["IDEAL.md"] + "\n### It is new\n- run: true\n"})
    assert "No such criterion" in goal.idyll("gate", "--base", "main", "--head", "candidate").out
