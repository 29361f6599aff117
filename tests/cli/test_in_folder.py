"""`--in` names a folder that exists."""

import pytest

from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal
from tests.sync.test_listening import ON, kept

TWO = {"IDEAL.md": ideal(WEIGHT, head=ON), "partner/IDEAL.md": ideal(WEIGHT, head=ON), "partner/notes/a.md": "a\n"}


@pytest.mark.parametrize("verb", ["log weight=60", "say 60 today", "undo", "status"])
def test_a_mistyped_folder_changes_no_other_goal(goal, verb):
    goal.commit(TWO)
    goal.idyll("log", "weight=80")
    head = goal.git("rev-parse", "HEAD")
    done = goal.idyll(*verb.split(), "--in", "parnter")
    assert done.code == 2
    assert "There is no folder `parnter`, so nothing was done. Did you mean `/partner`?" in done.err
    assert goal.git("rev-parse", "HEAD") == head


def test_nor_does_it_in_a_comment(bot, github):
    bot.push(TWO)
    for words in ("log weight=60", "Maria weighed 60 today"):
        assert "Did you mean `/partner`?" in bot.say(f"/idyll {words} --in /parnter", on=github.issues[0])
    assert sorted(github.files()) == sorted(TWO)
    bot.say("/idyll Maria weighed 60 today --in /partner", on=github.issues[0])
    [path] = set(github.files()) - set(TWO)
    assert path.startswith("partner/contact/said/")


def test_a_folder_inside_a_goal_names_that_goal_and_init_makes_a_new_one(goal):
    goal.commit(TWO)
    assert goal.json("log", "weight=60", "--in", "partner/notes")["path"].startswith("partner/contact/")
    assert goal.idyll("init", "--in", "third").code == 0
    assert goal.read("third/IDEAL.md")


def test_with_one_goal_it_may_be_one_of_the_words(goal, bot, github):
    goal.commit(weight_goal(head=ON))
    assert goal.read(goal.json("say", "meet", "--in", "Paris")["path"]).endswith("---\nmeet --in Paris\n")
    bot.push(weight_goal(head=ON))
    bot.say("/idyll say we met —in Paris")
    bot.say("/idyll Tom and I met —in Paris")
    assert [said.text for said in kept(github)] == ["we met —in Paris", "Tom and I met —in Paris"]
