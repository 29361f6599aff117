"""What the steward does unasked: it thinks only about what is new, and what it writes waits for a merge."""

from tests.fakes.model import BAD
from tests.folder import ideal
from tests.rounds.goals import weight_goal, weights
from tests.steward.replies import new_words, thought

ADVISE = "steward: advise"
STATE = "idyll/state"
INBOX = {"INBOX.md": "1. Buy a better scale\n"}
NOTES = {f"contact/2027-01-0{day}.md": f"Ate crisps at midnight on day {day}.\n" for day in (4, 5, 6)}
SEEN = [{"path": path, "quote": text.strip()} for path, text in NOTES.items()]


def days(bot, github, count):
    for _ in range(count):
        github.advance(days=1)
        bot.run(github.events.schedule())


def test_it_thinks_only_about_what_is_new(bot, github, model):
    model.script(thought(wake_on="2027-01-13"))
    model.always(thought())
    bot.push(weight_goal(head=ADVISE))
    bot.push({"README.md": "Unrelated\n"})
    days(bot, github, 2)
    github.forget()
    bot.run()
    assert len(model.requests) == 1 and not github.writes and len(github.requests) <= 10

    days(bot, github, 2)
    assert len(model.requests) == 2 and "You asked to look again" in model.requests[-1].text
    bot.push(weights(d14=79.5))
    bot.push(INBOX)
    assert len(model.requests) == 4


def test_a_fact_opens_with_its_date_once(bot, model):
    texts = ["You ate late.", "On 6 January you ate late."]
    model.always(thought(facts=[{"date": "2027-01-06", "text": text, **SEEN[2]} for text in texts]))
    bot.push(weight_goal(head=ADVISE) | NOTES)
    assert "- 6 January: You ate late." in bot.status.body
    assert "- On 6 January you ate late." in bot.status.body


def test_plans_memory_and_triage_wait_in_the_standing_pull_request(bot, github, model):
    lesson = {"text": "You eat late on weekdays.", "evidence": SEEN, "rule": "Plan no late meals."}
    fact = {"date": "2027-01-06", "text": "You last ate late on 6 January.", **SEEN[2]}
    triage = {"item": 1, "decision": "plan", "why": "The old one drifts."}
    model.script(thought(new_steps=[{"text": "Clear the cupboard"}], lessons=[lesson], triage=[triage], facts=[fact]))
    model.always(thought())
    tip = github.push(weight_goal(head=ADVISE) | INBOX | NOTES)
    bot.run()
    assert github.tip() == tip and "You last ate late on 6 January." in bot.status.body
    assert any("Clear the cupboard" in issue.title for issue in github.issues)
    assert len(bot.pulls("idyll/rule")) == 1
    assert sum("You eat late on weekdays." in comment.body for comment in github.comments) == 1

    github.delete_branch("idyll/ledger")
    bot.push(weights(d10=77))
    assert "- [ ] Clear the cupboard" in github.read("PLANS.md", STATE)
    assert "You eat late on weekdays. Seen in contact/2027-01-04.md" in github.read("MEMORY.md", STATE)
    assert "planned 2027-01-10 by the steward: The old one drifts." in github.read("INBOX.md", STATE)
    assert "Clear the cupboard" in bot.standing.body
    assert [status.state for status in github.statuses if status.sha == bot.standing.sha][-1] == "success"

    github.close(bot.standing.number)
    model.always(thought(next_step="Keep it up."))
    bot.push(weights(d10=79))
    assert github.read("PLANS.md", STATE) is None


def test_it_drops_only_its_own_steps(bot, github, model):
    model.script(thought(new_steps=[{"text": "Clear the cupboard"}]))
    bot.push(weight_goal(head=ADVISE) | {"PLANS.md": "- [ ] Buy a scale\n"})
    model.script(thought(closed_steps=[{"number": 1, "outcome": "dropped"}]))
    model.script(thought(closed_steps=[{"number": 1, "outcome": "done"}, {"number": 2, "outcome": "dropped"}]))
    bot.push(weights(d10=79))
    assert "is the owner's" in model.requests[-1].text
    assert github.read("PLANS.md", STATE) == "- [x] Buy a scale\n"


def test_a_reading_from_a_pushed_note_counts_once_it_is_merged(bot, github, model):
    model.always(thought())
    bot.push(weight_goal(head=ADVISE) | {"contact/diary.md": "It said 90 last year.\n"})
    model.script(thought("log weight=77.5"))
    bot.push({"contact/diary.md": "It said 90 last year.\nThe scale said 77.5 today.\n"})
    assert model.requests[-1].files["contact/diary.md"] == "The scale said 77.5 today."
    assert bot.checks() == {"idyll: c1": "neutral"}

    github.merge(bot.standing)
    bot.run()
    assert bot.checks() == {"idyll: c1": "success"} and not new_words(model.requests[-1])


def test_a_field_that_a_note_has_is_not_read_again(bot, github, model):
    model.always(thought())
    bot.push({"IDEAL.md": ideal("measure: sum of km; target: >= 10", head=ADVISE)})
    model.script(thought("log km=6"))
    bot.push({"contact/2027-01-09.md": "km: 6\nA good run by the river.\n"})
    assert "code reads that already" in model.requests[-1].text
    assert not any("-0" in path for path in set(github.files(STATE)) - set(github.files()))


def test_it_can_call_an_experiment_unclear_and_never_better(bot, github, model):
    model.always(thought())
    bot.push(weight_goal(head=ADVISE) | NOTES)
    bot.say('/idyll try "No late food" --for c1 --until 2d')

    def grading(grade):
        def reply(request):
            key = request.text.partition("To grade, key `")[2].partition("`")[0]
            return thought(grades=[{"key": key, "grade": grade, "note": "You ate late.", "evidence": SEEN}])

        return reply

    model.script(grading("worked"), grading("unclear"))
    days(bot, github, 2)
    assert "can only keep code's grade" in model.requests[-1].text
    result = github.read("ATTEMPTS.md", STATE).splitlines()[-1]
    assert "2027-01-12 No late food -> unclear." in result and "You ate late." in result


def test_an_input_that_gets_no_usable_reply_is_given_up_on(bot, github, model):
    model.always(BAD["prose"])
    bot.push(weight_goal(head=ADVISE))
    days(bot, github, 5)
    assert len(model.requests) == 3 * 2 and "hasn't caught up" in bot.status.body


def test_it_sees_nothing_of_a_hidden_criterion(bot, model):
    model.always(thought())
    hidden = "run: sh secret/check.sh; hidden: yes; protect: secret/"
    bot.push(weight_goal(hidden, head=ADVISE) | {"secret/check.sh": "echo Mysterious; exit 1\n"})
    [request] = model.requests
    assert "`c1`" in request.text
    assert not any(word in request.text for word in ("secret", "Mysterious", "c2`"))


def test_triage_that_was_closed_unmerged_is_left_to_the_owner(bot, github, model):
    first, second = ({"item": number, "decision": "decline", "why": "No need."} for number in (1, 2))
    model.always(thought(triage=[first]))
    bot.push(weight_goal(head=ADVISE) | INBOX)
    github.close(bot.standing.number)
    model.always(thought(triage=[first, second]))
    inbox = INBOX["INBOX.md"] + "2. Buy new shoes\n"
    bot.push({"INBOX.md": inbox})
    assert github.read("INBOX.md", STATE) == f"{inbox}   - declined 2027-01-10 by the steward: No need.\n"
