"""Tell from a heading, a label or a key whether what stands under it happened, or is only intended."""

import re
from enum import IntEnum
from functools import lru_cache


class Standing(IntEnum):
    """How far some lines are from being a record of what happened."""

    HAPPENED = 0
    GOAL = 1
    """People write both their aims and their results under such a title."""
    PLAN = 2
    """Only a ticked box there has happened."""
    LATER = 3
    """Nothing there belongs to the note's day."""


_GOAL = r"goals?|targets?|aims|objectives|ziele?|objectifs?|objetivos?|metas|agenda|schedule"
_PLAN = r"plan(?:s|ned|ning)?|to ?dos?(?: list)?|scheduled|intentions?|geplant|prévu"
_LATER = (
    r"tomorrow|tmrw|next (?:week|month|year|time|session|workout|day|up|\w+day)|up next|upcoming|coming up"
    r"|someday|wish ?list|forecast|demain|domani|amanhã|明日|明天"
)
_TITLES = {
    Standing.LATER: re.compile(rf"(?:(?:\w+ ){{0,2}}(?:for|pour) |(?:{_GOAL}|{_PLAN}) )?(?:{_LATER})(?: \w+){{0,4}}"),
    Standing.PLAN: re.compile(
        rf"(?:\w+ ){{0,3}}(?:{_PLAN})(?: (?:for|of) .*| today| this \w+)?|planned(?: \w+){{1,2}}|.*\d planned"
    ),
    Standing.GOAL: re.compile(rf"(?:\w+ ){{0,3}}(?:{_GOAL})(?: (?:for|of) .*| today| this \w+| \d{{4}})?"),
}
_RESULT = re.compile(r"\b(?:actuals?|done|did|results?|achieved|completed|log|review|progress|vs|met|hit)\b")
_WORD = re.compile(r"[^\W_]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(1 << 12)
def standing_of(title: str) -> Standing | None:
    """Return what a title such as `Tomorrow's plan`, `dailyGoals` or `Done` says, or None if it says nothing."""
    if len(title) > 80:
        return None
    words = " ".join(_WORD.findall(_CAMEL_CASE.sub(" ", title).lower()))
    if words.startswith(("no ", "change of ", "changed ")):
        return None
    if _RESULT.search(words):
        return Standing.HAPPENED
    for standing, pattern in _TITLES.items():
        if pattern.fullmatch(words):
            return standing
    return None
