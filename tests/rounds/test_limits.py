"""What a round costs, and what it does when GitHub says no."""

from tests.conversation import WRITE
from tests.rounds.goals import WEIGHT, weight_goal, weights


def test_an_idle_round_writes_nothing_and_reads_little_however_much_is_old(bot, github, model):
    github.add_old_issues(300, comments=3)
    bot.push(weight_goal("from: essay.md", "run: true") | {"essay.md": "The river rises in the north.\n"})
    github.add_old_issues(300, comments=3, days_ago=0)
    github.advance(hours=1)
    bot.run()
    for days in (0, 1, 40):
        github.advance(days=days)
        github.forget()
        bot.run()
        assert github.writes == []
        assert len(github.requests) <= 10
    assert len(model.requests) == 1
    assert bot.status


def test_a_push_makes_at_most_six_writes_beside_its_checks(bot, github):
    bot.push(weight_goal(*[WEIGHT] * 6, "run: false"))
    assert len([request for request in github.requests if request.is_write]) <= 8 + 6
    github.forget()
    bot.push(weights(d10=79))
    assert len(github.writes) <= 8 + 6
    assert github.comments == []


def test_the_status_issue_is_found_past_the_first_page(bot, github):
    bot.push(weight_goal())
    for _ in range(120):
        github.open_issue(labels=["idyll"])
    bot.push(weights(d10=77))
    assert "**1 satisfied.**" in bot.status.body


def test_a_closed_status_issue_stays_closed_until_it_is_reopened(bot, github):
    bot.push(weight_goal())
    github.close(bot.status)
    for kg in (79, 78.5, 77):
        github.advance(days=1)
        bot.push(weights(d10=kg))
    assert bot.status.state == "closed"
    github.reopen(bot.status)
    bot.run()
    assert "**1 satisfied.**" in bot.status.body


def test_when_actions_may_not_open_pull_requests(bot, github):
    github.actions_may_open_pulls = False
    job = bot.push(weight_goal())
    advice = "Under Settings > Actions > General, turn on “Allow GitHub Actions to create and approve pull requests”."
    assert (job.code, advice in job.log, advice in bot.status.body) == (0, True, True)
    assert "STATE.md" in github.files("idyll/state")
    github.actions_may_open_pulls = True
    bot.run()
    assert bot.standing
    assert advice not in bot.status.body


def test_when_issues_are_off(bot, github):
    github.has_issues = False
    job = bot.push(weight_goal())
    assert "::warning::Issues are turned off" in job.log
    assert "Logged" in bot.say("/idyll log weight=77", on=bot.standing)
    assert bot.checks() == {"idyll: c1": "success"}


def test_when_the_token_lacks_a_permission(bot, github):
    bot.token = github.token(WRITE | {"checks": "read", "contents": "read"})
    bot.push(weight_goal())
    assert "`checks: write`" in bot.status.body
    assert "`contents: write`" in bot.status.body


def test_when_a_branch_is_named_idyll(bot, github):
    github.push(weight_goal())
    github.push({"a": "a"}, branch="idyll")
    bot.run()
    assert "A branch named `idyll` keeps Git from making the bot's `idyll/...` branches. Rename it." in bot.status.body


def test_near_the_rate_limit_commands_come_first_and_the_rest_waits(bot, github):
    bot.push(weight_goal(*[WEIGHT] * 20))
    asked = github.comment(bot.status, "/idyll log weight=77")
    github.requests_remaining = 45
    job = bot.run()
    assert "hourly rate limit is nearly used up" in job.log
    assert bot.reply_to(asked)
    assert len(bot.checks()) < 21
    github.advance(hours=1)
    bot.run()
    assert len(bot.checks()) == 21


def test_a_ledger_from_a_newer_release_is_left_alone(bot, github):
    bot.push(weight_goal())
    ledger = github.push({"FORMAT": "2\n"}, branch="idyll/ledger")
    job = bot.push(weights(d10=77))
    assert (job.code, github.tip("idyll/ledger")) == (2, ledger)
    assert "written by a newer Idyll" in job.log


def test_the_hours_writes_are_counted_though_no_verdict_moves(bot, github, monkeypatch):
    monkeypatch.setattr("bot.sync.writer.WRITES_AN_HOUR", 60)
    bot.push(weight_goal(*[WEIGHT] * 11))
    github.merge(bot.standing)
    for number in range(5):
        github.push({"notes.txt": f"{number}\n"})
        bot.job()
    assert len(github.checks) <= 60
