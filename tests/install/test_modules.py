import pytest

from tests.folder import Folder, ideal
from tests.threads.goals import action, starter

NAMES = ["essay", "job-search", "release", "weight"]
LAYOUTS = {
    "headings": ideal("run: true"),
    "list": "# Mine\r\n\r\n## Key results\r\n- Ten users\r\n\r\n## Notes\r\nNone yet.",
    "table": "# Mine\n\n**Success criteria:**\n\n| Criterion | Target |\n|---|---|\n| Uptime | high |\n",
    "named": "---\ncriteria: Ziele\n---\n# Meins\n\n## Ziele\n- Lesen\n",
}


def ids(goal):
    return [criterion["id"] for criterion in goal.criteria("--no-judge")]


@pytest.mark.parametrize("name", NAMES)
def test_adding_twice_changes_nothing_and_every_name_in_it_is_defined(goal, name):
    goal.commit()
    assert sorted(goal.json("add", name)["written"]) == sorted(starter(name))
    goal.commit()

    assert goal.json("add", name) | {"tokens": 0} == {
        "version": 1,
        "written": [],
        "criteria": [],
        "kept": [],
        "tokens": 0,
    }
    assert [found for found in goal.json("audit")["findings"] if found["path"] != "IDEAL.md"] == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_criteria_are_added_after_the_goals_own(goal, layout):
    own = ids(goal.write({"IDEAL.md": LAYOUTS[layout], "registers/actions/applied.md": action("status")}))

    assert goal.json("add", "job-search")["kept"] == ["registers/actions/applied.md"]
    assert ids(goal) == [*own, "live", "follow-up", "fit", "accepted"]
    assert (goal.path / "IDEAL.md").read_bytes().startswith(LAYOUTS[layout].encode())
    assert "## What I am looking for" in goal.read("IDEAL.md")
    assert goal.json("add", "job-search")["written"] == []


def test_a_folder_is_a_module_without_what_happened_to_it(goal, tmp_path):
    criteria = "# M\n\n## Criteria\n- Walks\n  - measure: count\n  - target: >= 1\n"
    Folder(tmp_path / "module").write(
        {"IDEAL.md": criteria, "registers/actions/walk.md": action("log walk=yes"), "contact/a.md": "x", ".env": "x"}
    )

    assert goal.write({"IDEAL.md": ideal("run: true")}).json("add", "../module")["written"] == [
        "registers/actions/walk.md",
        "IDEAL.md",
    ]
    goal.idyll("walk")
    assert goal.idyll("verify").code == 0


@pytest.mark.parametrize(
    ("module", "says"),
    [
        ("wieght", "Did you mean `weight`?"),
        ("bad", "bad/registers/actions/x.md:1: "),
        ("plain", "is no module"),
        ("../nowhere", "leaves the repository"),
    ],
)
def test_a_bad_module_adds_nothing(goal, module, says):
    goal.commit({"IDEAL.md": ideal("run: true"), "bad/registers/actions/x.md": "x", "plain/a.md": "a"})

    assert says in goal.idyll("add", module).err
    assert goal.git("status", "--short") == ""


def test_in_a_comment_it_is_a_proposal(bot, github):
    bot.push({"IDEAL.md": ideal("measure: count; target: >= 1")})

    assert "leaves the repository" in bot.say("/idyll add ../weight")
    bot.say("/idyll add weight")
    github.merge(*bot.pulls("idyll/add"))

    assert bot.say("/idyll weigh 81.2").startswith("Logged `weight=81.2`")


def test_the_starters_verbs_do_what_they_say(goal):
    for name in ("weight", "essay", "release"):
        goal.idyll("add", name)
    goal.commit()

    for words in (
        "weigh 81,2",
        "moved a long walk",
        "experiment no snacks",
        "feedback Ann too long",
        "blocker crash on start",
    ):
        assert goal.idyll(*words.split()).code == 0, words
    values = {criterion["id"]: criterion["value"] for criterion in goal.criteria("--no-judge")}
    assert (values["average"], values["exercise"], values["blockers"]) == (81.2, 1, 1)
