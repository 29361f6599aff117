"""A proposal replaces only an earlier draft of itself."""

from tests.rounds.goals import weight_goal

RULE = "Nobody in this house eats anything at all after"


def test_two_locks_that_start_alike_can_both_be_merged(bot, github):
    bot.push(weight_goal())
    for hour in ("eight", "nine", "eight"):
        bot.say(f'/idyll lock "{RULE} {hour}"')
    for pull in bot.pulls("idyll/lock"):
        github.merge(pull)
    locks = [github.read(path) for path in github.files() if path.startswith("registers/locks/")]
    assert sorted(lock.split()[-1] for lock in locks) == ["eight", "nine"]


def test_a_branch_that_holds_something_else_is_left_alone(bot, github):
    bot.push(weight_goal())
    pull = github.open_pull({"notes.md": "Mine\n"}, "My notes", branch="idyll/lock/no-snacks")
    before = (pull.sha, pull.title)
    assert f"would replace a different proposal in #{pull.number}" in bot.say("/idyll lock No snacks")
    assert (pull.sha, pull.title) == before
