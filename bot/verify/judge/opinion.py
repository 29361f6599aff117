"""A model's answer, kept small for the cache, and the result that it earns once its quotes are found."""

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
MOST_QUOTES, LONGEST_SHOWN = 8, 400


@dataclass(frozen=True)
class Opinion:
    model: str
    verdict: Verdict
    explanation: str
    next: str
    quotes: tuple[tuple[str, str], ...]
    """The path and words of each that was found. Lines are derived anew, since a section may move in its file."""
    unfound: int
    coverage: str
    """What was read of how much, if not everything."""
    dated: bool


@dataclass(frozen=True)
class Hearing:
    """What the cache keeps of one criterion."""

    day: date
    opinions: tuple[Opinion, ...]
    unread: tuple[str, ...] = ()

    @property
    def dated(self) -> bool:
        return any(opinion.dated for opinion in self.opinions)

    def dumps(self) -> str:
        return json.dumps(asdict(self), default=str, ensure_ascii=False, separators=(",", ":"))

    @staticmethod
    def loads(entry: str) -> "Hearing | None":
        import msgspec

        with suppress(msgspec.DecodeError, UnicodeError):
            hearing = msgspec.json.decode(entry, type=Hearing)
            return hearing if hearing.opinions else None
        return None


def opinion_of(
    reply: Mapping[str, Any], model: str, evidence: Evidence, folder: str, coverage: str, dated: bool
) -> Opinion:
    claimed = list(dict.fromkeys((item["path"], item["quote"]) for item in reply["evidence"]))[: MOST_QUOTES * 4]
    found = []
    for written, quote in claimed:
        with suppress(IdyllError):
            path = written if written in evidence.parts else paths.resolve(folder, written)
            if _cite(evidence, path, quote):
                found.append((path, _opening(evidence, path, quote)))
    said, ask = one_line(reply["explanation"], 800), one_line(reply["next"], 400)
    quotes, unfound = tuple(dict.fromkeys(found))[:MOST_QUOTES], len(claimed) - len(found)
    dated = dated or reply["depends_on_date"]
    return Opinion(model, Verdict(reply["verdict"]), said, ask, quotes, unfound, coverage, dated)


def _opening(evidence: Evidence, path: str, quote: str) -> str:
    """A long quote's first words, as long as they alone lead to the same line."""
    whole = one_line(quote)
    short = whole[:LONGEST_SHOWN].rsplit(" ", 1)[0] if len(whole) > LONGEST_SHOWN else whole
    lines = [cited and cited.line for cited in (_cite(evidence, path, words) for words in (short, whole))]
    return short if lines[0] == lines[1] else whole


def _cite(evidence: Evidence, path: str, quote: str) -> Citation | None:
    lines = quoted_lines(evidence.placed(path), quote) if path in evidence.parts else None
    return Citation(path, lines[0], quote, lines[1] if lines[1] > lines[0] else None) if lines else None


def result_of(opinions: Sequence[Opinion], evidence: Evidence) -> Result:
    results = [_checked(opinion, evidence) for opinion in opinions]
    citations = _distinct(citation for result in results for citation in result.citations)
    if len({result.verdict for result in results}) == 1:
        return Result(results[0].reason, results[0].explanation, results[0].next, citations=citations)
    answers = (f"`{o.model}`: {r.verdict.words}. {r.explanation}" for o, r in zip(opinions, results, strict=True))
    ask = "Which is right? Say so with `idyll dispute ID VERDICT why`, or make the criterion more exact."
    return Result(Reason.DISAGREEMENT, " ".join(["The two models disagree.", *answers]), ask, citations=citations)


def _checked(opinion: Opinion, evidence: Evidence) -> Result:
    citations = _distinct(filter(None, (_cite(evidence, path, quote) for path, quote in opinion.quotes)))
    if not citations and opinion.verdict is not Verdict.NOT_VERIFIABLE:
        said = f"The judge answered “{opinion.verdict.words}” but quoted nothing that could be found in the evidence."
        ask = "Which passage shows it? Name its file with `from:`, or decide with `idyll dispute ID VERDICT why`."
        return Result(Reason.UNQUOTED, f"{said} {opinion.coverage}".strip(), ask)
    dropped = f"Left out: {plural(opinion.unfound, 'quote')} that couldn't be confirmed." if opinion.unfound else ""
    sentences = (opinion.explanation or "The judge gave no reason.", dropped, opinion.coverage)
    explanation = " ".join(filter(None, sentences))
    ask = "" if opinion.verdict is Verdict.SATISFIED else opinion.next
    return Result(REASONS[opinion.verdict], explanation, ask, citations=citations)


def _distinct(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(citations))
