"""Keeps the words that the judge finds fault with out of a proposed lock, so that they can still be mended."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

from bot.core import paths
from bot.core.result import Citation, Result
from bot.core.snapshot import Snapshot
from bot.locks.lock import Passage


def without_flawed(
    passages: Sequence[Passage], folder: str, files: Snapshot, results: Iterable[Result]
) -> list[Passage]:
    """Return the passages of which no open finding quotes any part. The results are those of `files`."""
    citations = [flaw.citation for result in results for flaw in result.findings if flaw.citation]
    return [passage for passage in passages if not _is_quoted(passage, folder, files, citations)]


def _is_quoted(passage: Passage, folder: str, files: Snapshot, citations: Sequence[Citation]) -> bool:
    path = paths.resolve(folder, passage.path)
    quotes = [_letters(citation.quote) for citation in citations if citation.path == path]
    if not quotes:
        return False
    text = _letters(files.text(path))
    words = _letters(passage.text)
    for quote in quotes:
        for start in _starts(text, quote):
            # Any copy of the words that fits in this stretch shares at least one letter with the quote.
            if words in text[max(start - len(words) + 1, 0) : start + len(quote) + len(words) - 1]:
                return True
    return False


def _starts(text: str, quote: str) -> Iterable[int]:
    start = text.find(quote)
    while quote and start >= 0:
        yield start
        start = text.find(quote, start + 1)


def _letters(text: str) -> str:
    """Return only the letters and digits, since a quote may differ from its source in white space and marks."""
    return "".join(filter(str.isalnum, normalize("NFKC", text)))
