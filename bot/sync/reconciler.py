"""The one reconciler: it compares each effect with what exists, and writes the difference."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from bot.core.doc import Code, Line, Ref
from bot.core.effects import (
    Acknowledge,
    Amend,
    Check,
    ClosePull,
    Commit,
    Dispatch,
    Effect,
    EnsureComment,
    EnsureIssue,
    GateStatus,
    Offer,
    Proposal,
    SetRow,
    StoreFile,
    Write,
)
from bot.core.errors import IdyllError
from bot.core.github import GATE, Comment, GitHub, Site
from bot.core.paths import LEDGER_BRANCH
from bot.core.repository import Locked, Repository, Worktree
from bot.core.text import one_line
from bot.render import escape
from bot.render.escape import printable
from bot.render.markdown import MAX_BYTES, Links, markdown
from bot.sync.branches import Branches, CommitSignature
from bot.sync.descriptions import note_keys, with_note
from bot.sync.issues import BotIssues
from bot.sync.ledger import Ledger
from bot.sync.markers import Marker, marker_of, trusted_marker
from bot.sync.messages import locked, written
from bot.sync.recording import record
from bot.sync.writer import Writer

Plan = Iterable[Sequence[Effect]]
"""Groups of effects. Those of one group are applied in order, and a failure stops only that group."""


@dataclass
class Reconciler:
    writer: Writer
    site: Site
    get_branches: Callable[[], Branches]
    """Called only for an effect that needs Git, since a shell may have no repository."""
    issues: BotIssues
    ledger: Ledger
    worktree: Worktree | None = None
    """Where records go in a shell. On GitHub they go to the default branch."""
    locked: set[int] = field(default_factory=set)
    """The conversations that took no comment."""
    _checks: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)

    @cached_property
    def branches(self) -> Branches:
        return self.get_branches()

    def apply_plan(self, plan: Plan) -> None:
        with self.writer.recording_failures():  # planning reads files too
            for effects in plan:
                with self.writer.recording_failures():
                    for effect in effects:
                        self.apply(effect)

    def apply(self, effect: Effect, by: CommitSignature = CommitSignature()) -> Line:  # noqa: B008 - it is frozen
        """Apply one effect. Return what to tell the person who asked for it, if anything."""
        match effect:
            case Write() if self.worktree:
                self.worktree.write(effect.changes)
            case Commit() if self.worktree:
                self.worktree.write(effect.changes)
                message = f"{escape.title(effect.message, 100)}\n\n{by.trailer}".strip()
                saved = self.worktree.commit(effect.changes, message)
                return written(effect.changes, saved)
            case Commit():
                return record(self.branches, effect, by)
            case Proposal():
                return self.branches.propose(effect)
            case Offer():
                return self.branches.offer(effect)
            case Amend():
                return self.branches.amend(effect, by)
            case EnsureIssue():
                if number := self.issues.apply(effect, self.writer, self.site):
                    return "See ", Ref(number), "."
            case ClosePull(number, None):
                self.branches.close(number)
            case ClosePull(number, EnsureComment() as note):
                self.branches.close(number, self._description_with(note))
            case Acknowledge(post, number):
                self.writer.on_github(
                    ("React to a command on ", Ref(number)), lambda: self.writer.github.acknowledge(post)
                )
            case EnsureComment():
                self._ensure_comment(effect)
            case Check():
                self._ensure_check(effect)
            case GateStatus():
                self._ensure_status(replace(effect, description=_description(effect.description)))
            case Dispatch(workflow):
                start = self.writer.github.dispatch
                self.writer.on_github(("Start ", Code(workflow)), lambda: start(effect, self.site.default_branch))
            case SetRow() | StoreFile():
                self.ledger.stage(effect)
            case _:
                raise IdyllError("This works only in a shell.")
        return ""

    def save_ledger(self) -> None:
        if self.ledger.changes():
            self.writer.in_git(("Commit to ", Code(LEDGER_BRANCH)), lambda: self.ledger.save(self.site.now))

    def _ensure_comment(self, wanted: EnsureComment) -> None:
        body = Marker(wanted.key).on(markdown(wanted.body, Links(self.site.web, wanted.sha or self.branches.base)))
        existing = self._find_comment(wanted)
        if not existing and wanted.quiet:
            if description := self._description_with(wanted):
                self.branches.describe(wanted.number, description)
        elif not existing and wanted.create:
            self._save_comment("Comment on ", wanted.number, None, body)
        elif existing and existing.body.strip() != body.strip():
            self._save_comment("Edit the comment on ", wanted.number, existing.id, body)

    def _description_with(self, note: EnsureComment) -> str | None:
        """Return an open pull request's description with a note in it, or None if there is none to write."""
        for pull in self.branches.pulls:
            if pull.number == note.number and (note.create or note.key in note_keys(pull.body)):
                room = MAX_BYTES - len(with_note(pull.body, note.key, "").encode())
                text = markdown(note.body, Links(self.site.web, note.sha or self.branches.base), max(room, 1000))
                return with_note(pull.body, note.key, text)
        return None

    def _find_comment(self, wanted: EnsureComment) -> Comment | None:
        github = self.writer.github
        for comment in github.comments(wanted.after, wanted.number):
            if marker_of(comment.body) == Marker(wanted.key) and trusted_marker(comment, github):
                return comment
        return None

    def _save_comment(self, what: str, number: int, comment_id: int | None, body: str) -> None:
        github = self.writer.github
        try:
            self.writer.on_github((what, Ref(number)), lambda: github.save_comment(number, comment_id, body))
        except Locked:  # that is a person's choice, and holds up nothing else
            self.writer.refuse(locked(number))
            self.locked.add(number)

    def _ensure_check(self, check: Check) -> None:
        github = self.writer.github
        if check.sha not in self._checks:
            self._checks[check.sha] = github.checks(check.sha)
        if self._checks[check.sha].get(check.name) != (check.conclusion, check.title):
            summary = markdown(check.summary, Links(self.site.web, check.sha))
            what = ("Post the check ", Code(check.name), f" ({check.title})")
            self.writer.on_github(what, lambda: github.create_check(check, summary))
            self._checks[check.sha][check.name] = (check.conclusion, check.title)

    def _ensure_status(self, status: GateStatus) -> None:
        github = self.writer.github
        if github.gate_status(status.sha) != status:
            what = ("Set ", Code(GATE), f" to {status.state} on {status.sha[:7]}")
            self.writer.on_github(what, lambda: github.create_status(status))


def _description(text: str) -> str:
    """Fit a status's description to GitHub: 140 characters, none outside the Basic Multilingual Plane."""
    return one_line("".join(char for char in printable(text) if char <= "\uffff"), 140)


def shell_reconciler(worktree: Worktree, repository: Callable[[], Repository], now: datetime) -> Reconciler:
    """Return a reconciler that puts records in the working tree and branches on HEAD, and leaves GitHub alone."""
    github = GitHub()
    writer = Writer(github)
    site = Site("HEAD", now)

    def branches() -> Branches:
        if not (head := repository().resolve("HEAD")):
            raise IdyllError("There is no commit yet. Commit the folder first.")
        return Branches(repository(), writer, site, head, [])

    return Reconciler(writer, site, branches, BotIssues(github, [], [], {}), Ledger(None), worktree)
