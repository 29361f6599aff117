"""Keeping parts of several drafts."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.locks.selection import combine_picks, read_pick
from tests.folder import ideal, run_idyll
from tests.gate.goals import kinds, propose

OLD = "# T\n\n## A\n\nThe cat sat on the mat.\n\nRain fell all day long.\n\n## B\n\n- one\n- two\n- three\n"
DRAFTS = {
    "1": OLD.replace("The cat sat", "A new opening line.\n\nThe old cat sat").replace("all day", "all night"),
    "2": OLD.replace("Rain fell", "Snow fell").replace("- one", "- uno").replace("- three", "- tres\n- cuatro")
    + "\n## C\n\nThe end.\n",
    "3": "# T\n\n## A\n\nWholly other.\n\n## B\n\n- one\n- two\n- three\n",
}


def selected(*parts, old=OLD, drafts=DRAFTS):
    picks = [read_pick(part, ".") for part in parts]
    sides = [(pick, Snapshot().with_changes({"e.md": drafts[pick.source]})) for pick in picks]
    base = Snapshot().with_changes({"e.md": old})
    return base.with_changes(combine_picks(base, sides)).read("e.md").decode()


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["#1:e.md"], DRAFTS["1"]),
        (["#1:e.md:L7", "#2:e.md:L7"], OLD.replace("The cat", "The old cat").replace("Rain", "Snow")),
        (["1:e.md#L4-L6"], OLD.replace("The cat", "A new opening line.\n\nThe cat")),
        (["#2:e.md:L11"], OLD.replace("one", "uno")),
        (["#3:e.md#a", "#2:e.md#C"], DRAFTS["3"] + "\n## C\n\nThe end.\n"),
        (["#3:e.md:5"], DRAFTS["3"]),
    ],
)
def test_each_part_takes_the_place_of_what_it_rewrites(parts, expected):
    assert selected(*parts) == expected


@pytest.mark.parametrize("objection", ["A sharp objection.", "Some disagree, sharply."])
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_paragraphs_of_rival_rewrites_replace_the_passage_in_the_order_given(objection, order):
    around = "The start.\n\n{}\n\nThe end.\n".format
    drafts = {"1": around(f"{objection}\n\nA weak answer."), "2": around("Some disagree a bit.\n\nA strong reply.")}
    parts = [["1:e.md:L3", "2:e.md:L5"][index] for index in order]
    kept = "\n\n".join([objection, "A strong reply."][index] for index in order)
    assert selected(*parts, old=around("Some disagree."), drafts=drafts) == around(kept)


def test_a_lone_part_of_a_longer_rewrite_is_refused():
    with pytest.raises(IdyllError, match="Select all of it: `L1-3`"):
        selected("1:e.md:L1", old="Old.\n", drafts={"1": "One.\n\nTwo.\n"})


def test_whole_candidates_are_combined_wherever_git_can(goal):
    lock = "registers/locks/c1.md"
    goal.commit({"IDEAL.md": ideal("run: true"), "e.md": OLD})
    propose(goal, None, {"e.md": OLD.replace("cat", "dog"), lock: "Dogs.\n"}, "a")
    propose(goal, None, {"e.md": OLD.replace("three", "four"), lock: "Four.\n", "a.py": "pass\n"}, "b")
    propose(goal, None, {"e.md": OLD.replace("cat", "hen")}, "c")
    assert "`c` conflicts with the base or `a`" in goal.idyll("select", "a", "c").err

    done = goal.json("select", "a", "b")
    goal.git("merge", done["branch"])
    assert goal.read("e.md") == OLD.replace("cat", "dog").replace("three", "four")
    assert goal.git("diff", "--name-only", "HEAD^").split() == ["a.py", "e.md", done["lock"]]
    assert "The dog sat on the mat." in goal.read(done["lock"]) and "Rain" not in goal.read(done["lock"])


def test_the_base_keeps_its_line_endings():
    assert selected("#2:e.md:L7", old=OLD.replace("\n", "\r\n")) == OLD.replace("Rain", "Snow").replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        (["#1:e.md:L9", "#1:e.md:L7-9"], "overlap"),
        (["#1:e.md#A", "#2:e.md:L7"], "overlap"),
        (["#1:e.md", "#2:e.md#B"], "overlap"),
        (["#2:e.md:L13"], "Select all of it: `L13-14`"),
        (["#2:e.md:L2"], "blank"),
        (["#2:e.md:L9-3"], "run from 1 to 18"),
        (["#2:e.md#D"], "no such section"),
        (["#2:f.md"], "no such file"),
        (["#2:"], "doesn't name a candidate"),
    ],
)
def test_what_cannot_be_combined_is_refused(parts, said):
    with pytest.raises(IdyllError, match=said):
        selected(*parts)


@given(st.lists(st.sampled_from(["", "1", "2"]), min_size=1, max_size=8).filter(any))
def test_any_mix_of_two_rewrites_keeps_each_paragraph_in_its_place(choices):
    def text(versions):
        return "\n\n".join(f"p{at}v{version}" for at, version in enumerate(versions)) + "\n"

    drafts = {name: text([name] * len(choices)) for name in "12"}
    parts = [f"{name}:e.md:L{2 * at + 1}" for at, name in enumerate(choices) if name]
    assert selected(*parts, old=text([""] * len(choices)), drafts=drafts) == text(choices)


def test_a_selection_from_branches_is_verified_and_proposed_with_its_lock(goal):
    goal.commit({"IDEAL.md": ideal("run: grep -q Snow e.md"), "e.md": OLD})
    for name in "12":
        propose(goal, None, {"e.md": DRAFTS[name]}, f"draft-{name}")
    found = goal.json("select", "draft-1:e.md:L7", "draft-2:e.md:L7", "--for", "c1")
    assert [(change["id"], change["after"]) for change in found["changes"]] == [("c1", "satisfied")]
    goal.git("merge", found["branch"])
    assert goal.read("e.md") == OLD.replace("The cat", "The old cat").replace("Rain", "Snow")
    propose(goal, None, {"e.md": OLD.replace("Rain", "Snow")})
    assert kinds(goal.json("gate", "--base", "main", "--head", "candidate")) == "LOCK"
    assert "by its branch" in goal.idyll("select", "#12:e.md").err


def test_a_shell_takes_the_number_of_a_pull_request_that_is_fetched(goal):
    sha = propose(goal, {"IDEAL.md": ideal("run: true"), "e.md": OLD}, {"e.md": DRAFTS["1"]})
    assert "`git fetch origin +pull/12/head:pr/12`" in goal.idyll("select", "#12:e.md").err
    goal.git("branch", "pr/12", sha)
    goal.git("merge", goal.json("select", "#12:e.md")["branch"])
    assert goal.read("e.md") == DRAFTS["1"]


def test_with_a_token_a_shell_asks_github_for_the_commit(bot, github):
    github.push({"IDEAL.md": ideal("run: grep -q Snow e.md"), "e.md": OLD})
    pull = github.open_pull({"e.md": DRAFTS["2"]}, body="Criterion: c1")
    env = {"GITHUB_TOKEN": bot.token, "GITHUB_API_URL": github.api_url, "GITHUB_SERVER_URL": github.server_url}
    done = run_idyll(bot.checkout(), ["select", f"{pull.number}:e.md:L7", "--json"], env)
    assert json.loads(done.out)["lock"] == "registers/locks/kept-c1.md"


def test_the_base_keeps_its_encoding():
    old = (OLD + "\nCafé.\n").encode("cp1252")
    base, draft = (Snapshot().with_changes({"e.md": data}) for data in (old, old.replace(b"Rain", b"Snow")))
    assert combine_picks(base, [(read_pick("#2:e.md:L7", "."), draft)]) == {"e.md": draft.read("e.md")}
