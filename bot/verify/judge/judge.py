"""Give verdicts on prose criteria: from a person's correction if one stands, else the cache, else the model."""

from collections.abc import Callable, Iterator, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.core.decisions import cite_field
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Judged
from bot.core.result import Reason, Result, Verdict
from bot.core.rules import written_rules
from bot.core.scope import Scope
from bot.core.text import day_name, digest, listing, one_line
from bot.llm.client import ModelClient
from bot.llm.messages import ModelError
from bot.records.library import Library
from bot.verify.judge.corrections import Correction, basis, guiding, read_corrections
from bot.verify.judge.diff import EvidenceDiff
from bot.verify.judge.evidence import Evidence, gather
from bot.verify.judge.follow_up import FollowUp, with_same_findings
from bot.verify.judge.opinion import REASONS, Judgement, result_of
from bot.verify.judge.prompt import VERSION_WITHOUT_FINDINGS
from bot.verify.judge.rules import rules_on
from bot.verify.judge.sources import sources_of
from bot.verify.judge.task import Background, JudgeTask

MAX_PARALLEL_TASKS = 20


class Judge:
    def __init__(
        self,
        model_client: ModelClient,
        cache: MutableMapping[str, str],
        library: Library,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.model_client = model_client
        self.cache = cache
        self._library = library
        self._progress = progress or (lambda done, total: None)

    def verify(self, criteria: Sequence[Criterion], scope: Scope, fresh: bool = False) -> list[Result]:
        """Return a result for each criterion, in order. With `fresh`, ask again and leave the cache as it is."""
        if not criteria:
            return []
        corrections, warnings = read_corrections(scope)
        gathered: dict[tuple[str, ...], Evidence] = {}
        prepared = [self._prepare(criterion, scope, corrections, gathered) for criterion in criteria]
        answers = iter(self.answer([task for task in prepared if isinstance(task, JudgeTask)], fresh))
        results = []
        for criterion, task_or_result in zip(criteria, prepared, strict=True):
            if isinstance(task_or_result, JudgeTask):
                result = next(answers)
            else:
                result = task_or_result
            results.append(_for_criterion(criterion, result, warnings))
        return results

    def answer(self, tasks: Sequence[JudgeTask], fresh: bool = False) -> list[Result]:
        """Return the model's own verdicts, whatever a person has said of them. Equal tasks are asked once."""
        keys = [self.model_client.cache_key(task.key, second=len(task.models) > 1) for task in tasks]
        answers: dict[str, Judgement | ModelError] = {}
        unanswered = {}
        for key, task in dict(zip(keys, tasks, strict=True)).items():
            cached = None
            if not fresh:
                cached = self._cached(key, task)
            if cached and cached.stands_on(task.scope.today):
                answers[key] = cached
            else:
                unanswered[key] = task
        for key, answer in self._ask_in_parallel(unanswered):
            answers[key] = answer
            if isinstance(answer, Judgement) and not fresh:
                self.cache[key] = answer.dumps()
        return [_answer_result(answers[key], key, task.evidence) for key, task in zip(keys, tasks, strict=True)]

    def follow_up(
        self, criterion: Criterion, earlier: Result, earlier_scope: Scope | None, now: Result, scope: Scope
    ) -> Result:
        """Return the result `now` with the earlier findings that remain, under their ids, and then the new ones.

        `earlier_scope` holds the files that `earlier` rests on, if they can be had. If the comparison fails, the result
        is transient.
        """
        if not earlier.findings or not now.judgement:
            return now
        [fresh] = self.verify([criterion], scope)  # It is cached, and `now` may already follow another result.
        if fresh.reason not in REASONS.values():
            return fresh
        corrections, _ = read_corrections(scope)
        task = self._prepare(criterion, scope, corrections, {})
        if isinstance(task, Result):
            return task
        if earlier.judgement == fresh.judgement:
            return with_same_findings(fresh, earlier, task.evidence)
        diff = EvidenceDiff(_evidence_in(criterion, earlier_scope), task.evidence)
        try:
            return FollowUp(task, earlier, diff).result(fresh, self.model_client, self.cache, self._library)
        except ModelError as error:
            failure = _answer_result(error, "", task.evidence)
            return replace(failure, explanation=f"The earlier findings couldn't be checked. {failure.explanation}")

    def with_own_findings(self, criterion: Criterion, overruled: Result, scope: Scope) -> Result:
        """Return a person's verdict with the findings, if any, that the judge itself has on the same evidence."""
        corrections, _ = read_corrections(scope)
        others = [correction for correction in corrections if correction.path not in overruled.inputs]
        task = self._prepare(criterion, scope, others, {})
        if isinstance(task, Result):
            return overruled
        [own] = self.answer([task])
        return replace(overruled, findings=own.findings, next=own.next)

    def _cached(self, key: str, task: JudgeTask) -> Judgement | None:
        """Return the cached judgement. One from before there were findings stands only if it needs none."""
        if key in self.cache:
            return Judgement.loads(self.cache[key])
        former_key = task.key_under(VERSION_WITHOUT_FINDINGS)
        if former_key not in self.cache:
            return None
        former = Judgement.loads(self.cache[former_key])
        if former and all(opinion.verdict is Verdict.SATISFIED for opinion in former.opinions):
            return former
        return None

    def _prepare(
        self,
        criterion: Criterion,
        scope: Scope,
        corrections: Sequence[Correction],
        gathered: dict[tuple[str, ...], Evidence],
    ) -> JudgeTask | Result:
        """Return the task for the model, or the result if the model needn't or can't be asked.

        `gathered` keeps the evidence by its sources, so that criteria with the same sources share it.
        """
        try:
            sources = sources_of(criterion, scope)
            if sources not in gathered:
                gathered[sources] = gather(criterion, scope)
            evidence = gathered[sources]
            for correction in reversed(corrections):
                if correction.id == criterion.id and correction.basis == basis(criterion, evidence):
                    return _overruled(correction, evidence, scope)
            if not self.model_client.available:
                return _no_key(evidence)
            if all(map(evidence.why_unread, evidence.parts)):
                return _no_evidence(evidence)
            rules = rules_on(criterion.id, written_rules(scope.snapshot, scope.idyll))
            return JudgeTask(criterion, scope, evidence, basis(criterion, evidence), guiding(corrections), rules=rules)
        except IdyllError as error:
            return Result(Reason.UNREADABLE, str(error))

    def _ask_in_parallel(self, tasks: dict[str, JudgeTask]) -> Iterator[tuple[str, Judgement | ModelError]]:
        """Yield each task's key and answer as it arrives."""
        if not tasks:
            return
        self.model_client.start_loading()
        from multiprocessing.pool import ThreadPool

        self._progress(0, len(tasks))
        # Build these before any thread starts, because the library reads the snapshot too.
        backgrounds: dict[int, Background] = {}
        for task in tasks.values():
            if id(task.evidence) not in backgrounds:
                backgrounds[id(task.evidence)] = task.background(self._library)

        def ask(key: str) -> tuple[str, Judgement | ModelError]:
            task = tasks[key]
            try:
                return key, task.ask(self.model_client, backgrounds[id(task.evidence)])
            except ModelError as error:
                return key, error

        # This pool's threads are daemons, so Ctrl-C ends the spending at once.
        with ThreadPool(min(MAX_PARALLEL_TASKS, len(tasks))) as pool:
            for done, answer in enumerate(pool.imap_unordered(ask, tasks), 1):
                yield answer
                self._progress(done, len(tasks))


def _for_criterion(criterion: Criterion, result: Result, warnings: Sequence[str]) -> Result:
    """Put the criterion's id into the result's advice, and add the criterion's note and the warnings."""
    notes = []
    if isinstance(criterion.procedure, Judged) and criterion.procedure.note:
        notes.append(f"`{criterion.id}`: {criterion.procedure.note}")
    advice = result.next.replace("dispute ID ", f"dispute {criterion.id} ")
    return replace(result, next=advice, warnings=(*notes, *result.warnings, *warnings))


def _evidence_in(criterion: Criterion, scope: Scope | None) -> Evidence | None:
    if scope:
        with suppress(IdyllError):
            return gather(criterion, scope)
    return None


def _answer_result(answer: Judgement | ModelError, key: str, evidence: Evidence) -> Result:
    inputs = frozenset(evidence.parts)
    if isinstance(answer, ModelError):
        result = Result(answer.reason, answer.message, inputs=inputs)
        if answer.advice:
            return replace(result, warnings=(answer.advice,))
        return result
    result = replace(result_of(answer.opinions, evidence), judgement=key)
    if answer.dated:
        result = replace(result, valid_until=answer.day, judgement=digest(key, answer.day))
    return replace(result, warnings=_evidence_warnings(evidence, answer.unread), inputs=inputs)


def _evidence_warnings(evidence: Evidence, unread: Sequence[str] = ()) -> tuple[str, ...]:
    warnings = list(evidence.warnings)
    causes = {path: evidence.why_unread(path) for path in unread}
    not_text = [*evidence.skipped, *(path for path, cause in causes.items() if not cause)]
    if skipped := listing([f"`{path}`" for path in not_text]):
        warnings.append(f"The judge reads only text files, so it skipped {skipped}.")
    for cause in dict.fromkeys(filter(None, causes.values())):
        names = listing([f"`{path}`" for path in causes if causes[path] == cause])
        warnings.append(f"The judge couldn't read {names}. {cause}")
    return tuple(warnings)


def _no_key(evidence: Evidence) -> Result:
    explanation = "A model judges this criterion, and ANTHROPIC_API_KEY isn't set."
    advice = "Set ANTHROPIC_API_KEY (on GitHub, as an Actions secret), or add a `measure:`, `run:` or `ask:` line."
    return Result(Reason.NO_KEY, explanation, advice, inputs=frozenset(evidence.parts))


def _no_evidence(evidence: Evidence) -> Result:
    warnings = _evidence_warnings(evidence, list(evidence.parts))
    explanation = " ".join(["There is nothing for the judge to read.", *warnings])
    return Result(Reason.NO_EVIDENCE, explanation, "Where is the evidence? Add it as text, and name it with `from:`.")


def _overruled(correction: Correction, evidence: Evidence, scope: Scope) -> Result:
    who = correction.by or "A person"
    day = day_name(correction.day, scope.today)
    return Result(
        REASONS[correction.verdict],
        f"{who} overruled the judge on {day}, until the evidence changes: “{one_line(correction.why, 600)}”",
        citations=(cite_field(scope.snapshot, correction.path, "verdict"),),
        inputs=frozenset({*evidence.parts, correction.path}),
        overruled=True,
    )
