"""The answer to `consult`."""

from typing import Any

from bot.core.doc import Doc, Strong
from bot.core.text import plural
from bot.render.report import evidence
from bot.steward.consult import MAX_QUOTES, CitedAnswer


def answered(answer: CitedAnswer) -> Doc:
    unfound = f"{plural(answer.unfound, 'quote')} that the model gave couldn't be found in the files."
    if not answer.citations:
        why = f"{unfound} So its answer isn't shown." if answer.unfound else "The model found nothing to quote."
        return [(Strong("The folder doesn't say."), f" {why}")]
    caution = f"{unfound} Trust only what is quoted." if answer.unfound else ""
    return [answer.text, evidence(answer.citations, MAX_QUOTES), caution]


def answer_data(answer: CitedAnswer) -> dict[str, Any]:
    quotes = [{"path": c.path, "line": c.line, "end_line": c.end, "quote": c.quote} for c in answer.citations]
    return {"answer": answer.text or None, "evidence": quotes, "unfound": answer.unfound}
