"""A correction replaces one record, in its place, and can itself be taken back."""

import pytest

from tests.fakes.model import BAD
from tests.folder import ideal
from tests.steward.replies import new_words, thought
from tests.threads.goals import action

TOM = "registers/investors/tom.md"
TWO_DAYS = ("log weight=80.5 --on 2027-01-07", "log weight=80.2 --on 2027-01-08")
GOAL = {
    "IDEAL.md": ideal(
        "measure: latest of weight; target: <= 78",
        "measure: sum of amount; from: registers/investors/; where: stage = committed; target: >= 1000000",
        "measure: mean of km over 2 days; target: >= 5",
        head="steward: advise",
    ),
    "registers/investors/README.md": "---\nstages: [met, committed, passed]\nfields: {amount: number, phone: text}\n---\n",
}


@pytest.fixture
def tell(bot, model):
    """Say some words, which the model reads as these verbs."""
    model.always(thought())
    bot.push(GOAL)

    def tell(words, *lines, **more):
        model.script(thought(*lines, **more))
        return bot.say(words)

    return tell


def weights(github):
    """Each logged weight, oldest first, with its path."""
    texts = {path: github.read(path) for path in sorted(github.files()) if path.startswith("contact/2027")}
    return {text.partition("weight: ")[2].split()[0]: path for path, text in texts.items() if "weight: " in text}


def test_undo_of_a_correction_brings_back_what_it_replaced(tell, bot, github):
    tell("79 this morning", "log weight=79")
    reply = tell("no, 77 not 79", f"undo {weights(github)['79']}", "log weight=77")
    assert "not verifiable" not in reply, "that held only between the two verbs"
    assert "Took back “Log weight=77”. What it had replaced is back." in bot.say("/idyll undo")
    assert list(weights(github)) == ["79"]
    assert "“no, 77 not 79”" in bot.say("/idyll undo")
    assert "“Log weight=79”" in bot.say("/idyll undo")
    assert weights(github) == {}


def test_a_second_correction_brings_nothing_back(tell, github):
    tell("79 this morning", "log weight=79")
    tell("no, 77 not 79", f"undo {weights(github)['79']}", "log weight=77")
    tell("sorry again, it was 76", f"undo {weights(github)['77']}", "log weight=76")
    assert list(weights(github)) == ["76"]


def test_a_correction_must_name_its_record(tell, github, model):
    tell("79 this morning", "log weight=79")
    tell("no, 77 not 79", "undo", "log weight=77")
    assert list(weights(github)) == ["79"]
    assert any("To correct a record, name it" in request.text for request in model.requests)


def test_undo_goes_back_through_the_correction_of_an_entry(tell, bot, github, model):
    bot.say("/idyll set investors/tom stage=met")
    met = github.read(TOM)
    tell("Tom is in for 5k", "set investors/tom stage=committed amount=5000")
    first = github.read(TOM)
    tell("Sorry, 50k not 5k", f"undo {TOM}", "set investors/tom stage=committed amount=50000")
    assert github.read(TOM) == first, "an entry is corrected by `set` alone"
    model.script(thought("set investors/tom amount=50000"))
    bot.run()
    assert "50000" in github.read(TOM)
    bot.say("/idyll undo")
    assert github.read(TOM) == first
    bot.say("/idyll undo\n/idyll undo")
    assert github.read(TOM) == met


def test_undo_of_a_mistaken_name_brings_the_entry_back(tell, bot, github):
    tell("Tom is in for 50k", "set investors/tom stage=committed amount=50000")
    before = github.read(TOM)
    tell("Sorry, that was Ann, for 50k", f"undo {TOM}", "set investors/ann stage=committed amount=50000")
    bot.say("/idyll undo")
    assert github.read(TOM) == before and "registers/investors/ann.md" not in github.files()


def test_one_reading_of_a_remark_is_corrected_or_undone_alone(tell, bot, github):
    tell("80.5 on Thursday, 80.2 on Friday and 8.12 today", *TWO_DAYS, "log weight=8.12")
    tell("that was 81.2, not 8.12", f"undo {weights(github)['8.12']}", "log weight=81.2")
    assert list(weights(github)) == ["80.5", "80.2", "81.2"]
    assert "Took back “date: 2027-01-08, weight: 80.2”" in bot.say("/idyll undo weight=80.2")
    assert list(weights(github)) == ["80.5", "81.2"]
    bot.say("/idyll undo weight=80.5")
    assert list(weights(github)) == ["81.2"]


def test_one_entry_of_a_remark_is_undone_alone(tell, bot, github):
    lines = [f"set investors/{name} stage=committed amount=50000" for name in ("tom", "ann")]
    tell("Tom and Ann are each in for 50k", *lines)
    assert "100,000 to 50,000" in bot.say("/idyll undo investors/tom")
    assert TOM not in github.files()
    assert "50,000 to 0" in bot.say("/idyll undo")


def test_a_correction_keeps_its_place_in_the_day(tell, bot, github):
    tell("8.12 this morning", "log weight=8.12")
    github.advance(hours=5)
    bot.say("/idyll log weight=77.5")
    tell("this morning was 81.2, not 8.12", f"undo {weights(github)['8.12']}", "log weight=81.2")
    assert list(weights(github)) == ["81.2", "77.5"]
    assert bot.checks()["idyll: c1"] == "success"


