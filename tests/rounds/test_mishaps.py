"""Whatever happens to one file, issue or pull request, the rounds go on."""

import json

import pytest

from bot.core.errors import IdyllError
from tests.fakes.github import Symlink
from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights

LEDGER = "idyll/ledger"


def rests(bot, github):
    github.advance(hours=1)
    bot.run()
    github.forget()
    return bot.run().code == 0 and github.writes == []


def within(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


@pytest.mark.parametrize("name", ["STATE.md", "ATTEMPTS.md"])
def test_a_linked_file_holds_up_no_other_idyll(bot, github, name):
    job = bot.push(within("a", weight_goal() | {name: Symlink("IDEAL.md")}) | within("b", weight_goal()))
    assert f"a/{name}: This is a link" in job.log
    assert github.read("b/STATE.md", bot.standing.branch)
    assert github.read(f"a/{name}", bot.standing.branch) == "IDEAL.md"
    assert rests(bot, github)


def test_a_folder_called_state_md_is_not_replaced(bot, github):
    bot.push(within("a", weight_goal() | {"STATE.md/mine.txt": "mine"}) | within("b", weight_goal()))
    assert github.read("a/STATE.md/mine.txt", bot.standing.branch) == "mine"


@pytest.mark.parametrize("files", [{"IDEAL.md": ideal(WEIGHT), "contact/caf\udce9.csv": "date,weight\n2027-01-09,77\n"}, within("caf\udce9", weight_goal() | weights(d9=77))])  # fmt: skip
def test_a_name_that_is_not_utf8(bot, github, files):
    assert bot.push(files).code == 0
    assert list(bot.checks().values()) == ["success"]
    assert "Committed" in bot.say("/idyll log weight=76")
    assert '"value":"76"' in github.read("verdicts/2027-01.jsonl", LEDGER)
    assert rests(bot, github)


def test_a_command_on_a_locked_issue_is_carried_out_once(bot, github):
    bot.push(weight_goal())
    github.edit(bot.status, locked=True)
    assert bot.say("/idyll log weight=77") is None
    assert bot.checks() == {"idyll: c1": "success"}
    assert "is locked" in bot.status.body
    assert rests(bot, github)


def test_a_locked_rival_is_gated_and_closed_all_the_same(bot, github):
    bot.push(weight_goal())
    winner, rival = (github.open_pull(weights(d9=kg), body="Criterion: c1") for kg in (77, 79))
    github.edit(rival, locked=True)
    bot.run()
    assert bot.checks(rival.sha)
    github.merge(winner)
    bot.run()
    assert rival.state == "closed"
    assert f"pr-{winner.number}" in github.read("ATTEMPTS.md", bot.standing.branch)
    assert rests(bot, github)


def test_tidying_a_reply_away_does_not_run_the_command_again(bot, github):
    bot.push(weight_goal())
    bot.say("/idyll log weight=77")
    github.remove_comment(bot.status.comments[-1])
    bot.run()
    assert len(bot.status.comments) == 1


@pytest.mark.parametrize("transferred", [False, True])
def test_a_closed_issue_that_is_gone_is_made_anew(bot, github, transferred):
    bot.push(weight_goal())
    github.close(bot.status)
    bot.push(weights(d10=77))
    for issue in list(github.issues):
        github.remove_issue(issue, transferred)
    bot.push(weights(d10=80))
    github.advance(days=8)  # until then it is a dip, which reopens no task
    bot.run()
    assert [issue.state for issue in github.issues] == ["open", "open"]
    assert rests(bot, github)


def test_the_status_issue_closes_when_its_idyll_is_gone(bot, github):
    bot.push(within("a", weight_goal()) | within("b", weight_goal()))
    bot.push({"a/IDEAL.md": None})
    assert [issue.state for issue in github.issues if issue.title.startswith("Status")] == ["closed", "open"]


def test_a_broken_idyll_s_issue_is_edited_once(bot, github):
    goal = weight_goal()
    goal["IDEAL.md"] = "# Make /issues/ fast\n" + goal["IDEAL.md"].partition("\n")[2]
    bot.push(goal | within("b", weight_goal()))
    bot.push({"IDEAL.md": goal["IDEAL.md"].replace("<= 78", "<<")})
    assert rests(bot, github)


def test_history_that_was_rewritten_does_not_come_back_by_the_standing_pull_request(bot, github):
    github.push(weight_goal())
    bot.push({"diary.txt": "private"})
    github.push({"diary.txt": None}, amend=True)
    bot.run()
    assert "diary.txt" not in github.files(bot.standing.branch)
    assert len(github.commits("main..idyll/state")) == 1


def test_a_head_that_cannot_be_fetched_holds_up_no_other(bot, github):
    bot.push(weight_goal())
    lost, sound = (github.open_pull({name: name}) for name in "ab")
    lost.sha = "1" * 40
    bot.run()
    assert [status.state for status in github.statuses if status.sha == sound.sha] == ["success"]


def test_a_merge_that_cannot_be_fetched_is_recorded_in_the_end(bot, github):
    bot.push(weight_goal())
    github.merge(pull := github.open_pull(weights(d9=77), body="Criterion: c1"))
    pull.merge_commit_sha = "1" * 40
    github.advance(days=3)
    bot.run()
    assert "unclear" in github.read("ATTEMPTS.md", bot.standing.branch)
    assert rests(bot, github)


def test_a_record_that_git_will_not_take_gets_a_reply(bot, github, monkeypatch):
    def refuse(*_):
        raise IdyllError("`git write-tree` failed: no.")

    bot.push(weight_goal())
    monkeypatch.setattr("bot.sync.branches.Branches.commit_to_default_branch", refuse)
    assert "`log` couldn't be carried out" in bot.say("/idyll log weight=77")


@pytest.mark.parametrize("body", [">" * 5000, "- " * 5000, "[" * 30000, "\r\r\x00"])
def test_a_stranger_s_odd_comment_stops_nothing(bot, github, body):
    github.push(weight_goal())
    github.comment(github.open_issue(), f"{body}\n\n/idyll status", by="stranger")
    assert bot.run().code == 0


@pytest.mark.parametrize("rubbish", [b"", b'{"\xff": "\xff"}', b'{"a":' + b"[" * 9000, b'{"read": "2027-01-10T00:00:00"}', b'{"read": "2099-01-01T00:00:00Z"}', Symlink("README.md")], ids=range(6))  # fmt: skip
def test_a_corrupt_ledger_is_written_over(bot, github, rubbish):
    bot.push(weight_goal())
    github.push(dict.fromkeys([*github.files(LEDGER), "verdicts/notes.txt"], rubbish), branch=LEDGER)
    assert "Committed" in bot.say("/idyll log weight=77")
    assert json.loads(github.repository.blob(LEDGER, "verdicts/2027-01.jsonl").splitlines()[-1])["value"] == "77"
    assert rests(bot, github)


def test_a_closed_inbox_starts_afresh_and_a_conflicting_one_loses_nothing(bot, github):
    bot.push(weight_goal())
    github.protected = True
    bot.say("/idyll log weight=70")
    github.close(*bot.pulls("idyll/inbox"))
    bot.say("/idyll log weight=79")
    [record] = set(github.files("idyll/inbox")) - set(github.files())
    github.push({record: "weight: 60\n"})
    assert "the record waits in" in bot.say("/idyll log weight=78")
    assert "79" in github.read(record, "idyll/inbox")
    assert len(github.commits("main..idyll/inbox")) == 2


def test_a_renamed_default_branch(bot, github):
    bot.push(weight_goal())
    github.move_branch("trunk", github.tip(), "owner")
    github.default_branch = bot.standing.base = "trunk"
    github.delete_branch("main")
    assert "Committed" in bot.say("/idyll log weight=77")
    assert "main" not in github.branches
    assert bot.standing.base == "trunk"


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("Commits must have verified signatures.", "signed"),
        ("Push cannot contain secrets", "looks like a secret"),
    ],
)
def test_a_ruleset_s_refusal_names_the_rule(bot, github, rule, advice):
    bot.push(weight_goal())
    github.push_rule = rule
    assert advice in bot.say("/idyll log weight=77")


def test_a_credential_that_a_command_prints_is_not_published(bot, github):
    secrets = ["ghs_" + "a1" * 18, "sk-ant-" + "b2" * 20, "hunter2"]
    printed = f"{secrets[0]} {secrets[1]} postgres://me:{secrets[2]}@db/x"
    bot.push({"IDEAL.md": ideal("run: cat .env && false"), ".env": printed})
    kept = [github.read(path, LEDGER) for path in github.files(LEDGER)]
    published = repr([kept, github.checks, github.issues, github.pulls])
    assert "postgres://" in published
    assert [secret for secret in secrets if secret in published] == []


def test_orders_hold_nothing_that_a_runner_takes_for_a_secret(bot, github):
    """It would drop the whole output, and no command would ever run."""
    command = "true postgres://me:pw@db Bearer abc Password=x"
    github.push({"IDEAL.md": ideal(f"run: {command}")})
    job = bot.job()
    assert [mark for mark in ("pw@db", "Bearer abc", "Password=") if mark in job.outputs["measure"]] == []
    assert [order["command"] for order in job.orders("measure")] == [command]
