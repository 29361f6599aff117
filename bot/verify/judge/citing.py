"""Find the judge's quotes in the evidence."""

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.result import Citation
from bot.core.text import one_line
from bot.llm.quotes import cite_quote
from bot.verify.judge.evidence import Evidence

MAX_QUOTE_CHARS = 400


def confirm(evidence: Evidence, folder: str, path: str, quote: str) -> Citation | None:
    """Check a quote as the model gave it, perhaps with a path from the idyll's folder. Return None if it is false."""
    try:
        if path not in evidence.parts:
            path = paths.resolve(folder, path)
    except IdyllError:
        return None
    if not cite(evidence, path, quote):
        return None
    return cite(evidence, path, _shorten_quote(evidence, path, quote))


def cite(evidence: Evidence, path: str, quote: str) -> Citation | None:
    """Find the quote in the evidence. Return None if it isn't there."""
    if path not in evidence.parts:
        return None
    try:
        return cite_quote(path, evidence.text_in_place(path), quote)
    except IdyllError:  # The file turned out not to be text.
        return None


def _shorten_quote(evidence: Evidence, path: str, quote: str) -> str:
    """Cut a long quote to its first words, as long as they alone lead to the same line."""
    whole = one_line(quote)
    if len(whole) <= MAX_QUOTE_CHARS:
        return whole
    short = whole[:MAX_QUOTE_CHARS].rsplit(" ", 1)[0]
    if _first_line(evidence, path, short) == _first_line(evidence, path, whole):
        return short
    return whole


def _first_line(evidence: Evidence, path: str, quote: str) -> int | None:
    if citation := cite(evidence, path, quote):
        return citation.line
    return None
