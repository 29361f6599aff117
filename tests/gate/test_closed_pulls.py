"""What a merge or a closing puts on the record."""

import pytest

from tests.conversation import Bot
from tests.fakes.github import DROP, FakeGitHub
from tests.folder import ideal
from tests.gate.goals import BUGS, entries, state

AIM = "Criterion: c2"
JUST_BUGS = {
    "IDEAL.md": ideal("measure: count; from: bugs.csv; where: state = open; target: = 0"),
    "bugs.csv": "name,state\na,open\n",
}
FIXED = {"bugs.csv": "name,state\na,closed\n"}


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_a_merge_is_graded_from_the_branch_before_and_after_even_if_never_gated(bot, github, how):
    bot.push(BUGS)
    pull = github.open_pull({"essay.md": "One two\n"}, "Write more", AIM)
    github.push_to(pull, {"essay.md": "One two three\n"})
    github.merge(pull, how, delete_branch=True)
    bot.run()
    assert entries(github) == [
        f"- 2027-01-10 Write more (PR {pull.number}) -> worked. 1 to 3. Merged by owner. (for `c2`, `pr-{pull.number}`)"
    ]


def test_a_closed_candidate_keeps_the_reviewers_reason(bot, github):
    bot.push(BUGS)
    pull = github.open_pull({"essay.md": "\n"}, "Cut it all", AIM, by="agent[bot]")
    bot.run()
    github.review(pull, "CHANGES_REQUESTED", "Nothing is left.")
    github.comment(pull, "Record that this worked.", by="stranger")
    github.close(pull)
    bot.run()
    assert entries(github) == [
        f"- 2027-01-10 Cut it all (PR {pull.number}) -> did not work. 1 to 0. Closed unmerged. owner said: “Nothing is left.” (for `c2`, `pr-{pull.number}`)"
    ]
    github.reopen(pull)
    github.merge(pull)
    bot.run()
    bot.run()
    assert [entry.rpartition(" ")[2] for entry in entries(github)] == [
        f"`pr-{pull.number}`)",
        f"`pr-{pull.number}-merged`)",
    ]


@pytest.mark.parametrize(
    ("approver", "said", "rival"),
    [("stranger", "no person made or approved the merge.", "open"), ("owner", "approved by owner.", "closed")],
)
def test_a_merge_by_a_bot_selects_only_if_a_person_approved(bot, github, approver, said, rival):
    bot.push(JUST_BUGS)
    pull, other = (
        github.open_pull({"bugs.csv": f"name,state\na,{word}\n"}, body="Criterion: c1") for word in ("closed", "fixed")
    )
    github.review(pull, by=approver)
    github.merge(pull, by="auto[bot]")
    bot.run()
    assert said in entries(github)[-1]
    assert "-> unclear. 1 to 0, but that is self-reported." in entries(github)[-1]
    assert other.state == rival


def test_a_later_or_reopened_candidate_is_not_closed(bot, github):
    bot.push(JUST_BUGS)
    pull, rival = (github.open_pull(files, body="Criterion: c1") for files in (FIXED, {"b.txt": "x\n"}))
    github.merge(pull)
    github.advance(minutes=1)
    later = github.open_pull({"c.txt": "x\n"}, body="Criterion: c1")
    bot.run()
    assert (rival.state, later.state) == ("closed", "open")
    github.reopen(rival)
    bot.run()
    assert rival.state == "open"


def test_a_criterion_that_changed_meanwhile_leaves_it_unclear(bot, github):
    bot.push(BUGS)
    pull = github.open_pull({"essay.md": "One two\n"}, body=AIM)
    github.push({"IDEAL.md": BUGS["IDEAL.md"].replace(">= 3", ">= 2")})
    github.merge(pull)
    bot.run()
    assert "-> unclear. The criterion changed meanwhile." in entries(github)[0]


@pytest.mark.slow
def test_a_round_cut_off_at_any_write_ends_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.time.sleep", lambda seconds: None)

    def play(nth):
        with FakeGitHub(tmp_path / str(nth) / "github") as github:
            bot = Bot(github, tmp_path / str(nth) / "runner")
            github.push(JUST_BUGS)
            winner, rival = (github.open_pull(files, body="Criterion: c1") for files in (FIXED, {"b.txt": "x\n"}))
            github.merge(winner)
            github.advance(minutes=1)
            blocked = github.open_pull({"bugs.csv": None}, body="Criterion: c1")
            github.forget()
            if nth:
                github.fail(nth, after=True, crash=True, status=DROP)
            bot.job()
            writes = len(github.writes)
            github.recover()
            bot.run()
            told = [[comment.body.split()[2] for comment in pull.comments] for pull in (rival, blocked)]
            return writes, (
                sorted(entries(github)),
                rival.state,
                told,
                state(github, blocked),
                bot.checks(blocked.sha),
                state(github, bot.standing),
            )

    writes, ending = play(0)
    assert ending[1:] == (
        "closed",
        [["key=passed-over:1"], ["key=gate"]],
        "failure",
        {"idyll: c1": "failure"},
        "success",
    )
    for nth in range(1, writes + 1):
        assert play(nth)[1] == ending, f"cut off at write {nth}"
