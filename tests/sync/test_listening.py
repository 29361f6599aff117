"""Plain words are kept whole, with no model."""

import pytest

from bot.core.said import read_said, said_paths
from bot.core.snapshot import Blob, Snapshot
from tests.folder import ideal
from tests.rounds.goals import weight_goal
from tests.threads.goals import action, issue, posts, typed

ON = "steward: advise"
AWKWARD = '---\r\nweight: 70\r\n---\r\n\r\n  They said "too  early" -- again.  '


def kept(github, branch=None):
    files = {path: Blob.of(github.read(path, branch)) for path in github.files(branch) if "/said/" in path}
    snapshot = Snapshot(files)
    return [read_said(snapshot, path) for path in said_paths(snapshot, ".")]


@pytest.mark.quick
def test_a_remark_is_kept_once_and_gets_only_a_reaction(bot, github):
    bot.push(weight_goal(head=ON) | {"registers/actions/say.md": action("log weight=1")})
    comment = github.comment(bot.status, AWKWARD)
    bot.run()
    github.delete_branch("idyll/ledger")
    bot.run()
    [said] = kept(github)
    assert said.text == AWKWARD.replace("\r", "")
    assert (said.by, said.number, said.comment, said.addressed) == ("owner", bot.status.number, comment.id, False)
    assert github.read(said.path).split("\n")[said.line].strip() == "weight: 70"
    assert len(comment.rockets) == 1 and not posts(bot, bot.status)
    assert bot.checks() == {"idyll: c1": "neutral"}
    assert "Logged" in bot.say("/idyll say"), "the goal's own action keeps its name"


def test_only_those_who_are_listened_to_are_kept(bot, github):
    bot.push(typed() | {"IDEAL.md": ideal("ask: Done?", head=f"{ON}\nlisten_to: critic")})
    bot.say("/idyll open pieces/first")
    thread = issue(github, "first")
    for by in ("stranger", "critic", "other[bot]", "critic[bot]"):
        for place in (bot.status, thread):
            github.comment(place, f"From {by}.\n/idyll log weight=1", by=by)
    github.comment(github.open_issue(), "Elsewhere.")
    bot.run()
    assert [(said.by, said.entry) for said in kept(github)] == [("critic[bot]", "pieces/first")]


def test_turning_it_on_keeps_no_old_comment_and_a_typo_in_the_goal_loses_none(bot, github):
    bot.push(weight_goal())
    bot.say("Before.")
    assert "steward: advise" in bot.say("/idyll what should I do next?")
    bot.push(weight_goal(head=ON))
    bot.push(weight_goal("mesure: count", head=f"{ON}\nbudget: lots"))
    bot.say("After.")
    github.advance(days=2)
    bot.run()
    bot.push(weight_goal(head=ON))
    assert [said.text for said in kept(github)] == ["After."]


def test_words_after_idyll_are_kept_as_typed_unless_they_are_a_slip(bot, github):
    bot.push(weight_goal(head=ON))
    for slip in ("stauts", "lgo weight=77", "atest c1 yes it is done"):
        assert bot.say(f"/idyll {slip}").startswith("There is no verb")
    assert "nothing was run" in bot.say('/idyll Look into  "this" for me\nplease', on=github.open_issue())
    bot.say('/idyll say "No",  they said.')
    assert [(said.text, said.addressed) for said in kept(github)] == [
        ('Look into  "this" for me\nplease', True),
        ('"No",  they said.', False),
    ]


def test_on_a_protected_branch_words_wait_in_the_inbox(bot, github):
    bot.push(weight_goal(head=ON))
    github.protected = True
    assert bot.say("Slept badly.") is None
    assert [said.text for said in kept(github, "idyll/inbox")] == ["Slept badly."]


@pytest.mark.parametrize("source", ["contact/", "contact/said/", "**/*.md"])
def test_no_measure_reads_them_but_older_notes_in_that_folder_count(goal, source):
    criterion = f"measure: sum of km; from: {source}; target: >= 10"
    goal.commit({"IDEAL.md": ideal(criterion), "contact/said/2027-01-09.md": "km: 4\n"})
    assert goal.idyll("say", "km: 100").code == 0
    assert goal.criteria()[0]["value"] == 4


def test_a_crash_before_the_reaction_keeps_nothing_twice(bot, github):
    bot.push({f"goal/{path}": text for path, text in weight_goal(head=ON).items()})
    github.protected = True
    comment = github.comment(bot.status, "Slept badly.")
    github.fail(lambda request: request.path.endswith("/graphql"))
    bot.job()
    github.recover()
    assert not comment.rockets
    assert "nothing was run" in bot.say("/idyll how is it going?", on=github.open_issue())
    assert comment.rockets and sum("/said/" in path for path in github.files("idyll/inbox")) == 2


def test_an_editors_trailing_spaces_lose_no_words():
    snapshot = Snapshot({"a.md": Blob.of("--- \ndate: 2027-01-10 \n--- \nHello.\n")})
    assert (read_said(snapshot, "a.md").text, read_said(snapshot, "a.md").line) == ("Hello.", 4)
