"""Ask the judge which earlier findings remain and which are new, and hold its answer to the rules.

The verdict comes from a fresh judgement, which never sees the list. The list can only keep it from being satisfied.
"""

import json
from collections.abc import Mapping, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bot.core.result import Flaw, Reason, Result, what_is_asked
from bot.core.text import digest, one_line, plural
from bot.llm.client import ModelClient
from bot.llm.messages import ModelError
from bot.llm.schema import conform
from bot.records.library import Library
from bot.verify.judge import follow_up_prompt as prompt
from bot.verify.judge.citing import confirm
from bot.verify.judge.diff import EvidenceDiff
from bot.verify.judge.evidence import Evidence
from bot.verify.judge.flaws import MAX_PROBLEM_CHARS, located, read_flaw, reason_despite_approval, with_distinct_ids
from bot.verify.judge.repeats import not_yet_listed
from bot.verify.judge.task import JudgeTask

Answer = Mapping[str, Any]


def with_same_findings(fresh: Result, earlier: Result, evidence: Evidence) -> Result:
    """Return a fresh result with the findings that already go with its judgement."""
    return _with_findings(fresh, [located(flaw, evidence) for flaw in earlier.findings], earlier.next)


@dataclass(frozen=True)
class FollowUp:
    """Earlier findings, and the evidence that they are now checked against."""

    task: JudgeTask
    earlier: Result
    diff: EvidenceDiff

    def result(
        self, fresh: Result, model_client: ModelClient, cache: MutableMapping[str, str], library: Library
    ) -> Result:
        """Return the fresh result with the findings that are open now. Raise ModelError if the model fails."""
        key = digest(prompt.VERSION, fresh.judgement, self._what_came_before)
        reply = self._cached_reply(cache.get(key, ""))
        if not reply:
            reply = self._ask(model_client, library)
            cache[key] = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        flaws = self._open_findings(reply, fresh)
        return _with_findings(fresh, flaws, self._question(flaws, fresh, reply))

    def _question(self, flaws: Sequence[Flaw], fresh: Result, reply: Answer) -> str:
        """Return the next question. While the findings stay as they were, so does the question."""
        if flaws and what_is_asked(flaws) == what_is_asked(self.earlier.findings):
            return self.earlier.next
        return one_line(reply["next"], 400) or fresh.next

    @cached_property
    def _what_came_before(self) -> str:
        return prompt.what_came_before(self.earlier.findings, self.diff.hunks)

    def _cached_reply(self, stored: str) -> Answer | None:
        with suppress(ValueError, RecursionError):
            reply: Answer = conform(json.loads(stored), prompt.SCHEMA)
            if self._is_complete(reply):
                return reply
        return None

    def _ask(self, model_client: ModelClient, library: Library) -> Answer:
        task = self.task
        background = task.background(library)
        reply, _ = task.consult(
            model_client, background, task.models[0], prompt.SYSTEM, prompt.SCHEMA, self._what_came_before
        )
        if not self._is_complete(reply):
            raise ModelError(Reason.OUTAGE, "The model's reply didn't answer once for each of them.")
        if reply["new"] and not any(map(self._new_flaw, reply["new"])):
            raise ModelError(Reason.OUTAGE, "The model named new findings, and quoted nothing that could be found.")
        return reply

    def _is_complete(self, reply: Answer) -> bool:
        answered = [answer["id"] for answer in reply["earlier"]]
        return all(answered.count(flaw.id) == 1 for flaw in self.earlier.findings)

    def _open_findings(self, reply: Answer, fresh: Result) -> list[Flaw]:
        answers = {answer["id"]: answer for answer in reply["earlier"]}
        remaining = [
            self._as_it_stands(flaw, answers[flaw.id])
            for flaw in self.earlier.findings
            if not self._is_resolved(flaw, answers[flaw.id], fresh)
        ]
        new = list(filter(None, map(self._new_flaw, reply["new"])))
        if not remaining and not new:
            new = [self._blamed(flaw, cause="") for flaw in fresh.findings]
        else:
            new += self._only_in_fresh(fresh, [*remaining, *new])
        unlisted = [flaw for flaw in new if not any(_is_same(flaw, listed) for listed in remaining)]
        return [*remaining, *with_distinct_ids(unlisted, taken=[flaw.id for flaw in self.earlier.findings])]

    def _only_in_fresh(self, fresh: Result, listed: Sequence[Flaw]) -> list[Flaw]:
        """Return the flaws that the fresh judgement found in new words, and that the comparison left out."""
        unlisted = not_yet_listed(fresh.findings, listed)
        return [flaw for flaw in unlisted if flaw.citation and not self.diff.stood_before(flaw.citation.quote)]

    def _is_resolved(self, flaw: Flaw, answer: Answer, fresh: Result) -> bool:
        """Tell whether a finding counts as resolved.

        One whose words still stand needs a reason, borne out by words that changed or by a fresh "satisfied". And it
        stays open if the fresh judgement has found it again.
        """
        if answer["status"] != prompt.RESOLVED:
            return False
        if flaw.citation and not self.diff.stands_now(flaw.citation.quote):
            return True
        if not answer["reason"].strip() or any(_is_same(flaw, again) for again in fresh.findings):
            return False
        return fresh.satisfied or self.diff.touches(answer["cause"])

    def _as_it_stands(self, flaw: Flaw, answer: Answer) -> Flaw:
        """Return a finding that remains. It keeps its quote while that stands, and its problem unless it narrowed."""
        evidence = self.task.evidence
        flaw = located(flaw, evidence)
        if not flaw.citation:
            citation = confirm(evidence, self.task.scope.idyll.folder, answer["path"], answer["quote"])
            flaw = replace(flaw, citation=citation)
        left = one_line(answer["problem"], MAX_PROBLEM_CHARS)
        if answer["status"] == prompt.NARROWED and left not in ("", flaw.problem):
            return replace(flaw, problem=left, narrowed=flaw.narrowed + 1)
        return flaw

    def _new_flaw(self, finding: Answer) -> Flaw | None:
        if flaw := read_flaw(finding, self.task.evidence, self.task.scope.idyll.folder):
            return self._blamed(flaw, finding["cause"])
        return None

    def _blamed(self, flaw: Flaw, cause: str) -> Flaw:
        """Mark a new finding as overlooked if its words were there before, and no changed words brought it about."""
        assert flaw.citation
        return replace(flaw, overlooked=self.diff.stood_before(flaw.citation.quote) and not self.diff.touches(cause))


def _is_same(first: Flaw, second: Flaw) -> bool:
    """Tell whether two findings name the same problem in the same words."""
    if not first.citation or not second.citation:
        return False
    return first.id == second.id or (first.citation.quote, first.problem) == (second.citation.quote, second.problem)


def _with_findings(fresh: Result, flaws: Sequence[Flaw], question: str) -> Result:
    """Give a fresh result these findings. While any is open it isn't satisfied, and `question` is the next one."""
    if not flaws:
        return replace(fresh, findings=())
    if not fresh.satisfied:
        return replace(fresh, findings=tuple(flaws), next=question)
    return replace(
        fresh,
        reason=reason_despite_approval(flaws),
        explanation=f"A fresh reading saw nothing amiss, but a closer one left {plural(len(flaws), 'finding')} open.",
        next=question,
        citations=tuple(dict.fromkeys(flaw.citation for flaw in flaws if flaw.citation)),
        findings=tuple(flaws),
    )
