"""A branch that was checked during an outage of the model gets its verdict afterwards."""

from tests.fakes.model import BAD, verdict
from tests.folder import ideal


def test_it_is_judged_once_the_model_is_back_and_then_left_alone(bot, github, model):
    bot.push({"IDEAL.md": ideal("from: essay.md"), "essay.md": "The river rises in the north.\n"})
    model.always(BAD["refusal"])
    tip = github.push({"essay.md": "The river runs to the sea.\n"}, branch="draft")
    bot.run()
    assert bot.checks(tip) == {"idyll: c1": "skipped"}
    github.forget()
    bot.run()
    assert [str(write) for write in github.writes if "ledger" not in write.path] == []

    model.always(lambda request: verdict("satisfied"))
    bot.run()
    assert bot.checks(tip) == {"idyll: c1": "success"}
    github.forget()
    bot.run()
    assert github.writes == []
