from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import IdyllError
from bot.core.idyll import Target
from bot.core.quantity import Quantity, parse_quantity, show, show_against_target
from bot.core.units import canonical_unit, convert


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("78 Kilos", "78", "kg"), ("−3,5", "-3.5", ""), ("1e-3", "0.001", ""), ("1,918", "1918", ""), ("1.918", "1.918", ""),
        ("0,125", "0.125", ""), ("1.234,5 €", "1234.5", "€"), ("-$5", "-5", "$"), ("$2M", "2000000", "$"), ("99 %", "99", "%"),
        ("7h30m", "7.5", "h"), ("7h30", "7.5", "h"), ("0m1.2s", "0.02", "min"), ("1:30:00", "1.5", "h"), ("5:30 /km", "5.5", "min/km"),
        ("5'6\"", "5.5", "ft"), ("12 st 7 lb", "12.5", "st"), ("10k steps", "10000", "steps"), ("500 words", "500", "words"),
    ],
)  # fmt: skip
def test_parse(text, value, unit):
    assert parse_quantity(text) == Quantity(Decimal(value), unit)


@pytest.mark.parametrize(
    "text", ["", "soon", "3 of 4", "1.2.3", "2027-01-01", "5 6", "5 kg 3 km", "nan", "1e999", "9" * 100, "12,34,5"]
)
def test_what_is_not_one_number(text):
    assert parse_quantity(text) is None


def test_a_bare_clock_is_ambiguous():
    with pytest.raises(IdyllError, match="`7:30 h` or `7:30 min`"):
        parse_quantity("7:30")


def test_convert():
    assert convert(parse_quantity("7h20m").value, "h", "minutes") == 440
    assert convert(Decimal(90), "m", "h") == Decimal("1.5")
    assert convert(Decimal(90), "m", "km") == Decimal("0.09")
    assert convert(Decimal(1), "$", "€") is convert(Decimal(1), "kg", "pages") is None
    assert canonical_unit("LBS.") == "lb"


@pytest.mark.parametrize(
    ("value", "unit", "shown"),
    [
        ("81.200", "kg", "81.2 kg"),
        ("1918", "", "1,918"),
        ("-5.5", "$", "-$5.50"),
        ("99", "%", "99%"),
        ("0.0012345", "", "0.00123"),
        ("2E+6", "", "2,000,000"),
    ],
)
def test_show(value, unit, shown):
    assert show(Decimal(value), unit) == shown


def test_against():
    most = Target("", high=Decimal(78))
    assert show_against_target(Decimal("81.2"), "kg", most) == "81.2 kg, 3.2 above the target of 78"
    assert show_against_target(Decimal("78.0004"), "kg", most) == "78.0004 kg, 0.0004 above the target of 78"
    assert (
        show_against_target(Decimal(2), "", Target("", high=Decimal(2), strict=True)) == "2, and the target is under 2"
    )


@given(st.decimals(-100, 100, places=3), st.decimals(-1, 1, places=8), st.booleans())
def test_rounding_never_turns_a_miss_into_a_hit(bound, offset, strict):
    target = Target("", high=bound, strict=strict)
    shown = show_against_target(bound + offset / 100, "", target).partition(", ")[0]
    assert target.holds(Decimal(shown)) == target.holds(bound + offset / 100)
