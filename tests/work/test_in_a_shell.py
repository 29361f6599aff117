import pytest

from tests.fakes.model import BAD, calls, verdict
from tests.folder import ideal
from tests.work.workers import ADD, counting, worker

SHOW = """cat; find . -name .git -prune -o -type f -print | sort; cat IDEAL.md ATTEMPTS.md contact/*.csv
git log --all --format=commit:%s --name-only | sed 's|^|./|'; echo key=$MY_TOKEN"""


def test_work_ends_in_a_verified_branch(goal):
    head = goal.commit(
        counting(f"{ADD}; mkdir build __pycache__; touch build/x __pycache__/y") | {".gitignore": "build/\n"}
    )
    goal.write({"text.list": "uncommitted words that would meet the target\n"})
    done = goal.json("work")
    assert (done["outcome"], done["gate"], done["message"]) == ("worked", "pass", "Add a word")
    assert goal.git("diff", "--name-only", "main", done["branch"]).split() == ["text.list"]
    assert (goal.git("rev-parse", "HEAD"), goal.git("status", "--short")) == (head, "M text.list")


def test_the_status_names_a_candidate_until_it_is_merged(goal):
    goal.commit(counting())
    branch = goal.json("work")["branch"]
    assert branch in goal.idyll("status").out
    goal.git("merge", branch)
    assert branch not in goal.idyll("status").out


def test_a_worker_sees_nothing_that_is_held_out(goal, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "not-for-workers")
    files = {
        "check/held/cases.txt": "x\n",
        "STATE.md": "c2\n",
        "ATTEMPTS.md": "- 2027-01-01 Hush -> worked (for `c2`)\n- 2027-01-02 Pad -> did not work. `c2` regressed. (for `c1`)\n",
        "registers/corrections/a.md": "x\n",
        "contact/2027-01-01.md": "Old.\n",
        "contact/2027-01-09.md": "New.\n",
        "contact/journal.md": "## 2027-01-08\nmood: 3\n",
        "contact/log.csv": "date,x\n2027-01-09,777\n2027-01-03,555\n",
    }
    goal.commit(counting(SHOW, "run: echo hush; hidden: true; protect: check/held/", holdout="7 days") | files)
    seen = goal.json("work", "mind", "the", "gap")["message"]
    assert all(
        text in seen
        for text in (
            "Be brief.",
            "mind the gap",
            "Pad",
            "./contact/2027-01-01.md",
            "2027-01-03,555",
            "./check/score.sh",
        )
    )
    hidden = (
        "c2",
        "hush",
        "Hush",
        "./check/held",
        "./STATE.md",
        "./registers/corrections",
        "2027-01-09",
        "journal",
        "commit:Change",
        "not-for",
    )
    assert [text for text in hidden if text in seen] == []
    assert seen.endswith("key=")


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo Oops >&2; exit 3", "It exited with 3."),
        ("sleep 30", "It didn't finish in 0.3 seconds, and was stopped."),
        ("true", "It changed nothing."),
        ("no-such-agent", "Its command wasn't found."),
    ],
)
def test_a_worker_that_fails_hangs_or_returns_nothing_is_reported(goal, script, said):
    goal.commit(counting(script, timeout="300ms" if "sleep" in script else "1m"))
    done = goal.idyll("work")
    assert (done.code, said in done.out) == (1, True)


@pytest.mark.parametrize(
    ("head", "said"),
    [
        ("may-edits: [a]", "w.md:2: `may-edits` isn't a worker's setting. Did you mean `may_edit`?"),
        ("schedule: often", "w.md:2: `schedule` is `daily`, `weekly` or `monthly`, not `often`."),
        ("may_edit: [../a]", "w.md:2: `../a` leaves the repository."),
        ("keys: [GITHUB_TOKEN]", "none of GitHub's"),
        ("run: a\nassign: b", "w.md:3: A worker has `run` or `assign`, not both."),
        ("dispatch: agent.yml", "Ask for it on GitHub"),
        ("model: any", "needs ANTHROPIC_API_KEY"),
    ],
)
def test_a_worker_that_cannot_run_gets_advice(goal, head, said):
    goal.commit(counting() | {"registers/workers/w.md": f"---\n{head}\n---\n"})
    done = goal.idyll("work")
    assert (done.code, said in done.err) == (2, True), done.err


def test_a_new_worker_is_used_once_committed_if_no_other_can_work(goal):
    files = counting()
    own = {"registers/workers/w.md": files.pop("registers/workers/w.md")}
    goal.commit(files | {"registers/workers/fixer.md": "You fix things.\n"})
    assert "workers/w.md: Workers start from the last commit" in goal.write(own).idyll("work").err
    goal.commit(own)
    assert goal.json("work")["message"] == "Add a word"


