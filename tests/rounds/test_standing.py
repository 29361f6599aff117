import subprocess

import pytest
from inline_snapshot import snapshot

from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights


@pytest.mark.quick
def test_the_state_is_proposed_once_and_reads_at_a_glance(bot, github):
    bot.push(weight_goal())
    bot.push({"README.md": "Hello\n"})
    assert len(github.pulls) == 1
    assert [
        line for line in github.read("STATE.md", "idyll/state").split("\n") if not line.startswith("<!--")
    ] == snapshot(
        [
            "# State",
            "",
            "## On 10 January 2027",
            "",
            "Not there yet: **1 not satisfied.**",
            "",
            '**Next step:** Close the gap of 2 kg in “Criterion 1”. To test a change of yours: `idyll try "..." --for c1 --until 2w`.',
            "",
            "### Criteria",
            "",
            "- ❌ Criterion 1 (`c1`): **Not satisfied.** The latest weight is 80 kg, 2 above the target of 78 (9 Jan). [`contact/scale.csv:3`](contact/scale.csv?plain=1#L3)",
            "",
        ]
    )


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_after_a_merge_nothing_is_proposed_until_a_verdict_changes(bot, github, how):
    bot.push(weight_goal())
    github.push_to(bot.standing, {"notes.md": "Mine.\n"})
    github.merge(bot.standing, how)
    bot.run()
    bot.push({"notes.md": None} | weights(d10=79.5))
    assert bot.pulls() == []
    bot.push(weights(d10=77))
    assert "✅" in github.read("STATE.md", bot.standing.branch)
    assert "notes.md" not in github.files(bot.standing.branch)


def test_values_alone_are_refreshed_weekly(bot, github):
    bot.push(weight_goal())
    github.merge(bot.standing)
    github.advance(days=8)
    bot.run()
    assert bot.pulls() == []
    bot.push(weights(d17=79))
    assert "79 kg" in github.read("STATE.md", bot.standing.branch)


@pytest.mark.parametrize("amend", [False, True])
def test_a_person_s_commit_on_it_survives(bot, github, amend):
    bot.push(weight_goal())
    theirs = github.push_to(
        bot.standing, {"STATE.md": github.read("STATE.md", "idyll/state") + "\nA hard week.\n"}, "owner", amend=amend
    )
    for kg in (77, 80):
        bot.push(weights(d10=kg))
        state = github.read("STATE.md", "idyll/state")
        assert f"is {kg} kg" in state
        assert state.endswith("\nA hard week.\n")
    assert theirs in [commit.sha for commit in github.commits("idyll/state")]


def test_a_person_s_push_during_the_round_survives(bot, github):
    bot.push(weight_goal())
    github.before(
        lambda request: request.method == "GET" and "check-runs" in request.path,
        lambda: github.push_to(bot.standing, {"mine.md": "Mine.\n"}, "owner"),
    )
    bot.push(weights(d10=77))
    assert github.read("mine.md", "idyll/state") == "Mine.\n"
    assert "✅" in github.read("STATE.md", "idyll/state")


def test_what_a_person_wrote_around_the_region_is_kept_with_its_line_endings(bot, github):
    bot.push(weight_goal() | {"STATE.md": "# Mine\r\n\r\nBefore.\r\n"})
    github.merge(bot.standing)
    bot.push({"STATE.md": github.read("STATE.md") + "\r\nAfter.\r\n"} | weights(d10=77))
    state = github.read("STATE.md", "idyll/state")
    assert state.startswith("# Mine\r\n\r\nBefore.\r\n\r\n<!-- idyll:state")
    assert state.endswith("<!-- /idyll:state -->\r\n\r\nAfter.\r\n")
    assert state.count("## On ") == 1


def test_a_turned_down_state_stays_down_whoever_the_bot_is_and_whatever_it_forgot(bot, github):
    bot.push(weight_goal())
    github.close(bot.standing)
    github.delete_branch("idyll/state")
    github.delete_branch("idyll/ledger")
    bot.token = github.token(app="my-idyll")
    github.advance(days=10)
    bot.push(weights(d19=79))
    assert bot.pulls() == []
    bot.push(weights(d19=77))
    assert len(bot.pulls()) == 1


def test_a_deleted_ledger_starts_afresh_though_the_checkout_has_a_copy(bot, github):
    bot.push(weight_goal())
    copy = "idyll/ledger:refs/remotes/origin/idyll/ledger"
    subprocess.run(["git", "fetch", "-q", github.repository.path, copy], cwd=bot.checkout(), check=True)
    github.delete_branch("idyll/ledger")
    bot.push(weights(d10=79))
    assert len(github.commits("idyll/ledger")) == 1


def test_a_proposal_that_is_no_longer_true_is_withdrawn_and_may_return(bot, github):
    bot.push(weight_goal())
    github.merge(bot.standing)
    for kg, open_pulls in ((77, 1), (80, 0), (77, 1)):
        bot.push(weights(d10=kg))
        assert len(bot.pulls()) == open_pulls


def test_attempts_are_only_appended(bot, github):
    mine = "# Tried\n\n- 2026-12-01 Skipped lunch -> did not work\n\nA thought, with no newline"
    bot.push(weight_goal() | {"ATTEMPTS.md": mine})
    bot.say("/idyll try no *sugar* -> at all --for c1 --until 2027-01-20")
    first = github.read("ATTEMPTS.md", "idyll/state")
    assert first.startswith(
        mine + "\n- 2027-01-10 no \\*sugar\\* to at all -> unclear. Open until 20 January 2027. (for `c1`, `try-"
    )
    github.merge(bot.standing, "squash")
    github.advance(days=10)
    bot.push(weights(d9=80, d20=78.5))
    second = github.read("ATTEMPTS.md", "idyll/state")
    assert second.startswith(
        first + "- 2027-01-20 no \\*sugar\\* to at all -> worked. 80 kg to 78.5 kg. (for `c1`, `result-"
    )


def test_several_idylls_share_the_pull_request_and_have_an_issue_each(bot, github):
    bot.push({"a/IDEAL.md": ideal(WEIGHT), "b/IDEAL.md": ideal(WEIGHT)})
    assert {"a/STATE.md", "b/STATE.md"} <= set(github.files(bot.standing.branch))
    issues = [issue for issue in github.issues if issue.title.startswith("Status")]
    assert [issue.title for issue in issues] == ["Status: A goal (a)", "Status: A goal (b)"]
    assert "Committed `b/contact/" in bot.say("/idyll log weight=77", on=issues[1])
    assert "Committed `a/contact/" in bot.say("/idyll log weight=77 --in a", on=bot.standing)


def test_a_persons_line_follows_a_state_whose_merge_was_rewritten(bot, github):
    bot.push(weight_goal())
    github.merge(bot.standing, "squash")
    bot.push(weights(d10=77))
    github.push_to(bot.standing, {"STATE.md": github.read("STATE.md", "idyll/state") + "\nMy own line.\n"}, "owner")
    first = github.repository.log("--reverse", "main")[0].sha
    tip = github.repository.log("--max-count=1", "main")[0]
    rewritten = github.repository.commit(
        parents=[first], tree=tip.tree, message="Tidy", author=tip.committer, committer=tip.committer, when=github.now
    )
    github.move_branch("main", rewritten, "owner")
    bot.push(weights(d10=79))
    github.merge(bot.standing, "squash")
    assert "My own line." in github.read("STATE.md")
