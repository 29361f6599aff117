"""Turn a model's reply into an opinion that is small enough to cache, and check its quotes to give a result."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.result import Citation, Reason, Result, Verdict
from bot.core.text import one_line, plural
from bot.llm.quotes import quoted_lines
from bot.verify.judge.evidence import Evidence

REASONS = {
    Verdict.SATISFIED: Reason.MET,
    Verdict.NOT_SATISFIED: Reason.GAP,
    Verdict.NOT_VERIFIABLE: Reason.NO_EVIDENCE,
}
MAX_QUOTES = 8
MAX_QUOTES_CHECKED = 32
MAX_QUOTE_CHARS = 400


@dataclass(frozen=True)
class Opinion:
    """One model's answer on one criterion. It is stored in the cache by field name."""

    model: str
    verdict: Verdict
    explanation: str
    next: str
    quotes: tuple[tuple[str, str], ...]
    """The path and words of each quote that was found. Lines aren't kept, since a section may move in its file."""
    unfound: int
    """How many quotes weren't found in the evidence."""
    coverage: str
    """A sentence on how much of the evidence was read. It is empty if the model was shown everything."""
    dated: bool
    """Whether the same evidence could get another verdict on a later day."""


@dataclass(frozen=True)
class Judgement:
    """Every model's opinion on one criterion. It is stored in the cache by field name."""

    day: date
    opinions: tuple[Opinion, ...]
    unread: tuple[str, ...] = ()

    @property
    def dated(self) -> bool:
        return any(opinion.dated for opinion in self.opinions)

    def stands_on(self, day: date) -> bool:
        return day == self.day or not self.dated

    def dumps(self) -> str:
        return json.dumps(asdict(self), default=str, ensure_ascii=False, separators=(",", ":"))

    @staticmethod
    def loads(stored: str) -> "Judgement | None":
        """Read what `dumps` wrote. Return None if it is damaged or holds no opinion."""
        import msgspec

        with suppress(msgspec.DecodeError, UnicodeError):
            judgement = msgspec.json.decode(stored, type=Judgement)
            if judgement.opinions:
                return judgement
        return None


def opinion_of(
    reply: Mapping[str, Any], model: str, evidence: Evidence, folder: str, coverage: str, dated: bool
) -> Opinion:
    """Read a model's reply, keeping only the quotes that really are in the evidence."""
    claimed = list(dict.fromkeys((item["path"], item["quote"]) for item in reply["evidence"]))[:MAX_QUOTES_CHECKED]
    confirmed = []
    for path, quote in claimed:
        with suppress(IdyllError):
            if path not in evidence.parts:
                path = paths.resolve(folder, path)
            if _cite(evidence, path, quote):
                confirmed.append((path, _shorten_quote(evidence, path, quote)))
    return Opinion(
        model=model,
        verdict=Verdict(reply["verdict"]),
        explanation=one_line(reply["explanation"], 800),
        next=one_line(reply["next"], 400),
        quotes=tuple(dict.fromkeys(confirmed))[:MAX_QUOTES],
        unfound=len(claimed) - len(confirmed),
        coverage=coverage,
        dated=dated or reply["depends_on_date"],
    )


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
    if citation := _cite(evidence, path, quote):
        return citation.line
    return None


def _cite(evidence: Evidence, path: str, quote: str) -> Citation | None:
    """Find the quote in the evidence. Return None if it isn't there."""
    if path not in evidence.parts:
        return None
    lines = quoted_lines(evidence.text_in_place(path), quote)
    if not lines:
        return None
    first, last = lines
    if last > first:
        return Citation(path, first, quote, last)
    return Citation(path, first, quote)


def result_of(opinions: Sequence[Opinion], evidence: Evidence) -> Result:
    """Return the first model's result if the models agree, and otherwise a result that gives both answers."""
    results = [_checked_result(opinion, evidence) for opinion in opinions]
    citations = _distinct(citation for result in results for citation in result.citations)
    if len({result.verdict for result in results}) == 1:
        first = results[0]
        return Result(first.reason, first.explanation, first.next, citations=citations)
    sentences = ["The two models disagree."]
    for opinion, result in zip(opinions, results, strict=True):
        sentences.append(f"`{opinion.model}`: {result.verdict.words}. {result.explanation}")
    advice = "Which is right? Say so with `idyll dispute ID VERDICT why`, or make the criterion more exact."
    return Result(Reason.DISAGREEMENT, " ".join(sentences), advice, citations=citations)


def _checked_result(opinion: Opinion, evidence: Evidence) -> Result:
    """Return one opinion's result. "Satisfied" and "not satisfied" count only with a quote that can be found."""
    citations = _distinct(filter(None, (_cite(evidence, path, quote) for path, quote in opinion.quotes)))
    if not citations and opinion.verdict is not Verdict.NOT_VERIFIABLE:
        return _unquoted(opinion)
    sentences = [opinion.explanation or "The judge gave no reason."]
    if opinion.unfound:
        sentences.append(f"Left out: {plural(opinion.unfound, 'quote')} that couldn't be confirmed.")
    if opinion.coverage:
        sentences.append(opinion.coverage)
    advice = opinion.next
    if opinion.verdict is Verdict.SATISFIED:
        advice = ""
    return Result(REASONS[opinion.verdict], " ".join(sentences), advice, citations=citations)


def _unquoted(opinion: Opinion) -> Result:
    problem = f"The judge answered “{opinion.verdict.words}” but quoted nothing that could be found in the evidence."
    advice = "Which passage shows it? Name its file with `from:`, or decide with `idyll dispute ID VERDICT why`."
    return Result(Reason.UNQUOTED, f"{problem} {opinion.coverage}".strip(), advice)


def _distinct(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(citations))
