"""A round that fails or is cut off at any write is mended by the next one."""

import re
from itertools import count

import pytest

from tests.conversation import Bot
from tests.fakes.github import DROP, FakeGitHub
from tests.rounds.goals import weight_goal, weights


def ending(github):
    """What people can see, without the numbers and SHAs that depend on the order of events."""

    def plain(text):
        return re.sub(r"#\d+|[0-9a-f]{40}|127\.0\.0\.1:\d+", "_", text)

    branches = [branch for branch in github.branches if branch != "idyll/ledger"]
    return {
        "items": sorted(
            (item.title, item.state, plain(item.body), [plain(c.body) for c in item.comments])
            for item in [*github.issues, *github.pulls]
        ),
        "checks": sorted(
            (check.name, check.conclusion, check.title) for check in github.checks if check.sha == github.tip()
        ),
        "files": {
            (branch, path): github.read(path, branch)
            for branch in branches
            for path in github.files(branch)
            if branch == "main" or path in ("STATE.md", "ATTEMPTS.md")
        },
        "inbox": github.files("idyll/inbox") if "idyll/inbox" in branches else [],
        "commits": len(github.commits()),
        "verdict": github.read("verdicts/2027-01.jsonl", "idyll/ledger").splitlines()[-1],
    }


def first_round(bot, github):
    github.push(weight_goal())


def commands(bot, github):
    issue = github.open_issue()
    github.comment(issue, "/idyll log weight=79\n/idyll try walking --for c1 --until 2w")
    github.push(weight_goal())


def protected(bot, github):
    commands(bot, github)
    github.protected = True


def after_a_merge(bot, github):
    bot.push(weight_goal())
    github.merge(bot.standing, "squash")
    github.push(weights(d10=77))


FAULTS = {
    "fails": {},
    "fails after taking effect": {"after": True},
    "is cut off after taking effect": {"after": True, "crash": True, "status": DROP},
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("story", [first_round, commands, protected, after_a_merge])
@pytest.mark.slow
def test_each_write_in_turn(tmp_path, monkeypatch, story, fault):
    monkeypatch.setattr("urllib3.util.retry.Retry.get_backoff_time", lambda self: 0)

    def play(nth):
        with FakeGitHub(tmp_path / str(nth) / "github") as github:
            bot = Bot(github, tmp_path / str(nth))
            story(bot, github)
            struck = github.fail(nth, **FAULTS[fault])
            bot.job()
            github.recover()
            bot.job()
            return ending(github), struck.hits

    undisturbed, _ = play(1000)
    for nth in count(1):
        state, hits = play(nth)
        if not hits:
            break
        assert state == undisturbed, f"after {hits[0]}"
    assert nth > 4


@pytest.mark.parametrize(
    "meeting",
    [
        "PUSH refs/heads/main",
        "POST /repos/owner/goal/issues",
        "POST /repos/owner/goal/pulls",
        "PUSH refs/heads/idyll/ledger",
    ],
)
def test_two_rounds_at_once_lose_nothing(bot, github, tmp_path, meeting):
    commands(bot, github)

    def other_round():
        github.comment(1, "/idyll log weight=78.5")
        bot.job(workspace=bot.checkout("other"), own_process=True)

    github.before(lambda request: str(request) == meeting, other_round)
    bot.job()
    bot.run()
    assert len([path for path in github.files() if path.startswith("contact/2")]) == 2
    assert len(github.item(1).comments) == 4
    assert len([issue for issue in github.issues if issue.title.startswith("Status") and issue.state == "open"]) == 1
    assert github.read("ATTEMPTS.md", bot.standing.branch).count("walking") == 1
    assert '"value":"78.5"' in github.read("verdicts/2027-01.jsonl", "idyll/ledger").splitlines()[-1]
