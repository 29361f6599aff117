"""Sends each criterion to its procedure."""

from collections.abc import Callable, Collection, Iterable, MutableMapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Broken, Criterion, Idyll, Judged, Measure, Nested
from bot.core.process import Runner
from bot.core.result import Reason, Report, Result
from bot.core.scope import Clock, Scope
from bot.core.snapshot import Snapshot
from bot.llm.client import ModelClient
from bot.llm.messages import Model
from bot.records.library import Library
from bot.verify import nested
from bot.verify.ask import ask
from bot.verify.command import command
from bot.verify.judge import Judge
from bot.verify.measure import measure

SKIPPED = Result(Reason.SKIPPED, "The judge was left out.", "Run again without `--no-judge`.")


@dataclass(frozen=True)
class Verifier:
    """Checks each criterion once per snapshot, however many surfaces and parent idylls ask for it."""

    clock: Clock
    runner: Runner
    judge: Judge
    library: Library
    judging: bool = True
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
        return cls(clock, runner, Judge(ModelClient(model, spent), cache, library, progress), library)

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
        """`again` asks for a second opinion: commands are rerun and the judge is asked afresh."""
        nested.refuse_cycles(idyll, snapshot)
        scope = self.scope(idyll, snapshot)
        wanted = [c for c in idyll.criteria if only is None or c.id in only]
        known = {} if again else self._known.setdefault(snapshot, {}).setdefault(idyll, {})
        due = [c for c in wanted if c.id not in known]
        if judged := [c for c in due if isinstance(c.procedure, Judged)]:
            verdicts = self.judge.verify(judged, scope, fresh=again) if self.judging else [SKIPPED] * len(judged)
            known.update(zip((c.id for c in judged), verdicts, strict=True))
        # Commands go last: one that writes into the working tree must not change what the others read.
        for criterion in sorted((c for c in due if c.id not in known), key=lambda c: c.procedure.method == "run"):
            known[criterion.id] = self._check(criterion, scope, protect, again)
        return Report(idyll, scope.today, {c.id: known[c.id] for c in wanted})

    def verify_all(self, idylls: Iterable[Idyll | Broken], snapshot: Snapshot) -> list[Report | Broken]:
        """One broken idyll doesn't stop the others."""

        def attempt(idyll: Idyll) -> Report | Broken:
            try:
                return self.verify(idyll, snapshot)
            except IdyllError as error:
                return Broken(idyll.folder, error)

        return [idyll if isinstance(idyll, Broken) else attempt(idyll) for idyll in idylls]

    def _check(self, criterion: Criterion, scope: Scope, protect: tuple[str, ...], again: bool) -> Result:
        match criterion.procedure:
            case Measure():
                return measure(criterion, scope, self.library)
            case Ask():
                return ask(criterion, scope)
            case Nested(folder):
                return nested.result(folder, scope, lambda i: self.verify(i, scope.snapshot, None, protect, again))
            case _:
                return command(criterion, scope, self.runner, protect, again)
