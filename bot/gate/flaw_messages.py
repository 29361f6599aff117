"""Shows which of the judge's findings a candidate resolves and which it adds."""

from typing import Any

from bot.core.doc import Doc, titled
from bot.progress.comparison import Comparison
from bot.render.report import finding_line, findings_data


def flaws_doc(comparison: Comparison) -> Doc:
    """Return both lists. A hidden criterion has neither, since workers read the gate's answer."""
    criterion = comparison.criterion
    if criterion.hidden:
        return []
    # A resolved finding's lines are those of the base, so it gets no link.
    resolved = [flaw.problem for flaw in comparison.resolved]
    return [
        *titled(f"Resolved for `{criterion.id}`", resolved),
        *titled(f"Added for `{criterion.id}`", [finding_line(flaw) for flaw in comparison.added]),
    ]


def flaws_data(comparison: Comparison) -> dict[str, Any]:
    """Return both lists for `--json`."""
    if comparison.criterion.hidden:
        return {"resolved": [], "added": []}
    return {"resolved": findings_data(comparison.resolved), "added": findings_data(comparison.added)}
