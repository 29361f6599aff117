"""`undo` takes back each kind of record, and nothing else."""

import pytest

from tests.folder import ideal
from tests.threads.goals import action, records, typed

KM = "measure: sum of km over 7 days; target: >= 10"
NOTE = "registers/pieces/first.md"


def files(goal):
    return {path: goal.read(path) for path in goal.git("ls-files").split("\n") if "-undo" not in path}


def test_repeated_undo_goes_back_through_every_kind_of_record(goal):
    both = {"registers/actions/both.md": action("log km=2", "set pieces/first stage=final")}
    goal.commit(typed() | both | {"IDEAL.md": ideal(KM, "ask: Done?"), "contact/own.md": "A note.\n"})
    goal.commit({"registers/pieces/own.md": "# Own\n"}, "Set up a piece")
    steps = [
        "log km=6",
        "say Hello",
        "open pieces/first",
        "set pieces/first stage=draft by=Al",
        "both",
        "attest c2 yes",
    ]
    steps += ["try Run early --for c1 --until 3w", "send . One", "send . Two", "log km=6 --on yesterday"]
    states = []
    for step in steps:
        states.append(files(goal))
        assert goal.idyll(*step.split()).code == 0
    for state in reversed(states):
        assert goal.idyll("undo").code == 0
        assert files(goal) == state
    goal.write({"contact/2027-01-10-090000.md": "km: 3\n"})
    assert "Committed" in goal.idyll("undo").out
    assert "no record to take back" in goal.idyll("undo").err
    assert goal.git("status", "--short") == ""


def test_it_says_what_it_took_back_and_what_it_deleted(goal, bot):
    goal.commit({"IDEAL.md": ideal(KM)})
    path = goal.json("say", "I ran this morning.")["path"]
    said = " ".join(goal.idyll("undo").out.split())
    assert "Took back “I ran this morning.” No measured" in said
    assert "`idyll undo` again takes back the record before them" in said
    assert f"Deleted {path}. Committed contact/idyll/" in said

    bot.push({"IDEAL.md": ideal(KM)})
    bot.say("/idyll log km=5")
    reply = bot.say("/idyll undo")
    assert "“Log km=5”." in reply and "Deleted `contact/2027" in reply and "Committed `contact/idyll/" in reply


def test_a_record_is_named_by_its_words_or_its_path_even_without_git(goal):
    goal.write({"IDEAL.md": ideal(KM)})
    first, _, _ = (goal.json("log", *words.split())["path"] for words in ("km=5", "km=5.5 hills", "km=5 rain"))
    assert "more than one" in goal.idyll("undo", "km=5").err
    assert "No record" in goal.idyll("undo", "snow").err
    assert goal.json("undo", "Rain")["moved"][0]["value"] == 10.5
    undone = goal.json("undo", first)
    assert undone["moved"][0]["verdict"] == "not_satisfied"
    assert "km: 5\n" in goal.read(undone["path"]), "Git never had it, so the decision keeps it"


def test_a_later_edit_is_kept_or_stops_it(goal):
    goal.commit(typed())
    for step in ("open pieces/first by=Al", "set pieces/first by=Bo", "set pieces/first size=3"):
        goal.idyll(*step.split())
    goal.commit({NOTE: goal.read(NOTE) + "\nMy draft.\n"})
    assert goal.idyll("undo", "Bo").code == 0
    assert "by: Al\nsize: 3\n" in goal.read(NOTE)
    assert goal.idyll("undo").code == 0
    assert "would lose the change" in goal.idyll("undo").err
    assert "My draft." in goal.read(NOTE) and "size" not in goal.read(NOTE)

    for step in ("send . One", "send . Two", "send . Three", "triage 2 decline no"):
        goal.idyll(*step.split())
    assert "would lose the change" in goal.idyll("undo", "Two").err
    assert goal.idyll("undo", "One").code == 0
    assert [word in goal.read("INBOX.md") for word in ("One", "Two", "Three")] == [False, True, True]


@pytest.mark.parametrize("protected", [False, True])
def test_a_crash_before_the_reply_undoes_no_second_record(bot, github, protected):
    bot.push({"IDEAL.md": ideal(KM)})
    github.protected = protected
    bot.say("/idyll log km=6\n/idyll log km=5")
    comment = github.comment(bot.status, "/idyll undo")
    github.fail(lambda request: request.method == "POST" and request.path.endswith("/comments"))
    bot.job()
    github.recover()
    bot.run()
    assert "Took back “Log km=5”" in bot.reply_to(comment) and "11 km to 6 km" in bot.reply_to(comment)
    for inbox in bot.pulls("idyll/inbox"):
        github.merge(inbox)
    assert ["km: 6" in text for text in records(github)] == [True]


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_on_a_protected_branch_it_passes_the_gate(bot, github, how):
    bot.push(typed() | {"IDEAL.md": ideal(KM)})
    github.protected = True
    for words in ("open pieces/first", "log km=11", "set pieces/first stage=draft"):
        bot.say(f"/idyll {words}")
    github.merge(*bot.pulls("idyll/inbox"), how, delete_branch=True)
    assert "Took back “Set pieces/first" in bot.say("/idyll undo")
    assert "Took back “Log km=11”" in bot.say("/idyll undo")
    [inbox] = bot.pulls("idyll/inbox")
    assert [status.state for status in github.statuses if status.sha == inbox.sha][-1] == "success"
    assert "removes" not in "".join([inbox.body, *(comment.body for comment in inbox.comments)])
    github.merge(inbox, how)
    assert "Took back “Open pieces/first”" in bot.say("/idyll undo")


def test_going_back_to_a_stage_runs_no_reaction_again(bot, github):
    bot.push(typed("reactions: {stage: {idea: log ideas=1}}"))
    for words in ("open pieces/first", "set pieces/first stage=draft", "undo"):
        bot.say(f"/idyll {words}")
    assert "stage: idea" in github.read(NOTE) and len(records(github)) == 1
