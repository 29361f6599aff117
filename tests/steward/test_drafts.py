"""What the steward writes unasked survives other people's edits, passes the gate, and stays closed once closed."""

from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights
from tests.steward.replies import thought

ADVISE = "steward: advise"
STATE = "idyll/state"
STEP = {"text": "Clear the cupboard"}
NOTES = {f"contact/2027-01-0{day}.md": f"Ate crisps at midnight on day {day}.\n" for day in (4, 5, 6)}
LESSON = {"text": "You eat late.", "evidence": [{"path": path, "quote": text.strip()} for path, text in NOTES.items()]}


def triaging(request):
    """Plan each item that is shown as untriaged."""
    items = [number for number in (1, 2) if f"Item {number}:" in request.text]
    return thought(triage=[{"item": item, "decision": "plan", "why": "It helps."} for item in items])(request)


def gate_of(bot, github):
    return [status.state for status in github.statuses if status.sha == bot.standing.sha][-1]


def test_steps_and_lessons_outlast_a_persons_lines_in_the_same_place(bot, github, model):
    model.script(thought(new_steps=[STEP], lessons=[LESSON]))
    model.always(thought())
    bot.push(weight_goal(head=ADVISE) | NOTES | {"PLANS.md": "- [ ] Buy a scale\n"})
    bot.push({"PLANS.md": "- [ ] Buy a scale\n- [ ] Walk\n", "MEMORY.md": "Mine.\n"})
    assert github.read("PLANS.md", STATE) == "- [ ] Buy a scale\n- [ ] Walk\n- [ ] Clear the cupboard\n"
    assert github.read("MEMORY.md", STATE).startswith("Mine.\n- 2027-01-10 You eat late.")


def test_what_was_closed_doesnt_come_back(bot, github, model):
    triage = {"item": 1, "decision": "plan", "why": "It helps."}
    model.script(thought(triage=[triage], new_steps=[STEP], lessons=[LESSON]))
    model.always(thought(new_steps=[STEP], lessons=[LESSON], next_step="Keep it up."))
    bot.push(weight_goal(head=ADVISE) | NOTES | {"INBOX.md": "1. Buy a scale\n"})
    bot.say("Thanks!")
    github.close(bot.standing.number)
    bot.run()
    assert len(model.requests) == 2 and not bot.pulls()
    bot.push(weights(d10=77))
    assert bot.pulls() and github.read("PLANS.md", STATE) is github.read("MEMORY.md", STATE) is None


def test_an_item_that_waits_on_a_protected_branch_is_triaged_once_it_is_merged(bot, github, model):
    model.always(triaging)
    bot.push(weight_goal(head=ADVISE))
    github.protected = True
    bot.say("/idyll send . Buy a scale")
    assert "hasn't caught up" not in bot.status.body
    github.merge(bot.pulls("idyll/inbox")[0])
    bot.run()
    assert "planned" in github.read("INBOX.md", STATE)


def test_a_reading_that_is_bad_news_passes_the_gate(bot, github, model):
    model.always(thought())
    bot.push({"IDEAL.md": ideal(WEIGHT, head=ADVISE), **weights(d09=77)})
    model.script(thought("log weight=82.5", new_steps=[STEP]))
    bot.push({"contact/diary.md": "The scale said 82.5 today.\n"})
    assert any(path.startswith("contact/2027") for path in github.files(STATE))
    assert gate_of(bot, github) == "success"


def test_its_steps_stay_its_own_when_the_idyll_moves(bot, github, model):
    goal = weight_goal(head=ADVISE)
    model.script(thought(new_steps=[STEP]))
    model.always(thought())
    bot.push({f"a/{path}": text for path, text in goal.items()})
    bot.push({f"a/{path}": None for path in goal} | {f"b/{path}": text for path, text in goal.items()})
    assert "Step 1 (yours): Clear the cupboard" in model.requests[-1].text
    assert "Clear the cupboard" in github.read("b/PLANS.md", STATE)


def test_a_hidden_criterion_reaches_it_by_no_note_step_or_error(bot, model):
    model.always(thought())
    hidden = "measure: count; from: contact/held/; target: >= 9; hidden: yes"
    bot.push(weight_goal(hidden, head=ADVISE) | {"PLANS.md": "- [ ] Mysterious step (for `c2`)\n  - Mysterious too\n"})
    bot.push({"contact/held/2027-01-09.md": "A Mysterious note.\n", "contact/diary.md": "A plain note.\n"})
    model.script(thought("why nothing"))
    bot.say("Why is that?")
    assert "thrown away" in model.requests[-1].text and "A plain note." in model.requests[1].text
    lines = [line for request in model.requests for line in request.text.split("\n")]
    assert [line for line in lines if any(word in line for word in ("Mysterious", "held/", "c2`"))] == []


def test_a_tick_on_the_default_branch_leaves_no_conflict_beside_a_persons_commit(bot, github, model):
    model.script(thought(new_steps=[{"text": "Clear the cupboard"}]))
    model.always(thought())
    bot.push(weight_goal(head="steward: advise") | {"PLANS.md": "- [ ] Buy a scale\n"})
    github.push_to(bot.standing, {"STATE.md": github.read("STATE.md", "idyll/state") + "\nMy own line.\n"}, "owner")
    github.close(next(issue for issue in github.issues if "Buy a scale" in issue.title).number)
    bot.run()
    bot.push(weights(d10=77))
    github.merge(bot.standing)
    assert github.read("PLANS.md") == "- [x] Buy a scale\n- [ ] Clear the cupboard\n"
    assert "My own line." in github.read("STATE.md")


def test_a_tick_that_waits_in_the_inbox_holds_up_no_record(bot, github, model):
    model.script(thought(new_steps=[STEP]))
    model.always(thought())
    bot.push(weight_goal(head=ADVISE) | {"PLANS.md": "- [ ] Buy a scale\n"})
    github.protected = True
    github.close(next(issue for issue in github.issues if "Buy a scale" in issue.title).number)
    bot.say("/idyll log weight=77")
    github.merge(bot.standing)
    bot.run()
    github.merge(*bot.pulls("idyll/inbox"))
    assert github.read("PLANS.md") == "- [x] Buy a scale\n- [ ] Clear the cupboard\n"
