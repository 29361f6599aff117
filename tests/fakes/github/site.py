"""The repository's state, and the rules that hold whether a person or a token acts."""

import itertools
import threading
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase

from tests.fakes.github.repository import Repository
from tests.fakes.github.state import Comment, Issue, Pull, Refusal, Run, invalid

WEB_FLOW = "GitHub <noreply@github.com>"


def signature(login):
    return f"{login} <{login}@users.noreply.github.com>"


class Site:
    server_url: str

    def __init__(self, directory, full_name, default_branch):
        self.full_name, self.default_branch = full_name, default_branch
        self.owner, self.name = full_name.split("/")
        self.repository = Repository(directory / "repository.git", default_branch)
        self.now = datetime(2027, 1, 10, 12, tzinfo=UTC)
        self.users = {"owner": "admin", self.owner: "admin", "stranger": "read"}
        self.private = self.protected = self.free_plan = self.organisation = False
        self.has_issues = self.has_pull_requests = self.actions_may_open_pulls = True
        self.required_checks, self.ruleset_checks = [], []
        self.push_rule = self.signed_branches = ""
        self.guards_workflow_moves = self.protection_requires_signatures = False
        self.issues, self.pulls, self.comments, self.checks, self.statuses = [], [], [], [], []
        self.dispatches, self.runs, self.artifacts = [], [], []
        self.items, self.gone = {}, {}
        self.last_push = {}
        self.lock = threading.RLock()
        self.ids = itertools.count(5_000_000_001)

    @property
    def now(self):
        return self._now

    @now.setter
    def now(self, moment):
        self._now = moment.replace(microsecond=0, tzinfo=moment.tzinfo or UTC).astimezone(UTC)

    def advance(self, **duration):
        self.now += timedelta(**duration)

    def permission(self, login):
        return self.users.get(login, "none" if self.private or login.endswith("[bot]") else "read")

    def requires_signatures(self, branch):
        return fnmatchcase(branch, self.signed_branches)

    def item(self, number):
        """The issue or pull request with this number. Given one of those, itself."""
        if isinstance(number, Issue):
            return number
        if number in self.gone:
            raise self.gone[number]
        if number not in self.items:
            raise Refusal(404, "Not Found")
        return self.items[number]

    def tip(self, ref=None):
        """The SHA of a branch, ref or revision (default: the default branch), or None."""
        return self.repository.resolve(ref or self.default_branch)

    def branch_tip(self, branch):
        return self.repository.ref(f"refs/heads/{branch}")

    def add_item(self, kind, title, body, by, **fields):
        item = kind(len(self.items) + len(self.gone) + 1, title, body or "", by, self.now, self.now, **fields)
        self.items[item.number] = item
        (self.pulls if kind is Pull else self.issues).append(item)
        return item

    def add_pull(self, title, body, by, *, branch, sha, base, fork=False, **fields):
        base_sha = self.branch_tip(base)
        for field, found in (("base", base_sha), ("head", sha)):
            if not found:
                raise invalid("PullRequest", field=field, code="invalid")
        if not fork and any(pull.base == base for pull in self.open_pulls(branch)):
            raise invalid("PullRequest", f"A pull request already exists for {self.owner}:{branch}.")
        shared = self.repository.git("merge-base", base_sha, sha, check=False)
        if not shared:
            raise invalid("PullRequest", f"The {branch} branch has no history in common with {base}")
        if shared == sha:
            raise invalid("PullRequest", f"No commits between {base} and {branch}")
        fields |= {"branch": branch, "sha": sha, "base": base, "base_sha": base_sha, "fork": fork}
        pull = self.add_item(Pull, title, body, by, **fields)
        self.repository.set_ref(pull.ref, sha)
        return pull

    def open_pulls(self, branch):
        return [pull for pull in self.pulls if pull.state == "open" and pull.branch == branch and not pull.fork]

    def comment(self, number, body, by="owner"):
        item = self.item(number)
        comment = Comment(next(self.ids), item.number, by, body, self.now, self.now)
        self.comments.append(comment)
        item.comments.append(comment)
        item.updated_at = self.now
        return comment

    def close(self, number, by="owner", reason="completed"):
        item = self.item(number)
        if item.state == "open":
            item.state, item.closed_by, item.closed_at, item.updated_at = "closed", by, self.now, self.now
        item.state_reason = None if isinstance(item, Pull) else reason

    def reopen(self, number):
        item = self.item(number)
        if item.state == "open":
            return
        if isinstance(item, Pull):
            self._revive(item)
        item.state, item.closed_by, item.closed_at, item.updated_at = "open", None, None, self.now
        item.state_reason = "reopened"

    def _revive(self, pull):
        sha = pull.sha if pull.fork else self.branch_tip(pull.branch)
        if pull.merged_at:
            why = "The pull request has been merged."
        elif not sha:
            why = f"The {pull.branch} branch has been deleted."
        elif not self.repository.is_ancestor(pull.sha, sha):
            why = f"The {pull.branch} branch was force-pushed or recreated."
        elif not pull.fork and self.open_pulls(pull.branch):
            why = f"There is already an open pull request from {pull.branch} to {pull.base}."
        else:
            return self.move_head(pull, sha)
        raise invalid("PullRequest", f"state cannot be changed. {why}", field="state")

    def move_head(self, pull, sha):
        pull.sha, pull.base_sha, pull.updated_at = sha, self.branch_tip(pull.base), self.now
        self.repository.set_ref(pull.ref, sha)

    def mark_merged(self, pull, sha, by):
        self.close(pull, by)
        pull.merged_at, pull.merged_by, pull.merge_commit_sha = self.now, by, sha

    def move_branch(self, branch, sha, by):
        before = self.branch_tip(branch)
        self.repository.set_ref(f"refs/heads/{branch}", sha)
        self.branch_moved(branch, before, sha, by)

    def branch_moved(self, branch, before, after, by):
        """Keep the pull requests from and to a branch in step with it. `after` is None for a deletion."""
        self.last_push[branch] = (before, after, by)
        for pull in self.open_pulls(branch):
            if after:
                self.move_head(pull, after)
            if not after or self.repository.is_ancestor(after, pull.base_sha):
                self.close(pull, by)
        waiting = [pull for pull in self.pulls if pull.state == "open" and pull.base == branch]
        landed = (
            self.repository.git("rev-list", after, *([f"^{before}"] if before else [])) if waiting and after else ""
        )
        for pull in waiting:
            if not after:
                self.close(pull, by)
            elif pull.sha in landed:
                self.mark_merged(pull, after, by)

    def merge_commit(self, pull, message, by):
        """A commit that merges a pull request into its base's tip, on no branch yet. None on a conflict."""
        base = self.branch_tip(pull.base)
        tree = base and self.repository.merged_tree(base, pull.sha)
        people = {"author": signature(by), "committer": WEB_FLOW, "when": self.now}
        return tree and self.repository.commit(parents=[base, pull.sha], tree=tree, message=message, **people)

    def try_merge(self, pull):
        """Bring refs/pull/N/merge up to date, which GitHub too does only when someone looks."""
        if pull.state == "open":
            pull.merge_commit_sha = self.merge_commit(pull, f"Merge {pull.sha} into {pull.base}", pull.user)
            if pull.merge_commit_sha:
                self.repository.set_ref(f"refs/pull/{pull.number}/merge", pull.merge_commit_sha)

    def add_run(self, workflow="idyll-pr.yml", *, pull=None, **fields):
        """A finished run for a pull request, or on the default branch. `fields` are those of `Run`."""
        if pull:
            pull = self.item(pull)
            start = {"event": "pull_request", "sha": pull.sha, "branch": pull.branch, "user": pull.user}
            start |= {"fork": pull.fork, "number": pull.number}
        else:
            start = {"event": "push", "sha": self.tip(), "branch": self.default_branch, "user": "owner"}
        self.runs.append(Run(next(self.ids), workflow, created_at=self.now, **start | fields))
        return self.runs[-1]
