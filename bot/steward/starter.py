"""Tell a person's own words from the examples that the blank starter goal comes with."""

import re
from dataclasses import replace

from bot.core.idyll import Idyll
from bot.core.saving import saved_as_before
from bot.core.scope import Scope
from bot.core.text import decode
from bot.goal.example import EXAMPLE_CRITERION, has_only_the_example
from bot.goal.parse import parse_idyll
from bot.llm.quotes import UNSPACED

EXAMPLE_SENTENCE = "I know where I am going, and I can tell from the evidence whether I am getting closer."
_INSTRUCTIONS = r"<!--\nName the goal above\.(?s:.*?)-->"
_EXAMPLES = re.compile(rf"(?:{_INSTRUCTIONS}|{re.escape(EXAMPLE_SENTENCE)}|{re.escape(EXAMPLE_CRITERION)})\s*")
_TITLE_WORD = re.compile(rf"(?i)[{UNSPACED}]{{2}}|\b(?!(?:my|our|the|goals?|plans?|project|20\d\d)\b)\w+")
"""A word that says something of the goal. Two characters count as one in a script with no spaces."""
_SHORTEST_WISH = 3


def lacks_criteria(idyll: Idyll) -> bool:
    """Return whether the goal has no criteria, or only the starter's example."""
    return not idyll.criteria or has_only_the_example(idyll)


def has_paragraph(idyll: Idyll) -> bool:
    """Return whether the person has said what they want: below the headings, or in a title that is more than a name."""
    lines = idyll.prose.replace(EXAMPLE_SENTENCE, "").split("\n")
    title = next((line for line in lines if line.startswith("# ")), "")
    is_wish = len(_TITLE_WORD.findall(title)) >= _SHORTEST_WISH
    return is_wish or any(re.search(r"\w", line) and not re.match(r"#+ ", line) for line in lines)


def without_examples(data: bytes, scope: Scope) -> tuple[bytes, Scope]:
    """Return the content of IDEAL.md without what is left of the starter's text, and the scope of that goal."""
    path = scope.idyll.path()
    text, count = _EXAMPLES.subn("", decode(data))
    if not count:
        return data, scope
    text = text.rstrip() + "\n"
    saved = saved_as_before(scope.snapshot.with_changes({path: data}), path, text)
    return saved, replace(scope, idyll=parse_idyll(text, scope.idyll.folder))
