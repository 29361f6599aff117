"""Catches mistyped procedure lines, which would otherwise be read as prose, and lines that have no effect."""

import re
from collections.abc import Iterable, Iterator

from bot.core.errors import IdyllError, nearest
from bot.goal.inline import plain
from bot.goal.lines import KEYS, MARGIN_KEYS, METHODS, RECORD_KEYS, Line
from bot.goal.target import is_one_sided_target
from bot.goal.values import plain_value
from bot.goal.written import WrittenCriterion

_METHODS_USING: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(RECORD_KEYS, ("measure",)),
    "unit": ("measure", "run"),
    "fresh": ("measure", "ask"),
    "timeout": ("run",),
    "reads": ("run",),
    "noise": ("run",),
    "ratchet": ("measure", "run"),
}
# Ordinary words that happen to be spelled much like a key.
_NOT_TYPOS = {"rate", "rates", "gate", "task", "ideal", "ideally", "measured"}
_NOT_TYPOS |= {"project", "here", "when", "update", "runs", "skips", "ski", "sip"}
_NOT_TYPOS |= {"ready", "readers", "leads", "heads", "roads", "threads", "spreads"}
_SYNONYMS = {
    "read": "reads",
    "data": "from",
    "source": "from",
    "file": "from",
    "filter": "where",
    "except": "skip",
    "off": "skip",
    "deadline": "by",
    "due": "by",
    "goal": "target",
    "threshold": "target",
    "command": "run",
    "cmd": "run",
}
_REPEATABLE_KEYS = {"where", "from", "protect", "reads", "skip"}
# The key in "target <= 78", "where status = open" or "hidden true".
_KEY_WITHOUT_COLON = re.compile(
    r"(?i:target)(?= ?(?:[<>=≤≥]|at least|under|between))|where(?= \w[\w ]{0,40}[!<>=])|hidden(?= true$)"
)


def check_keys(criterion: WrittenCriterion, method: str, path: str) -> Iterator[str]:
    """Yield a warning for each of a criterion's lines that is mistyped or has no effect.

    Beside real procedure lines a typo is an error, because reading past it could change the verdict.
    """
    keys = {line.key for line in criterion.lines if line.key in KEYS}
    not_wanted_again = keys - _REPEATABLE_KEYS
    for line in criterion.lines:
        place = f"{path}:{line.number}"
        intended = _intended_key(line.key)
        if _has_no_effect(line, method):
            methods = " or ".join(f"`{name}:`" for name in _METHODS_USING[line.key])
            yield f"{place}: `{line.key}:` has no effect here. It goes with {methods}."
        elif intended and intended not in not_wanted_again:
            message = f"`{line.key}:` isn't a procedure line. Did you mean `{intended}:`? If it is prose, reword it."
            surely_typo = line.key not in _SYNONYMS and (line.lower_case or method != "judge")
            if surely_typo and keys and not criterion.in_table:
                raise IdyllError(message, path, line.number)
            if surely_typo or line.lower_case or (intended == "target" and method == "run"):
                yield f"{place}: {message}"
        elif margin_key := _mistyped_margin_key(line, method):
            yield f"{place}: `{line.key}:` isn't a procedure line. Did you mean `{margin_key}:`?"
        elif method == "run" and "target" not in keys and _reads_like_target(line):
            yield f"{place}: `{line.key}:` isn't checked, so only the exit code counts. Did you mean `target:`?"
    if criterion.has_method:
        _check_colons(criterion, not_wanted_again, path)


def stray_method_warnings(lines: Iterable[Line], criterion_lines: set[int], path: str) -> Iterator[str]:
    """Yield a warning for each method's line that stands outside every criterion, and so is never checked."""
    for line in lines:
        if line.lower_case and line.key in METHODS and line.number not in criterion_lines:
            fix = "Move it under one in the criteria section."
            yield f"{path}:{line.number}: This `{line.key}:` line belongs to no criterion. {fix}"


def _has_no_effect(line: Line, method: str) -> bool:
    return line.key in _METHODS_USING and method != "judge" and method not in _METHODS_USING[line.key]


def _mistyped_margin_key(line: Line, method: str) -> str | None:
    if method not in ("measure", "run") or line.key in (*KEYS, *MARGIN_KEYS):
        return None
    return nearest(line.key, MARGIN_KEYS, 0.79)


def _reads_like_target(line: Line) -> bool:
    return line.key not in KEYS and is_one_sided_target(plain_value(line.value))


def _check_colons(criterion: WrittenCriterion, not_wanted_again: set[str], path: str) -> None:
    """Raise if some of the criterion's prose is a procedure line that lacks its colon."""
    for markdown in criterion.prose:
        text = plain(markdown)
        match = _KEY_WITHOUT_COLON.match(text)
        if not match:
            continue
        key = match[0].lower()
        if key not in not_wanted_again:
            value = text[len(key) :].strip()
            raise IdyllError(f"A colon is missing. Write `{key}: {value}`.", path, criterion.line)


def misspells(word: str, key: str) -> bool:
    return word not in _SYNONYMS and _intended_key(word) == key


def _intended_key(word: str) -> str | None:
    """Return the key that `word` is a synonym or a misspelling of, if any."""
    if word in KEYS or word in _NOT_TYPOS or len(word) < 3:
        return None
    if word in _SYNONYMS:
        return _SYNONYMS[word]
    for key in KEYS:
        if sorted(key) == sorted(word):
            return key
    return nearest(word, KEYS, 0.79)
