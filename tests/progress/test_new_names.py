"""A new name is told from a new thing."""

import pytest

from bot.core.snapshot import Blob
from bot.goal.parse import parse_idyll
from bot.progress.renames import moved_folders, retitled


def goal(*criteria):
    return "# A goal\n\n## Acceptance criteria\n\n" + "\n\n".join(f"### {criterion}" for criterion in criteria) + "\n"


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Fast\n- run: ./time\n- target: < 3", "Quick\n- run: ./time\n- target: < 2", True),
        ("Fast\n- run: ./time", "Small\n- run: ./size", False),
        ("Clear\nA stranger can follow the argument.", "Plain\nA stranger can follow the argument.", True),
        ("It is clear\n- from: essay.md", "It is short\n- from: essay.md", False),
        ("The argumnet is easy to follow", "The argument is easy to follow", True),
        ("Chapter 1 is finished and edited", "Chapter 2 is finished and edited", False),
    ],
)
def test_a_criterion_is_the_same_if_it_asks_about_the_same(old, new, same):
    assert bool(retitled(parse_idyll(goal(old), "."), parse_idyll(goal(new), "."))) == same


def test_a_folder_is_followed_only_where_there_is_no_doubt():
    one, edited, other = (Blob.of(goal(*titles)) for titles in (["A", "B"], ["A", "C"], ["D"]))
    assert moved_folders({"a": one}, {"b": edited, "c": other}) == {"a": "b"}
    assert moved_folders({"a": one}, {"c": other}) == {}
    assert moved_folders({"a": one, "b": one}, {"x/b": one, "x/a": one}) == {"a": "x/a", "b": "x/b"}
    assert moved_folders({"a": one}, {"b": one, "c": one}) == {}
