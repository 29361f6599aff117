import pytest
from inline_snapshot import snapshot

from tests.folder import ideal
from tests.threads.goals import action, records, typed

GOAL = {"IDEAL.md": ideal("measure: latest of weight; target: <= 78 kg")}
WEIGH = action("log weight={kg} {note}", args="{kg: number, note: optional text}", about="Record a weight.")


def with_action(goal, text, name="mine", **files):
    goal.commit({**GOAL, f"registers/actions/{name}.md": text, **files})
    return goal


def logged(goal):
    return [path.read_text() for path in sorted(goal.path.glob("contact/*.md"))]


def test_an_action_is_the_same_in_a_shell_and_a_comment(goal, bot, github):
    with_action(goal, WEIGH, "weigh").idyll("weigh", "81.2", "slept", "well")
    bot.push({**GOAL, "registers/actions/weigh.md": WEIGH})
    bot.say("/idyll weigh 81.2 slept well")

    assert logged(goal) == records(github) == ["---\ndate: 2027-01-10\nweight: 81.2\n---\nslept well\n"]


def test_a_unit_after_a_number_is_no_note(goal):
    with_action(goal, WEIGH).idyll("mine", "180", "lb", "after", "lunch")

    assert logged(goal) == ["---\ndate: 2027-01-10\nweight: 180 lb\n---\nafter lunch\n"]


def test_help_lists_its_signature_and_a_broken_one_says_so(goal):
    verbs = {
        v["name"]: v
        for v in with_action(goal, WEIGH, "weigh", **{"registers/actions/bad.md": "Nothing."}).json("help")["verbs"]
    }

    assert (verbs["weigh"]["signature"], verbs["weigh"]["summary"]) == ("weigh KG [NOTE]", "Record a weight.")
    assert verbs["weigh"]["arguments"][0] == {"name": "kg", "type": "number", "required": True, "repeats": False}
    assert "registers/actions/bad.md:1" in verbs["bad"]["summary"]


@pytest.mark.parametrize(
    "note",
    [
        "--on=2020-01-01",
        "--in=/other",
        "weight=1",
        "=5",
        "x; log weight=1",
        "$(touch x) `touch x`",
        'a" weight="1',
        "{kg} {today}",
        "--",
    ],
)
def test_an_argument_stays_data(goal, note):
    with_action(goal, action("log weight={kg} {note}", args="{note: text, kg: number}"))

    assert goal.idyll("mine", "--today", "2027-01-10", "--", note, "80", today=None).code == 0
    assert logged(goal) == [f"---\ndate: 2027-01-10\nweight: 80\n---\n{note}\n"]


def test_an_argument_sets_no_second_field_of_an_entry(goal):
    with_action(goal, action("open pieces/x note={what}", args="{what: text}"), **typed()).idyll(
        "mine", "a", "stage=final"
    )

    assert "stage: idea\n" in goal.read("registers/pieces/x.md")
    assert "note: a stage=final\n" in goal.read("registers/pieces/x.md")


