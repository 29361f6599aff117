"""Reconciles branches and their pull requests."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.core.doc import Code, Line, Ref
from bot.core.effects import Amend, Commit, Offer, Proposal
from bot.core.github import Pull, Site
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import BOT, Person, Protected, Refused, Repository, Revision
from bot.core.snapshot import Changes
from bot.render import escape
from bot.render.markdown import Links, markdown
from bot.sync import messages
from bot.sync.branch_state import BranchState, branch_state, started_on
from bot.sync.markers import Marker, marker_of
from bot.sync.writer import Writer


@dataclass(frozen=True)
class CommitSignature:
    """Whose commit it is, and the trailer by which a later round sees that it has been made."""

    author: Person = BOT
    when: datetime | None = None
    trailer: str = ""


@dataclass
class Branches:
    """The branches and open pull requests of one round. Each write returns a line that says what happened."""

    repository: Repository
    writer: Writer
    site: Site
    base: str
    """The default branch's tip. A record moves it."""
    pulls: list[Pull]
    """The open ones, with those that this round opened."""
    _closed: dict[str, list[Pull]] = field(default_factory=dict)

    def pull_of(self, branch: str) -> Pull | None:
        return next((pull for pull in self.pulls if pull.branch == branch and not pull.fork), None)

    def state_of(self, branch: str) -> BranchState:
        tip = self.repository.tip(branch)
        closed: list[Pull] = []
        if tip and self.repository.log(tip, exclude=self.base):
            closed = self._closed_pulls(branch)
        return branch_state(self.repository, self.base, branch, closed)

    def commit_with(self, trailer: str, branch: str = "") -> Revision | None:
        """Return the commit with this trailer on the default branch or, if one is named, waiting on that branch."""
        tip: str | None = self.base
        exclude = ""
        if branch:
            tip = self.repository.tip(branch)
            exclude = self.base
        if not tip or not trailer:
            return None
        commits = self.repository.log(tip, exclude=exclude, grep=trailer, limit=1)
        return next(iter(commits), None)

    def record(self, commit: Commit, by: CommitSignature) -> Line:
        """Commit a record once: to the default branch, or to the inbox branch if the default one is protected."""
        if not self.commit_with(by.trailer, INBOX_BRANCH):
            try:
                self._commit_to_default_branch(commit, by)
                return messages.recorded(list(commit.changes))
            except Protected:
                inbox = self.state_of(INBOX_BRANCH)
                self._push(INBOX_BRANCH, inbox.parents, inbox.tip, commit.changes, commit.message, by)
        proposal = Proposal(INBOX_BRANCH, messages.INBOX_TITLE, {}, messages.INBOX_BODY)
        return messages.inboxed(self._ensure_pull(proposal))

    def amend(self, amend: Amend, by: CommitSignature) -> Line:
        self.repository.fetch([amend.branch])
        tip = self.repository.tip(amend.branch)
        if not tip:
            raise Refused(f"There is no branch `{amend.branch}` to add to.")
        if self._differs(tip, amend.changes):
            self._push(amend.branch, (tip,), tip, amend.changes, amend.message, by)
        return "Added to ", Code(amend.branch), "."

    def propose(self, proposal: Proposal) -> Line:
        """Bring a proposal's branch and pull request up to date, unless it changes nothing or was turned down."""
        branch = proposal.branch
        state = self.state_of(branch)
        if not state.has_peoples_commits and not self._differs(self.base, proposal.changes):
            self._withdraw(branch, state)
            return "There is nothing to propose: the default branch already says this."
        if turned_down := self._turned_down(proposal):
            return "The same was turned down in ", Ref(turned_down.number), ", so it isn't proposed again."
        if not (state.pending and state.tip) or state.adrift or self._differs(state.tip, proposal.changes):
            by = CommitSignature()
            if not state.has_peoples_commits:
                by = CommitSignature(trailer=started_on(self.base))
            self._push(branch, state.parents, state.tip, proposal.changes, proposal.title, by)
        return messages.proposed(self._ensure_pull(proposal), proposal.fails_gate)

    def offer(self, offer: Offer) -> Line:
        self.put(offer.branch, offer.sha)
        opened = self._ensure_pull(Proposal(offer.branch, offer.title, {}, offer.body))
        return messages.proposed(opened, offer.fails_gate)

    def put(self, branch: str, sha: str) -> None:
        """Point a branch at a commit."""
        tip = self.repository.tip(branch)
        if tip != sha:
            self.writer.in_git(("Push ", Code(branch)), lambda: self._move(branch, sha, tip))

    def close(self, number: int, body: str | None = None) -> None:
        if any(pull.number == number for pull in self.pulls):
            self.writer.on_github(("Close ", Ref(number)), lambda: self.writer.github.close_pull(number, body))
            self.pulls = [pull for pull in self.pulls if pull.number != number]

    def _withdraw(self, branch: str, state: BranchState) -> None:
        if pull := self.pull_of(branch):
            # Wipe the marker's basis, or a later round would think that a person turned the proposal down.
            self.close(pull.number, Marker(branch).on(messages.WITHDRAWN))
        elif state.pending:
            self.writer.in_git(("Reset ", Code(branch)), lambda: self.repository.move(branch, self.base, state.tip))

    def _commit_to_default_branch(self, commit: Commit, by: CommitSignature) -> None:
        if self.commit_with(by.trailer):
            return
        if sha := self._push(self.site.default_branch, (self.base,), self.base, commit.changes, commit.message, by):
            self.base = sha

    def _turned_down(self, proposal: Proposal) -> Pull | None:
        """Return the pull request with the same basis that a person closed without merging, if there is one."""
        if not proposal.basis:
            return None
        marker = Marker(proposal.branch, proposal.basis)
        for pull in self._closed_pulls(proposal.branch):
            if not pull.merge and marker_of(pull.body) == marker:
                return pull
        return None

    def _closed_pulls(self, branch: str) -> list[Pull]:
        if self.pull_of(branch):
            return []
        if branch not in self._closed:
            self._closed[branch] = [pull for pull in self.writer.github.closed_pulls(branch=branch) if not pull.fork]
        return self._closed[branch]

    def _differs(self, sha: str, changes: Changes) -> bool:
        snapshot = self.repository.snapshot(sha)
        return bool(snapshot.changes_to(snapshot.with_changes(changes)))

    def _push(
        self,
        branch: str,
        parents: tuple[str, ...],
        tip: str | None,
        changes: Changes,
        subject: str,
        by: CommitSignature,
    ) -> str | None:
        """Commit the changes and move the branch from `tip`. Return the new commit, or None in a dry run."""

        def write() -> str:
            message = f"{escape.title(subject, 100)}\n\n{by.trailer}"
            sha = self.repository.commit(parents, changes, message, by.when or self.site.now, by.author)
            self._move(branch, sha, tip)
            return sha

        return self.writer.in_git(("Commit to ", Code(branch), ": ", subject), write)

    def _move(self, branch: str, sha: str, tip: str | None) -> None:
        self.repository.move(branch, sha, tip)
        if pull := self.pull_of(branch):
            self.pulls = list(self.pulls)  # a step may be iterating over the old list
            self.pulls[self.pulls.index(pull)] = replace(pull, head=sha)

    def _ensure_pull(self, proposal: Proposal) -> messages.Opened:
        """Open the proposal's pull request, or update it if its title or body differs."""
        branch = proposal.branch
        pull = self.pull_of(branch)
        title = escape.title(proposal.title)
        body = Marker(branch, proposal.basis).on(markdown(proposal.body, Links(self.site.web, branch)))
        if pull and pull.title == title and pull.body.strip() == body.strip():
            return messages.Opened(branch, pull.number)
        try:
            pull = self._save_pull(pull, branch, title, body) or pull
        except Refused as error:
            self.writer.refuse(str(error))
            return messages.Opened(branch, refusal=str(error))
        if not pull:
            return messages.Opened(branch)
        others = [other for other in self.pulls if other.number != pull.number]
        self.pulls = [*others, pull]
        return messages.Opened(branch, pull.number)

    def _save_pull(self, existing: Pull | None, branch: str, title: str, body: str) -> Pull | None:
        verb = "Open "
        number = None
        if existing:
            verb = "Update "
            number = existing.number
        return self.writer.on_github(
            (verb, "the pull request “", title, "”"),
            lambda: self.writer.github.save_pull(number, title, body, branch, self.site.default_branch),
        )
