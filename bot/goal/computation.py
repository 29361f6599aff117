"""Reads the value of a `measure:` line. Arithmetic stays in the field's text, since only the records can split it."""

import re
from dataclasses import replace

from bot.core.errors import IdyllError, nearest
from bot.core.idyll import STREAKS, Measure
from bot.goal.target import read_target
from bot.goal.values import days_in, plain_value, read_date, read_days, unquoted

MAX_CHARS = 300
STATISTICS = ("latest", "mean", "median", "sum", "min", "max", "change", "rate", "days", "distinct", *STREAKS)
_SYNONYMS = {"average": "mean", "avg": "mean", "total": "sum", "minimum": "min", "maximum": "max"}
_SYNONYMS |= {"current streak": "streak"}
_PERCENTILE = re.compile(r"p(?:100|[1-9]\d?(?:\.\d{1,3})?)")
_STATISTIC_OF = re.compile(r"(?P<statistic>(?:longest |current )?(?P<weekly>weekly )?[\w.]+) of (?P<rest>.+)", re.I)
_WAYS = "sum|mean|min|max|average|avg|total|minimum|maximum"
_WEEKLY = re.compile(rf"weekly (?:count$|(?P<way>{_WAYS}|days) of )", re.I)
_DAILY = re.compile(rf"daily (?:count$|(?P<way>{_WAYS}) of )", re.I)
# "count over the last 7 days", "sum of km this month" and "count since 1 June 2027".
_OVER = re.compile(r"(?P<computation>.+) over (?:the )?(?:last |past )?(?P<span>.+)", re.I)
_THIS = re.compile(r"(?P<computation>.+?),? (?:(?:so far|in|over|for) )?this (?P<period>week|month|year)", re.I)
_SINCE = re.compile(r"(?P<computation>.+?),? since (?P<date>[^*/+]*\d[\w ,./-]*)", re.I)
# The end of "streak of steps >= 10000".
_THRESHOLD = re.compile(r"(?P<subject>.+?)(?P<threshold> ?[<>=≤≥]=? ?[-\d$€£].*| at (?:least|most) [-\d$€£].*)", re.I)
# The stars in "(a)*(b)*(c)", which Markdown would take for emphasis.
_STAR_AFTER_BRACKET = re.compile(r"(?<=\))\*(?=[\w(])")


def read_computation(markdown: str) -> Measure | None:
    """Return the computation that a line's value states, or None if it is worded in any other way."""
    text = plain_value(_STAR_AFTER_BRACKET.sub(" * ", markdown))
    if len(text) > MAX_CHARS:
        return None
    window = _find_window(text)
    over = _OVER.fullmatch(text)
    if not window and over and re.match(r"[-\d]", over["span"]):
        return None  # "over 5 runs" is no window, and no part of a field's name either.
    if not window:
        return _read_statistic(text)
    if earlier := _find_window(window["computation"]):
        if _read_statistic(earlier["computation"]):
            raise IdyllError(f"`{text}` has two windows. Keep one of `over`, `this` and `since`.")
        return None
    measure = _read_statistic(window["computation"])
    if not measure:
        return None
    return _with_window(measure, window)


def _find_window(text: str) -> re.Match[str] | None:
    over = _OVER.fullmatch(text)
    if over and days_in(over["span"]) is not None:
        return over
    return _THIS.fullmatch(text) or _SINCE.fullmatch(text)


def _with_window(measure: Measure, window: re.Match[str]) -> Measure:
    if window.re is _SINCE:
        return replace(measure, since=read_date(window["date"]))
    if window.re is _THIS:
        period = window["period"].lower()
        if measure.weekly and period == "week":
            raise IdyllError("A weekly measure takes several weeks. Leave out `weekly`, or write `over 4 weeks`.")
        return replace(measure, period=period)
    days = read_days(window["span"])
    if days == 0:
        raise IdyllError("A window of 0 days holds nothing. Write `over 1 day` for today alone.")
    if measure.weekly and days < 7:
        raise IdyllError("This window holds no whole week. Leave out `weekly`, or write `over 4 weeks`.")
    return replace(measure, window=days)


def _read_statistic(text: str) -> Measure | None:
    if text.lower() == "count":
        return Measure("count")
    match = _STATISTIC_OF.fullmatch(text)
    if not match:
        return None
    statistic = _canonical(match["statistic"].lower().replace("weekly ", ""))
    is_known = statistic in STATISTICS or _PERCENTILE.fullmatch(statistic)
    if not is_known or (match["weekly"] and statistic not in STREAKS):
        return None
    rest = match["rest"]
    threshold = None
    if statistic in ("days", *STREAKS) and (comparison := _THRESHOLD.fullmatch(rest)) and unquoted(rest) == rest:
        rest = comparison["subject"]
        threshold = read_target(comparison["threshold"].strip())
        if threshold.high is not None:
            raise IdyllError(f"`{statistic}` takes only an amount to reach, as in `{statistic} of steps >= 8000`.")
    weekly, rest = _take_grouping(_WEEKLY, rest)
    daily, rest = _take_grouping(_DAILY, rest)
    if match["weekly"] and not weekly:
        weekly = "sum"
    if (statistic == "distinct" and (daily or weekly)) or (statistic == "days" and weekly):
        return None
    if threshold and threshold.per not in ("", _step(weekly)):
        raise IdyllError(f"`{threshold.text}` isn't for a {_step(weekly)}. Leave out its period.")
    return Measure(statistic, _read_field(rest), daily, weekly=weekly, threshold=threshold)


def _step(weekly: str) -> str:
    if weekly:
        return "week"
    return "day"


def _take_grouping(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    """Return the way to make one reading of a day or a week, and the rest. A count is the sum of no field."""
    match = pattern.match(text)
    if not match:
        return "", text
    return _canonical(match["way"] or "sum"), text[match.end() :]


def _read_field(text: str) -> str:
    if text[:1] in text[1:-1]:  # In `"a" * "b"`, the outer quotes are no pair.
        return text
    return unquoted(text)


def _canonical(word: str) -> str:
    return _SYNONYMS.get(word.lower(), word.lower())


def why_not_computed(text: str) -> str:
    """Return what the report says of a `measure:` line that is no computation."""
    example = _similar_computation(text)
    return f"`measure: {text}` isn't a computation, so it is left to the judge. A computation reads like `{example}`."


def _similar_computation(text: str) -> str:
    words, _, rest = text.partition(" of ")
    words = words.lower()
    if percentile := re.fullmatch(r"([1-9]\d?)(?:st|nd|rd|th)? percentile", words):
        return f"p{percentile[1]} of {rest}"
    if rest and re.fullmatch(rf"weekly (?:{_WAYS})|daily (?:{_WAYS})", words):
        return f"mean of {text}"
    if distinct := re.fullmatch(r"(?:count |number |of )*(?:distinct|unique) (?:of )?+(?!daily|weekly)(.+)", text):
        return f"distinct of {distinct[1]}"
    if rest and words not in STATISTICS and (statistic := nearest(words, STATISTICS, 0.7)):
        return f"{statistic} of {rest}"
    first, _, field = text.partition(" ")
    if field and not rest and _canonical(first) in STATISTICS and not re.match(r"over|this|since|\d", field):
        return f"{_canonical(first)} of {field}"
    if first == "count":
        return "count over 7 days"
    return "mean of weight over 7 days"
