"""The sentences that tell a person what became of an effect."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.doc import Code, Doc, Line, Link, Ref, Span
from bot.core.github import Pull
from bot.core.repository import Saved
from bot.core.snapshot import Changes
from bot.core.text import listing

INBOX_TITLE = "Records from comments"
INBOX_BODY: Doc = ["The default branch is protected, so records wait here. They count once you merge this."]
INBOX_UPDATE = "Bring the waiting records up to date"
NO_LONGER_WAITS = "The record went to `idyll/inbox`, and no longer waits there."
PULLS_OFF = (
    "Pull requests are turned off, so the bot's proposals stay on their branches. "
    "Turn them on under Settings > General > Features."
)
RECREATED = "A new pull request replaces this one. GitHub wouldn't let the bot move its branch past a workflow change."
ISSUES_OFF = "Issues are turned off, so there is no status issue. Turn them on under Settings > General > Features."
IDYLL_BRANCH = "A branch named `idyll` keeps Git from making the bot's `idyll/...` branches. Rename it."
NO_PULLS = (
    "GitHub Actions may not open pull requests here. Under Settings > Actions > General, turn on "
    "“Allow GitHub Actions to create and approve pull requests”."
)
WITHDRAWN = "Withdrawn: the default branch already says this."


@dataclass(frozen=True)
class Opened:
    """A branch, and its pull request or the reason why it has none."""

    branch: str
    number: int | None = None
    refusal: str = ""
    pulls_off: bool = False


def locked(number: int) -> str:
    return f"Conversation {number} is locked or full, so the bot can't comment there. Commands in it are still run."


def recorded(changes: Changes) -> Line:
    return " ".join(
        f"{deed} {listing([f'`{path}`' for path in paths])}." for deed, paths in _by_deed(changes, "Committed")
    )


def written(changes: Changes, saved: Saved) -> Line:
    """Say what became of a record in a shell."""
    writing = "Wrote"
    if saved.committed:
        writing = "Committed"
    spans: list[Span] = []
    for deed, paths in _by_deed(changes, writing):
        spans += [f"{deed} ", Code(", ".join(paths)), ". "]
    return *spans[:-1], f". {saved.warning}".rstrip()


def _by_deed(changes: Changes, writing: str) -> list[tuple[str, list[str]]]:
    """Return the paths that were deleted and those that were written, each after the word for it."""
    deleted = [path for path, content in changes.items() if content is None]
    kept = [path for path in changes if path not in deleted]
    return [(deed, paths) for deed, paths in (("Deleted", deleted), (writing, kept)) if paths]


def inbox_conflicts(paths: Sequence[str]) -> str:
    files = listing([f"`{path}`" for path in paths])
    return f"The default branch and `idyll/inbox` both changed {files}. Resolve that in the inbox's pull request."


def in_the_way(branch: str, pull: Pull | None) -> Line:
    opening = "This isn't proposed, as it would replace a different proposal "
    if pull:
        return opening, "in ", Ref(pull.number), ". Merge or close that, then ask again."
    return opening, "on ", Code(branch), ". Merge or delete that branch, then ask again."


def inboxed(opened: Opened) -> Line:
    where = _where_it_waits(opened, "It counts once that is merged.")
    return "The default branch is protected, so the record waits ", *where


def proposed(opened: Opened, fails_gate: bool) -> Line:
    if fails_gate and opened.number:
        return "Proposed in ", Ref(opened.number), ". Mend it before you merge it."
    if fails_gate:
        return "It is kept on the branch ", Code(opened.branch), ", where you can mend it."
    return "Proposed ", *_where_it_waits(opened, "Merge it to accept.")


def _where_it_waits(opened: Opened, advice: str) -> tuple[Span, ...]:
    if opened.number:
        return "in ", Ref(opened.number), f". {advice}"
    if opened.pulls_off:
        return "on the branch ", Code(opened.branch), f". {PULLS_OFF}"
    if opened.refusal:
        link = Link("open the pull request yourself", f"compare/{opened.branch}")
        return "on the branch ", Code(opened.branch), f". {opened.refusal} Until then, ", link, "."
    return "on the branch ", Code(opened.branch), f". To accept: `git merge {opened.branch}`"
