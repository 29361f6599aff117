"""Pins, and the verbs `lock` and `reopen` in a shell."""

import re
from datetime import UTC, datetime

import pytest

from bot.core.scope import Clock
from bot.core.snapshot import Snapshot
from bot.gate.findings import GateState
from bot.gate.run import gate_snapshots
from bot.verify.verifier import Verifier
from tests.folder import ideal
from tests.gate.goals import BASE, ESSAY, LOCK, gated, kinds

WORDS = "Walking is thinking, done with the feet."
TEXT = f"# Essay\n\nFirst.\n\n{WORDS}\n\nLast.\n"
FILES = {
    "IDEAL.md": "# Goal\n",
    "essay.md": TEXT,
    "old-draft.md": TEXT,
    "café.md": "Café\n",
    "STATE.md": "Now.\n",
    "src/a.py": "if x:\n    y()\n",
    "logo.png": b"\x89PNG\0",
}
PASSAGE = f"passage: [{{in: essay.md, text: '{WORDS}'}}]"
GONE = TEXT.replace(WORDS, "Other words.")

PINS = {
    "a passage moves down": (PASSAGE, {"essay.md": f"{GONE}\n{WORDS}\n"}, True),
    "a passage moves to another file": (PASSAGE, {"essay.md": GONE, "two.md": WORDS}, True),
    "a passage is re-wrapped in a quote": (PASSAGE, {"essay.md": TEXT.replace(", ", ",\r\n> ")}, True),
    "a copy of a passage is deleted": (PASSAGE, {"old-draft.md": None}, True),
    "a passage survives only in a copy": (PASSAGE, {"essay.md": GONE}, False),
    "a passage survives only in a comment": (PASSAGE, {"essay.md": f"{GONE}<!-- {WORDS} -->\n"}, False),
    "a passage survives only in the state": (PASSAGE, {"essay.md": GONE, "STATE.md": WORDS}, False),
    "a passage's first word grows": (PASSAGE, {"essay.md": TEXT.replace("Walking", "NotWalking")}, False),
    "a bare passage goes": (f"passage: {WORDS}", {"essay.md": GONE, "old-draft.md": None}, False),
    "a passage that had moved goes": (PASSAGE.replace("essay", "was"), {"essay.md": GONE, "old-draft.md": GONE}, False),
    "code is indented anew": ("pin: src/", {"src/a.py": "if x:\ny()\n"}, False),
    "code gets other line endings": ("pin: src/", {"src/a.py": "if x:\r\n    y()\r\n"}, True),
    "a pinned folder gains a file": ("pin: [src]", {"src/b.py": "z\n"}, False),
    "a glob's file goes": ("pin: ['**/*.py']", {"src/a.py": None}, False),
    "a glob meets the bot's own file": ("pin: ['*.md']", {"STATE.md": "Later.\n"}, True),
    "the goal itself is pinned": ("pin: IDEAL.md", {"IDEAL.md": "# Another\n"}, False),
    "an accent is saved decomposed": ("pin: café.md\npassage: Café", {"café.md": "Cafe\u0301\n"}, True),
    "a picture changes": ("pin: [logo.png]", {"logo.png": b"\x89PNG\1"}, False),
    "the key is written as a plural": ("Pins: [essay.md]", {"essay.md": GONE}, False),
}


@pytest.mark.parametrize(("head", "changes", "passes"), PINS.values(), ids=PINS)
def test_a_pin_in_memory(head, changes, passes):
    base = Snapshot().with_changes(FILES | {LOCK: f"---\n{head}\n---\nSettled.\n"})
    verifier = Verifier.build(Clock(datetime.now(UTC)), lambda order: None, None, {})
    found = gate_snapshots(verifier, base, base.with_changes(changes))
    assert (found.state, len(found.findings)) == ((GateState.PASS, 0) if passes else (GateState.FAIL, 1))


