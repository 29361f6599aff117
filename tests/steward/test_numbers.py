"""A value may be written in any of the ways that people say it, and in no other."""

import pytest

from bot.steward.numbers import numbers_in, unfounded_claim, unfounded_value


@pytest.mark.parametrize(
    ("quote", "held", "not_held"),
    [
        ("Ran a 5k today", "5 5km 5000", "50"),
        ("did 10K before work", "10km", "10"),
        ("walked 10k steps", "10000", "10"),
        ("the race raised $50k", "50000", "50"),
        ("Tom is in for 50k", "50000", "50"),
        ("Tom is in for two hundred thousand", "200000 200k", "2 200 100000"),
        ("A hundred and twenty-five pages", "125", "100 25"),
        ("two thousand five hundred steps", "2500", "2000 500"),
        ("twenty-five grand, or three hundred million", "25000 300000000", "25 5000 300"),
        ("eighty-one point four", "81.4", "81 4"),
        ("sixty sixteen", "60 16", "66 76"),
        ("paid a 200 euro fee", "200", "1200"),
        ("今朝は８１．４キロ，昨日は８２，８３", "81.4 ８１．４ 82 83", "81 82.83 ８０"),
        ("１，５００円", "1500", "500"),
        ("وزني اليوم ٨١٫٤", "81.4", "81 4"),
        ("Tom gibt 1,5 Mio. Euro", "1500000", "1.5 15000000"),
        ("no drinks today", "0", "1"),
        ("I had no time to weigh myself", "", "0"),
        ("No, 77 not 79", "77", "0"),
        ("balance is -200 now", "-200", "200"),
        ("balance: −$200, then $-300", "-200 -$200 -300", "200 300"),
        ("200 overdrawn", "-200 200", "-300"),
        ("- 81.4, and 80-82 all week", "81.4 80 82", "81"),
    ],
)
def test_what_a_quote_holds(quote, held, not_held):
    assert [value for value in held.split() if unfounded_value(value, quote)] == []
    assert [value for value in not_held.split() if not unfounded_value(value, quote)] == []


def test_a_sentence_may_put_a_sign_in_words():
    assert unfounded_claim("You are 200 overdrawn.", numbers_in("balance: -200")) == ""
    assert unfounded_claim("You are ３００ overdrawn.", numbers_in("balance: -200")) == "300"
