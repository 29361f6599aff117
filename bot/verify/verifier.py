"""Verify an idyll by sending each criterion to its procedure."""

from collections.abc import Callable, Collection, Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Broken, Criterion, Idyll, Judged, Measure, Nested, Run
from bot.core.process import Runner
from bot.core.result import Reason, Report, Result
from bot.core.scope import Clock, Scope
from bot.core.snapshot import Snapshot
from bot.llm.client import ModelClient
from bot.llm.messages import Model
from bot.records.library import Library
from bot.verify import nested
from bot.verify.ask import check_answer
from bot.verify.command import check_command
from bot.verify.judge import Judge
from bot.verify.measure import measure
from bot.verify.model_readings import with_model_readings
from bot.verify.noise import has_number, with_stated_noise
from bot.verify.sampler import Sampler, Side, memory_key, sample, sample_with
from bot.verify.sampling import Samples

SKIPPED = Result(Reason.SKIPPED, "The judge was left out.", "Run again without `--no-judge`.")


@dataclass(frozen=True)
class Verifier:
    """Checks each criterion once per snapshot, however many callers and parent idylls ask for it."""

    clock: Clock
    runner: Runner
    judge: Judge
    library: Library
    judging: bool = True
    variations: MutableMapping[str, str] = field(default_factory=dict)
    """Remembers of each command that was run again whether its number varied."""
    sampler: Sampler | None = None
    """Takes samples elsewhere. Without it they come from the runner."""
    recall: Callable[["Verifier", Criterion, Side], Result] | None = None
    """Holds a command's number, or a judged result, against its last verdict, where there is a history."""
    _known: WeakKeyDictionary[Snapshot, dict[Idyll, dict[str, Result]]] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    @classmethod
    def build(
        cls,
        clock: Clock,
        runner: Runner,
        model: Model | None,
        cache: MutableMapping[str, str],
        spent: int = 0,
        progress: Callable[[int, int], None] | None = None,
    ) -> "Verifier":
        library = Library()
        judge = Judge(ModelClient(model, spent), cache, library, progress)
        return cls(clock, runner, judge, library, variations=cache)

    def scope(self, idyll: Idyll, snapshot: Snapshot) -> Scope:
        return Scope(idyll, snapshot, self.clock.today(idyll))

    def verify(
        self,
        idyll: Idyll,
        snapshot: Snapshot,
        only: Collection[str] | None = None,
        protect: tuple[str, ...] = (),
        again: bool = False,
    ) -> Report:
        """Check the criteria whose ids are in `only`, or all of them.

        `again` asks for a second opinion: commands are rerun and the judge is asked afresh.
        """
        nested.refuse_cycles(idyll, snapshot)
        scope = self.scope(idyll, snapshot)
        wanted = [criterion for criterion in idyll.criteria if only is None or criterion.id in only]
        results: dict[str, Result] = {}
        if not again:
            results = self._known.setdefault(snapshot, {}).setdefault(idyll, {})
        unchecked = [criterion for criterion in wanted if criterion.id not in results]

        judged = [criterion for criterion in unchecked if isinstance(criterion.procedure, Judged)]
        for criterion, result in zip(judged, self._judge_all(judged, scope, again), strict=True):
            results[criterion.id] = result

        others = [criterion for criterion in unchecked if criterion.id not in results]
        # Commands go last: one that writes into the working tree must not change what the others read.
        others.sort(key=lambda criterion: isinstance(criterion.procedure, Run))
        for criterion in others:
            results[criterion.id] = self._check(criterion, scope, protect, again)
        return Report(idyll, scope.today, {criterion.id: results[criterion.id] for criterion in wanted})

    def remember(self, scope: Scope, criterion_id: str, result: Result) -> None:
        """Give this result from now on for a criterion on these files."""
        self._known.setdefault(scope.snapshot, {}).setdefault(scope.idyll, {})[criterion_id] = result

    def verify_all(self, idylls: Iterable[Idyll | Broken], snapshot: Snapshot) -> list[Report | Broken]:
        """Verify each idyll. A broken one doesn't stop the others."""
        return [self._report_or_broken(idyll, snapshot) for idyll in idylls]

    def sample(self, criterion: Criterion, sides: Sequence[Side]) -> Samples | None:
        """Run a criterion's command again on each side, in turn. Return None if the samples aren't back yet."""
        return sample(criterion, sides, self.sampler or partial(sample_with, self.runner), self.variations)

    def variation(self, idyll: Idyll, criterion: Criterion) -> str:
        """Return STEADY or VARIES for a criterion's command, or nothing if it was never run again."""
        return self.variations.get(memory_key(idyll, criterion), "")

    def _report_or_broken(self, idyll: Idyll | Broken, snapshot: Snapshot) -> Report | Broken:
        if isinstance(idyll, Broken):
            return idyll
        try:
            return self.verify(idyll, snapshot)
        except IdyllError as error:
            return Broken(idyll.folder, error)

    def _judge_all(self, criteria: list[Criterion], scope: Scope, again: bool) -> list[Result]:
        if not self.judging:
            return [SKIPPED] * len(criteria)
        results = self.judge.verify(criteria, scope, fresh=again)
        if again or not self.recall:
            return results
        return [
            self.recall(self, criterion, Side(scope, result))
            for criterion, result in zip(criteria, results, strict=True)
        ]

    def _check(self, criterion: Criterion, scope: Scope, protect: tuple[str, ...], again: bool) -> Result:
        match criterion.procedure:
            case Measure():
                return with_model_readings(measure(criterion, scope, self.library), scope)
            case Ask():
                return check_answer(criterion, scope)
            case Nested(folder):
                verify_child = partial(self.verify, snapshot=scope.snapshot, protect=protect, again=again)
                return nested.check_nested(folder, scope, verify_child)
            case _:
                return self._check_command(criterion, scope, protect, again)

    def _check_command(self, criterion: Criterion, scope: Scope, protect: tuple[str, ...], again: bool) -> Result:
        result = check_command(criterion, scope, self.runner, protect, again)
        if not has_number(criterion, result):
            return result
        result = with_stated_noise(criterion, result)
        if self.recall and not again:
            return self.recall(self, criterion, Side(scope, result, protect))
        return result
