"""What is said on a candidate, and of it in ATTEMPTS.md."""

from bot.core.doc import Command, Doc, Ref
from bot.core.github import Pull, User
from bot.core.text import one_line
from bot.gate.findings import Finding, FindingKind, Gate
from bot.progress.attempts import OUTSIDERS

UNCHECKED = "It was never checked."
CHANGED = "The criterion changed meanwhile."


def what(pull: Pull, vouched: bool) -> str:
    return f"{one_line(pull.title, 200) if vouched else OUTSIDERS} (PR {pull.number})"


def merged(merger: User | None, approver: str | None) -> str:
    by = f"Merged by {merger.login}" if merger else "Merged"
    if merger and not merger.bot:
        return f"{by}."
    return f"{by}, approved by {approver}." if approver else f"{by}: no person made or approved the merge."


def closed(who: str = "", reason: str = "") -> str:
    if not who:
        return "Closed unmerged, with no reason given."
    return f"Closed unmerged. {who} said: “{one_line(reason, 400)}”"


def not_selected(winner: int) -> str:
    return f"Not selected: PR {winner} was merged instead."


def passed_over(winner: int) -> Doc:
    return [
        ("Not selected: ", Ref(winner), " was merged for the same criterion, so this is closed. Its branch stays."),
        ("To keep a part of it, use ", Command("select"), ". To go on with it, reopen it."),
    ]


def from_fork(gate: Gate, commands: bool, came: bool) -> list[Finding]:
    """What a reader must know of commands that ran in a fork's own workflow."""
    if not commands:
        return []
    if not gate.waiting:
        return [
            Finding(
                FindingKind.FORK, "Commands are self-reported: they ran in the fork's own job, which it can change."
            )
        ]
    if came:
        advice = "Update the branch, so that it runs again."
        return [Finding(FindingKind.UNREPORTED, "The fork's `idyll-pr` run didn't report every command.", next=advice)]
    return [Finding(FindingKind.FORK, "Waiting for the fork's `idyll-pr` run, which may need a maintainer's approval.")]
