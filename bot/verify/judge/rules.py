"""What the judge is told of the owner's rules. Where there are none, it is told nothing."""

from collections.abc import Iterable, Sequence

from bot.core.rules import WrittenRule

MOST_RULES = 30
INTRODUCTION = "The goal's owner has adopted these rules for judging. They set the standard, and are no evidence:"


def rules_on(criterion_id: str, rules: Iterable[WrittenRule]) -> tuple[str, ...]:
    """Return the words of the rules that bear on a criterion."""
    return tuple(rule.words for rule in rules if rule.guides_judge_on(criterion_id))[-MOST_RULES:]


def with_rules(rules: Sequence[str], question: str) -> str:
    """Put the rules in front of the end of the prompt."""
    if not rules:
        return question
    return "\n".join([INTRODUCTION, *(f"- {rule}" for rule in rules), question])
