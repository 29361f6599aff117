"""Reports a person's mistake, with its place and its fix. Anything else that is raised is a bug."""

from collections.abc import Iterable


class IdyllError(Exception):
    """Something that a person can put right. `message` says what is wrong and what to do, in whole sentences."""

    def __init__(self, message: str, path: str = "", line: int | None = None) -> None:
        super().__init__(_with_place(message, path, line))
        self.message = message
        self.path = path
        self.line = line


def _with_place(message: str, path: str, line: int | None) -> str:
    if line:
        return f"{path}:{line}: {message}"
    if path:
        return f"{path}: {message}"
    return message


def nearest(word: str, options: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the option that `word` most likely misspells, ignoring case, or None if none is close."""
    from difflib import get_close_matches

    by_folded_name = {option.casefold(): option for option in options}
    matches = get_close_matches(word.casefold()[:200], by_folded_name, n=1, cutoff=cutoff)
    if not matches:
        return None
    return by_folded_name[matches[0]]


def did_you_mean(word: str, options: Iterable[str]) -> str:
    """Return a suggestion to append to an error, with its leading space, or '' if no option is close."""
    if match := nearest(word, options):
        return f" Did you mean `{match}`?"
    return ""
