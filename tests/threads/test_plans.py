"""PLANS.md is read as people type it, and an open step counts for `done`."""

import pytest

from bot.core.snapshot import Snapshot
from bot.threads.plans import PlanStep, read_steps, with_steps, with_tick
from tests.folder import ideal

PATH = "PLANS.md"


def files(text):
    return Snapshot().with_changes({PATH: text})


def open_steps(text):
    return [step.text for step in read_steps(files(text), PATH) if not step.done]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [x] A\n- [ ] B\n- [X] C\n- [] D\n- [-] E\n- [ ]\n", ["B", "D"]),
        ("1. A\n2) ~~B~~\n\nProse.\n\n* ✅ C\n+ [x](link) D\n  goes on\n", ["A", "[x](link) D goes on"]),
        ("## Now\n- A\n## Done:\n- B\n### May\n- C\n## Notes\n- D\n- [ ] E\n", ["A", "E"]),
        ("- Launch:\n  - [x] A\n  - [ ] B\n- [x] Old\n  - [ ] C\n- D\n  - a detail\n", ["Launch: B", "Old: C", "D"]),
        ("---\ntags:\n- a\n---\n> - A\n\n```\n- B\n```\n<!--\n- C\n-->\n", []),
        ("- [ ] Release\n  - [x] Tag it\n", ["Release"]),
        ("# Done\n- A\n- [ ] B\n## May\n- C\n- [ ] D\n## Next\n- E\n- [ ] F\n", ["D", "E", "F"]),
        ("[ ] A\n[x] B\n  [ ] C\n-[ ] D\n• E\n☐ F\n\n[x]: link\n", ["A", "B: C", "D", "E", "F"]),
        ("- [x] A\n  - [/] B\n- - [ ] C\n- **D** now\n", ["A: B", "C", "**D** now"]),
        ("**Done**\n- A\n**Launch**\n- B\nDone:\n- C\n\nAnd for the rest of the year\n- D\n", ["B", "D"]),
        ("- A ✅\n- B (done)\n- DONE: C\n- ~~D~~ done 5 Jan\n- [ ] ~~E~~ (too dear)\n- Done\n  - F\n", []),
        ("- [ ] A ✅\n- Get B done\n- ~~Mon~~ Tue: C\n", ["A ✅", "Get B done", "~~Mon~~ Tue: C"]),
        ("- Archive\n## Notes\n### Where we are now\n- A\n", ["Archive"]),
        ("## Decision log\n- A\n- [ ] B\n", ["B"]),
    ],
)
def test_steps_are_read_as_typed_and_each_can_be_ticked(text, expected):
    assert open_steps(text) == expected
    for step in read_steps(files(text), PATH):
        ticked = with_tick(files(text), PATH, step)
        assert open_steps(ticked) == [each for each in expected if each != step.text]


@pytest.mark.parametrize(
    "title",
    ["Done so far", "Completed tasks", "Done (January)", "✅ Done in May 2027", "Out of scope", "Won’t do", "Archive"],
)
def test_nothing_is_open_under_a_heading_of_finished_or_dropped_things(title):
    assert open_steps(f"## {title}\n- A\n- [ ] B\n") == []


@pytest.mark.parametrize(
    "title", ["Not done", "To be done", "Done when", "Done by June", "Complete this week", "Archive tasks", "Tasks"]
)
def test_a_heading_that_only_looks_like_one_finishes_nothing(title):
    assert open_steps(f"## {title}\n- A\n- [ ] B\n") == ["A", "B"]


def test_a_group_with_a_box_of_its_own_is_the_last_of_its_steps():
    text = "- [ ] Release\n  - [ ] Tag it\n"
    for expected in ("Release: Tag it", "Release"):
        [step] = [step for step in read_steps(files(text), PATH) if not step.done]
        assert step.text == expected
        text = with_tick(files(text), PATH, step).decode()
    assert text == "- [x] Release\n  - [x] Tag it\n"


@pytest.mark.parametrize(
    "before", ["", "- [x] Old\r\n", "# Plans\n\n## Done\n\n- Old", "1. [x] Old\n", "**Done**\n- Old\n", "[ ] Old\n"]
)
def test_a_written_step_is_read_back_and_not_written_twice(before):
    step = PlanStep("Draft <the> [glossary]", criterion="terms", worker="writer")
    content = with_steps(files(before), PATH, [step])
    assert content.startswith(before.encode())
    read = read_steps(files(content), PATH)[-1]
    assert (read.text, read.done, read.criterion, read.worker) == (step.text, False, "terms", "writer")
    assert with_steps(files(content), PATH, [step]) == content


@pytest.mark.parametrize(
    ("line", "code"),
    [("[ ] Write it", 1), ("[x] Write it", 0), ("[ ] Write it (for `c1`)", 0), ("[ ] Ship\n  - [ ] Fix (for `c1`)", 1)],
)
def test_an_open_step_is_not_done_unless_its_criterion_holds(goal, line, code):
    goal.commit({"IDEAL.md": ideal("run: true"), PATH: f"- {line}\n"})
    assert goal.idyll("done").code == code
