"""Procedure lines that were meant and would otherwise be read as prose, and lines that have no effect."""

import re
from collections.abc import Iterable, Iterator

from bot.core.errors import IdyllError, nearest
from bot.goal.inline import plain
from bot.goal.lines import KEYS, METHODS, RECORD_KEYS, Line
from bot.goal.target import is_bound
from bot.goal.values import words
from bot.goal.written import WrittenCriterion

_USED_BY: dict[str, tuple[str, ...]] = dict.fromkeys(RECORD_KEYS, ("measure",))
_USED_BY |= {"unit": ("measure", "run"), "fresh": ("measure", "ask"), "timeout": ("run",)}
_WORDS = {"rate", "rates", "gate", "task", "ideal", "ideally", "measured", "project", "here", "when", "update", "runs"}
_MEANT = {"data": "from", "source": "from", "file": "from", "filter": "where", "deadline": "by", "due": "by"}
_MEANT |= {"goal": "target", "threshold": "target", "command": "run", "cmd": "run"}
_REPEATABLE = {"where", "from", "protect"}
_NO_COLON = re.compile(
    r"(?i:target)(?= ?(?:[<>=≤≥]|at least|under|between))|where(?= \w[\w ]{0,40}[!<>=])|hidden(?= true$)"
)


def check_keys(entry: WrittenCriterion, method: str, path: str) -> Iterator[str]:
    """Warnings. Beside real procedure lines a slip is an error, because reading past it could change the verdict."""
    real = {line.key for line in entry.lines if line.key in KEYS}
    for line in entry.lines:
        place, guess = f"{path}:{line.number}", _guess(line.key)
        if line.key in _USED_BY and method not in (*_USED_BY[line.key], "judge"):
            users = " or ".join(f"`{user}:`" for user in _USED_BY[line.key])
            yield f"{place}: `{line.key}:` has no effect here. It goes with {users}."
        elif guess and guess not in real - _REPEATABLE:
            message = f"`{line.key}:` isn't a procedure line. Did you mean `{guess}:`? If it is prose, reword it."
            certain = line.key not in _MEANT and (line.lower_case or method != "judge")
            if real and certain and not entry.row:
                raise IdyllError(message, path, line.number)
            if line.lower_case or certain or (guess == "target" and method == "run"):
                yield f"{place}: {message}"
        elif method == "run" and "target" not in real and line.key not in KEYS and is_bound(words(line.value)):
            yield f"{place}: `{line.key}:` isn't checked, so only the exit code counts. Did you mean `target:`?"
    if entry.has_method:
        _check_colons(entry, real, path)


def _check_colons(entry: WrittenCriterion, real: set[str], path: str) -> None:
    for text in (plain(piece) for piece in entry.body if isinstance(piece, str)):
        if (found := _NO_COLON.match(text)) and (key := found[0].lower()) not in real - _REPEATABLE:
            raise IdyllError(f"A colon is missing. Write `{key}: {text[len(key) :].strip()}`.", path, entry.line)


def strays(pieces: Iterable[Line | str], taken: set[int], path: str) -> Iterator[str]:
    """A warning for each command or computation that stands outside every criterion, and so is never checked."""
    for line in pieces:
        if isinstance(line, Line) and line.lower_case and line.key in METHODS and line.number not in taken:
            fix = "Move it under one in the criteria section."
            yield f"{path}:{line.number}: This `{line.key}:` line belongs to no criterion. {fix}"


def _guess(word: str) -> str | None:
    if word in KEYS or word in _WORDS or len(word) < 3:
        return None
    shuffled = next((key for key in KEYS if sorted(key) == sorted(word)), None)
    return _MEANT.get(word) or shuffled or nearest(word, KEYS, 0.79)
