"""Lists an idyll's verdicts. A remark that several of them make is said once, below the list."""

import re
from collections.abc import Mapping

from bot.core.doc import Code, Doc, Items, Line, Mark, Strong
from bot.core.result import Report
from bot.core.text import listing
from bot.render.report import citation_links

SHORTEST_REMARK = 30
"""A shorter sentence is quicker to read again than to look up."""
SENTENCE_BREAK = re.compile(r"(?<=[.?!]) (?=[A-Z])")


def verdict_list(report: Report) -> Doc:
    sentences = {criterion.id: SENTENCE_BREAK.split(result.explanation) for criterion, result in report}
    shared = _shared_remarks(sentences)
    lines: list[Line] = []
    for criterion, result in report:
        own = "".join(f" {sentence}" for sentence in sentences[criterion.id] if sentence not in shared)
        name = (Mark(result.verdict), f" {criterion.title} (", Code(criterion.id), "): ")
        lines.append((*name, Strong(f"{result.verdict.words.capitalize()}."), own, *citation_links(result.citations)))
    return [Items(lines), *(f"{_whom(ids, report)}: {remark}" for remark, ids in shared.items())]


def _shared_remarks(sentences: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """Return the sentences that stand in several verdicts, each with the ids of their criteria."""
    ids: dict[str, list[str]] = {}
    for criterion_id, own in sentences.items():
        for sentence in dict.fromkeys(own):
            ids.setdefault(sentence, []).append(criterion_id)
    return {sentence: sharers for sentence, sharers in ids.items() if len(sharers) > 1 and _stands_alone(sentence)}


def _stands_alone(sentence: str) -> bool:
    """Return whether a sentence is worth moving, and leaves no quote or code span open where it stood."""
    is_whole = sentence.count("`") % 2 == 0 and sentence.count("“") == sentence.count("”")
    return is_whole and len(sentence) >= SHORTEST_REMARK


def _whom(ids: list[str], report: Report) -> str:
    if len(ids) == len(report.results):
        return "For each of them"
    return f"For {listing([f'`{criterion_id}`' for criterion_id in ids], most=len(ids))}"
