"""Checks what a candidate does to the history, to contact and to the files that measure."""

import re
from collections.abc import Iterable, Iterator

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Run
from bot.core.install import COPIED_ACTION, WORKFLOWS
from bot.core.snapshot import Snapshot
from bot.core.text import listing
from bot.core.undoing import taken_back
from bot.gate.change import Change
from bot.gate.checks.contract import SOUL
from bot.gate.findings import Finding, FindingKind
from bot.progress.attempts import Attempt, read_attempts
from bot.progress.comparison import Comparison, Move
from bot.progress.own_grades import read_own_grades

_SCRIPT = re.compile(r"(?:\b(?:python[\d.]*|(?:ba|z)?sh|node|ruby|perl|Rscript|run) +|(?:^|[\s;&|])(?=\./))([\w./-]+)")
"""The script that a command runs: `check.py` in `python3 check.py`, or `./check` in `make && ./check`."""


def history(change: Change) -> Iterator[Finding]:
    """Block an edit to the old lines of a file that is only ever appended to."""
    for path in map(change.idyll.path, (paths.ATTEMPTS, paths.MEMORY)):
        if path not in change.candidate.changed:
            continue
        if line := _first_edited_line(change, path):
            deed = "deletes"
            if path in change.candidate.merged:
                deed = f"edits line {line} of"
            message = f"This {deed} `{path}`, which is only ever appended to."
            advice = "Put the old lines back. To correct an entry, add a new one at the end."
            yield Finding(FindingKind.HISTORY, message, path, blocking=True, advice=advice)


def own_grade(key: str, change: Change) -> Iterator[Finding]:
    """Block an attempt or a person's grade under the candidate's own key, which would take the place of its grade."""
    for path, graded_key in _new_grades(change):
        if f"{graded_key}-".startswith(f"{key}-"):
            advice = "Remove it. The entry is written once this is merged or closed."
            message = f"This writes its own grade into `{path}`."
            yield Finding(FindingKind.HISTORY, message, path, blocking=True, advice=advice)


def _new_grades(change: Change) -> Iterator[tuple[str, str]]:
    """Yield the file and the attempt's key of each grade that the candidate brings."""
    candidate = change.candidate
    path = change.idyll.path(paths.ATTEMPTS)
    if path in candidate.changed:
        old = _attempts(candidate.base, path)
        yield from ((path, attempt.key) for attempt in _attempts(candidate.merged, path) if attempt not in old)
    if change.changed_matching([paths.DECISIONS]):
        grades = read_own_grades(candidate.merged, change.folder)
        yield from ((grade.path, grade.attempt) for grade in grades if grade.path in candidate.changed)


def rewritten_contact(change: Change) -> Iterator[Finding]:
    """Point out records that were edited or removed. Those that `undo` took back are only named."""
    contact = change.changed_matching([paths.CONTACT])
    undone = taken_back(change.candidate.base, change.candidate.merged, change.folder, contact)
    if undone:
        yield Finding(FindingKind.NEWS, f"This takes back {_names(sorted(undone))} with `undo`.", min(undone))
    if rewritten := sorted(path for path in contact - undone if _first_edited_line(change, path)):
        message = f"This rewrites or removes what was recorded in {_names(rewritten)}."
        yield Finding(FindingKind.CONTACT, message, rewritten[0])


def protected_files(change: Change) -> Iterator[Finding]:
    """Point out changes to the files that measure, and to the bot's own workflows."""
    patterns = [pattern for criterion in change.idyll.criteria for pattern in criterion.protect]
    if edited := sorted(change.changed_matching(patterns)):
        yield _protected_finding(change, edited)
    if not change.old:
        return
    if edited := sorted(change.changed_matching([f"/{WORKFLOWS}/idyll*.yml", f"/{COPIED_ACTION}"])):
        message = f"This changes how Idyll itself runs, once it is merged: {_names(edited)}."
        yield Finding(FindingKind.PROTECTED, message, edited[0])


def soul(change: Change) -> Iterator[Finding]:
    """Point out a change to the principles that open every brief."""
    path = change.idyll.path(SOUL)
    if change.old and path in change.candidate.changed:
        yield Finding(FindingKind.GOAL, f"This changes `{path}`, the principles that every worker is given.", path)


def _protected_finding(change: Change, edited: list[str]) -> Finding:
    opening = f"This changes {_names(edited)}, which the goal protects."
    if approver := change.candidate.approver:
        message = f"{opening} {approver} approved that, so it was measured with its own set."
        return Finding(FindingKind.PROTECTED, message, edited[0])
    advice = ""
    if any(comparison.criterion.protect and comparison.move is Move.WORSE for comparison in change.comparisons):
        head = "".join(change.candidate.merged.commits[1:])[:12] or "SHA"
        advice = f"If both changes are meant, a writer approves this commit by review, or says `idyll approve {head}`."
    return Finding(FindingKind.PROTECTED, f"{opening} It was measured with the base's set.", edited[0], advice=advice)


def unprotected_scripts(change: Change) -> Iterator[Finding]:
    """Point out a gain that comes with an edit to the criterion's script.

    The script may be the work itself, so this never blocks, and is said only until the criterion says which it is.
    """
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
            yield Finding(FindingKind.UNPROTECTED, message, edited[0], advice=advice, criterion=criterion.id)


def self_reported(change: Change) -> Iterator[Finding]:
    """Point out a good result that rests on records which the candidate itself brings."""
    for comparison in change.comparisons:
        if files := sorted(_self_reported_files(change, comparison)):
            criterion_id = comparison.criterion.id
            message = (
                f"`{criterion_id}` is self-reported: it rests on {_names(files)}, which this change itself brings."
            )
            yield Finding(FindingKind.SELF_REPORTED, message, files[0], criterion=criterion_id)


def _self_reported_files(change: Change, comparison: Comparison) -> Iterable[str]:
    criterion = comparison.criterion
    method = criterion.procedure.method
    if not comparison.advanced and (method in ("measure", "run", "idyll") or not comparison.after.satisfied):
        return ()
    evidence = change.changed_evidence(criterion)
    match method:
        case "measure":
            return evidence
        case "run" if all(map(change.is_record, evidence)):
            return evidence
        case "run":
            return ()
        case "idyll":
            return filter(change.is_record, evidence)
    cited = evidence & {citation.path for citation in comparison.after.citations}
    # With no `from:`, any new file is evidence, so one that merely says "done" could carry the verdict.
    if not criterion.sources and not any(path in change.candidate.base or path in criterion.text for path in cited):
        return cited
    return filter(change.is_record, cited)


def _first_edited_line(change: Change, path: str) -> int:
    """Return the number of the first old line that isn't where it was, or 0 if the file was only appended to."""
    new = list(_filled_lines(change.candidate.merged, path).values())
    for index, (number, line) in enumerate(_filled_lines(change.candidate.base, path).items()):
        if index >= len(new) or new[index] != line:
            return number
    return 0


def _attempts(snapshot: Snapshot, path: str) -> list[Attempt]:
    return list(read_attempts("\n".join(_filled_lines(snapshot, path).values())))


def _filled_lines(snapshot: Snapshot, path: str) -> dict[int, str]:
    """Return the lines that aren't blank, by line number. A file that can't be read has none."""
    try:
        lines = snapshot.text(path).split("\n")
    except IdyllError:
        return {}
    return {number: line.rstrip() for number, line in enumerate(lines, 1) if line.strip()}


def _names(files: list[str]) -> str:
    return listing([f"`{path}`" for path in files], most=4)
