"""Whatever shape a repository has, the answer is right, or a refusal names the cause."""

import subprocess
import unicodedata

import pytest

from bot.adapters.git import LocalRepository
from bot.core.repository import BOT, FORMER_ADDRESS
from tests.folder import Folder, ideal

GATE = ("gate", "--base", "origin/main", "--head", "origin/change")
NO_OPEN_BUG = {"IDEAL.md": ideal("measure: count; from: bugs/; where: state = open; target: = 0")}
OPEN = "---\nstate: open\n---\n"
CLOSED = "---\nstate: closed\n---\n"


def clone(goal, path, *options):
    subprocess.run(["git", "clone", "-q", *options, f"file://{goal.path}", path], check=True)
    return Folder(path)


def branch_off(goal, base, change):
    goal.commit(base)
    goal.git("switch", "-qc", "change")
    goal.commit(change)
    goal.git("switch", "-q", "main")


@pytest.mark.parametrize(("depth", "code"), [(1, 2), (3, 1)])
def test_a_shallow_clone_gates_only_with_the_commit_where_the_sides_part(goal, tmp_path, depth, code):
    for number in range(4):
        goal.commit({"n": str(number)})
    branch_off(goal, {"IDEAL.md": ideal("run: test -e app"), "app": ""}, {"app": None})
    done = clone(goal, tmp_path / "clone", f"--depth={depth}", "--no-single-branch").idyll(*GATE)
    assert (done.code, "git fetch --unshallow" in done.err) == (code, code == 2)


def test_a_partial_clone_is_gated_after_one_fetch_for_each_side(goal, tmp_path):
    files = {f"src/{number}": str(number) for number in range(30)}
    branch_off(goal, {"IDEAL.md": ideal("run: grep -q 7 src/7"), **files}, {"src/7": "gone"})
    goal.git("config", "uploadpack.allowFilter", "true")
    partial = clone(goal, tmp_path / "clone", "-c", "gc.auto=0", "--filter=blob:none", "--sparse")
    assert partial.idyll(*GATE).code == 1
    assert len(list(partial.path.glob(".git/objects/pack/*.pack"))) <= 4


def test_a_file_that_a_sparse_checkout_leaves_out_is_named(goal):
    goal.commit(NO_OPEN_BUG | {"bugs/old/a.md": CLOSED, "bugs/new/b.md": OPEN, "other/IDEAL.md": ideal("run: false")})
    goal.git("sparse-checkout", "set", "bugs/old")
    [idyll] = goal.json("verify")["idylls"]
    assert idyll["criteria"][0]["verdict"] == "not_verifiable"
    assert "sparse checkout" in idyll["criteria"][0]["explanation"]


@pytest.mark.parametrize("tracked", [True, False])
def test_a_repository_among_the_evidence_is_not_passed_over(goal, tracked):
    goal.commit(NO_OPEN_BUG | {"bugs/old/a.md": CLOSED})
    Folder(goal.path / "bugs/new").commit({"b.md": OPEN})
    if tracked:
        goal.commit()
    assert goal.criteria()[0]["verdict"] == "not_verifiable"


def test_contact_in_a_repository_of_its_own_is_read(goal):
    goal.commit({"IDEAL.md": ideal("measure: latest of weight; target: <= 78")})
    Folder(goal.path / "contact").commit({"2027-01-09.md": "weight: 77\n"})
    assert goal.criteria()[0]["verdict"] == "satisfied"


def test_names_that_are_not_utf8_stay_apart_and_reach_a_worker(goal):
    script = {
        "fix.sh": b"sed -i s/open/closed/ bugs/caf\xe8.md",
        "registers/workers/w.md": "---\nrun: sh fix.sh\n---\n",
    }
    goals = {"IDEAL.md": ideal("run: grep -l open bugs/* | wc -l; target: = 0")}
    goal.commit(goals | script | {"bugs/caf\udce8.md": OPEN} | {"bugs/caf\udce9.md": CLOSED})
    branch = goal.json("work")["branch"]
    assert goal.git("diff", "--name-status", "main", branch, "--", "bugs") == 'M\t"bugs/caf\\350.md"'


@pytest.mark.parametrize("pattern", ["résumé/", "résumé/*.md", "r?sum?/a.md"])
@pytest.mark.parametrize("saved", ["NFC", "NFD"])
def test_a_name_matches_however_its_accents_were_saved(goal, pattern, saved):
    goals = ideal(f"measure: count; from: {pattern}; where: state = open; target: = 0")
    goal.write({"IDEAL.md": goals, unicodedata.normalize(saved, "résumé/a.md"): OPEN})
    assert goal.criteria()[0]["value"] == 1


def test_a_sha256_repository_is_verified_and_logged_to_and_refused_for_the_rest(goal):
    goal.git("init", "-q", "--object-format=sha256")
    goal.commit({"IDEAL.md": ideal("measure: latest of weight; target: <= 78")})
    assert "Committed" in goal.idyll("log", "weight=77").out
    assert goal.idyll("verify").code == 0
    assert "SHA-256" in goal.idyll("round").err


def test_a_persons_git_settings_change_nothing(goal):
    goal.commit({"IDEAL.md": ideal("run: echo 3; target: >= 5")})
    goal.commit({"IDEAL.md": ideal("run: echo 3; target: >= 2")})
    expected = goal.json("status", today=None)
    settings = {"color.ui": "always", "log.follow": "true", "log.date": "short", "log.diffMerges": "off"}
    for name, value in (settings | {"i18n.logOutputEncoding": "UTF-16", "diff.orderFile": "missing"}).items():
        goal.git("config", name, value)
    assert goal.json("status", today=None) == expected
    assert "eased" in str(expected)


@pytest.mark.parametrize("date", ["1799582400 +5100", "99999999999999 +0000", "x"])
def test_a_commit_with_an_odd_date_or_odd_bytes_is_read(goal, date):
    goal.commit({"a": ""})
    raw = f"tree {goal.git('rev-parse', 'HEAD^{tree}')}\nauthor A <a@b.c> {date}\ncommitter A <a@b.c> {date}\n\n"
    command = ["git", "hash-object", "-t", "commit", "-w", "--literally", "--stdin"]
    sha = subprocess.check_output(command, cwd=goal.path, input=raw.encode() + b"caf\xe9\n").decode().strip()
    [revision] = LocalRepository(goal.path).log(sha)
    assert revision.message.encode().startswith(b"caf")
    assert revision.when.year in (1970, 2027)


def test_the_bots_commits_under_its_former_address_are_still_its_own(goal):
    goal.commit({"a": ""})
    goal.git("commit", "--allow-empty", "-m", "Old", f"--author=Idyll <{FORMER_ADDRESS}>")
    assert LocalRepository(goal.path).log("HEAD")[0].author == BOT
    assert BOT.email.endswith(".invalid")


def test_an_answer_given_with_windows_line_endings_holds_on_the_commit(goal, tmp_path):
    goal.commit(
        {"IDEAL.md": ideal("ask: Good?; from: a.bin"), "a.bin": "a\nb\n", ".gitattributes": "* text eol=crlf\n"}
    )
    windows = clone(goal, tmp_path / "clone")
    windows.idyll("attest", "c1", "yes")
    assert windows.json("round", "--dry-run")["idylls"][0]["criteria"][0]["verdict"] == "satisfied"
    windows.write({"a.bin": "a\r\nc\r\n"})
    assert windows.criteria()[0]["reason"] == "lapsed"
