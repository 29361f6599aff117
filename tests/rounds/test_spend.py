"""The status shows what the model has cost, and showing it costs no write."""

from math import ceil

from tests.folder import ideal
from tests.judge.essay import ESSAY


def test_the_status_shows_the_last_days_spend_and_a_quiet_day_writes_nothing(bot, github, model):
    bot.push({"IDEAL.md": ideal("from: essay.md"), "essay.md": ESSAY})
    sentence = f"On 10 January 2027, the model used {ceil(model.billed):,} of the day's 500,000 tokens."
    assert sentence in bot.status.body
    assert sentence in bot.say("/idyll status")

    for days in (0, 1):
        github.advance(days=days)
        github.forget()
        bot.run()
        assert github.writes == []

    model.requests.clear()
    bot.push({"essay.md": ESSAY + "\nMore words.\n"})
    assert f"On 11 January 2027, the model used {ceil(model.billed):,} of" in bot.status.body
