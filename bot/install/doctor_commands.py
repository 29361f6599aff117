"""Tries an idyll's commands as the gate would run them, in a copy, to find what `setup:` must provide."""

from bot.core.idyll import Idyll, Run
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.verify.verifier import Verifier


def problems(idyll: Idyll, files: Snapshot, head: str, verifier: Verifier) -> list[str]:
    """Return what keeps a copy of `files`, on top of the commit `head`, from being measured."""
    ids = [criterion.id for criterion in idyll.criteria if isinstance(criterion.procedure, Run)]
    lines = []
    for criterion, result in verifier.verify(idyll, Snapshot(files.files, (head,)), ids):
        if not result.fault:
            continue
        line = f"{idyll.path()}:{criterion.line}: {result.explanation} {result.next}"
        if last_line := result.output.rpartition("\n")[2]:
            line += f" The output ends: {one_line(last_line, 200)}"
        lines.append(line)
    return lines
