"""Finds the sentences of some prose that a draft adds or rewrites."""

import re
from collections.abc import Iterator

from bot.core.markdown import blocks, read_page
from bot.core.snapshot import Snapshot
from bot.locks.pins import holds

_SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]*_]*\s+(?=[^\sa-z])|[。！？][」』）]*\s*""")
"""The end of a sentence and the space after it, as in `rain.” The`, but not in `e.g. this` or `3.5`."""
_ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|No|Fig|vs|cf|e\.g|i\.e|pp?)|\b[A-Z])\.\s+\Z")
"""A full stop that ends no sentence, as in `Dr. Who` or `J. Smith`."""


def new_sentences(base: Snapshot, draft: Snapshot, path: str, text: str) -> list[str]:
    """Return the sentences of `text`, which is all or part of the draft's file, that the base's file lacks."""
    sentences = dict.fromkeys(_sentences(read_page(text, path).body))
    return [sentence for sentence in sentences if not holds(base, path, sentence) and holds(draft, path, sentence)]


def _sentences(markdown: str) -> Iterator[str]:
    """Yield the sentences of paragraphs, lists and quotations. Headings, tables and code have none."""
    in_paragraph = False
    for token in blocks(markdown):
        if in_paragraph:
            yield from _split(" ".join(token.content.split()))
        in_paragraph = token.type == "paragraph_open"


def _split(paragraph: str) -> Iterator[str]:
    start = 0
    for ending in _SENTENCE_END.finditer(paragraph):
        if not _ABBREVIATION.search(paragraph, max(start, ending.start() - 5), ending.end()):
            yield paragraph[start : ending.end()].strip()
            start = ending.end()
    if rest := paragraph[start:].strip():
        yield rest
