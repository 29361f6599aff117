"""Tells the example criterion of the blank starter from a person's own."""

from bot.core.idyll import Idyll

EXAMPLE_CRITERION = """\
### I write down what happened at least once a week
- id: weekly-note
- measure: count over 7 days
- target: at least 1"""


def has_only_the_example(idyll: Idyll) -> bool:
    return [criterion.text.strip() for criterion in idyll.criteria] == [EXAMPLE_CRITERION]
