"""Turn the findings in a model's reply into flaws, each with a checked quote and an id."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from bot.core.result import Flaw, FlawKind, Reason
from bot.core.text import digest, one_line
from bot.verify.judge.citing import cite, confirm
from bot.verify.judge.evidence import Evidence

MAX_FLAWS = 20
MAX_PROBLEM_CHARS = 300
ID_LENGTH = 6


def read_flaw(finding: Mapping[str, Any], evidence: Evidence, folder: str) -> Flaw | None:
    """Return a finding as a flaw, or None if it names no problem or its quote is false.

    The id of what is wrong comes from the quoted words, so it is the same however the judge puts the problem. What is
    missing has no words of its own, and many such flaws may share their nearest passage.
    """
    citation = confirm(evidence, folder, finding["path"], finding["quote"])
    problem = one_line(finding["problem"], MAX_PROBLEM_CHARS)
    if not citation or not problem:
        return None
    kind = FlawKind(finding["kind"])
    name = digest(citation.path, citation.quote)
    if kind is not FlawKind.WRONG:
        name = digest(name, problem)
    return Flaw(name[:ID_LENGTH], kind, problem, citation)


def with_distinct_ids(flaws: Iterable[Flaw], taken: Collection[str] = ()) -> tuple[Flaw, ...]:
    """Drop repeated flaws, and give a new id to each whose own is taken."""
    by_id: dict[str, Flaw] = {}
    for flaw in dict.fromkeys(flaws):
        name = flaw.id
        while name in by_id or name in taken:
            name = digest(name, flaw.problem)[:ID_LENGTH]
        by_id[name] = replace(flaw, id=name)
    return tuple(by_id.values())[:MAX_FLAWS]


def located(flaw: Flaw, evidence: Evidence) -> Flaw:
    """Return the flaw with the lines at which its words now stand, or with no citation if they are gone."""
    if not flaw.citation:
        return flaw
    return replace(flaw, citation=cite(evidence, flaw.citation.path, flaw.citation.quote))


def reason_despite_approval(flaws: Iterable[Flaw]) -> Reason:
    """Return the reason of a result that the judge called satisfied while findings were open."""
    if all(flaw.kind is FlawKind.UNKNOWN for flaw in flaws):
        return Reason.NO_EVIDENCE
    return Reason.GAP
