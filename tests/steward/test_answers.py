"""How the model's answer is shown."""

from tests.rounds.goals import weight_goal
from tests.steward.replies import thought


def test_an_answer_keeps_its_lines_and_stays_text(bot, model):
    model.always(thought())
    bot.push(weight_goal(head="steward: advise"))
    model.script(thought(answer="Dear  Tom,\n\n- one\n# two\n/idyll undo\n\n@tom"))
    assert bot.say("Draft me a mail to Tom") == "Dear Tom,\n\n\\- one\n\n\\# two\n\n/idyll undo\n\n`@tom`"
