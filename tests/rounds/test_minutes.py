"""What the bot costs in jobs. Each kind of event is run once through the fake, and a month is a multiple of those."""

from collections import Counter

import pytest

from tests.folder import ideal
from tests.gate.goals import state
from tests.install.tools import ROOT
from tests.rounds.goals import weight_goal

WAKE = Counter(wake=1)
"""The job of idyll-pr.yml. It runs none of our code, so it is added to the count for each event of a pull request."""
MINUTES = {"wake": 1, "round": 1, "measure": 3}
"""What each job is taken to be billed. `publish` is a round."""


class Costs:
    """Gives the jobs that each kind of event starts, with the events that GitHub sends for it."""

    def __init__(self, bot, github):
        self.bot, self.github, self.started = bot, github, []
        job = bot.job

        def counted(mode="round", *rest, **env):
            self.started.append(mode)
            return job(mode, *rest, **env)

        bot.job = counted

    def of(self, *events):
        self.started.clear()
        for event in events:
            self.bot.run(event)
        return Counter(mode for mode in self.started if mode != "prepare")  # That is a step of the `measure` job.

    def opening(self, pull):
        return WAKE + self.of(self._woken_for(pull))

    def merging(self, pull):
        self.github.merge(pull)
        return WAKE + self.of(self.github.events.push(), self._woken_for(pull))

    def command(self, text):
        return self.of(self.github.events.issue_comment(self.github.comment(self.bot.status, text)))

    def schedule(self):
        self.github.advance(days=1)
        return self.of(self.github.events.schedule())

    def _woken_for(self, pull):
        return self.github.events.workflow_run(self.github.add_run(pull=pull))


def project(bot, github, reads):
    """Four commands, and nine open pull requests that each change a package of their own."""
    goals = ideal(*(f"run: test {n}{reads}" for n in range(4)))
    bot.push({"IDEAL.md": goals, "src/app.py": ""})
    others = [github.open_pull({f"src/part{n}.py": ""}) for n in range(9)]
    bot.run()
    return others


def month(*events):
    """The jobs and the minutes of these (how many, jobs of one) pairs, as the manual's table has them."""
    jobs = sum(times * cost.total() for times, cost in events)
    minutes = sum(times * count * MINUTES[mode] for times, cost in events for mode, count in cost.items())
    return f"| {jobs:,} | {minutes:,} |"


def manual_row(name):
    [row] = [line for line in (ROOT / "docs/limits.md").read_text().splitlines() if line.startswith(f"| {name}")]
    return row


def test_a_month_of_a_personal_goal(bot, github):
    bot.push(weight_goal())
    costs = Costs(bot, github)
    events = [(30, costs.schedule()), (30, costs.command("/idyll log weight=79")), (4, costs.merging(bot.standing))]
    assert manual_row("A personal goal").endswith(month(*events))


@pytest.mark.parametrize(("row", "reads"), [("A busy repository", ""), ("The same, with `reads:`", "; reads: src/")])
def test_a_month_of_a_busy_repository(bot, github, row, reads):
    others = project(bot, github, reads)
    costs = Costs(bot, github)
    schedule = costs.schedule()
    docs = github.open_pull({"docs/a.md": "x\n"})
    docs_head, docs_merge = costs.opening(docs), costs.merging(docs)
    code = github.open_pull({"src/app.py": "x = 1\n"})
    code_head, code_merge = costs.opening(code), costs.merging(code)

    assert {state(github, pull) for pull in [docs, code, *others]} == {"success"}
    if reads:
        assert (docs_head, docs_merge) == (Counter(wake=1, round=1), Counter(wake=1, round=2))
    events = [(30, schedule), (40, docs_head), (20, docs_merge), (80, code_head), (40, code_merge)]
    assert manual_row(row).endswith(month(*events))