def test_a_broken_lock_gives_the_decision_its_merger_and_the_way_to_reopen_it(goal):
    [finding] = gated(goal, BASE, {"essay.md": ESSAY.replace("Settled", "New")})["findings"]
    assert re.fullmatch(
        r"This breaks the lock `opening`, merged by Owner on \d+ \w+ \d+: “The opening is settled\.” It changes `essay\.md#Opening`\. "
        r'If there is new evidence, say `idyll reopen opening "why"`\.',
        finding["message"],
    )


def test_a_lock_is_proposed_on_a_branch_and_holds_once_merged(goal):
    goal.commit(FILES)
    done = goal.idyll("lock", "Keep the feet", "--pin", "essay.md:L5", "--pin", "src/")
    assert done.out == (
        "The lock `keep-the-feet` comes into force when it is merged.\n\nIt pins:\n- src\n"
        f"- “{WORDS}” in essay.md, wherever it moves\n\n"
        "Proposed on the branch idyll/lock/keep-the-feet. To accept: `git merge idyll/lock/keep-the-feet`\n"
    )
    assert goal.git("status", "--porcelain") == ""
    assert kinds(gated(goal, None, {"essay.md": GONE})) == ""
    goal.git("merge", "idyll/lock/keep-the-feet")
    [finding] = goal.json("gate", "--base", "main", "--head", "candidate")["findings"]
    assert "`keep-the-feet`, settled by Owner on 10 January 2027:" in finding["message"]


def test_reopening_lets_the_lock_be_lifted_and_not_a_later_one_of_its_name(goal):
    goal.commit(BASE)
    branch = goal.json("reopen", "open", "Two readers got lost")["branch"]
    assert kinds(goal.json("gate", "--base", "main", "--head", branch)) == "reopened"
    rewrite = {"essay.md": ESSAY.replace("Settled", "New")}
    assert kinds(gated(goal, None, rewrite)) == "LOCK"
    assert kinds(gated(goal, None, rewrite | {LOCK: None}, "both")) == "reopened"
    assert kinds(gated(goal, {LOCK: BASE[LOCK].replace("settled", "settled again")}, {LOCK: None}, "later")) == "LOCK"


def test_an_unreadable_lock_is_shown_and_can_be_mended(goal):
    assert kinds(gated(goal, BASE | {LOCK: "---\npin: [\n---\n"}, {"README.md": "Hello\n"})) == "unreadable"
    assert kinds(gated(goal, None, {LOCK: BASE[LOCK]}, "mended")) == ""


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["lock", "Settled", "--pin", "essay.md#Openning"], "There is no `essay.md#Openning`."),
        (["lock", "Settled", "--pin", "essay.md:L90"], "lines run from 1 to 10"),
        (["lock", "Settled", "--pin", "../x"], "leaves the repository"),
        (["lock", "Settled", "--about", "nowhere/"], "There is no `nowhere/`."),
        (["lock", " "], "Say what is settled"),
        (["reopen", "openning", "why"], "Did you mean `opening`?"),
        (["reopen", "opening"], "Say what is new"),
        (["override", "main"], "Say why"),
    ],
)
def test_a_mistake_gets_advice_and_writes_nothing(goal, arguments, said):
    sha = goal.commit(BASE | {"IDEAL.md": ideal("run: true")})
    done = goal.idyll(*arguments)
    assert done.code == 2 and said in done.err
    assert goal.git("for-each-ref", "--format=%(objectname)") == sha


@pytest.mark.parametrize("pin", ["essay.md#Esay", "essay.md:L5", "essay.md, café.md"])
def test_a_mistyped_pin_is_shown_to_a_change_of_its_file_alone(goal, pin):
    base = goal.commit({**FILES, "registers/locks/keep.md": f"---\npin: {pin}\n---\nSettled.\n"})
    goal.commit({"src/a.py": "pass\n"})
    assert goal.json("gate", "--base", base)["findings"] == []

    goal.commit({"essay.md": GONE})
    [finding] = goal.json("gate", "--base", base)["findings"]
    assert (finding["kind"], finding["blocking"]) == ("unreadable", False)
    assert f"`{pin}`, which isn't there" in finding["message"]
