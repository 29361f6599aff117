"""What the bot says on a candidate's pull request, and of it in ATTEMPTS.md."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.doc import Command, Doc, Ref
from bot.core.github import Pull, User
from bot.core.text import one_line
from bot.gate.findings import Finding, FindingKind, Gate
from bot.progress.attempts import OUTSIDER_TITLE

CONFLICTS = "given-up:conflict"
STILL_FAILS = "given-up:fails"
NO_GAIN = "given-up:no-gain"
UNMEASURED = "given-up:unmeasured"
GIVEN_UP = {
    CONFLICTS: "The steward closed it, to do it again: it conflicts with the default branch.",
    STILL_FAILS: "The steward closed it: its worker couldn't make it pass the gate.",
    NO_GAIN: "The steward closed it: it brought its criterion no nearer.",
    UNMEASURED: "The steward closed it: its `measure` job kept failing, so it couldn't be checked.",
}
"""Why the steward closed a candidate, by the key of the note that says so. The keys are a stored format."""


def attempt_title(pull: Pull, trusted: bool) -> str:
    if not trusted:
        return f"{OUTSIDER_TITLE} (PR {pull.number})"
    return f"{one_line(pull.title, 200)} (PR {pull.number})"


def merged(merger: User | None, approver: str | None) -> str:
    lead = "Merged"
    if merger:
        lead = f"Merged by {merger.login}"
    if merger and not merger.bot:
        return f"{lead}."
    if approver:
        return f"{lead}, approved by {approver}."
    return f"{lead}: no person made or approved the merge."


def why_given_up(note_keys: Sequence[str]) -> str:
    """Return why the steward closed a candidate, by the notes in its description, or '' if it didn't."""
    return next((GIVEN_UP[key] for key in note_keys if key in GIVEN_UP), "")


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


def judged_by(trunk: str) -> Finding:
    return Finding(FindingKind.GOAL, f"This was checked by the criteria and locks on `{trunk}`.")


def lost_job(pending: Finding) -> Finding:
    name = f"`{pending.criterion}`"
    message = f"The `measure` job for {name} failed or was cancelled. It is tried again daily, and after a push."
    advice = "The workflow's log says why. To try now, re-run that job."
    return replace(pending, message=message, advice=advice, unchecked=name)


def held_by_twin(twin: Pull, gate: Gate) -> Finding:
    """Return the finding that another pull request with the same head fails its gate, or has no answer yet."""
    same = f"PR {twin.number} offers the same commit to `{twin.base}`"
    advice = "A status belongs to a commit. Close one of the two, or give one a commit of its own."
    if gate.blocking:
        reason = gate.blocking[0]
        return Finding(reason.kind, f"{same}, and fails. {reason.message}", blocking=True, advice=advice)
    if gate.waiting:
        return Finding(FindingKind.PENDING, f"{same}, and is still being measured.")
    return Finding(FindingKind.CONFLICT, f"{same}, and can't be checked there.", advice=advice)


def fork_finding(gate: Gate, artifact_found: bool) -> Finding:
    """Return what a reader must know of commands that run in a fork's own workflow."""
    if not gate.waiting:
        message = "Commands are self-reported: they ran in the fork's own job, which it can change."
        return Finding(FindingKind.FORK, message)
    if artifact_found:
        advice = "Update the branch, so that it runs again."
        return Finding(FindingKind.UNREPORTED, "The fork's `idyll-pr` run didn't report every command.", advice=advice)
    return Finding(FindingKind.FORK, "Waiting for the fork's `idyll-pr` run, which may need a maintainer's approval.")
