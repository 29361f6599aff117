"""A draft gets better one finding at a time, and the bot can tell."""

import re

from bot.progress.attempts import read_attempts
from tests.fakes.findings import earlier_findings, finds, follow_up
from tests.fakes.model import BAD
from tests.folder import ideal
from tests.work.workers import task, worker

FLAWS = {f"Studies show that claim {n} holds.": f"Claim {n} has no source." for n in range(1, 8)}
CLAIMS = list(FLAWS)
MEND_ONE = r"sed -i '0,/Studies show that/s//Lee (2020) found that/' essay.md; echo Cite a source"


def essay(*sentences):
    return {"essay.md": "# Walking\n\n" + "\n\n".join(sentences) + "\n"}


def draft(count, script=MEND_ONE):
    return {"IDEAL.md": ideal("from: essay.md")} | essay(*CLAIMS[:count]) | worker(script, may_edit="[essay.md]")


def ids(text):
    return re.findall(r"\(`([0-9a-f]{6})`\)", text)


def test_six_flaws_are_mended_one_at_a_time(bot, github, model):
    model.always(finds(FLAWS))
    bot.push(draft(6))
    first_ids = ids(task(github).body)
    assert len(set(first_ids)) == 6
    for step in range(1, 7):
        github.advance(days=1)
        bot.say("/idyll work")
        [pull] = bot.pulls("idyll/work")
        assert [status.state for status in github.statuses if status.sha == pull.sha][-1] == "success"
        asked = len(model.requests)
        github.merge(pull, delete_branch=True)
        bot.run()
        assert len(model.requests) == asked, "the gate has paid for the merge's judgement"
        status = bot.read(bot.status)
        assert "Stalled" not in status
        if step < 6:
            assert ids(task(github).body) == first_ids[step:]
            assert f"For “Criterion 1”: What should replace “{CLAIMS[step]}”?" in status
            assert f"Narrower than it was. Asked since {10 + step} January." in status
            assert not [path for path in github.files() if path.startswith("registers/locks/")]
    assert bot.checks()["idyll: c1"] == "success"
    github.merge(bot.standing)
    assert [attempt.outcome for attempt in read_attempts(github.read("ATTEMPTS.md"))] == ["worked"] * 6


def test_findings_are_shown_where_the_verdict_is_and_briefs_have_no_explanation(bot, github, model):
    model.always(finds(FLAWS))
    bot.push(draft(2))
    [check] = [check for check in github.checks if check.name == "idyll: c1"]
    assert [(note["start_line"], note["message"]) for note in check.annotations] == [
        (3, "Criterion 1: Claim 1 has no source."),
        (5, "Criterion 1: Claim 2 has no source."),
    ]
    assert ids(bot.say("/idyll why c1")) == ids(task(github).body)
    assert "Claim 2 has no source." in task(github).body
    assert "fall short" not in task(github).body


def test_a_finding_keeps_its_id_through_a_rewording_and_an_outage(bot, github, model):
    model.always(finds(FLAWS))
    bot.push(draft(1))
    first_ids = ids(task(github).body)
    reworded = "Research proves the first claim."
    model.always(lambda request: BAD["refusal"] if earlier_findings(request) else finds({}))
    bot.push(essay(reworded))
    assert (bot.checks()["idyll: c1"], task(github).state) == ("skipped", "open")

    github.advance(days=1)
    model.always(follow_up("narrowed", next="Which year?", path="essay.md", quote=reworded, problem="It has no year."))
    bot.run()
    assert bot.checks()["idyll: c1"] == "neutral", "a fresh satisfied is not enough"
    assert (ids(task(github).body), "It has no year." in task(github).body) == (first_ids, True)
    assert "Narrower than it was." in bot.status.body
    asked = len(model.requests)
    bot.push({"other.txt": "Something else.\n"})
    assert (len(model.requests), bot.checks()["idyll: c1"]) == (asked, "neutral")


def test_a_stall_is_the_same_findings_coming_back_and_ends_when_one_goes(bot, github, model):
    model.always(finds(FLAWS))
    bot.push(draft(2))
    for n in range(3):
        github.merge(github.open_pull(essay(*CLAIMS[:2], f"Filler {n}."), "Pad it", "Criterion: c1", branch=f"pad{n}"))
        bot.run()
    assert "Stalled" in bot.status.body
    bot.push(essay(CLAIMS[1]))
    assert "Stalled" not in bot.status.body
    assert "Stalled" not in task(github).body


def test_a_question_is_dated_from_when_the_criteria_before_it_made_way(bot, github, model):
    model.always(finds(FLAWS))
    bot.push(draft(1) | {"IDEAL.md": ideal("from: notes.md", "from: essay.md"), "notes.md": CLAIMS[6]})
    github.advance(days=4)
    bot.push({"notes.md": "The notes say enough to be quoted."})
    assert "Asked since 14 January." in bot.status.body


def test_the_gate_shows_both_lists_of_a_mixed_change(goal, model):
    model.always(finds(FLAWS))
    goal.commit(draft(2))
    goal.git("switch", "-qc", "candidate")
    goal.commit(essay(CLAIMS[1], CLAIMS[2]))
    [change] = goal.json("gate", "--base", "main")["changes"]
    lists = [[finding["problem"] for finding in change[name]] for name in ("resolved", "added")]
    assert lists == [["Claim 1 has no source."], ["Claim 3 has no source."]]
    text = goal.idyll("gate", "--base", "main").out
    assert "1 criterion is better in some places and worse in others." in text
    assert re.search(r"Resolved.*Claim 1 has.*Added.*Claim 3 has", text, re.S)
