"""The events that start a workflow, with the payload, SHA and ref that GitHub gives each."""

from dataclasses import dataclass

from tests.fakes.github import shapes

NO_COMMIT = "0" * 40


@dataclass(frozen=True)
class Event:
    name: str
    payload: dict
    sha: str
    ref: str


class Events:
    def __init__(self, hub):
        self._hub = hub

    def _event(self, name, by, payload, sha=None, ref=None):
        hub = self._hub
        payload |= {"repository": shapes.repository(hub), "sender": shapes.user(hub, by)}
        return Event(name, payload, sha or hub.tip(), ref or f"refs/heads/{hub.default_branch}")

    def push(self, branch=None):
        """The latest push to a branch."""
        branch = branch or self._hub.default_branch
        before, after, by = self._hub.last_push[branch]
        ref, head = f"refs/heads/{branch}", None
        if after:
            [tip] = self._hub.repository.log("-1", after)
            head = {"id": after, "tree_id": tip.tree, "message": tip.message}
            name, _, email = tip.committer.removesuffix(">").partition(" <")
            head["committer"] = {"name": name, "email": email}
        payload = {"ref": ref, "before": before or NO_COMMIT, "after": after or NO_COMMIT, "head_commit": head}
        payload |= {"created": not before, "deleted": not after, "pusher": {"name": by}}
        return self._event("push", by, payload, after, ref)

    def issue_comment(self, comment=None, action="created"):
        """For a comment, by default the latest."""
        hub = self._hub
        comment = comment or hub.comments[-1]
        payload = {"issue": shapes.issue(hub, hub.item(comment.number)), "comment": shapes.comment(hub, comment)}
        return self._event("issue_comment", comment.user, payload | {"action": action})

    def issues(self, issue, action="opened"):
        return self._event("issues", issue.user, {"action": action, "issue": shapes.issue(self._hub, issue)})

    def schedule(self, cron="17 5 * * *"):
        return self._event("schedule", "owner", {"schedule": cron})

    def workflow_dispatch(self, inputs=None, workflow="idyll.yml", by="owner"):
        payload = {"ref": f"refs/heads/{self._hub.default_branch}", "workflow": f".github/workflows/{workflow}"}
        return self._event("workflow_dispatch", by, payload | {"inputs": inputs})

    def pull_request(self, number, action="opened"):
        pull = self._hub.item(number)
        payload = {"action": action, "number": pull.number}
        payload["pull_request"] = shapes.whole_pull(self._hub, pull, tried=True)
        return self._on_pull("pull_request", pull.closed_by or pull.user, payload, pull)

    def pull_request_review(self, number):
        """For the pull request's latest review."""
        hub = self._hub
        pull = hub.item(number)
        hub.try_merge(pull)
        review = pull.reviews[-1]
        payload = {"action": "submitted", "pull_request": shapes.listed_pull(hub, pull)}
        payload["review"] = shapes.review(hub, pull, review) | {"state": review.state.lower()}
        return self._on_pull("pull_request_review", review.user, payload, pull)

    def pull_request_review_comment(self, number):
        """For the last inline comment of the pull request's latest review."""
        hub = self._hub
        pull = hub.item(number)
        hub.try_merge(pull)
        review = pull.reviews[-1]
        payload = {"action": "created", "pull_request": shapes.listed_pull(hub, pull)}
        payload["comment"] = shapes.review_comment(hub, pull, review, review.comments[-1])
        return self._on_pull("pull_request_review_comment", review.user, payload, pull)

    def _on_pull(self, name, by, payload, pull):
        assert pull.merge_commit_sha or pull.state == "closed", f"#{pull.number} conflicts, so GitHub runs no workflow"
        ref = f"refs/heads/{pull.base}" if pull.merged_at else f"refs/pull/{pull.number}/merge"
        return self._event(name, by, payload, pull.merge_commit_sha, ref)

    def merge_group(self, branch):
        """For the branch that `enqueue` returned."""
        [tip] = self._hub.repository.log("-1", f"refs/heads/{branch}")
        base = branch.partition("/")[2].rpartition("/")[0]
        group = {"head_sha": tip.sha, "head_ref": f"refs/heads/{branch}"}
        group |= {"base_sha": tip.parents[0], "base_ref": f"refs/heads/{base}"}
        group["head_commit"] = {"id": tip.sha, "tree_id": tip.tree, "message": tip.message}
        payload = {"action": "checks_requested", "merge_group": group}
        return self._event("merge_group", "owner", payload, tip.sha, group["head_ref"])

    def workflow_run(self, run=None):
        """For a run, by default the latest."""
        run = run or self._hub.runs[-1]
        shape = shapes.workflow_run(self._hub, run)
        workflow = {"id": shape["workflow_id"], "name": shape["name"], "path": shape["path"]}
        return self._event(
            "workflow_run", run.user, {"action": "completed", "workflow_run": shape, "workflow": workflow}
        )
