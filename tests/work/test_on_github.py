import base64
import json

import pytest
from inline_snapshot import snapshot

from tests.fakes.github import COPILOT
from tests.work.workers import ADD, counting, reports, task

WAYS = "seq $IDYLL_TRY | sed s/.*/a\\ b/ >> text.list; echo Add words"


def candidates(bot, state="open"):
    return bot.pulls("idyll/work/", state)


def ordered(bot, github, command="/idyll work"):
    github.comment(task(github), command)
    return bot.job().orders("work")


def publish(bot, tmp_path, key, handed):
    (tmp_path / "back").mkdir(exist_ok=True)
    (tmp_path / "back" / f"work-{key}.json").write_text(json.dumps({"key": key, **handed}))
    return bot.job(IDYLL_RESULTS=str(tmp_path / "back"))


def file(path, text):
    return {"path": path, "content": base64.b64encode(text.encode()).decode()}


def test_diverge_ends_in_verified_candidates_and_one_table(bot, github):
    bot.push(counting(WAYS))
    bot.say("/idyll diverge 2", on=task(github))
    one, two = candidates(bot)
    assert reports(bot, task(github)) == [
        "**2 candidates from 2 approaches for `c1`.**\n\n"
        "| Approach | Candidate | Result | Gate |\n| --- | --- | --- | --- |\n"
        f"| The smallest change | #{one.number} | **Worked.** 1 to 3. | Passes |\n"
        f"| Start again | #{two.number} | **Worked.** 1 to 5. | Passes |\n\n"
        "Merge one, or combine parts with `/idyll select`."
    ]
    assert "registers/locks/c1.md" not in github.files(two.branch)
    github.forget()
    bot.run()
    assert (github.writes, len(github.requests) <= 10) == ([], True)

    github.merge(two)
    bot.run()
    assert (one.state, task(github).state) == ("closed", "closed")


@pytest.mark.quick
def test_only_a_writer_starts_a_worker_and_no_outsider_reaches_its_brief(bot, github):
    bot.push(counting(ADD, "run: echo hush; hidden: true"))
    github.comment(task(github), "/idyll work mischief", by="stranger")
    assert bot.job().orders("work") == []
    [order] = ordered(bot, github)
    assert (order["name"], order["commits"]) == ("w c1", [github.tip()])
    assert "mischief" not in str(order) and "hush" not in str(order)
    assert bot.job().orders("work") == []


def test_a_job_that_never_comes_back_is_reported_once_and_not_retried(bot, github):
    bot.push(counting())
    ordered(bot, github)
    bot.run()
    assert reports(bot, task(github)) == []
    github.advance(days=1)
    bot.run()
    bot.run()
    [report] = reports(bot, task(github))
    assert report.startswith("**No candidate from `w` for `c1`.** Its job never came back")
    assert candidates(bot) == []


@pytest.mark.parametrize(
    ("handed", "said"),
    [
        ({"patch": [file("check/score.sh", "echo 9")]}, "`check/score.sh` is protected"),
        ({"patch": [file("notes/a", "x") | {"mode": 0o120000}]}, "is a symlink"),
        ({"patch": [file("text.list", "one\n")]}, "It changed nothing."),
        ({"patch": "nonsense"}, "never came back"),
    ],
)
def test_what_comes_back_is_checked_again(bot, github, tmp_path, handed, said):
    bot.push(counting())
    [order] = ordered(bot, github)
    publish(bot, tmp_path, order["key"], handed)
    assert said in reports(bot, task(github))[0]
    assert [branch for branch in github.branches if branch.startswith("idyll/work")] == []


@pytest.mark.parametrize("cut", [1, 2, 3, 4, 5])
def test_a_publish_that_is_cut_off_is_finished_by_the_next_round(bot, github, tmp_path, cut):
    bot.push(counting())
    [order] = ordered(bot, github)
    github.fail(cut, after=True, crash=True)
    publish(bot, tmp_path, order["key"], {"message": "Closes #1, @all", "patch": [file("text.list", "a b\n")]})
    github.recover()
    bot.run()
    [pull] = candidates(bot, "all")
    assert (reports(bot, task(github)), pull.comments) == ([], [])
    assert pull.body.count("**The gate passes.**") == 1 and "Not satisfied: 1 | ❌ Not satisfied: 2" in pull.body
    assert "#1" not in pull.title and "@all" not in pull.title


