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
from bot.sync import messages as outcomes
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
        unmerged = (tip := self.repository.tip(branch)) and self.repository.log(tip, exclude=self.base)
        return branch_state(self.repository, self.base, branch, self._closed_pulls(branch) if unmerged else [])

    def commit_with(self, trailer: str, branch: str = "") -> Revision | None:
        """The commit with this trailer on the default branch or, if one is named, waiting on that branch."""
        tip = self.repository.tip(branch) if branch else self.base
        found = self.repository.log(tip, exclude=branch and self.base, grep=trailer, limit=1) if tip and trailer else []
        return next(iter(found), None)

    def record(self, commit: Commit, by: CommitSignature) -> Line:
        if not self.commit_with(by.trailer, INBOX_BRANCH):
            try:
                if not self.commit_with(by.trailer):
                    default, parents = self.site.default_branch, (self.base,)
                    self.base = self._push(default, parents, self.base, commit.changes, commit.message, by) or self.base
                return outcomes.recorded(list(commit.changes))
            except Protected:
                inbox = self.state_of(INBOX_BRANCH)
                self._push(INBOX_BRANCH, inbox.parents, inbox.tip, commit.changes, commit.message, by)
        return outcomes.inboxed(self._open(Proposal(INBOX_BRANCH, outcomes.INBOX_TITLE, {}, outcomes.INBOX_BODY)))

    def amend(self, amend: Amend, by: CommitSignature) -> Line:
        self.repository.fetch([amend.branch])
        if not (tip := self.repository.tip(amend.branch)):
            raise Refused(f"There is no branch `{amend.branch}` to add to.")
        if self._differs(tip, amend.changes):
            self._push(amend.branch, (tip,), tip, amend.changes, amend.message, by)
        return "Added to ", Code(amend.branch), "."

    def propose(self, proposal: Proposal) -> Line:
        branch, found = proposal.branch, self.state_of(proposal.branch)
        if not found.touched and not self._differs(self.base, proposal.changes):
            self._withdraw(branch, found)
            return "There is nothing to propose: the default branch already says this."
        if proposal.basis and (turned_down := self._turned_down(proposal)):
            return "The same was turned down in ", Ref(turned_down.number), ", so it isn't proposed again."
        if not (found.pending and found.tip) or found.adrift or self._differs(found.tip, proposal.changes):
            by = CommitSignature(trailer="" if found.touched else started_on(self.base))
            self._push(branch, found.parents, found.tip, proposal.changes, proposal.title, by)
        return outcomes.proposed(self._open(proposal))

    def offer(self, offer: Offer) -> Line:
        self.put(offer.branch, offer.sha)
        return outcomes.proposed(self._open(Proposal(offer.branch, offer.title, {}, offer.body)))

    def put(self, branch: str, sha: str) -> None:
        if (tip := self.repository.tip(branch)) != sha:
            self.writer.in_git(("Push ", Code(branch)), lambda: self._move(branch, sha, tip))

    def close(self, number: int, body: str | None = None) -> None:
        if any(pull.number == number for pull in self.pulls):
            self.writer.on_github(("Close ", Ref(number)), lambda: self.writer.github.close_pull(number, body))
            self.pulls = [pull for pull in self.pulls if pull.number != number]

    def _withdraw(self, branch: str, found: BranchState) -> None:
        if pull := self.pull_of(branch):  # its basis is wiped, or this would read as a person's no
            self.close(pull.number, Marker(branch).on(outcomes.WITHDRAWN))
        elif found.pending:
            self.writer.in_git(("Reset ", Code(branch)), lambda: self.repository.move(branch, self.base, found.tip))

    def _turned_down(self, proposal: Proposal) -> Pull | None:
        marker, closed = Marker(proposal.branch, proposal.basis), self._closed_pulls(proposal.branch)
        return next((pull for pull in closed if not pull.merge and marker_of(pull.body) == marker), None)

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
        def write() -> str:
            message = f"{escape.title(subject, 100)}\n\n{by.trailer}"
            sha = self.repository.commit(parents, changes, message, by.when or self.site.now, by.author)
            self._move(branch, sha, tip)
            return sha

        return self.writer.in_git(("Commit to ", Code(branch), ": ", subject), write)

    def _move(self, branch: str, sha: str, tip: str | None) -> None:
        self.repository.move(branch, sha, tip)
        moved = self.pull_of(branch)
        self.pulls = [replace(pull, head=sha) if pull is moved else pull for pull in self.pulls]

    def _open(self, proposal: Proposal) -> outcomes.Opened:
        branch, base, pull = proposal.branch, self.site.default_branch, self.pull_of(proposal.branch)
        title = escape.title(proposal.title)
        body = Marker(branch, proposal.basis).on(markdown(proposal.body, Links(self.site.web, branch)))
        if not pull or (pull.title, pull.body.strip()) != (title, body.strip()):
            what = ("Update " if pull else "Open ", "the pull request “", title, "”")
            number = pull.number if pull else None
            try:
                saved = self.writer.on_github(
                    what, lambda: self.writer.github.save_pull(number, title, body, branch, base)
                )
            except Refused as error:
                self.writer.refuse(str(error))
                return outcomes.Opened(branch, refusal=str(error))
            if pull := saved or pull:
                self.pulls = [*(other for other in self.pulls if other.number != pull.number), pull]
        return outcomes.Opened(branch, pull.number if pull else None)
