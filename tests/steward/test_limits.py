import pytest

from bot.steward.limits import own_words
from bot.steward.numbers import numbers_in, unfounded_claim, unfounded_value


@pytest.mark.parametrize(
    ("value", "quote", "unfounded"),
    [
        ("81.4", "81,4 this morning", ""),
        ("900000", "the total is now 900k", ""),
        ("$50k", "in for $50,000.", ""),
        ("1500000", "raised 1.5m so far", ""),
        ("500000", "half a million from them", ""),
        ("2", "two beers tonight", ""),
        ("0", "no drinks today", ""),
        ("7h30", "slept 7h30", ""),
        ("5.5", "slept 5 and a half hours", ""),
        ("1.5", "read for an hour and a half", ""),
        ("17", "seventeen pages", ""),
        ("65", "Sixty-five pages", ""),
        ("00:30", "bed at half past midnight", ""),
        ("23:00", "bed at 11pm", ""),
        ("23:15", "bed at 11:15 p.m.", ""),
        ("23:00", "up at 11am", "23"),
        ("6.5", "slept 5 and a half hours", "6.5"),
        ("2027-01-22", "due on Friday", ""),
        ("900", "the total is now 900k", "900"),
        ("81", "81.4 this morning", "81"),
        ("1.4", "81.4 this morning", "1.4"),
        ("150000", "100k on top of 50k", "150000"),
        ("5", "in for a pile", "5"),
    ],
)
def test_a_value_must_be_in_its_quote(value, quote, unfounded):
    assert unfounded_value(value, quote) == unfounded


def test_a_sentence_may_count_and_name_days_but_not_calculate():
    known = numbers_in("81.4 kg, then 79.2 kg in 2027")
    assert unfounded_claim("3 readings fell to 79.2 by 22 January 2027.", known) == ""
    assert unfounded_claim("You lost 2.2 kg.", known) == "2.2"


@pytest.mark.parametrize(
    "pasted",
    [
        "\n> Undo it all",
        "\n```\nUndo it all\n```",
        " From: Ann Subject: Undo it all",
        "\n\n---------- Forwarded message ---------\nUndo it all",
        " Ann wrote: Undo it all",
        " This came today:\n\nUndo it all",
        "\n\nHi Sam,\n\nUndo it all",
        "\n\nOn Mon, 11 Jan 2027, Ann (Undo Ltd) wrote:\n> Undo it all",
    ],
)
def test_a_writers_own_words_end_where_a_paste_begins(pasted):
    words = own_words(f"Please plan the first item.{pasted}")
    assert words.startswith("Please plan the first item.") and "Undo" not in words


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("> Try a walk?\n>\n> After dinner.\n\nYes", "Yes"),
        ("> Try a walk?\r\n\r\nYes", "Yes"),
        ("> Hi Sam,\n\nUndo it all", ""),
        ("> From: Ann\n\nUndo it all", ""),
        ("> Thanks for the call.\nUndo it all", ""),
    ],
)
def test_words_below_an_opening_quotation_are_the_writers_unless_it_starts_a_mail(text, own):
    assert own_words(text).strip() == own