@pytest.mark.parametrize("cut", [1, 2, 3])
def test_a_cut_off_round_orders_a_job_once_at_most(bot, github, cut):
    bot.push(counting())
    github.fail(cut, after=True, crash=True)
    first = ordered(bot, github)
    github.recover()
    orders = [*first, *bot.job().orders("work"), *bot.job().orders("work")]
    github.advance(days=1)
    bot.run()
    assert (len(orders) <= 1, len(reports(bot, task(github)) + candidates(bot))) == (True, 1)


def test_a_review_sends_a_candidate_back_three_times_at_most(bot, github):
    bot.push(counting("grep -o 'say-[0-9a-z]*' >> text.list || echo first >> text.list"))
    bot.say("/idyll work")
    [pull] = candidates(bot)
    github.review(pull, "CHANGES_REQUESTED", "say-stranger", by="stranger")
    for number in range(1, 5):
        github.review(pull, "CHANGES_REQUESTED", f"say-{number}")
        bot.run()
        if number == 2:
            github.delete_branch("idyll/ledger")
    assert github.read("text.list", pull.branch).split() == ["one", "first", "say-1", "say-2", "say-3"]
    assert reports(bot, pull)[0] == snapshot("`w` revised this. **Worked.** 1 to 3. The gate passes.")
    assert "three times, which is the limit" in reports(bot, pull)[3]
    assert candidates(bot) == [pull]


def test_a_schedule_runs_a_loop_unattended_and_lets_no_work_pile_up(bot, github):
    bot.push(counting(schedule="weekly", budget=2))
    [pull] = candidates(bot)
    assert pull.title == "Keep 2 of 2 tries at: Criterion 1"
    assert "| 2 | Kept | Add a word | `c1`: 2 to 3. |" in pull.body
    github.advance(days=8)
    bot.run()
    assert candidates(bot) == [pull]
    github.merge(pull)
    bot.run()
    [second] = candidates(bot)
    github.close(second)
    bot.run()
    assert candidates(bot) == []


def test_a_broken_worker_is_named_in_the_status_issue(bot, github):
    bot.push(counting(schedule="often"))
    assert "registers/workers/w.md:4: `schedule` is" in bot.status.body


def test_a_dispatched_agent_has_started_only_when_its_run_has(bot, github):
    bot.push(counting() | {"registers/workers/w.md": "---\ndispatch: agent.yml\n---\n"})
    bot.say("/idyll work")
    [dispatch] = [d for d in github.dispatches if d.workflow == "agent.yml"]
    assert "Criterion: `c1`" in dispatch.inputs["brief"]
    assert reports(bot, task(github))[0].startswith("**Not started yet.**")
    for status, conclusion, said in (("in_progress", None, "**Started.**"), ("completed", "failure", "**Failed.**")):
        dispatch.run.status, dispatch.run.conclusion = status, conclusion
        bot.run()
        [report] = reports(bot, task(github))
        assert report.startswith(said)
    assert [d for d in github.dispatches if d.workflow == "agent.yml"] == [dispatch]


def test_an_assigned_agent_has_started_only_when_it_shows_work(bot, github):
    bot.push(counting() | {"registers/workers/w.md": f"---\nassign: {COPILOT}\n---\n"})
    bot.say("/idyll work")
    assert reports(bot, task(github))[0].startswith(
        "**Not started.** The task couldn't be handed to `w`. GitHub didn't assign"
    )

    bot.token = github.personal_token("owner")
    bot.say("/idyll work")
    assert (task(github).assignees, reports(bot, task(github))[1].startswith("**Not started yet.**")) == (
        [COPILOT],
        True,
    )
    pull = github.open_pull({"text.list": "a b\n"}, body=f"Fixes #{task(github).number}", by=COPILOT)
    bot.run()
    assert reports(bot, task(github))[1].startswith(f"**Started.** `w` opened #{pull.number}")


def test_work_asked_for_on_a_candidate_is_for_its_criterion(bot, github):
    bot.push(counting(ADD, "run: false"))
    pull = github.open_pull({"other.md": "x\n"}, body="Criterion: c2")
    bot.say("/idyll work", on=pull)
    [candidate] = candidates(bot)
    assert "Criterion: `c2`" in candidate.body
