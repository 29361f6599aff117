"""Turn a model's reply into an opinion that is small enough to cache, and check its quotes to give a result."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any

from bot.core.result import Citation, Flaw, Reason, Result, Verdict
from bot.core.text import one_line, plural
from bot.verify.judge.citing import cite, confirm
from bot.verify.judge.evidence import Evidence
from bot.verify.judge.flaws import located, read_flaw, reason_despite_approval, with_distinct_ids

REASONS = {
    Verdict.SATISFIED: Reason.MET,
    Verdict.NOT_SATISFIED: Reason.GAP,
    Verdict.NOT_VERIFIABLE: Reason.NO_EVIDENCE,
}
MAX_QUOTES = 8
MAX_QUOTES_CHECKED = 32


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
    findings: tuple[Flaw, ...] = ()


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
    """Read a model's reply, keeping only the quotes and the findings that really are in the evidence."""
    claimed = list(dict.fromkeys((item["path"], item["quote"]) for item in reply["evidence"]))[:MAX_QUOTES_CHECKED]
    confirmed = list(filter(None, (confirm(evidence, folder, path, quote) for path, quote in claimed)))
    findings = reply["findings"][:MAX_QUOTES_CHECKED]
    flaws = list(filter(None, (read_flaw(finding, evidence, folder) for finding in findings)))
    verdict = Verdict(reply["verdict"])
    if verdict is Verdict.SATISFIED and findings and not flaws:
        verdict = Verdict.NOT_VERIFIABLE  # It contradicts itself, and neither half can be believed.
    return Opinion(
        model=model,
        verdict=verdict,
        explanation=one_line(reply["explanation"], 800),
        next=one_line(reply["next"], 400),
        quotes=tuple(dict.fromkeys((citation.path, citation.quote) for citation in confirmed))[:MAX_QUOTES],
        unfound=len(claimed) - len(confirmed) + len(findings) - len(flaws),
        coverage=coverage,
        dated=dated or reply["depends_on_date"],
        findings=with_distinct_ids(flaws),
    )


def result_of(opinions: Sequence[Opinion], evidence: Evidence) -> Result:
    """Return the first model's result if the models agree, and otherwise a result that gives both answers."""
    results = [_checked_result(opinion, evidence) for opinion in opinions]
    citations = _distinct(citation for result in results for citation in result.citations)
    if len({result.verdict for result in results}) == 1:
        return replace(results[0], citations=citations)
    sentences = ["The two models disagree."]
    for opinion, result in zip(opinions, results, strict=True):
        sentences.append(f"`{opinion.model}`: {result.verdict.words}. {result.explanation}")
    advice = "Which is right? Say so with `idyll dispute ID VERDICT why`, or make the criterion more exact."
    return Result(Reason.DISAGREEMENT, " ".join(sentences), advice, citations=citations)


def _checked_result(opinion: Opinion, evidence: Evidence) -> Result:
    """Return one opinion's result. "Satisfied" and "not satisfied" count only with a quote that can be found."""
    citations = _distinct(filter(None, (cite(evidence, path, quote) for path, quote in opinion.quotes)))
    flaws = tuple(located(flaw, evidence) for flaw in opinion.findings)
    if not citations:
        citations = _distinct(flaw.citation for flaw in flaws if flaw.citation)
    if not citations and opinion.verdict is not Verdict.NOT_VERIFIABLE:
        return _unquoted(opinion)
    sentences = [opinion.explanation or "The judge gave no reason."]
    if opinion.unfound:
        sentences.append(f"Left out: {plural(opinion.unfound, 'quote')} that couldn't be confirmed.")
    if opinion.coverage:
        sentences.append(opinion.coverage)
    reason = REASONS[opinion.verdict]
    advice = opinion.next
    if reason is Reason.MET and flaws:
        reason = reason_despite_approval(flaws)
        sentences.append("The judge answered “satisfied”, but also listed findings.")
    if reason is Reason.MET:
        advice = ""
    return Result(reason, " ".join(sentences), advice, citations=citations, findings=flaws)


def _unquoted(opinion: Opinion) -> Result:
    problem = f"The judge answered “{opinion.verdict.words}” but quoted nothing that could be found in the evidence."
    advice = "Which passage shows it? Name its file with `from:`, or decide with `idyll dispute ID VERDICT why`."
    return Result(Reason.UNQUOTED, f"{problem} {opinion.coverage}".strip(), advice)


def _distinct(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(citations))
