"""What people do on the site, and what they can see of the repository."""

import io
import re
import zipfile
from datetime import timedelta

from tests.fakes.github.site import WEB_FLOW, Site, signature
from tests.fakes.github.state import Artifact, Comment, Issue, Refusal, Review, ReviewComment

CLOSES = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)", re.IGNORECASE)


class People(Site):
    def read(self, path, ref=None):
        """A file's text, or None if it or the ref isn't there."""
        content = self.repository.blob(ref or self.default_branch, path)
        return None if content is None else content.decode()

    def files(self, ref=None):
        return self.repository.paths(ref or self.default_branch)

    def commits(self, ref=None):
        """Newest first. A range such as `main..idyll/state` works too."""
        return self.repository.log(ref or self.default_branch)

    @property
    def branches(self):
        return [name.removeprefix("refs/heads/") for name in self.repository.refs("refs/heads/")]

    def push(self, files, branch=None, by="owner", message=None, amend=False):
        """Commit path -> text, bytes or None (delete). A new branch starts from the default one."""
        branch = branch or self.default_branch
        with self.lock:
            parent = self.branch_tip(branch) or self.branch_tip(self.default_branch)
            sha = self._commit(parent, files, by, message, amend)
            self.move_branch(branch, sha, by)
        return sha

    def push_to(self, number, files, by=None, message=None, amend=False):
        """Push to a pull request's head, in a fork too."""
        pull = self.item(number)
        if not pull.fork:
            return self.push(files, pull.branch, by or pull.user, message, amend)
        self.move_head(pull, self._commit(pull.sha, files, by or pull.user, message, amend))
        return pull.sha

    def _commit(self, parent, files, by, message, amend=False):
        fields = {"parents": [parent] if parent else [], "author": signature(by), "message": "Update files"}
        if amend:
            [old] = self.repository.log("-1", parent)
            fields = {"parents": old.parents, "author": old.author, "message": old.message, "tree": old.tree}
        fields["message"] = message or fields["message"]
        return self.repository.commit(files=files, committer=signature(by), when=self.now, **fields)

    def delete_branch(self, branch, by="owner"):
        with self.lock:
            before = self.branch_tip(branch)
            self.repository.git("update-ref", "-d", f"refs/heads/{branch}")
            self.branch_moved(branch, before, None, by)

    def open_issue(self, title="A question", body="", by="owner", labels=()):
        return self.add_item(Issue, title, body, by, labels=list(labels))

    def remove_issue(self, issue, transferred=False):
        """Delete it, or move it to a repository that the token can't read."""
        self.gone[issue.number] = Refusal(404, "Not Found") if transferred else Refusal(410, "This issue was deleted")
        self.issues.remove(self.items.pop(issue.number))
        self.comments[:] = [comment for comment in self.comments if comment.number != issue.number]

    def remove_comment(self, comment):
        self.comments.remove(comment)
        self.item(comment.number).comments.remove(comment)

    def open_pull(
        self, files, title="A change", body="", by="owner", *, fork=False, draft=False, branch=None, base=None
    ):
        """With `files` None, from a `branch` that is already there."""
        branch, base = branch or f"change-{len(self.items) + 1}", base or self.default_branch
        with self.lock:
            sha = None if fork else self.branch_tip(branch)
            if files is not None:
                sha = self._commit(sha or self.branch_tip(base), files, by, title)
                if not fork:
                    self.move_branch(branch, sha, by)
            return self.add_pull(title, body, by, branch=branch, sha=sha, base=base, fork=fork, draft=draft)

    def edit(self, target, by=None, **fields):
        """Change a comment, an issue or a pull request: `edit(comment, body="...")`."""
        target = target if isinstance(target, Comment) else self.item(target)
        assert fields.keys() <= vars(target).keys(), f"{type(target).__name__} lacks one of {list(fields)}"
        if fields.get("body", target.body) != target.body:
            target.edits.append((by or target.user, self.now))
        vars(target).update(fields, updated_at=self.now)

    def review(self, number, state="APPROVED", body="", by="owner", comments=()):
        """`comments` are the inline ones, as (path, line, text)."""
        assert state.upper() in ("APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED"), state
        pull = self.item(number)
        inline = [ReviewComment(next(self.ids), *comment) for comment in comments]
        pull.reviews.append(Review(next(self.ids), by, state.upper(), body, pull.sha, self.now, inline))
        pull.updated_at = self.now
        return pull.reviews[-1]

    def merge(self, number, how="merge", by="owner", delete_branch=False):
        """Press the button, whatever the checks say. Returns the base's new tip."""
        pull = self.item(number)
        assert pull.state == "open", f"#{pull.number} is closed"
        if self.requires_signatures(pull.base) or self.protection_requires_signatures:
            assert not self._unsigned_commits(pull), f"#{pull.number} has unsigned commits"
        with self.lock:
            sha = {"merge": self._merge, "squash": self._squash, "rebase": self._rebase}[how](pull, by)
            assert sha, f"#{pull.number} conflicts with {pull.base}"
            self.mark_merged(pull, sha, by)
            self.move_branch(pull.base, sha, by)
            named = {int(number) for number in CLOSES.findall(pull.body)}
            for issue in self.issues:
                if issue.number in named and pull.base == self.default_branch:
                    self.close(issue, by)
            if delete_branch and not pull.fork:
                self.delete_branch(pull.branch, by)
        return sha

    def _unsigned_commits(self, pull):
        """The commits that GitHub didn't sign. The fake's people count as signing their own."""
        people = [signature(login) for login in self.users]
        commits = [commit for commit in self.commits(f"{pull.base}..{pull.sha}") if commit.committer not in people]
        return [commit for commit in commits if not self.repository.is_signed(commit.sha)]

    def _merge(self, pull, by):
        source = f"{pull.user if pull.fork else self.owner}/{pull.branch}"
        return self.merge_commit(pull, f"Merge pull request #{pull.number} from {source}\n\n{pull.title}", by)

    def _squash(self, pull, by):
        base = self.branch_tip(pull.base)
        tree = self.repository.merged_tree(base, pull.sha)
        people = {"author": signature(pull.user), "committer": WEB_FLOW, "when": self.now}
        message = f"{pull.title} (#{pull.number})"
        return tree and self.repository.commit(parents=[base], tree=tree, message=message, **people)

    def _rebase(self, pull, by):
        tip = self.branch_tip(pull.base)
        [top] = self.repository.log("-1", tip)
        tree = top.tree
        for old in self.repository.log("--reverse", "--no-merges", f"{tip}..{pull.sha}"):
            same = {"message": old.message, "author": old.author, "committer": WEB_FLOW, "when": self.now}
            # Merging with a sibling of the commit that holds the tip's tree is a cherry-pick without a checkout.
            tree = self.repository.merged_tree(self.repository.commit(parents=old.parents, tree=tree, **same), old.sha)
            if not tree:
                return None
            tip = self.repository.commit(parents=[tip], tree=tree, **same)
        return tip

    def enqueue(self, number, by="owner"):
        """Put a pull request in the merge queue. Returns the queue's branch."""
        pull = self.item(number)
        branch = f"gh-readonly-queue/{pull.base}/pr-{pull.number}-{self.branch_tip(pull.base)}"
        sha = self._merge(pull, by)
        assert sha, f"#{pull.number} conflicts with {pull.base}"
        self.move_branch(branch, sha, "github-merge-queue[bot]")
        return branch

    def add_artifact(self, name, files, *, pull=None, run=None):
        """Upload path -> content (or bytes, as the archive itself) from `run`, else from a new run for `pull`."""
        archive = files
        if not isinstance(files, bytes):
            with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
                for path, content in files.items():
                    packed.writestr(path, content)
            archive = buffer.getvalue()
        self.artifacts.append(Artifact(next(self.ids), name, run or self.add_run(pull=pull), self.now, archive))
        return self.artifacts[-1]

    def add_old_issues(self, count, comments=0, *, state="open", by="stranger", days_ago=365):
        """Unrelated issues from long ago, each with that many comments."""
        with self.lock:
            now = self.now
            self.now -= timedelta(days=days_ago)
            for n in range(count):
                issue = self.open_issue(f"Old issue {n + 1}", by=by)
                for _ in range(comments):
                    self.comment(issue, "Any news?", by)
                if state == "closed":
                    self.close(issue)
            self.now = now
