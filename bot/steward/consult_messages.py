"""The answer to `consult`."""

from typing import Any

from bot.core.doc import Doc, Items, Strong
from bot.core.text import one_line, plural
from bot.render.report import evidence
from bot.steward.consult import MAX_QUOTES, CitedAnswer


def answered(answer: CitedAnswer) -> Doc:
    unfound = f"{plural(answer.missing_quotes, 'quote')} that the model gave couldn't be found in the files."
    if not answer.text:
        why = "The model found nothing to quote."
        if answer.missing_quotes:
            why = f"{unfound} So its answer isn't shown."
        return [(Strong("The folder doesn't say."), f" {why}")]
    caution = ""
    if answer.missing_quotes:
        caution = f"{unfound} Trust only what is quoted."
    live = Items([f"From {name}: “{one_line(words, 300)}”" for name, words in answer.live_quotes])
    return [answer.text, evidence(answer.citations, MAX_QUOTES), live, caution]


def answer_data(answer: CitedAnswer) -> dict[str, Any]:
    quotes = [
        {"path": citation.path, "line": citation.line, "end_line": citation.end, "quote": citation.quote}
        for citation in answer.citations
    ]
    data: dict[str, Any] = {"answer": answer.text or None, "evidence": quotes, "unfound": answer.missing_quotes}
    if answer.live_quotes:
        data["live"] = [{"source": name, "quote": words} for name, words in answer.live_quotes]
    return data
