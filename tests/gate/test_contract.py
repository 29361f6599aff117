import pytest

from bot.core.snapshot import Blob, Snapshot
from bot.gate.checks.contract import contract_breaches
from bot.goal.worker import Worker
from tests.folder import ideal
from tests.work.workers import counting

KEY = "made-up-key-for-this-test"
MEASURED = "measure: latest of x; from: notes/data.csv; target: >= 1"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo 'echo 9' > check/score.sh", "`check/score.sh` is protected: it measures the work"),
        ("touch check/extra.sh", "`check/extra.sh` is protected: it measures the work"),
        ("echo more >> IDEAL.md", "`IDEAL.md` is the goal"),
        ("mkdir contact; echo 'x: 1' > contact/a.md", "`contact/a.md` is contact, the record of what happened"),
        ("echo 2 >> notes/data.csv", "`notes/data.csv` is the source of a `measure:`"),
        ("rm registers/workers/w.md", "`registers/workers/w.md` is in a reserved register"),
        ("touch other.md", "`other.md` is outside the worker's `may_edit`"),
        ("ln -s ../text.list notes/link", "`notes/link` is a symlink or a submodule"),
        ('echo "$OPENAI_API_KEY" | tee notes/k', "`notes/k` holds the value of the secret `OPENAI_API_KEY`"),
        ('echo "k=$OPENAI_API_KEY" | base64 > notes/k', "`notes/k` holds the value of the secret `OPENAI_API_KEY`"),
    ],
)
def test_a_patch_that_breaks_the_contract_is_rejected_whole(goal, monkeypatch, script, reason):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    goal.commit(counting(f"echo a b c d e >> text.list; {script}", MEASURED) | {"notes/data.csv": "x\n1\n"})
    done = goal.idyll("work")
    assert f"No candidate from `w` for `c1`. Its patch was rejected: {reason}." in done.out
    assert (done.code, KEY in done.out, goal.git("branch", "--list", "idyll/*")) == (1, False, "")


@pytest.mark.parametrize(
    "path",
    [
        "../x",
        "/x",
        "a//b",
        ".git/config",
        "a/.GIT/x",
        "a\\b",
        "a\nb",
        "Contact/a.md",
        "sub/ideal.md",
        ".github/x.yml",
        "text.list/x",
        "child/a.md",
    ],
)
def test_even_a_worker_that_may_edit_everything_may_not_write(path):
    base = Snapshot().with_changes(counting() | {"child/IDEAL.md": ideal("run: true")})
    assert contract_breaches(Worker(".", "w"), base, {"fine.md": Blob.of("x")}) == []
    assert [breach.path for breach in contract_breaches(Worker(".", "w"), base, {path: Blob.of("x")})] == [path]


def test_the_gate_holds_a_workers_commits_to_its_contract_and_not_a_persons(goal):
    goal.commit(counting())
    goal.git("switch", "-qc", "candidate")
    signed = "Work\n\nIdyll-Worker: registers/workers/w.md"
    goal.commit({"text.list": "one two\n"}, signed)
    goal.commit({"README.md": "A person's.\n"})
    assert goal.json("gate", "--base", "main")["pass"]

    goal.commit({"other.md": "x\n"}, signed)
    [finding] = goal.json("gate", "--base", "main")["findings"]
    assert (finding["kind"], finding["blocking"], finding["path"]) == ("contract", True, "other.md")

    goal.commit({"other.md": None})
    assert goal.json("gate", "--base", "main")["pass"]
