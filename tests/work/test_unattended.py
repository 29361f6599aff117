"""Under `steward: work` the queue is worked through with nobody there, within its limits."""

import json

import pytest

from bot.work import daily_jobs, turns
from tests.folder import ideal
from tests.gate.test_lost_jobs import MeasureJobs
from tests.rounds.test_renames import move
from tests.work.workers import ADD, COUNT, counting, task, worker

WORK = "steward: work"
PLANNED = "1. Mend the index\n   - planned 2027-01-01 by ana\n"


def at_work(script=ADD, *criteria, head=WORK, **settings):
    return counting(script, **settings) | {"IDEAL.md": ideal(COUNT, *criteria, head=head)}


def days(bot, github, count):
    for _ in range(count):
        github.advance(days=1)
        bot.run(github.events.schedule())


def candidates(bot, state="open"):
    return bot.pulls("idyll/work", state)


def passes(github, pull):
    return [status.state for status in github.statuses if status.sha == pull.sha][-1] == "success"


def comments(github):
    return [comment.body for comment in github.comments if comment.user.endswith("[bot]")]


@pytest.mark.quick
def test_small_gains_are_one_pull_request_and_then_it_says_why_it_stopped(bot, github):
    bot.push(at_work(budget=2))
    days(bot, github, 1)
    [pull] = candidates(bot, "all")
    assert len(github.read("text.list", pull.branch).split()) == 5 and not comments(github)
    assert "The steward is waiting. What was done waits for your review." in bot.status.body
    github.merge(pull)
    bot.run(github.events.push())
    assert "The steward has no work left" in bot.status.body


def test_one_event_is_enough_for_job_after_job_and_for_the_last_ones_gate(bot, github):
    bot.push(at_work(budget=1))
    [pull] = candidates(bot, "all")
    assert len(github.read("text.list", pull.branch).split()) == 5 and passes(github, pull)


def test_an_attempt_tells_what_each_turn_kept_and_dropped(bot, github):
    script = (
        "n=$(wc -w < text.list)\n"
        'if [ $IDYLL_TRY = 1 ]; then echo > idle; echo "Idle at $n"; else echo a b >> text.list; echo "Add to $n"; fi'
    )
    bot.push(at_work(script, budget=2))
    [pull] = candidates(bot)
    github.merge(pull)
    bot.run(github.events.push())
    attempts = github.read("ATTEMPTS.md", bot.standing.branch)
    assert "Add to 1, then Add to 3" in attempts and "Idle at 1" in attempts and "Idle at 3" in attempts


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_a_gain_is_kept_when_its_candidate_is_merged_while_the_worker_works(bot, github, tmp_path, monkeypatch, how):
    upload = bot.upload

    def merge_before_it_is_back(*arguments):
        if len(candidates(bot, "all")) == len(candidates(bot)) == 1:
            github.merge(candidates(bot)[0], how)
        upload(*arguments)

    monkeypatch.setattr(bot, "upload", merge_before_it_is_back)
    bot.push(at_work(f"echo >> {tmp_path}/runs; {ADD}", budget=2))
    [pull] = candidates(bot)
    assert len(github.read("text.list", pull.branch).split()) == 5 and passes(github, pull)
    assert (tmp_path / "runs").read_text() == "\n" * 4


def test_a_week_alone_closes_three_gaps_and_an_item_though_the_worker_often_fails(bot, github, tmp_path):
    script = (
        f"cat >> {tmp_path}/briefs; echo >> {tmp_path}/runs; n=$(wc -l < {tmp_path}/runs)\n"
        'if [ $((n % 3)) = 1 ]; then echo "Crashed in run $n"; exit 1; fi\n'
        'mkdir -p notes; echo done > "notes/${IDYLL_CRITERION:-index}"; echo "Write a note"'
    )
    gaps = [f"run: test -f notes/c{number}" for number in (1, 2, 3)]
    bot.push({"IDEAL.md": ideal(*gaps, head=WORK), "INBOX.md": PLANNED} | worker(script))
    days(bot, github, 3)
    pulls = candidates(bot, "all")
    assert len(pulls) == 3 and all(passes(github, pull) for pull in pulls) and not comments(github)
    assert "It exited with 1. It said: “Crashed in run 1”" in (tmp_path / "briefs").read_text()
    for pull in pulls:
        github.merge(pull, "squash")
    bot.run(github.events.push())
    assert "Done." in bot.say("/idyll done")


