"""Runs the workflows in the fake GitHub's repository with act, and the real action in them.

    act.install({"IDEAL.md": ...})                    pushes these files with what `idyll init` writes
    act.secrets["ANTHROPIC_API_KEY"] = ...            and `act.env`, for every job
    run = act.run(github.events.push())               any event of the fake's; it picks the workflow that listens
    run.jobs, run.artifacts, run.log
    act.started(event)                                the jobs that the event starts, with their steps left out

act ignores `types:` and `concurrency:`. It gives every job one token, which here may do what the writing job may.
It refuses `cache-mode:`, so that line alone is left out of the workflow that it reads.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.folder import Folder
from tests.install.tools import ROOT, offline_index

PUBLISHED = "acme/idyll@v1"
"""Give this to `init --action`, and the workflows find the checkout under that name."""
STAND_INS = Path(__file__).with_name("stand-ins")
PULL_EVENTS = ("pull_request", "pull_request_review", "pull_request_review_comment", "merge_group")


@dataclass
class Run:
    jobs: list[tuple[str, str]]
    """The id and the result of each job that ran, in the order in which they ended."""
    artifacts: dict[str, dict[str, bytes]]
    log: str


class Act:
    def __init__(self, github, directory):
        self.github, self.directory = github, directory
        self.secrets, self.env = {}, {}
        self._runs = 0

    def install(self, files, *options):
        clone = Folder(self.directory / "clone").write(files)
        clone.git("init", "--initial-branch", self.github.default_branch)
        written = clone.json("init", *options)["written"]
        return self.github.push({**files, **{name: (clone.path / name).read_bytes() for name in written}})

    def started(self, event, name=None):
        name = name or _listener(event)
        workflow = yaml.safe_load(self._workflow(event, name))
        workflow["on"] = workflow.pop(True)  # YAML reads `on` as true
        for job in workflow["jobs"].values():
            job["steps"] = [{"id": "idyll", "run": "exit 0"}]
        return [job for job, _ in self._run(event, name, yaml.safe_dump(workflow)).jobs]

    def run(self, event, name=None):
        name = name or _listener(event)
        return self._run(event, name, self._workflow(event, name))

    def _workflow(self, event, name):
        return re.sub(r"(?m)^ +cache-mode: none\n", "", self.github.read(f".github/workflows/{name}", event.sha))

    def _run(self, event, name, workflow):
        self._runs += 1
        folder = self.directory / f"run-{self._runs}"
        artifacts, workspace = Folder(folder / "artifacts").path, Folder(folder / "workspace").path
        (folder / name).write_text(workflow)

        variables = self.github.env(event, self._token(name, workflow))
        secrets = {"GITHUB_TOKEN": variables.pop("GITHUB_TOKEN")} | ({} if name == "idyll-pr.yml" else self.secrets)
        payload = variables.pop("GITHUB_EVENT_PATH")
        variables |= offline_index(folder) | self.env | {"STAND_IN_ARTIFACTS": artifacts, "SHA_REF": event.sha}
        command = [
            *(shutil.which("act"), event.name, "--json", "--eventpath", payload, "--workflows", folder / name),
            *("--platform=ubuntu-latest=-self-hosted", "--platform=ubuntu-slim=-self-hosted"),
            *("--action-offline-mode", "--no-cache-server", "--no-skip-checkout", "--container-daemon-socket=-"),
            f"--github-instance={self.github.server_url.removeprefix('http://')}",
            *(f"--local-repository={reference}={path}" for reference, path in self._actions(workflow).items()),
            *(f"--env={name}={value}" for name, value in variables.items()),
            *(f"--secret={name}={value}" for name, value in secrets.items()),
        ]
        env = {"HOME": folder, "PATH": f"{sys.base_prefix}/bin:{os.environ['PATH']}", "ACT_DISABLE_VERSION_CHECK": "1"}
        done = subprocess.run(command, cwd=workspace, env=env, capture_output=True, text=True, timeout=600)
        return _read(done, artifacts)

    def _token(self, name, workflow):
        if name == "idyll-pr.yml":
            return self.github.token({"contents": "read"})
        jobs = yaml.safe_load(workflow)["jobs"]
        return self.github.token((jobs.get("round") or jobs["propose"])["permissions"])

    def _actions(self, workflow):
        found = {
            reference: STAND_INS / name
            for reference, name in re.findall(r"uses: ((?:actions|anthropics|openai)/([\w-]+)@\w+)", workflow)
        }
        if PUBLISHED in workflow:
            found[PUBLISHED] = published = self.directory / "published"
            for name in ("action", "bot"):
                shutil.copytree(ROOT / name, published / name, dirs_exist_ok=True)
            shutil.copy(ROOT / "action.yml", published)
        return found


def _listener(event):
    if event.name in PULL_EVENTS:
        return "idyll-pr.yml"
    return "idyll.yml"


def _read(done, artifacts):
    lines = (done.stdout + done.stderr).splitlines()
    entries = [json.loads(line) if line.startswith('{"') else {"msg": line} for line in lines]
    log = "\n".join(f"[{entry.get('jobID', 'act')}] {entry['msg'].rstrip()}" for entry in entries)
    print(log)  # pytest shows it if the test fails
    jobs = [
        (entry["jobID"], entry["jobResult"]) for entry in entries if entry.get("jobResult") in ("success", "failure")
    ]
    assert done.returncode == 0 or "failure" in dict(jobs).values(), "act itself failed"
    files = {
        artifact.name: {str(f.relative_to(artifact)): f.read_bytes() for f in artifact.rglob("*") if f.is_file()}
        for artifact in artifacts.iterdir()
    }
    return Run(jobs, files, log)
