"""An attempt is named by what it finally did."""

import pytest

from tests.gate.goals import entries
from tests.work.workers import counting

CHANGES_COURSE = (
    "if grep -q other-way; then echo one two three > text.list; echo Count to three; "
    "else echo word >> text.list; echo Add a word; fi"
)
NUMBERED = "echo word >> text.list; echo Add word $IDYLL_TRY"


@pytest.mark.parametrize(("new_title", "name"), [("", "Count to three"), ("In my words", "In my words")])
def test_a_revised_candidate_is_named_by_its_last_revision_unless_a_person_renamed_it(bot, github, new_title, name):
    bot.push(counting(CHANGES_COURSE))
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work/")
    github.review(pull, "CHANGES_REQUESTED", "Go the other-way.")
    bot.run()
    pull.title = new_title or pull.title
    github.merge(pull, "squash", delete_branch=True)
    bot.run()
    [entry] = entries(github)
    assert f" {name} (PR {pull.number}) -> worked. 1 to 3." in entry


def test_a_loop_is_named_by_the_changes_that_it_kept(goal):
    goal.commit(counting(NUMBERED))
    goal.git("merge", "-q", goal.json("loop", "--budget", "2")["branch"])
    assert [attempt["what"] for attempt in goal.json("status")["attempts"]] == ["Add word 1 and Add word 2"]


def test_a_change_that_was_mended_in_a_shell_is_named_by_what_it_does_now(goal):
    script = "if [ -s text.list ]; then : > text.list; echo Cut it all; else echo a b > text.list; echo Write two; fi"
    goal.commit(counting(script, "run: test -s text.list"))
    goal.git("merge", "-q", goal.json("work")["branch"])
    assert [attempt["what"] for attempt in goal.json("status")["attempts"]] == ["Write two"]