@pytest.mark.parametrize(
    ("kind", "typed", "says"),
    [
        ("number", "heavy", "isn't one"),
        ("integer", "1.5", "whole number"),
        ("date", "01/02/2027", "only one way"),
        ("[run, ride]", "rdie", "Did you mean `ride`?"),
        ("text", " ", "is empty"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(goal, kind, typed, says):
    done = with_action(goal, action("log x={x}", args=f"{{x: {kind}}}")).idyll("mine", typed)

    assert (done.code, says in done.err, logged(goal)) == (2, True, [])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Just words.", "needs frontmatter"),
        ("---\ndo: [log\n---\n", "isn't valid YAML"),
        ("---\narg: {x: text}\ndo: status\n---\n", "Did you mean `args`?"),
        (action("log x={x}", args="{x: nmber}"), "Did you mean `number`?"),
        (action("log x={kilo}", args="{kilos: number}"), "Did you mean `kilos`?"),
        (action('"{x} now"', args="{x: text}"), "can't choose the verb or an option"),
        (action("log --{x}=1", args="{x: text}"), "can't choose the verb or an option"),
        (action("log x=1", args='{"": text}'), "An argument has no name"),
        (action("log note: hello"), "in quotes"),
        (action("wait: 3 days", "status"), "only for a review"),
        (action("status", "wait: review"), "Nothing follows"),
        (action("lgo x=1"), "Did you mean `log`?"),
        (action("log x=1", "mine"), "calls itself: `mine` -> `mine`"),
        (action("log x=1", "send ../.. hello"), "leaves the repository"),
    ],
)
def test_a_broken_action_names_its_file_and_changes_nothing(goal, text, says):
    done = with_action(goal, text).idyll("mine")

    assert (done.code, done.err.startswith("registers/actions/mine.md"), logged(goal)) == (2, True, [])
    assert says in done.err


@pytest.mark.parametrize(("more", "code"), [(0, 0), (1, 2)])
def test_an_action_may_have_fifty_steps_with_those_that_it_calls(goal, more, code):
    inner = {"registers/actions/inner.md": action(*["help"] * 15)}
    done = with_action(goal, action(*["inner"] * 3, *["help"] * (2 + more)), **inner).idyll("mine")

    assert (done.code, "past the limit of 50 steps" in done.err) == (code, bool(more))


def test_steps_see_what_earlier_ones_left_and_make_one_commit(bot, github):
    steps = action("open pieces/{name}", "inner", "log opened={name}", "log again=yes", args="{name: text}")
    bot.push({**typed(), "registers/actions/start.md": steps, "registers/actions/inner.md": action("set stage=draft")})
    before = len(github.commits())

    bot.say("/idyll start Tides")

    assert "stage: draft" in github.read("registers/pieces/tides.md")
    assert (len(records(github)), len(github.commits())) == (2, before + 1)


def test_an_action_is_found_in_the_idyll_that_in_names(goal):
    goal.commit({"a/IDEAL.md": GOAL["IDEAL.md"], "b/IDEAL.md": GOAL["IDEAL.md"], "b/registers/actions/weigh.md": WEIGH})

    assert goal.idyll("weigh", "80", "--in", "b").code == 0
    assert "Add `--in /b`." in goal.idyll("weigh", "80", cwd="a").err


def test_a_wait_in_a_shell_goes_on_once_with_the_steps_that_it_began_with(goal):
    with_action(goal, action("log a=1", "wait: review", "log b={b}", args="{b: text}"))

    assert goal.json("mine", "two words")["waiting"] == ["log b=two words"]
    goal.commit({"registers/actions/mine.md": None})
    assert goal.idyll("resume").code == 0
    assert goal.idyll("resume").err == snapshot("No action is waiting for a review.\n")
    assert [text.split("\n")[2] for text in logged(goal)] == ["a: 1", "b: two words"]


def test_of_several_waits_one_must_be_named_and_may_be_dropped(goal):
    waits = action("wait: review", "log b=1")
    with_action(goal, waits, **{"registers/actions/other.md": waits}).idyll("mine")
    goal.idyll("other")

    assert "`idyll resume mine` or `idyll resume other`" in goal.idyll("resume").err
    assert goal.json("resume", "other", "--drop")["dropped"] == ["log b=1"]
    assert [wait["action"] for wait in goal.json("status")["waiting"]] == ["mine"]


def test_merging_what_an_earlier_step_proposed_ends_the_wait(bot, github):
    bot.push(
        {
            **GOAL,
            "registers/actions/settle.md": action(
                "lock {what}", "wait: review", "log settled=yes", args="{what: text}"
            ),
        }
    )
    bot.say("/idyll settle No snacks after eight")
    assert records(github) == []

    github.merge(*bot.pulls("idyll/lock"))
    bot.run()

    assert records(github) == ["---\ndate: 2027-01-10\nsettled: yes\n---\n"]


def test_a_worker_in_a_shell_starts_from_what_earlier_steps_recorded(goal):
    worker = {"registers/workers/reader.md": "---\nrun: cat registers/pieces/tides.md\nmay_edit: []\n---\n"}
    with_action(goal, action("open pieces/tides stage=draft", "work --worker reader"), **typed(), **worker)

    done = goal.json("mine")

    assert [step["verb"] for step in done["steps"]] == ["open", "work"]
    assert "stage: draft" in done["steps"][1]["message"]


def test_kinds_may_have_a_programmers_names(goal):
    with_action(goal, action("log weight={kg} sets={n} {note}", args="{kg: float, n: int, note: optional string}"))

    assert "whole number" in goal.idyll("mine", "81.2", "1.5").err
    goal.idyll("mine", "81.2", "3", "fine")
    assert logged(goal) == ["---\ndate: 2027-01-10\nweight: 81.2\nsets: 3\n---\nfine\n"]


def test_a_wait_outside_the_steps_runs_none_of_them(goal):
    done = with_action(goal, "---\ndo: [log weight=80]\nwait: review\n---\n").idyll("mine")

    assert (done.code, logged(goal)) == (2, [])
    assert "mine.md:3: `wait: review` is a step" in done.err
