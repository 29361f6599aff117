from tests.act.runner import PUBLISHED
from tests.work.workers import counting, reports, task

ISOLATED = 'test -z "$GITHUB_TOKEN" && test "$(git rev-list --count --all)" = 1'
WORKER = f"{ISOLATED} && seq $IDYLL_TRY | sed s/.*/a\\ b/ >> text.list"


def settle(act, github, event):
    """The run that the event wakes, and each that the bot then starts. Gives their jobs."""
    jobs = []
    while event:
        github.advance(minutes=1)
        seen = len(github.dispatches)
        jobs += act.run(event).jobs
        event = github.dispatches[seen:] and github.events.workflow_dispatch(github.dispatches[-1].inputs)
    assert {result for _, result in jobs} == {"success"}
    return [name for name, _ in jobs]


def test_diverge_ends_in_two_verified_candidates_and_a_merge_selects_one(act, bot, github):
    act.install(counting(WORKER), "--action", PUBLISHED)
    bot.run()

    jobs = settle(act, github, github.events.issue_comment(github.comment(task(github), "/idyll diverge 2")))

    assert jobs[:5] == ["round", "round", "work", "work", "publish"]
    small, large = bot.pulls("idyll/work/")
    gates = {status.sha: status.state for status in github.statuses if status.context == "idyll/gate"}
    assert (gates[small.sha], gates[large.sha]) == ("success", "success")
    [table] = reports(bot, task(github))
    assert (
        f"| #{small.number} | **Worked.** 1 to 3. |" in table and f"| #{large.number} | **Worked.** 1 to 5. |" in table
    )

    github.merge(large, how="squash")
    settle(act, github, github.events.push())
    github.merge(bot.standing)

    assert (small.state, small.merged_at, task(github).state) == ("closed", None, "closed")
    attempts = github.read("ATTEMPTS.md")
    assert f"Not selected: PR {large.number} was merged instead. (for `c1`, `pr-{small.number}`)" in attempts
    assert f"1 to 5. Merged by owner. (for `c1`, `pr-{large.number}`)" in attempts
