"""Reconciles branches and their pull requests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.core.doc import Code, Line, Ref
from bot.core.effects import Amend, Commit, Offer, Proposal
from bot.core.github import Pull, Site
from bot.core.paths import INBOX_BRANCH, STATE_BRANCH
from bot.core.repository import BOT, CrossesWorkflows, Person, Refused, Repository, Revision
from bot.core.snapshot import Changes
from bot.render import escape
from bot.render.markdown import Links, markdown
from bot.sync import messages
from bot.sync.branch_state import BranchState, branch_state, started_on
from bot.sync.inbox_state import inbox_state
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
    lately_closed: Callable[[], Sequence[Pull]] = list
    """Gives the pull requests that were closed since the cursor."""
    _closed: dict[str, list[Pull]] = field(default_factory=dict)

    def pull_of(self, branch: str) -> Pull | None:
        return next((pull for pull in self.pulls if pull.branch == branch and not pull.fork), None)

    def state_of(self, branch: str) -> BranchState:
        if branch == INBOX_BRANCH:
            return inbox_state(self.repository, self.base, lambda: self._closed_pulls(branch))
        tip = self.repository.tip(branch)
        closed: list[Pull] = []
        if tip and self.repository.log(tip, exclude=self.base):
            closed = self._closed_pulls(branch)
        return branch_state(self.repository, self.base, branch, closed)

    def commit_with(self, trailer: str, branch: str = "") -> Revision | None:
        """Return the commit with this trailer that reached the default branch or, if one is named, is on that one."""
        if not trailer:
            return None
        if not branch:
            return self._find(trailer, self.base) or self._merged_record(trailer)
        if tip := self.repository.tip(branch):
            return self._find(trailer, tip, self.base)
        return None

    def commit_to_default_branch(self, commit: Commit, by: CommitSignature) -> None:
        branch = self.site.default_branch
        if sha := self._push(branch, (self.base,), self.base, commit.changes, commit.message, by):
            self.base = sha

    def add_commit(self, branch: str, state: BranchState, changes: Changes, subject: str, by: CommitSignature) -> None:
        """Commit to one of the bot's branches, even where GitHub won't let it move past a change of workflows."""
        state.start.require_room(changes)
        if branch == INBOX_BRANCH and self.base in state.parents:
            by = replace(by, trailer=f"{started_on(self.base)}\n{by.trailer}")
        try:
            self._push(branch, state.parents, state.tip, {**state.repairs, **changes}, subject, by)
        except CrossesWorkflows:
            if not state.tip or any(path.startswith(".github/workflows/") for path in changes):
                raise
            if not state.has_peoples_commits:
                self._delete(branch, state.tip)
                self._push(branch, state.parents, None, changes, subject, by)
            elif changes and not state.lags_in(changes):
                self._push(branch, (state.tip,), state.tip, changes, subject, by)  # without merging the base in
            else:
                raise

    def amend(self, amend: Amend, by: CommitSignature) -> Line:
        self.repository.fetch([amend.branch])
        tip = self.repository.tip(amend.branch)
        if not tip:
            raise Refused(f"There is no branch `{amend.branch}` to add to.")
        parents: tuple[str, ...] = (tip,)
        if amend.merge_base_in:
            parents = (tip, self.base)
        if self._differs(tip, amend.changes):
            self._push(amend.branch, parents, tip, amend.changes, amend.message, by)
        return "Added to ", Code(amend.branch), "."

    def propose(self, proposal: Proposal) -> Line:
        """Bring a proposal's branch and pull request up to date, unless it changes nothing or was turned down."""
        branch = proposal.branch
        state = self.state_of(branch)
        if self._holds_another(proposal, state):
            return messages.in_the_way(branch, self.pull_of(branch))
        if not state.has_peoples_commits and not self._differs(self.base, proposal.changes):
            self._withdraw(branch, state)
            return "There is nothing to propose: the default branch already says this."
        if turned_down := self._turned_down(proposal):
            return "The same was turned down in ", Ref(turned_down.number), ", so it isn't proposed again."
        if not (state.pending and state.tip) or state.adrift or self._differs(state.tip, proposal.changes):
            trailers = list(proposal.trailers)
            if not state.has_peoples_commits:
                trailers.append(started_on(self.base))
            by = CommitSignature(trailer="\n".join(trailers))
            self.add_commit(branch, state, proposal.changes, proposal.title, by)
        return messages.proposed(self.ensure_pull(proposal), proposal.fails_gate)

    def offer(self, offer: Offer) -> Line:
        self.put(offer.branch, offer.sha)
        opened = self.ensure_pull(Proposal(offer.branch, offer.title, {}, offer.body))
        return messages.proposed(opened, offer.fails_gate)

    def put(self, branch: str, sha: str) -> None:
        """Point a branch at a commit."""
        tip = self.repository.tip(branch)
        if tip != sha:
            self.writer.in_git(("Push ", Code(branch)), lambda: self._move(branch, sha, tip))

    def describe(self, number: int, body: str) -> None:
        """Give an open pull request this description."""
        for pull in self.pulls:
            if pull.number == number and pull.body.strip() != body.strip():
                self._save_pull(pull, pull.branch, pull.title, body)
                self._remember(pull, replace(pull, body=body))

    def _remember(self, old: Pull, new: Pull) -> None:
        self.pulls = list(self.pulls)  # a step may be iterating over the old list
        self.pulls[self.pulls.index(old)] = new

    def close(self, number: int, body: str | None = None) -> None:
        if any(pull.number == number for pull in self.pulls):
            self.writer.on_github(("Close ", Ref(number)), lambda: self.writer.github.close_pull(number, body))
            self.pulls = [pull for pull in self.pulls if pull.number != number]

    def _withdraw(self, branch: str, state: BranchState) -> None:
        if pull := self.pull_of(branch):
            # Wipe the marker's basis, or a later round would think that a person turned the proposal down.
            self.close(pull.number, Marker(branch).on(messages.WITHDRAWN))
        elif state.pending and state.tip:
            self._reset(branch, state.tip)

    def _reset(self, branch: str, tip: str) -> None:
        try:
            self.writer.in_git(("Reset ", Code(branch)), lambda: self.repository.move(branch, self.base, tip))
        except CrossesWorkflows:
            self._delete(branch, tip)

    def _delete(self, branch: str, tip: str) -> None:
        """Delete a branch, which closes its pull request. Wipe that one's basis first, so it isn't turned down."""
        pull = self.pull_of(branch)
        body = Marker(branch).on(messages.RECREATED)
        if pull and pull.body.strip() != body:
            self._save_pull(pull, branch, pull.title, body)
        self.writer.in_git(("Delete ", Code(branch)), lambda: self.repository.delete(branch, tip))
        self.pulls = [other for other in self.pulls if other is not pull]

    def _find(self, trailer: str, tip: str, exclude: str = "") -> Revision | None:
        return next(iter(self.repository.log(tip, exclude=exclude, grep=trailer, limit=1)), None)

    def _merged_record(self, trailer: str) -> Revision | None:
        """Look for a trailer in the inbox's lately merged pull requests, since a squash may drop it."""
        for pull in self.lately_closed():
            if pull.merge and pull.branch == INBOX_BRANCH and not pull.fork:
                self.repository.fetch(commits=[pull.head])
                if commit := self._find(trailer, pull.head, self.base):
                    return commit
        return None

    def _holds_another(self, proposal: Proposal, state: BranchState) -> bool:
        """Return whether the branch holds an open proposal of another title. One of the same is an earlier draft."""
        if proposal.branch == STATE_BRANCH or not state.pending or not state.tip:
            return False
        subjects = {commit.message.partition("\n")[0] for commit in self.repository.log(state.tip, exclude=self.base)}
        return _subject(proposal.title) not in subjects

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
            message = f"{_subject(subject)}\n\n{by.trailer}"
            sha = self.repository.commit(parents, changes, message, by.when or self.site.now, by.author)
            return self._move(branch, sha, tip)

        return self.writer.in_git(("Commit to ", Code(branch), ": ", subject), write)

    def _move(self, branch: str, sha: str, tip: str | None) -> str:
        """Move a branch from `tip`, and return its new tip, which may be a signed copy of `sha`."""
        self.repository.move(branch, sha, tip)
        sha = self.repository.tip(branch) or sha
        if pull := self.pull_of(branch):
            self._remember(pull, replace(pull, head=sha))
        return sha

    def ensure_pull(self, proposal: Proposal) -> messages.Opened:
        """Open the proposal's pull request, or update it if its title or body differs."""
        branch = proposal.branch
        if not self.writer.github.has_pulls:
            return messages.Opened(branch, pulls_off=True)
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


def _subject(title: str) -> str:
    return escape.title(title, 100)
