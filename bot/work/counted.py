"""The errors behind a count. `mypy . | grep -c error` prints only a number, and a worker needs the lines."""

import re
from collections.abc import Iterable
from dataclasses import replace
from threading import Lock

from bot.core.idyll import Criterion, Run
from bot.core.scope import Scope
from bot.verify.verifier import Verifier
from bot.work.brief import Part

_FALLBACK = re.compile(r"\s*(?:\|\|\s*(?:true|:)|;\s*true)\s*$")
"""What people add, since `grep -c` fails when it counts nothing: `|| true`."""
_LINE_COUNT = re.compile(r"\s*\|\s*wc\s+(?:-l|--lines)\s*(?:\|\s*(?:tr|xargs)\b[^|]*)?$")
"""A pipeline's end that counts lines: `| wc -l`, perhaps with `| tr -d ' '` after it."""
_GREP_COUNT = re.compile(r"(\b(?:[ef]?grep|rg)(?:\s+-[\w-]+)*?\s+)(?:--count|-([A-Za-z]*)c([A-Za-z]*))(?=\s)")
"""A `grep` that counts: `grep -c`, `grep -i -rc` or `rg --count`."""
_LAST_GREP = re.compile(r"\s*(?<!\|)\|\s*(?:[ef]?grep|rg)\s(?!.*\s\|\s)")
"""The start of a pipeline's last stage, if that is a `grep`, as in `eslint . | grep warning`."""
_INDENTED = re.compile(r"^[ \t]", re.MULTILINE)
"""An indented line, such as ESLint's `  3:9  warning`. Its file is in a heading above it, which `grep` leaves out."""

_lock = Lock()
"""The workers of one `diverge` start at once. The first lists the lines, and the verifier remembers them."""


def listing_command(command: str) -> str:
    """Return a command that prints the lines which this one counts, or '' if it isn't seen to count any."""
    command = _FALLBACK.sub("", command.strip())
    if _LINE_COUNT.search(command):
        return _LINE_COUNT.sub("", command)
    counts = list(_GREP_COUNT.finditer(command))
    if not counts:
        return ""
    last = counts[-1]
    rest = command[last.end() :]
    if re.search(r"\s\|\s", rest):  # a later stage takes the number
        return ""
    start = command[: last.start()]
    flags = f"{last[2] or ''}n{last[3] or ''}"
    if start.rstrip().endswith("|"):  # a line's number in a pipe would be mistaken for its place in a file
        flags = flags.replace("n", "")
    if not flags:
        return f"{start}{last[1].rstrip()}{rest}"
    return f"{start}{last[1]}-{flags}{rest}"


def counted_lines(criterion_ids: Iterable[str], scope: Scope, verifier: Verifier) -> tuple[Part, ...]:
    """Return a part of a brief for each of these criteria whose command counts lines: the last of those lines."""
    parts = []
    for criterion_id in dict.fromkeys(criterion_ids):
        criterion = scope.idyll.get(criterion_id)
        if criterion and not criterion.hidden and (lines := _list(criterion, scope, verifier)):
            parts.append(Part(f"What `{criterion.id}` counts", lines))
    return tuple(parts)


def _list(criterion: Criterion, scope: Scope, verifier: Verifier) -> str:
    run = criterion.procedure
    if not isinstance(run, Run) or not criterion.target or not (command := listing_command(run.command)):
        return ""
    listing = _transcript(command, run, criterion, scope, verifier)
    filtered = _LAST_GREP.search(command)
    if filtered and _INDENTED.search(listing):
        return f"{listing}\n{_transcript(command[: filtered.start()], run, criterion, scope, verifier)}"
    return listing


def _transcript(command: str, run: Run, criterion: Criterion, scope: Scope, verifier: Verifier) -> str:
    """Run a command in place of the criterion's. Return it with the end of its output, or '' if it prints nothing."""
    listing = replace(criterion, procedure=replace(run, command=command), target=None)
    with _lock:
        report = verifier.verify(replace(scope.idyll, criteria=(listing,)), scope.snapshot)
    output = report.results[criterion.id].output
    if not output:
        return ""
    return f"$ {command}\n{output}"
