"""Tries an idyll's commands as the gate would run them, in a copy, to find those that can give no verdict."""

from bot.core.idyll import Idyll, Run
from bot.core.process import MISSING_FILE
from bot.core.result import Reason
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.verify.verifier import Verifier

_NO_VERDICT = (Reason.CANT_RUN, Reason.NO_NUMBER, Reason.TIMEOUT)


def problems(idyll: Idyll, files: Snapshot, head: str, verifier: Verifier) -> list[str]:
    """Return what keeps a copy of `files`, on top of the commit `head`, from being measured."""
    ids = [criterion.id for criterion in idyll.criteria if isinstance(criterion.procedure, Run)]
    lines = []
    for criterion, result in verifier.verify(idyll, Snapshot(files.files, (head,)), ids):
        if not result.fault and result.reason not in _NO_VERDICT:
            continue
        line = f"{idyll.path()}:{criterion.line}: {result.explanation} {result.next}"
        lines.append(line + _quoted_cause(result.output))
    return lines


def _quoted_cause(output: str) -> str:
    """Return a sentence with the last line that says what is missing, or else the last line, often only a tally."""
    if not output:
        return ""
    lines = output.split("\n")
    for line in reversed(lines):
        if MISSING_FILE.search(line):
            return f" The output says: {one_line(line, 200)}"
    return f" The output ends: {one_line(lines[-1], 200)}"