def test_steps_build_on_each_other_and_a_merge_ticks_them(bot, github):
    plan = "- [ ] Draft it (by `writer`)\n- [ ] Walk daily (for `c2`)\n- [ ] Proofread it\n"
    files = {"IDEAL.md": ideal("run: true", "ask: Fit?", head=WORK), "PLANS.md": plan}
    bot.push(files | worker("echo draft >> text.list", "writer") | worker("echo proof >> text.list", "reader"))
    days(bot, github, 1)
    [pull] = candidates(bot, "all")
    assert github.read("text.list", pull.branch).split() == ["draft", "proof"]
    assert f"**Next step:** Merge or close #{pull.number}, “Work on: Draft it”" in bot.status.body
    assert "Only a person can move “Walk daily”" in bot.status.body
    github.merge(pull)
    bot.run(github.events.push())
    assert github.read("PLANS.md") == plan.replace("[ ] Draft", "[x] Draft").replace("[ ] Proof", "[x] Proof")


def test_a_plan_takes_effect_while_it_waits_and_is_ticked_once_it_is_merged(bot, github):
    bot.push({"IDEAL.md": ideal("run: true", head=WORK)} | worker(ADD))
    github.push_to(bot.standing, {"PLANS.md": "- [ ] Write the glossary\n"})
    bot.run()
    [pull] = candidates(bot)
    github.merge(pull)
    days(bot, github, 1)
    assert not candidates(bot)
    github.merge(bot.standing)
    bot.run(github.events.push())
    assert github.read("PLANS.md") == "- [x] Write the glossary\n"


def test_a_stall_brings_other_approaches_then_a_pause_and_one_comment(bot, github, tmp_path):
    bot.push(at_work(f"cat >> {tmp_path}/briefs; exit 1", budget=1))
    days(bot, github, 4)
    briefs = (tmp_path / "briefs").read_text()
    assert briefs.count("## How to hand it back") == 6 and briefs.count("## Your approach:") == 3
    [comment] = comments(github)
    assert "Work on `c1` is paused" in comment and "Work on `c1` is paused" in bot.status.body
    assert "Stalled" not in bot.status.body
    github.push({"text.list": "one two\n"})
    bot.run(github.events.push())
    assert len((tmp_path / "briefs").read_text()) > len(briefs)


def test_a_pause_says_what_went_wrong_and_a_mended_worker_is_tried_at_once(bot, github, monkeypatch):
    monkeypatch.setattr(turns, "MOST_FAILURES", 2)
    goal = {"IDEAL.md": ideal("run: test -f notes/c1", "run: test -f notes/c2", head=WORK)}
    broken = worker("echo No credit left; exit 1", budget=1)
    bot.push(goal | broken)
    days(bot, github, 1)
    assert "Work on `c1` and `c2` is paused" in bot.status.body and bot.status.body.count("got nowhere") == 1
    assert "No credit left" in comments(github)[0]

    bot.push(worker("echo No credit left; exit 1", budget=1, timeout="5m"))
    days(bot, github, 1)
    assert github.read("ATTEMPTS.md", bot.standing.branch).count("A loop of w that") == 6
    bot.push(worker("mkdir -p notes; touch notes/$IDYLL_CRITERION"))
    assert [passes(github, pull) for pull in candidates(bot)] == [True, True]


def test_a_candidate_that_conflicts_is_done_again(bot, github):
    bot.push(at_work())
    [old] = candidates(bot)
    bot.push({"text.list": "uno\ndos\n"})
    days(bot, github, 1)
    [new] = candidates(bot)
    assert new.number != old.number and passes(github, new) and not comments(github)


def test_a_failing_candidate_goes_back_with_the_output_and_is_given_up_if_that_doesnt_help(bot, github, tmp_path):
    files = {"IDEAL.md": ideal("run: sh check.sh", head=WORK), "PLANS.md": "- Write it\n"}
    check = {"check.sh": "if test -f text.list; then echo Stray list; exit 1; fi\n"}
    bot.push(files | check | worker(f"cat > {tmp_path}/brief-$IDYLL_TRY; {ADD}"))
    days(bot, github, 2)
    assert "Stray list" in (tmp_path / "brief-2").read_text() and not (tmp_path / "brief-4").exists()
    assert "couldn't make it pass" in candidates(bot, "closed")[0].body
    assert "Stray list" in (tmp_path / "brief-1").read_text()
    assert candidates(bot, "closed")[-1].title.startswith("Work on: Write it (")
    [comment] = comments(github)
    assert "Work on “Write it” is paused" in comment


def test_a_candidate_that_cant_be_measured_is_told_of_once_and_then_done_again(bot, github, tmp_path):
    jobs = MeasureJobs(bot)
    bot.push(at_work(f"cat > {tmp_path}/brief; {ADD}"))
    days(bot, github, 1)
    [old] = candidates(bot)
    [comment] = comments(github)
    assert f"PR {old.number} can't be checked" in comment and "The steward is waiting." in bot.status.body
    jobs.fails = lambda commits: old.sha in commits
    days(bot, github, 3)
    [new] = candidates(bot)
    assert new != old and passes(github, new) and comments(github) == [comment]
    assert "its `measure` job kept failing" in (tmp_path / "brief").read_text()


