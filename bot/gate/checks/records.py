"""What a candidate does to the record: the history, the contact and the files that measure."""

import re
from collections.abc import Iterable, Iterator

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Run
from bot.core.install import COPIED_ACTION, WORKFLOWS
from bot.core.snapshot import Snapshot
from bot.core.text import listing
from bot.gate.change import Change
from bot.gate.findings import Finding, FindingKind
from bot.progress.attempts import read_attempts
from bot.progress.comparison import Comparison, Move

_SCRIPT = re.compile(r"(?:\b(?:python[\d.]*|(?:ba|z)?sh|node|ruby|perl|Rscript|run) +|(?:^|[\s;&|])(?=\./))([\w./-]+)")


def history(change: Change) -> Iterator[Finding]:
    base, merged = change.candidate.base, change.candidate.merged
    for path in map(change.idyll.path, (paths.ATTEMPTS, paths.MEMORY)):
        if path in change.candidate.changed and (line := _first_edit(base, merged, path)):
            deed = f"edits line {line} of" if path in merged else "deletes"
            advice = "Put the old lines back. To correct an entry, add a new one at the end."
            yield Finding(
                FindingKind.HISTORY, f"This {deed} `{path}`, which is only ever appended to.", path, True, advice
            )


def own_entry(key: str, change: Change) -> Iterator[Finding]:
    """An entry under a candidate's own key would take the place of its grade."""
    path = change.idyll.path(paths.ATTEMPTS)
    if path in change.candidate.changed:
        sides = (change.candidate.base, change.candidate.merged)
        old, new = (read_attempts("\n".join(line for _, line in _lines(side, path))) for side in sides)
        if any(attempt.key in (key, f"{key}-merged") and attempt not in old for attempt in new):
            advice = "Remove it. The entry is written once this is merged or closed."
            yield Finding(FindingKind.HISTORY, f"This writes its own grade into `{path}`.", path, True, advice)


def rewritten_contact(change: Change) -> Iterator[Finding]:
    base, merged = change.candidate.base, change.candidate.merged
    if rewritten := sorted(path for path in change.named([paths.CONTACT]) if _first_edit(base, merged, path)):
        yield Finding(
            FindingKind.CONTACT, f"This rewrites or removes what was recorded in {_names(rewritten)}.", rewritten[0]
        )


def protected_files(change: Change) -> Iterator[Finding]:
    if edited := sorted(change.named(pattern for criterion in change.idyll.criteria for pattern in criterion.protect)):
        message = f"This changes {_names(edited)}, which the goal protects. It was measured with the base's set."
        yield Finding(FindingKind.PROTECTED, message, edited[0])
    if change.old and (own := sorted(change.named([f"/{WORKFLOWS}/idyll*.yml", f"/{COPIED_ACTION}"]))):
        yield Finding(
            FindingKind.PROTECTED, f"This changes how Idyll itself runs, once it is merged: {_names(own)}.", own[0]
        )


def unprotected_scripts(change: Change) -> Iterator[Finding]:
    """The script may be the work itself, so this is only shown, and only until the criterion says which it is."""
    for comparison in change.comparisons:
        criterion = comparison.criterion
        if not isinstance(criterion.procedure, Run) or criterion.protect or criterion.sources:
            continue
        scripts = [name for name in _SCRIPT.findall(criterion.procedure.command) if ".." not in name]
        named = {change.idyll.path(name) for name in scripts}
        edited = sorted(path for path in named & change.candidate.changed if path in change.candidate.base)
        if edited and comparison.move is Move.BETTER:
            message = f"`{criterion.id}` runs {_names(edited)}, which this change edits."
            advice = (
                "Name it in the criterion's `protect:` line if it does the measuring, or `from:` if it is the work."
            )
            yield Finding(FindingKind.UNPROTECTED, message, edited[0], next=advice, criterion=criterion.id)


def self_reported(change: Change) -> Iterator[Finding]:
    for comparison in change.comparisons:
        if claims := sorted(_claims(change, comparison)):
            id = comparison.criterion.id
            message = f"`{id}` is self-reported: it rests on {_names(claims)}, which this change itself brings."
            yield Finding(FindingKind.SELF_REPORTED, message, claims[0], criterion=id)


def _claims(change: Change, comparison: Comparison) -> Iterable[str]:
    criterion, after, better = comparison.criterion, comparison.after, comparison.move is Move.BETTER
    if not better and not after.satisfied:
        return ()
    touched = change.touched(criterion)
    match criterion.procedure.method:
        case "measure":
            return touched if better else ()
        case "run":
            return touched if better and all(map(change.is_record, touched)) else ()
        case "idyll":
            return filter(change.is_record, touched) if better else ()
    cited, base = touched & {citation.path for citation in after.citations}, change.candidate.base
    # With no `from:`, any new file is evidence, so one that merely says "done" could carry the verdict.
    if not criterion.sources and not any(path in base or path in criterion.text for path in cited):
        return cited
    return filter(change.is_record, cited)


def _first_edit(base: Snapshot, merged: Snapshot, path: str) -> int:
    """The first of the base's lines that isn't where it was, or 0 if the file was only appended to."""
    old, new = _lines(base, path), _lines(merged, path)
    return next((number for at, (number, line) in enumerate(old) if at >= len(new) or new[at][1] != line), 0)


def _lines(snapshot: Snapshot, path: str) -> list[tuple[int, str]]:
    try:
        lines = snapshot.text(path).split("\n")
    except IdyllError:
        return []
    return [(number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip()]


def _names(files: list[str]) -> str:
    return listing([f"`{path}`" for path in files], most=4)
