"""Which posts are run, once, and what the reply says of those that aren't."""

import shutil

import pytest

from tests.folder import ideal
from tests.rounds.goals import weight_goal

LOG = "/idyll log weight=79.3"
PLACES = {
    "issue": lambda github, by: github.open_issue("Today", LOG, by=by),
    "pull": lambda github, by: github.open_pull({"b.md": "b\n"}, body=LOG, by=by),
    "review": lambda github, by: github.review(github.pulls[0], "APPROVED", LOG, by=by),
    "line": lambda github, by: github.review(github.pulls[0], "COMMENTED", by=by, comments=[("STATE.md", 1, LOG)]),
}
WITH_WORKER = {
    "IDEAL.md": ideal("run: wc -l < lines.txt; target: >= 5"),
    "lines.txt": "a\n",
    "registers/workers/adder.md": "---\nrun: echo b >> lines.txt\n---\n",
}


def records(github):
    return [github.read(path) for path in github.files() if path.startswith("contact/2")]


def replies(bot):
    return [bot.read(comment) for comment in bot.github.comments if "key=reply:" in comment.body]


def delete_ledger(bot):
    bot.github.delete_branch("idyll/ledger")
    shutil.rmtree(bot.checkout())


def cut_off_before_the_reply(bot):
    """Fail the receipt, which is a comment or a reaction."""
    bot.github.fail(lambda request: request.method == "POST" and request.path.endswith(("/comments", "/graphql")))
    bot.job()
    bot.github.recover()


def test_a_writer_is_heard_once_in_every_place_and_nobody_else_is(bot, github):
    bot.push(weight_goal())
    for write in PLACES.values():
        for author in ("owner", "stranger", "helper[bot]"):
            write(github, author)
    bot.run()
    delete_ledger(bot)
    bot.run()
    assert [reply[:20] for reply in replies(bot)] == ["Logged `weight=79.3`"] * len(PLACES)
    assert len(records(github)) == len(PLACES)


def test_reviews_on_many_pull_requests_cost_an_idle_round_one_request(bot, github):
    bot.push(weight_goal())
    for number in range(4):
        github.review(github.open_pull({f"{number}.md": "a\n"}), "COMMENTED", "Nice.")
    bot.run()
    github.forget()
    bot.run()
    assert [request.path for request in github.requests].count("/graphql") == 1
    assert github.writes == []


def test_a_command_that_an_app_edited_in_is_not_run(bot, github):
    bot.push(weight_goal())
    issue = github.open_issue("Today", "Some words.")
    github.advance(minutes=1)
    github.edit(issue, by="summary[bot]", body=f"Some words.\n\n{LOG}")
    bot.run()
    [reply] = replies(bot)
    assert "`summary[bot]` edited it" in reply
    assert records(github) == []


@pytest.mark.parametrize(("minutes", "runs"), [(2, 1), (3 * 24 * 60, 0)])
def test_a_slip_may_be_corrected_at_once_but_not_days_later(bot, github, minutes, runs):
    bot.push(weight_goal())
    slips = [github.comment(bot.status, LOG[1:]), github.open_issue("Today", LOG[1:])]
    github.advance(minutes=minutes)
    for slip in slips:
        github.edit(slip, body=LOG)
    bot.run()
    assert (len(records(github)), len(replies(bot))) == (2 * runs, 2)


@pytest.mark.parametrize("ledger_lost", [False, True])
def test_gaining_permission_does_not_run_what_was_ignored(bot, github, ledger_lost):
    bot.push(weight_goal())
    github.comment(bot.status, LOG, by="newcomer")
    github.advance(days=2)
    bot.run()
    github.users["newcomer"] = "write"
    if ledger_lost:
        delete_ledger(bot)
    bot.run()
    assert records(github) == []


def test_without_the_ledger_a_locked_issue_runs_only_the_comment_that_woke_the_round(bot, github):
    bot.push(weight_goal() | WITH_WORKER)
    github.edit(bot.status, locked=True)
    bot.say("/idyll work")
    [candidate] = bot.pulls("idyll/work")
    github.merge(candidate, delete_branch=True)
    delete_ledger(bot)
    bot.say(LOG)
    bot.run()
    assert (bot.pulls("idyll/work", "all"), len(records(github))) == ([candidate], 1)


@pytest.mark.parametrize("edited", ["/idyll log weight=7", "/idyll status", f"/idyll status\n{LOG}"])
def test_after_a_cut_off_round_and_an_edit_the_reply_names_what_was_recorded(bot, github, edited):
    bot.push(weight_goal())
    comment = github.comment(bot.status, LOG)
    cut_off_before_the_reply(bot)
    github.edit(comment, body=edited)
    bot.run()
    assert "Already recorded: `Log weight=79.3`" in bot.reply_to(comment)
    assert "Logged" not in bot.reply_to(comment)
    assert len(records(github)) == 1


def test_after_a_cut_off_round_an_edit_queues_no_second_job(bot, github):
    bot.push(WITH_WORKER)
    comment = github.comment(bot.status, "/idyll work quickly")
    cut_off_before_the_reply(bot)
    github.edit(comment, body="/idyll work slowly")
    job = bot.job()
    assert job.orders("work") == []
    assert bot.reply_to(comment).startswith("The work that it first asked for was queued")


def test_requesting_changes_on_a_proposal_gets_one_answer(bot, github):
    bot.push(weight_goal())
    github.protected = True
    bot.say(LOG)
    [inbox] = bot.pulls("idyll/inbox")
    for pull in (bot.standing, inbox, github.open_pull({"b.md": "b\n"})):
        github.review(pull, "CHANGES_REQUESTED", "No.", by="stranger")
        github.review(pull, "CHANGES_REQUESTED", "That is wrong.")
    bot.run()
    bot.run()
    _, *answers = replies(bot)
    assert len(answers) == 2
    assert "`/idyll dispute ID VERDICT why`" in bot.read(bot.standing.comments[0])
    assert any("edit or delete its file" in comment.body for comment in inbox.comments)


def test_a_folders_name_in_the_last_error_is_no_workflow_command(bot):
    log = bot.push({"::notice::x/IDEAL.md": ideal("target: <<; run: x")}).log
    first, *lines = log.splitlines()
    resumed = lines.index(f"::{first.removeprefix('::stop-commands::')}::")
    assert lines[resumed + 1].startswith("::error ")
    assert "::notice::x" in log
    assert not any(line.startswith("::notice") for line in lines[resumed:])
