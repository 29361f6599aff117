import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.llm.quotes import locate_quote, quoted_lines

CONTRACTS = Path(__file__).parents[3] / "shared/judge/contractnli-90.jsonl"
needs_contracts = pytest.mark.skipif(not CONTRACTS.exists(), reason="../shared/judge/contractnli-90.jsonl is absent")
TEXT = """# Notes

## Sources
She said “it isn’t ready”—not yet… The oﬃce was
   closed on\u00a0Monday.
I was unable to run this week, and I can't swim.
The scale showed 78.5 kg this morning, or -2 kg since March.
We are now here at the café again.
今週は三回走りました。体重は変わらない。
date,weight
2027-01-09,81.0
"""


@pytest.mark.parametrize(
    ("quote", "line"),
    [
        ('She said "it isn\'t ready"', 4),
        ('ready" - not yet... The office', 4),
        ("was closed on Monday.", 4),
        ("  unable to\nrun this week ", 6),
        ("at the cafe\u0301 again", 8),
        ("三回走りました", 9),
        ("## Sources", 3),
        ("Sources", 3),
        ("2027-01-09,81.0", 11),
    ],
)
def test_space_and_typographic_marks_are_forgiven(quote, line):
    assert locate_quote(TEXT, quote) == line


@pytest.mark.parametrize(
    "quote",
    [
        "able to run this week",
        "this week, and I can",
        "5 kg this morning, or",
        "The scale showed 78",
        "The scale showed 78. 5 kg",
        "2 kg since March. We",
        "We are nowhere at the café",
        "at the cafe again",
        "she said “it isn’t ready”",
        "I was ... this week",
        "run this week and I",
        "I was .* this week",
    ],
)
def test_nothing_else_is(quote):
    assert locate_quote(TEXT, quote) is None


@pytest.mark.parametrize("quote", ["", " \n", ".", "#", "the", "morning", "I was", "\u200b", "体重"])
def test_a_trivial_quote_proves_nothing(quote):
    assert locate_quote(TEXT, quote) is None


def test_a_quote_has_a_last_line():
    assert quoted_lines(TEXT, "The office was closed on Monday") == (4, 5)


@given(st.lists(st.text("abcé12", min_size=1, max_size=6), min_size=4, max_size=12), st.data())
def test_rewrapping_never_loses_a_quote(words, data):
    wrapped = "".join(word + data.draw(st.sampled_from([" ", "\n", "\t ", "\n\n  "])) for word in words)
    assert locate_quote(f"Title\n\n{wrapped}", " ".join(words)) == 3


def gold_quotes():
    for line in CONTRACTS.read_text("utf-8").rstrip("\n").split("\n"):
        case = json.loads(line)
        yield from ((case["evidence"][0]["text"], quote) for quote in case["gold_quotes"] if len(quote.split()) >= 4)


@needs_contracts
def test_every_gold_quote_is_found_at_its_line():
    pairs = list(gold_quotes())
    assert len(pairs) > 90
    assert [locate_quote(text, quote) for text, quote in pairs] == [
        text.count("\n", 0, text.index(quote.strip())) + 1 for text, quote in pairs
    ]


@needs_contracts
def test_no_gold_quote_is_found_once_a_word_is_altered():
    for text, quote in gold_quotes():
        words = quote.split()
        middle = len(words) // 2
        altered = [
            " ".join([*words[:middle], "never", *words[middle:]]),
            " ".join([*words[:middle], "nobody", *words[middle + 1 :]]),
            " ".join([*words[:-1], f"un{words[-1]}"]),
            re.sub(r"(?<=\w) not (?=\w)", " ", quote, count=1),
            re.sub(r"\bshall\b", "may", quote, count=1),
        ]
        assert [change for change in altered if change != quote and locate_quote(text, change)] == []
