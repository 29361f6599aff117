"""`where:` compares text as text, amounts as amounts and lists as lists."""

import pytest

from tests.records.measuring import check, measured, table


def count(where):
    return f"measure: count; where: {where}; target: >= 2"


def column(name, *cells):
    return table(f"row\t{name}", *(f"{row}\t{cell}" for row, cell in enumerate(cells, 1)))


@pytest.mark.parametrize(
    ("where", "cells", "expected"),
    [
        ("release = 1.10", ["1.1", "1.2", "1.10"], 1),
        ("python = 3.1", ["3.9", "3.10", "3.1"], 1),
        ("python != 3.10", ["3.9", "3.10", "3.1"], 2),
        ("zip = 01234", ["1234", "01234"], 1),
        ("version = 2", ["2", "2.0", "2.1"], 2),
        ("stars = 5", ["5.0", "5", "4.5"], 2),
        ("price = 12.50", ["12.5", "3"], 1),
        ("paid = 12.5", ["12.50", "3.00"], 1),
        ("tags = gym", ["gym, legs", "arms;gym", "#legs #gym", "['gym', 'a']", "gymnastics"], 4),
        ("tags != gym", ["gym, legs", "arms"], 1),
        ("did = gym", ["gym", "gym, legs", "arms, gym"], 3),
        ("tags = legs, gym", ["gym, legs", "gym"], 1),
        ("payee = Shop, Inc", ["Shop, Inc", "Baker"], 1),
        ("grade = A", ["A", "A-", "A+", "A"], 2),
        ("size = 1", ["1,000", "1"], 1),
    ],
)
def test_what_a_condition_keeps(where, cells, expected):
    check(count(where), column(where.split()[0], *cells), expected)


@pytest.mark.parametrize("cell", ["run.", "Runs", "running", "rún", "run, slowly"])
def test_a_cell_that_nearly_has_the_value_is_a_doubt(cell):
    files = column("type", "run", cell, "swim")
    check(count("type = run"), files, f"`{cell}` at contact/log.csv:3 is nearly `run`.")
    check(count("type = run") + "; treat: similar values as matches", files, 2)
    check(count("type != run") + "; treat: similar values as matches", files, 1)
    check(count("type = run") + "; treat: similar values as written", files, 1)


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("kind = Restaurants", "No record has ever had `kind` `Restaurants`."),
        ("kind in Rent, Cafe", "No record has ever had `kind` `Cafe`."),
        ("kind contains cafe", "No record has ever had `cafe` in `kind`."),
        ("kind != Cafe", ""),
        ("kind = blank", ""),
        ("kind = rent", ""),
    ],
)
def test_a_value_that_no_record_has_is_said(where, said):
    explanation = measured(count(where), column("kind", "Eating out", "Rent")).explanation
    assert explanation.partition(". ")[2] == said
