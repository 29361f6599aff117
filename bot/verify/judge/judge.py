"""Verdicts for prose criteria: a person's correction if one stands, else the cache, else the model."""

from collections.abc import Callable, Iterator, MutableMapping, Sequence
from dataclasses import replace

from bot.core.decisions import cite_field
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Judged
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.text import day_name, listing, one_line
from bot.llm.client import ModelClient
from bot.llm.messages import ModelError
from bot.records.library import Library
from bot.verify.judge.corrections import Correction, basis, older, read_corrections
from bot.verify.judge.evidence import Evidence, gather
from bot.verify.judge.opinion import REASONS, Hearing, result_of
from bot.verify.judge.question import Background, JudgeTask
from bot.verify.judge.sources import sources_of

AT_ONCE = 20


class Judge:
    def __init__(
        self,
        model_client: ModelClient,
        cache: MutableMapping[str, str],
        library: Library,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.model_client = model_client
        self.cache, self._library, self._progress = cache, library, progress or (lambda done, total: None)

    def verify(self, criteria: Sequence[Criterion], scope: Scope, fresh: bool = False) -> list[Result]:
        """A result for each criterion, in order. `fresh` asks again, and leaves the cache as it is."""
        corrections, warnings = read_corrections(scope) if criteria else ([], [])
        gathered: dict[object, Evidence] = {}
        steps = [self._prepare(criterion, scope, corrections, gathered) for criterion in criteria]
        answers = iter(self.answer([step for step in steps if isinstance(step, JudgeTask)], fresh))
        results = (next(answers) if isinstance(step, JudgeTask) else step for step in steps)
        return [_for(criterion, result, warnings) for criterion, result in zip(criteria, results, strict=True)]

    def _prepare(
        self, criterion: Criterion, scope: Scope, corrections: Sequence[Correction], gathered: dict[object, Evidence]
    ) -> JudgeTask | Result:
        try:
            if (sources := sources_of(criterion, scope)) not in gathered:
                gathered[sources] = gather(criterion, scope)
            evidence = gathered[sources]
            for correction in reversed(corrections):
                if correction.id == criterion.id and correction.basis == basis(criterion, evidence):
                    return _overruled(correction, evidence, scope)
            if self.model_client.available and evidence.parts:
                return JudgeTask(criterion, scope, evidence, basis(criterion, evidence), older(corrections))
        except IdyllError as error:
            return Result(Reason.UNREADABLE, str(error))
        if not self.model_client.available:
            said = "A model judges this criterion, and ANTHROPIC_API_KEY isn't set."
            ask = "Set the key, or give the criterion a `measure:`, `run:` or `ask:` line."
            return Result(Reason.NO_KEY, said, ask, inputs=frozenset(evidence.parts))
        said = " ".join(["There is nothing for the judge to read.", *_remarks(evidence)])
        return Result(Reason.NO_EVIDENCE, said, "Where is the evidence? Add it as text, and name it with `from:`.")

    def answer(self, questions: Sequence[JudgeTask], fresh: bool = False) -> list[Result]:
        """The model's own verdicts, whatever a person has said of them."""
        keys = [question.key for question in questions]
        distinct = dict(zip(keys, questions, strict=True))
        heard: dict[str, Hearing | ModelError] = {}
        for key, question in distinct.items():
            kept = Hearing.loads(self.cache[key]) if not fresh and key in self.cache else None
            if kept and (kept.day == question.scope.today or not kept.dated):
                heard[key] = kept
        for key, hearing in self._hear({key: question for key, question in distinct.items() if key not in heard}):
            heard[key] = hearing
            if isinstance(hearing, Hearing) and not fresh:
                self.cache[key] = hearing.dumps()
        return [_result(heard[key], question) for key, question in zip(keys, questions, strict=True)]

    def _hear(self, questions: dict[str, JudgeTask]) -> Iterator[tuple[str, Hearing | ModelError]]:
        if not questions:
            return
        from multiprocessing.pool import ThreadPool

        self._progress(0, len(questions))
        backgrounds: dict[int, Background] = {}
        for question in questions.values():  # before any thread starts: the library reads the snapshot too
            if id(question.evidence) not in backgrounds:
                backgrounds[id(question.evidence)] = question.background(self._library)

        def hear(key: str) -> tuple[str, Hearing | ModelError]:
            try:
                return key, questions[key].hear(self.model_client, backgrounds[id(questions[key].evidence)])
            except ModelError as error:
                return key, error

        with ThreadPool(min(AT_ONCE, len(questions))) as pool:  # daemon threads, so Ctrl-C ends the spending at once
            for done, heard in enumerate(pool.imap_unordered(hear, questions), 1):
                yield heard
                self._progress(done, len(questions))


def _for(criterion: Criterion, result: Result, warnings: Sequence[str]) -> Result:
    note = criterion.procedure.note if isinstance(criterion.procedure, Judged) else ""
    notes = [f"`{criterion.id}`: {note}"] if note else []
    ask = result.next.replace("dispute ID ", f"dispute {criterion.id} ")
    return replace(result, next=ask, warnings=(*notes, *result.warnings, *warnings))


def _result(heard: Hearing | ModelError, question: JudgeTask) -> Result:
    evidence, inputs = question.evidence, frozenset(question.evidence.parts)
    if isinstance(heard, ModelError):
        return Result(heard.reason, heard.message, warnings=(heard.advice,) if heard.advice else (), inputs=inputs)
    result = result_of(heard.opinions, evidence)
    until = heard.day if heard.dated else None
    return replace(result, warnings=_remarks(evidence, heard.unread), inputs=inputs, valid_until=until)


def _remarks(evidence: Evidence, unread: Sequence[str] = ()) -> tuple[str, ...]:
    skipped = listing([f"`{path}`" for path in (*evidence.skipped, *unread)])
    return evidence.warnings + ((f"The judge reads only text files, so it skipped {skipped}.",) if skipped else ())


def _overruled(correction: Correction, evidence: Evidence, scope: Scope) -> Result:
    who, day = correction.by or "A person", day_name(correction.day, scope.today)
    return Result(
        REASONS[correction.verdict],
        f"{who} overruled the judge on {day}, until the evidence changes: “{one_line(correction.why, 600)}”",
        citations=(cite_field(scope.snapshot, correction.path, "verdict"),),
        inputs=frozenset({*evidence.parts, correction.path}),
    )
