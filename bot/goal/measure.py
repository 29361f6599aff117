"""Reads the values of `measure:` and `where:` lines."""

import re

from bot.core.errors import IdyllError, nearest
from bot.core.idyll import Condition, Measure
from bot.goal.values import days_in, plain_value, read_days, read_list, unquoted

MAX_CHARS = 300
STATISTICS = ("latest", "mean", "sum", "min", "max", "change", "rate", "days", "streak")
_STATISTIC_SYNONYMS = {"average": "mean", "avg": "mean", "total": "sum", "minimum": "min", "maximum": "max"}
# "mean of weight" or "max of daily sum of km".
_STATISTIC_OF_FIELD = re.compile(
    r"(?P<statistic>\w+) of (?:daily (?P<daily>sum|mean|min|max|average|avg|total|minimum|maximum) of )?(?P<field>.+)",
    re.I,
)
# "count over the last 7 days".
_WITH_WINDOW = re.compile(r"(?P<computation>.+) over (?:the )?(?:last |past )?(?P<span>.+)", re.I)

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


def read_computation(text: str) -> Measure | None:
    """Return the computation that `text` states, or None if it is worded in any other way."""
    if len(text) > MAX_CHARS:
        return None
    window = None
    if match := _WITH_WINDOW.fullmatch(text):
        if days_in(match["span"]) is not None:
            text = match["computation"]
            window = read_days(match["span"])
        elif re.match(r"[-\d]", match["span"]):  # "over 5 runs" is no window, and no part of a field's name either.
            return None
    measure = _read_statistic(text, window)
    if measure and window == 0:
        raise IdyllError("A window of 0 days holds nothing. Write `over 1 day` for today alone.")
    return measure


def _read_statistic(text: str, window: int | None) -> Measure | None:
    if text.lower() == "count":
        return Measure("count", window=window)
    match = _STATISTIC_OF_FIELD.fullmatch(text)
    if not match:
        return None
    statistic = _canonical_statistic(match["statistic"])
    if statistic not in STATISTICS:
        return None
    daily = _canonical_statistic(match["daily"] or "")
    return Measure(statistic, unquoted(match["field"]), daily, window)


def _canonical_statistic(word: str) -> str:
    return _STATISTIC_SYNONYMS.get(word.lower(), word.lower())


def why_not_computed(text: str) -> str:
    """Return what the report says of a `measure:` line that is no computation."""
    example = _similar_computation(text)
    return f"`measure: {text}` isn't a computation, so it is left to the judge. A computation reads like `{example}`."


def _similar_computation(text: str) -> str:
    first_word, _, rest = text.partition(" ")
    may_be_typo = rest.startswith("of ") and first_word.lower() not in STATISTICS
    if may_be_typo:
        statistic = nearest(first_word, STATISTICS, 0.7)
        if statistic:
            return f"{statistic} {rest}"
    if first_word == "count":
        return "count over 7 days"
    return "mean of weight over 7 days"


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
