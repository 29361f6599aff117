"""`doctor` offers `init --upgrade`, which keeps a person's edits."""

import re

import pytest
import yaml

from bot.adapters.install import Installation
from bot.install.templates import workflows
from tests.folder import ideal
from tests.install.released import MAIN, PULLS, released_workflows
from tests.install.tools import ROOT

NAMED = "acme/idyll@v1"
COPY = ".github/actions/idyll"
KEY = "          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}\n"
WORKERS_KEY = "          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}\n"


@pytest.fixture
def released(goal):
    goal.commit({"IDEAL.md": ideal("run: true")} | released_workflows(NAMED))
    return goal


def latest(action=NAMED):
    return workflows(Installation(ROOT).templates(), action, "main")


def offers(goal):
    return [note.partition(":")[0] for note in goal.json("doctor")["notes"] if "`idyll init --upgrade`" in note]


def edited(text):
    text = re.sub(r"# YOUR SET-UP STEPS.*", "- uses: acme/setup@v2\n      - run: make deps # mine", text)
    text = text.replace(KEY, f"{KEY}          path: goals\n")
    text = text.replace(WORKERS_KEY, f"{WORKERS_KEY}          OPENAI_API_KEY: ${{{{ secrets.OPENAI_API_KEY }}}}\n")
    return text.replace("ubuntu-latest", "self-hosted").replace("ubuntu-slim", "self-hosted")


def test_doctor_offers_the_upgrade_and_finds_no_fault(released):
    assert released.json("doctor")["problems"] == []
    assert offers(released) == [MAIN, PULLS]


def test_untouched_workflows_become_the_new_ones(released):
    done = released.idyll("init", "--upgrade")

    assert done.out.startswith("Upgraded.")
    assert {path: released.read(path) for path in latest()} == latest()
    assert released.read(".agents/skills/idyll/SKILL.md").startswith("---\nname: idyll")
    assert offers(released) == []
    assert released.idyll("init", "--upgrade").out.startswith("Nothing to upgrade.")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_set_up_steps_inputs_variables_and_runners_are_kept(released, newline):
    released.write({path: edited(released.read(path)).replace("\n", newline).encode() for path in (MAIN, PULLS)})

    released.idyll("init", "--upgrade")

    for path, text in latest().items():
        saved = (released.path / path).read_bytes().decode()
        assert yaml.safe_load(saved) == yaml.safe_load(edited(text))
        assert "make deps # mine" in saved
        assert saved.count(newline) == saved.count("\n")
    assert (released.json("doctor")["problems"], offers(released)) == ([], [])


def test_spaces_at_the_ends_of_lines_are_no_edit(released):
    released.write({MAIN: released.read(MAIN).replace("')))\n", "')))  \n")})

    released.idyll("init", "--upgrade")

    assert released.read(MAIN) == latest()[MAIN]


def test_another_action_can_be_named(released):
    released.idyll("init", "--upgrade", "--action", "acme/idyll@v2")

    assert {path: released.read(path) for path in latest()} == latest("acme/idyll@v2")


def test_an_unpacked_copy_becomes_an_archive(released):
    old = {f"{COPY}/{name}": "Old\n" for name in ("action.yml", "action/start.sh", "bot/cli/__init__.py", "LICENSE")}
    released.commit(old | released_workflows(f"./{COPY}") | {f"{COPY}/NOTES.md": "Mine\n"})
    assert offers(released) == [MAIN, PULLS, COPY]

    released.idyll("init", "--upgrade")
    released.commit()

    left = released.git("ls-files", COPY).replace(f"{COPY}/", "").split()
    assert left == [".gitattributes", ".gitignore", "NOTES.md", "action.yml", "action/start.sh", "idyll.tar.gz"]
    assert released.read(f"{COPY}/action.yml") == (ROOT / "action.yml").read_text()
    assert offers(released) == []


def test_a_damaged_archive_is_replaced(goal):
    goal.git("init")
    goal.idyll("init")
    archive = goal.path / COPY / "idyll.tar.gz"
    whole = archive.read_bytes()
    archive.write_bytes(whole[:1000])
    assert offers(goal) == [COPY]

    goal.idyll("init", "--upgrade")

    assert archive.read_bytes() == whole


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("github.run_id) || 'idyll' }}", "github.run_id) || 'mine' }}", "both changed the line `&& format("),
        ("  workflow_run:\n", "  issues:\n  workflow_run:\n", "both added `issues:`"),
        ("jobs:\n", "jobs: [\n", "don't make a valid workflow"),
    ],
)
def test_an_edit_that_clashes_is_named_and_nothing_is_written(released, old, new, advice):
    released.commit({MAIN: released.read(MAIN).replace(old, new)})

    done = released.idyll("init", "--upgrade")

    assert (done.code, released.git("status", "--porcelain")) == (2, "")
    assert advice in done.err


def test_with_nothing_installed_it_says_to_init(goal):
    assert "Run `idyll init` to write them" in goal.idyll("init", "--upgrade").err


def test_the_gate_points_out_a_change_to_the_archive(goal):
    goal.commit({"IDEAL.md": ideal("run: true")})
    goal.idyll("init")
    goal.commit()
    goal.git("switch", "-c", "change")
    goal.commit({f"{COPY}/idyll.tar.gz": b"\x1f\x8b\x00other"})

    assert f"{COPY}/idyll.tar.gz" in goal.idyll("gate", "--base", "main").out
