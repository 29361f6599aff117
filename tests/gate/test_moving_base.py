"""A gate is decided although the default branch moves while its commands run."""

from bot.gate.moving_base import MAX_ROUNDS_BEHIND
from tests.folder import ideal
from tests.gate.goals import LOCK, state, statuses

BASE = {"IDEAL.md": ideal("run: sh check.sh"), "check.sh": "! test -e a -a -e b\n"}


def push_before_each_publish(bot, github, *first):
    """The default branch gets these changes, and after them a new page, each time that commands have just run."""
    job, changes = bot.job, list(reversed(first))

    def overtaken(mode="round", *rest, **env):
        if mode == "round" and "IDYLL_RESULTS" in env:
            github.push(changes.pop() if changes else {f"docs/{next(github.ids)}.md": "x\n"})
        return job(mode, *rest, **env)

    bot.job = overtaken


def test_a_good_change_passes_and_a_bad_one_fails(bot, github):
    bot.push(BASE)
    good, bad = github.open_pull({"a": ""}), github.open_pull({"a": "", "b": ""})
    push_before_each_publish(bot, github)
    bot.workflow()
    assert (state(github, good), state(github, bad)) == ("success", "pending")
    bot.workflow()
    assert (state(github, good), state(github, bad)) == ("success", "failure")


def test_a_pass_on_an_older_base_is_taken_back_when_a_newer_one_clashes(bot, github):
    bot.push(BASE)
    pull = github.open_pull({"a": ""})
    push_before_each_publish(bot, github, {"b": ""})
    bot.run()
    assert [status for status, _ in statuses(github, pull)] == ["pending", "success", "failure"]


def test_what_the_newest_base_shows_without_a_command_is_never_passed(bot, github):
    bot.push(BASE | {"essay.md": "Settled.\n"})
    pull = github.open_pull({"essay.md": "Changed.\n"})
    push_before_each_publish(bot, github, {LOCK: "---\ndate: 2027-01-05\npin: [essay.md]\n---\nIt is settled.\n"})
    bot.workflow()
    assert [status for status, _ in statuses(github, pull)] == ["pending", "failure"]


def test_an_older_base_whose_jobs_never_answer_is_given_up(bot, github):
    bot.push(BASE)
    pull = github.open_pull({"a": ""})
    bot.job()
    github.push({"mended": ""})
    for _ in range(MAX_ROUNDS_BEHIND):
        bot.job()
    assert [order["commits"] for order in bot.job().orders("measure")] == [[github.tip()], [github.tip(), pull.sha]]