def test_a_stall_pauses_work_but_not_diverge(goal):
    failures = "".join(f"- 2027-01-0{n} The smallest change -> did not work (for `c1`)\n" for n in (1, 2, 3))
    goal.commit(counting("grep 'Your approach' >> text.list") | {"ATTEMPTS.md": failures})
    assert "is paused" in goal.idyll("work").err
    candidates = goal.json("diverge", "2")["candidates"]
    assert [(c["approach"], c["gate"]) for c in candidates] == [("Start again", "pass"), ("Take away", "pass")]
    assert "Take away" in goal.git("show", f"{candidates[1]['branch']}:text.list")


def test_the_model_names_the_approaches_where_there_is_one(goal, model):
    model.script({"approaches": [{"title": "Quote", "plan": "Add a quotation."}] * 2})
    goal.commit(counting("grep 'Your approach' >> text.list"))
    assert [c["approach"] for c in goal.json("diverge", "2")["candidates"]] == ["Quote", "The smallest change"]


def test_several_workers_need_a_name_unless_one_is_for_the_criterion(goal):
    goal.commit(counting() | worker(ADD, "v"))
    assert "`--worker NAME`: `v` or `w`" in goal.idyll("work").err
    goal.commit(worker(ADD, "v", may_edit="[]"))
    assert goal.json("work")["worker"] == "w"
    goal.commit(worker(ADD, "v", **{"for": "c1"}))
    assert goal.json("work")["worker"] == "v"


def test_the_built_in_worker_edits_through_tools_and_never_hears_the_judge(goal, model):
    editor = "---\nmodel: claude-for-editing\nmay_edit: [essay.md]\n---\nKeep the voice.\n"
    goal.commit(
        {"IDEAL.md": ideal("from: essay.md"), "essay.md": b"A caf\xe9 draft.\r\n", "registers/workers/e.md": editor}
    )
    model.script(
        verdict("not_satisfied", explanation="The judge's own reasons."),
        calls(read={"path": "essay.md"}),
        calls(write={"path": "IDEAL.md", "text": ""}, edit={"path": "essay.md", "old": "draft", "new": "essay"}),
        {"message": "Finish the draft"},
    )
    done = goal.json("work")
    assert (done["outcome"], done["message"]) == ("worked", "Finish the draft")
    working, judging = model.requests[3], model.requests[4]
    assert (working["model"], working.results[1:]) == (
        "claude-for-editing",
        ["Error: Not allowed: `IDEAL.md` is the goal.", "Done."],
    )
    assert "own reasons" not in working.text and "Finish the draft" not in judging.text
    goal.git("merge", "-q", done["branch"])
    assert (goal.path / "essay.md").read_bytes() == b"A caf\xe9 essay.\r\n"


def test_a_built_in_worker_that_is_refused_leaves_no_candidate(goal, model):
    goal.commit(counting())
    model.always(BAD["refusal"])
    assert goal.json("work", "--worker", "built-in")["failure"] == "The model declined to answer."


@pytest.mark.parametrize(
    ("saved", "told", "result"),
    [
        ("\ufeffA draft.\r\n".encode("utf-16le"), "Done.", "\ufeffA → essay.\r\n".encode("utf-16le")),
        ("\ufeffA draft.\n".encode(), "Done.", "\ufeffA → essay.\n".encode()),
        (
            b"A caf\xe9 draft.\n",
            "Error: essay.md: The new text can't be saved as cp1252. Save the file as UTF-8.",
            None,
        ),
    ],
    ids=["utf-16", "utf-8", "cp1252"],
)
def test_the_built_in_worker_writes_a_file_as_it_was_saved(goal, model, saved, told, result):
    goal.commit({"IDEAL.md": ideal("run: false"), "essay.md": saved})
    model.script(calls(edit={"path": "essay.md", "old": "draft", "new": "→ essay"}), {"message": "Edit"})
    branch = goal.json("work")["branch"]
    assert (model.requests[1].results, bool(branch)) == ([told], bool(result))
    if branch:
        goal.git("merge", "-q", branch)
        assert (goal.path / "essay.md").read_bytes() == result


def test_a_worker_that_may_edit_nothing_is_not_blamed_for_changing_nothing(goal):
    goal.commit(counting("echo Try longer words", may_edit="[]"))
    done = goal.idyll("work")
    assert (done.code, done.out.split("\n")[0]) == (1, "`w` answered, and changed no file.")
    assert "Try longer words" in done.out
