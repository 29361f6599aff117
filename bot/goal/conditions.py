"""Reads the value of a `where:` line."""

import re

from bot.core.errors import IdyllError
from bot.core.idyll import Condition
from bot.goal.values import plain_value, read_days, read_list, unquoted

MAX_CHARS = 300
_OPERATOR_SYNONYMS = {
    "==": "=",
    "is": "=",
    "≠": "!=",
    "<>": "!=",
    "is not": "!=",
    "≤": "<=",
    "=<": "<=",
    "≥": ">=",
    "=>": ">=",
}
_CLEAR_OPERATOR = re.compile(r" (?:is )?(older than|newer than|contains) |(==|!=|<>|<=|>=|=<|=>|[=<>≠≤≥])", re.I)
# These are tried second, because names and values hold the same words: "time in bed > 7".
_SHORT_WORD_OPERATOR = re.compile(r" (?:is (?=in .*,))?(in|is not|is) ", re.I)
_NEGATED_OPERATOR = re.compile(r" not (?:in|contains) ", re.I)
# The " and km >" in "status = done and km > 5".
_SECOND_CONDITION = re.compile(r" (?:and|or|&&|\|\|) [^=<>]{1,60}[=<>≠≤≥]|, [^=<>,]{1,60}[=<>≠≤≥]", re.I)
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"')
_EXAMPLES = "`status = active`, `km > 5`, `note contains rain`, `stage in offer, signed` or `date older than 14 days`"


def read_condition(markdown: str) -> Condition:
    """Read the value of a `where:` line, such as "km > 5"."""
    text = " ".join(markdown.split())
    if re.fullmatch(r"`[^`]+`", text) or "\\" in text or "&" in text:
        text = plain_value(text)  # Markdown hides the operator: `km > 5`, km \> 5 or km &gt; 5.
    # Quoted text is masked, so that no operator is found in it.
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text[:MAX_CHARS])
    match = _CLEAR_OPERATOR.search(masked) or _SHORT_WORD_OPERATOR.search(masked)
    if not match:
        raise _not_a_condition_error(text)
    field = text[: match.start()].strip().removesuffix(" is")
    value = text[match.end() :].strip()
    if not field or not value or _NEGATED_OPERATOR.search(masked[: match.end() + len("in ")]):
        raise _not_a_condition_error(text)
    if _SECOND_CONDITION.search(value):
        raise IdyllError(f"`{text}` holds several conditions. Give each its own `where:` line, or use `in a, b`.")
    written_operator = "".join(match.groups("")).lower()
    operator = _OPERATOR_SYNONYMS.get(written_operator, written_operator)
    # `plain_value` drops one closing full stop. Adding one keeps the value's own, as in "Acme Inc."
    operands = tuple(unquoted(plain_value(f"{operand}.")) for operand in _operands(operator, value))
    return Condition(unquoted(plain_value(field)), operator, operands)


def _operands(operator: str, value: str) -> list[str]:
    if operator.endswith("than"):
        days = read_days(plain_value(value))
        return [str(days)]
    if operator == "in":
        without_parentheses = re.sub(r"^\((.*)\)$", r"\1", value)
        return read_list(without_parentheses)
    return [value]


def _not_a_condition_error(text: str) -> IdyllError:
    return IdyllError(f"`{text}` isn't a condition. Write it like {_EXAMPLES}.")
