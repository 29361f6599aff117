"""What writers have said of single commits. Only decisions on the base count, so that no candidate brings its own."""

from collections.abc import Iterable

from bot.core.decisions import Decision, read_decisions
from bot.core.snapshot import Snapshot
from bot.goal.find import idyll_folders


def read_overrides(base: Snapshot) -> list[Decision]:
    return _read_all(base, "override")


def read_approvals(base: Snapshot) -> list[Decision]:
    return _read_all(base, "approve")


def decision_on(commit: str, decisions: Iterable[Decision]) -> Decision | None:
    for decision in decisions:
        if decision.fields.get("commit", "").lower() == commit:
            return decision
    return None


def _read_all(base: Snapshot, kind: str) -> list[Decision]:
    return [decision for folder in idyll_folders(base) for decision in read_decisions(base, folder, kind)]