def test_a_correction_may_stand_below_a_quoted_reply(tell, github):
    tell("8.12 this morning", "log weight=8.12")
    lines = [f"undo {weights(github)['8.12']}", "log weight=81.2"]
    tell("> Logged `weight=8.12` for 10 January.\n\nno, 81.2", *lines, quote="no, 81.2")
    assert list(weights(github)) == ["81.2"]


def test_in_a_thread_undo_leaves_other_entries_alone(tell, bot, github):
    bot.say("/idyll set investors/tom stage=met\n/idyll open investors/tom")
    [thread] = [issue for issue in github.issues if "key=thread" in issue.body]
    bot.say("/idyll set amount=5", on=thread)
    tell("Ann is in for 100k", "set investors/ann stage=committed amount=100000")
    assert "Set investors/tom: amount=5" in bot.say("/idyll undo", on=thread)
    assert "100000" in github.read("registers/investors/ann.md")


def read_late(bot, github, model, words, meanwhile, *lines):
    model.always(BAD["bad request"])
    comment = github.comment(bot.status, words)
    bot.run()
    github.advance(days=2)
    bot.say(meanwhile)
    model.always(thought(*lines))
    bot.run()
    return bot.reply_to(comment)


def test_words_read_late_undo_nothing_newer(tell, bot, github, model):
    bot.say("/idyll log weight=7.9")
    read_late(bot, github, model, "Oops, take that last one back", "/idyll log weight=77", "undo")
    assert list(weights(github)) == ["7.9", "77"]
    model.always(thought(f"undo {weights(github)['7.9']}"))
    bot.run()
    assert list(weights(github)) == ["77"]


@pytest.mark.parametrize(("newer", "stage"), [("stage=passed", "passed"), ("phone=123", "committed")])
def test_words_read_late_overwrite_no_newer_field(tell, bot, github, model, newer, stage):
    bot.say("/idyll set investors/tom stage=met")
    line = "set investors/tom stage=committed amount=50000"
    read_late(bot, github, model, "Tom is in for 50k", f"/idyll set investors/tom {newer}", line)
    assert f"stage: {stage}" in github.read(TOM)


def test_words_read_late_are_answered_with_todays_verdicts(tell, bot, github, model):
    reply = read_late(bot, github, model, "Ran 9 km this morning", "/idyll log km=1", "log km=9")
    assert "Logged `km=9` for 10 January. No measured verdict moved." in reply


def each_read_as(*lines):
    """A reply that reads each of the new words as one verb."""

    def reply(request):
        pairs = zip(new_words(request), lines, strict=True)
        responses = [{"path": path, "verbs": [{"line": line, "quote": request.files[path]}]} for path, line in pairs]
        return thought(responses=responses)(request)

    return reply


def test_undo_sees_what_an_earlier_remark_of_the_same_round_recorded(tell, bot, github, model):
    bot.say("/idyll set investors/tom stage=committed amount=50000")
    model.script(each_read_as("set investors/ann stage=committed amount=20000", "undo"))
    github.comment(bot.status, "Ann is in for 20k")
    bot.say("Oops, take that back")
    assert TOM in github.files() and "registers/investors/ann.md" not in github.files()


def test_in_a_shell_words_change_an_entry_again_and_again(goal, model):
    goal.commit(GOAL)
    goal.idyll("set", "investors/tom", "stage=met")
    goal.idyll("say", "Tom is in for 50k")
    goal.idyll("say", "Tom pulled out today")
    model.always(thought())
    model.script(each_read_as("set investors/tom stage=committed amount=50000", "set investors/tom stage=passed"))
    assert goal.idyll("steward").code == 0
    assert "stage: passed" in goal.read(TOM) and "amount: 50000" in goal.read(TOM)
    assert goal.git("status", "--short") == ""


def test_in_a_shell_an_uncommitted_edit_is_not_overwritten(goal, model):
    goal.commit(GOAL)
    goal.idyll("set", "investors/tom", "stage=met")
    goal.idyll("say", "Tom pulled out today")
    edited = goal.read(TOM) + "My own note.\n"
    goal.write({TOM: edited})
    model.always(thought("set investors/tom stage=passed"))
    assert "couldn't be done" in " ".join(goal.idyll("steward").out.split())
    assert goal.read(TOM) == edited


def test_in_a_shell_a_correction_replaces_and_can_be_undone(goal, model):
    goal.commit(GOAL)
    path = goal.json("log", "weight=8.12")["path"]
    goal.idyll("say", "that was 81.2, not 8.12")
    model.always(thought(f"undo {path}", "log weight=81.2"))
    goal.idyll("steward")
    assert goal.json("undo")["moved"][0]["value"] == 8.12
    assert "8.12" in goal.read(path)


def test_undo_takes_back_a_commands_record_and_not_the_words_beside_it(tell, bot, github):
    bot.say("Slept badly.\n/idyll log weight=79")
    assert "Took back “Log weight=79”" in bot.say("/idyll undo")


def test_a_goals_own_undo_keeps_its_name_and_corrections_still_replace(tell, bot, github):
    bot.push({"registers/actions/undo.md": action("log regrets=1")})
    tell("8.12 this morning", "log weight=8.12")
    tell("that was 81.2, not 8.12", f"undo {weights(github)['8.12']}", "log weight=81.2")
    assert "regrets=1" in bot.say("/idyll undo")
    assert list(weights(github)) == ["81.2"]
