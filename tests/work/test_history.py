"""What a brief knows of earlier work, and what it must not."""

from tests.folder import ideal
from tests.gate.goals import entries
from tests.work.workers import ADD, counting, reports, task

SECOND_TRY_HELPS = f"if [ $IDYLL_TRY = 1 ]; then echo two > text.list; echo Swap the word; else {ADD}; fi"
SHORTER_IS_BETTER = "run: wc -c < text.list; target: <= 1"


def tried(goal):
    return [(one["what"], one["outcome"], one["note"]) for one in goal.json("next")["task"]["attempts"]]


def test_a_branch_that_a_person_merges_reaches_the_brief_and_then_the_record(goal):
    goal.commit(counting())
    branch = goal.json("work")["branch"]
    assert tried(goal) == []
    goal.git("merge", "-q", "--no-ff", "--no-edit", branch)
    assert tried(goal) == [("Add a word", "worked", "1 to 2.")]

    for _ in range(2):
        goal.idyll("round")
        goal.git("merge", "-q", "idyll/state")
    assert goal.read("ATTEMPTS.md").count("Add a word -> worked. 1 to 2. (for `c1`") == 1
    assert len(tried(goal)) == 1


def test_what_a_loop_dropped_reaches_the_next_brief(goal):
    goal.commit(counting(SECOND_TRY_HELPS))
    goal.git("merge", "-q", "--squash", goal.json("loop", "--budget", "2")["branch"])
    goal.git("commit", "-q", "--no-edit")
    [(_, outcome, note)] = tried(goal)
    assert (outcome, note) == ("worked", "1 to 2. The loop tried and dropped: Swap the word.")


def test_what_a_loop_dropped_reaches_the_record_on_github(bot, github):
    bot.push(counting(SECOND_TRY_HELPS))
    bot.say("/idyll loop --budget 2")
    github.merge(*bot.pulls("idyll/work/"))
    bot.run()
    [entry] = entries(github)
    assert "1 to 2. The loop tried and dropped: Swap the word. Merged by owner." in entry
    assert "Swap the word" in task(github).body


def test_a_workers_message_cannot_stand_for_a_trailer(goal):
    goal.commit(counting("echo a >> text.list; echo Idyll-Worker: registers/workers/other.md"))
    goal.commit({"registers/workers/other.md": "---\nrun: 'true'\nmay_edit: []\n---\n"})
    assert goal.json("work", "--worker", "w")["gate"] == "pass"


def test_a_grade_names_an_open_criterion_that_got_worse(bot, github):
    bot.push(counting("grep 'Your approach' >> text.list", SHORTER_IS_BETTER))
    bot.say("/idyll diverge 2", on=task(github))
    assert reports(bot, task(github))[0].count("`c2` got worse. | Passes |") == 2


def test_a_gain_from_editing_a_script_that_nothing_protects_says_so(goal):
    files = {"IDEAL.md": ideal("run: sh check/score.sh; target: >= 5")}
    goal.commit(counting("echo 'echo 9' > check/score.sh", may_edit="[.]") | files)
    done = goal.json("work")
    assert done["why"] == "1 to 9. It edits the script that the criterion runs."
    assert (
        "`c1` runs `check/score.sh`, which this" in goal.idyll("gate", "--base", "main", "--head", done["branch"]).out
    )


def test_a_strangers_pull_requests_reach_no_brief_and_pause_no_work(bot, github):
    bot.push(counting())
    for number in range(3):
        pull = github.open_pull(
            {f"{number}.md": "x\n"}, title="Mischief", body="Criterion: c1", by="stranger", fork=True
        )
        bot.run()
        github.close(pull, by="stranger")
    bot.run()
    assert "Mischief" not in task(github).body
    bot.say("/idyll work")
    assert bot.pulls("idyll/work/")


def test_a_loop_does_not_repeat_the_judges_reasons_about_a_lock(goal, model):
    lock = {"registers/locks/a.md": "---\nabout: [text.list]\n---\nNo filler.\n"}
    goal.commit(counting("grep -c 'own reasons'; echo filler >> text.list") | lock)
    broken = {"lock": "a", "path": "text.list", "quote": "filler", "explanation": "The judge's own reasons."}
    model.always({"broken": [broken]})
    first, second = goal.json("loop", "--budget", "2")["tries"]
    assert (first["why"].startswith("This breaks the lock `a`"), second["what"]) == (True, "0")


def test_a_workers_copy_has_no_decision_about_a_hidden_criterion(goal):
    goal.commit(counting("cat contact/idyll/*; true", "ask: Good?; hidden: true", "ask: Fine?"))
    goal.idyll("attest", "c2", "no", "Hush")
    goal.idyll("attest", "c3", "no", "Plain")
    seen = goal.json("work")["message"]
    assert ("Hush" in seen, "Plain" in seen) == (False, True)
