"""The bot as a repository's people meet it: idyll.yml's jobs, run in this process against the fake GitHub."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tests.folder import run_idyll

WRITE = dict.fromkeys(["actions", "checks", "contents", "issues", "pull-requests", "statuses"], "write")


@dataclass
class Job:
    code: int
    log: str
    outputs: dict
    summary: str

    def orders(self, kind):
        return json.loads(self.outputs.get(kind, "[]"))


def visible(body):
    """What a reader sees: the text without the marker on its first line."""
    return body.partition("-->\n")[2]


class Bot:
    def __init__(self, github, directory):
        self.github, self.directory, self.token, self.inputs = github, directory, github.token(WRITE), {}
        self._ids = count()

    def checkout(self, name="checkout"):
        path = self.directory / name
        if not path.exists():
            subprocess.run(["git", "clone", "-q", self.github.repository.path, path], check=True, capture_output=True)
            subprocess.run(["git", "remote", "set-url", "origin", self.github.clone_url], cwd=path, check=True)
        return path

    def job(self, mode="round", event=None, workspace=None, own_process=False, **env):
        files = self.directory / f"job-{next(self._ids)}"
        files.mkdir(parents=True)
        output, summary = files / "output", files / "summary"
        output.touch()
        summary.touch()
        told = {
            "GITHUB_JOB": mode,
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(summary),
            "RUNNER_TEMP": str(files),
        }
        done = run_idyll(
            workspace or self.checkout(),
            ["action", mode],
            self.github.env(event, self.token) | told | self.inputs | env,
            own_process,
        )
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        return Job(done.code, done.out + done.err, outputs, summary.read_text())

    def workflow(self, event=None):
        """One run of idyll.yml. Gives its last round."""
        first = self.job("round", event)
        orders = [(mode, order) for mode in ("measure", "work") for order in first.orders(mode)]
        if not orders:
            return first
        results = str(self.directory / f"results-{next(self._ids)}")
        for mode, order in orders:
            workspace, reader = self.checkout("matrix"), self.github.token({"contents": "read"})
            if not self.job("prepare", event, workspace, IDYLL_ORDER=json.dumps(order), GITHUB_TOKEN=reader).code:
                self.job(
                    mode, event, workspace, IDYLL_ORDER=json.dumps(order), IDYLL_RESULTS=results, GITHUB_TOKEN=None
                )
            shutil.rmtree(workspace)
            if mode == "work":
                self.upload(Path(results, f"work-{order['key']}.json"), event)
        return self.job("round", event, IDYLL_RESULTS=results)

    def upload(self, result, event):
        """What a `work` job's last step does with its result."""
        if result.exists():
            run = self.github.add_run("idyll.yml", sha=(event and event.sha) or self.github.tip())
            self.github.add_artifact(f"idyll-{result.stem}", {result.name: result.read_bytes()}, run=run)

    def run(self, event=None):
        """A minute passes, an event wakes the workflow, and so does each dispatch that it makes."""
        while True:
            self.github.advance(minutes=1)
            seen = len(self.github.dispatches)
            job = self.workflow(event or self.github.events.workflow_dispatch())
            own = [dispatch for dispatch in self.github.dispatches[seen:] if dispatch.workflow == "idyll.yml"]
            if not own:
                return job
            event = self.github.events.workflow_dispatch(own[-1].inputs)

    def push(self, files, **options):
        self.github.push(files, **options)
        return self.run(self.github.events.push())

    def say(self, text, on=None, by="owner"):
        """Comments, by default on the status issue, and gives the reply, if one comes."""
        comment = self.github.comment(on or self.status, text, by=by)
        self.run(self.github.events.issue_comment(comment))
        return self.reply_to(comment)

    def reply_to(self, comment):
        replies = [
            c
            for c in self.github.item(comment.number).comments
            if f"key=reply:{comment.id} " in c.body and c.user != "stranger"
        ]
        assert len(replies) <= 1, "it answered twice"
        return self.read(replies[0]) if replies else None

    def read(self, item):
        """An issue's, a pull request's or a comment's text, with the fake's address left out of its links."""
        return visible(item.body).replace(f"{self.github.server_url}/{self.github.full_name}", "")

    @property
    def status(self):
        [issue] = [
            issue for issue in self.github.issues if issue.title.startswith("Status: ") and "idyll" in issue.labels
        ]
        return issue

    def pulls(self, branch="idyll/state", state="open"):
        return [pull for pull in self.github.pulls if pull.branch.startswith(branch) and state in (pull.state, "all")]

    @property
    def standing(self):
        [pull] = self.pulls()
        return pull

    def checks(self, sha=None):
        """The latest conclusion of each check on a commit."""
        return {check.name: check.conclusion for check in self.github.checks if check.sha == (sha or self.github.tip())}