def test_it_doesnt_claim_to_be_at_work_while_the_default_branch_cant_be_measured(bot, github):
    MeasureJobs(bot, lambda commits: True)
    bot.push(at_work())
    assert "The steward is waiting. The default branch hasn't been measured" in bot.status.body


def test_an_open_ended_target_is_worked_on_only_within_the_days_jobs(bot, github, tmp_path, monkeypatch):
    monkeypatch.setattr(daily_jobs, "MOST_JOBS_A_DAY", 1)
    goal = {"IDEAL.md": ideal(COUNT.replace(">= 5", "maximize"), head=WORK)}
    bot.push(at_work(f"echo >> {tmp_path}/runs; {ADD}", budget=1) | goal)
    bot.run()
    assert (tmp_path / "runs").read_text() == "\n" and "It goes on tomorrow." in bot.status.body
    days(bot, github, 1)
    assert (tmp_path / "runs").read_text() == "\n\n" and len(candidates(bot, "all")) == 1


@pytest.mark.parametrize("why", ["advise", "assigned", "world"])
def test_nothing_starts_where_it_isnt_wanted(bot, github, why):
    bot.push(at_work(head="steward: advise"))
    if why == "assigned":
        task(github).assignees.append("owner")
        bot.push(at_work())
    if why == "world":
        bot.push({"IDEAL.md": ideal("measure: latest of weight; target: <= 78", head=WORK)})
    assert not candidates(bot, "all")


@pytest.mark.parametrize("command", ["cat notes/{}", "cat notes/{}; target: >= 0"])
def test_under_strict_checks_the_broken_commands_are_mended_in_one_candidate(bot, github, command):
    gaps = [f"run: {command.format(name)}" for name in ("c1", "c2", "c3")]
    script = "mkdir -p notes; echo 1 > notes/$IDYLL_CRITERION; echo Write a note"
    bot.push({"IDEAL.md": ideal(*gaps, head=f"{WORK}\nchecks: strict")} | worker(script))
    days(bot, github, 2)
    assert [passes(github, pull) for pull in candidates(bot, "all")] == [True]


def test_a_broken_command_is_mended_though_the_candidates_that_it_holds_leave_no_room(bot, github, monkeypatch):
    monkeypatch.setattr(turns, "MOST_CANDIDATES", 1)
    goal = ideal("run: test -f notes/c1", "run: cat notes/c2", head=f"{WORK}\nchecks: strict")
    bot.push({"IDEAL.md": goal} | worker("mkdir -p notes; echo 1 > notes/$IDYLL_CRITERION; echo Write a note"))
    days(bot, github, 1)
    assert [passes(github, pull) for pull in candidates(bot, "all")] == [True]


def within(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def test_a_candidate_is_held_for_one_idylls_criterion_and_not_for_its_namesake(bot, github):
    strict = {"a/IDEAL.md": ideal("run: cat ../notes/c1 missing", head="checks: strict")}
    bot.push({"IDEAL.md": ideal("run: test -f notes/c1", head=WORK)} | worker("mkdir notes; touch notes/c1") | strict)
    [pull] = candidates(bot)
    gates = json.loads(github.read("tables/gates.json", "idyll/ledger"))
    assert gates[str(pull.number)]["held_for"] == ["task:a:c1"]


def test_a_finished_candidate_is_still_the_stewards_after_its_goal_moves(bot, github):
    bot.push(within("a", at_work()))
    [old] = candidates(bot)
    bot.push(move(github, "a", "b"))
    days(bot, github, 1)
    assert candidates(bot, "all") == [old] and passes(github, old)
    bot.push({"b/text.list": "uno\ndos\n"})
    days(bot, github, 1)
    [new] = candidates(bot)
    assert new.number != old.number and passes(github, new)


def test_work_goes_on_after_the_goal_of_an_unfinished_candidate_moves(bot, github, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(daily_jobs, "MOST_JOBS_A_DAY", 1)
        bot.push(within("a", at_work(budget=2)))
    bot.push(move(github, "a", "b"))
    days(bot, github, 1)
    [pull] = candidates(bot)
    assert passes(github, pull) and not comments(github)
    github.merge(pull)
    assert len(github.read("b/text.list").split()) == 5


def test_asking_to_revise_a_candidate_that_a_move_left_behind_says_what_to_do(bot, github):
    bot.push(within("a", counting()))
    bot.say("/idyll work")
    [pull] = candidates(bot)
    bot.push(move(github, "a", "b"))
    assert "Merge the default branch into this pull request" in bot.say("/idyll work", on=pull)
