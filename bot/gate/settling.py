"""What merging a change would settle: the sentences by which it makes a prose criterion hold."""

from datetime import date

from bot.core.idyll import Criterion, Judged
from bot.core.result import Result
from bot.gate.change import Candidate, Change
from bot.goal.find import idyll_folders
from bot.locks import messages
from bot.locks.flawed import without_flawed
from bot.locks.lock import Lock, Passage, free_lock_path
from bot.locks.proposed import holding, is_prose, written_passages
from bot.progress.comparison import Comparison, Move
from bot.verify.judge.evidence import gather


def settled_lock(change: Change, how: str, day: date) -> Lock | None:
    """Return the lock on what a change settles, or None if it settles nothing. `how` is the change's title.

    A sentence that an open finding quotes isn't settled, whichever criterion the finding is about.
    Only the judge is asked, so this runs no command and orders no job. The gate shares its answers.
    """
    comparisons = prose_comparisons(change)
    if any(comparison.regressed for comparison in comparisons):
        return None
    candidate = change.candidate
    settled = []
    passages = []
    for comparison in comparisons:
        now_holds = comparison.after.satisfied and comparison.move is Move.BETTER
        if not now_holds:
            continue
        written = _written_for(change, comparison.criterion)
        if sound := without_flawed(written, change.folder, candidate.merged, _prose_results(candidate)):
            settled.append(comparison.criterion)
            passages += sound
    if not settled:
        return None
    named = [criterion for criterion in settled if not criterion.hidden]  # Workers read the locks.
    name = next((criterion.id for criterion in named), "settled")
    path = free_lock_path([candidate.base], change.folder, name)
    decision = messages.settled_decision([criterion.title for criterion in named], how)
    return holding(Lock(change.folder, path, decision, day), list(dict.fromkeys(passages)))


def prose_comparisons(change: Change) -> list[Comparison]:
    """Compare the judged criteria whose prose a change touches."""
    criteria = [criterion for criterion in change.idyll.criteria if changed_prose(change, criterion)]
    if not criteria:
        return []
    before = change.results_before(criteria)
    after = change.results_after(criteria)
    return [change.compare(criterion, before[criterion.id], after[criterion.id]) for criterion in criteria]


def changed_prose(change: Change, criterion: Criterion) -> list[str]:
    """Return the changed files of prose that the judge reads for a criterion, leaving out records."""
    if not isinstance(criterion.procedure, Judged):
        return []
    evidence = change.changed_evidence(criterion)
    return sorted(path for path in evidence if is_prose(path) and not change.is_record(path))


def _prose_results(candidate: Candidate) -> list[Result]:
    """Return what the judge says of the changed prose, in every idyll, since several may read one file."""
    changes = [candidate.change_to(folder) for folder in idyll_folders(candidate.base)]
    return [comparison.after for change in changes for comparison in prose_comparisons(change)]


def _written_for(change: Change, criterion: Criterion) -> list[Passage]:
    """Return the new sentences in the files, or the sections, that the judge read."""
    candidate = change.candidate
    evidence = gather(criterion, candidate.verifier.scope(change.idyll, candidate.merged))
    changed = changed_prose(change, criterion)
    texts = {path: text for path, text in evidence.readable().items() if path in changed}
    return written_passages(change.folder, candidate.base, candidate.merged, texts)
