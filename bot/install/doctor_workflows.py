"""Compare a repository's workflows with those that `init` would write."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from typing import Any

import msgspec
import yaml

from bot.core import paths
from bot.core.snapshot import Snapshot
from bot.install.upgrade import MAX_WORKFLOW_CHARS


class WorkflowStep(msgspec.Struct):
    uses: str = ""
    inputs: dict[str, str] = msgspec.field(name="with", default_factory=dict)
    env: dict[str, str] = {}


class WorkflowJob(msgspec.Struct):
    permissions: dict[str, str] | str | None = None
    env: dict[str, str] = {}
    steps: list[WorkflowStep] = []


class Workflow(msgspec.Struct):
    name: str = ""
    on: dict[str, Any] | list[str] | str = ""
    permissions: dict[str, str] | str = "write-all"
    env: dict[str, str] = {}
    jobs: dict[str, WorkflowJob] = {}

    def permissions_of(self, job: WorkflowJob) -> dict[str, str] | str:
        """Return the job's own permissions, or else the workflow's."""
        if job.permissions is None:
            return self.permissions
        return job.permissions

    def may_write(self, job: WorkflowJob, scope: str) -> bool:
        permissions = self.permissions_of(job)
        if isinstance(permissions, str):
            return permissions.removesuffix("-all") == "write"
        return permissions.get(scope) == "write"


def problems(snapshot: Snapshot, wanted: Mapping[str, str], branch: str) -> Iterator[str]:
    """Yield each problem in the workflows, with its fix. `wanted` holds what `init` wrote or would write."""
    for path, template in wanted.items():
        if path not in snapshot:
            yield f"{path}: There is no such file. Run `idyll init` to write it."
            continue
        try:
            actual = parse_workflow(snapshot.text(path)[:MAX_WORKFLOW_CHARS])
        except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
            yield f"{path}: This isn't a valid workflow: {error}. Mend it, or delete it and run `idyll init`."
            continue
        expected = parse_workflow(template)
        messages = [
            *_trigger_problems(actual, expected, branch),
            *_job_problems(actual, expected),
            *_missing_local_actions(actual, snapshot),
        ]
        for message in dict.fromkeys(messages):
            yield f"{path}: {message}"


def parse_workflow(text: str) -> Workflow:
    """Parse a workflow with every scalar as a string, because YAML's own types would read `on` as true."""
    return msgspec.convert(yaml.load(text, yaml.BaseLoader), Workflow)


def _trigger_problems(actual: Workflow, expected: Workflow, branch: str) -> Iterator[str]:
    events = _events(actual)
    for event in expected.on:
        if event not in events:
            yield f"It doesn't run on `{event}`. Add that under `on:`."
    if "pull_request_target" in events:
        yield "`pull_request_target` gives a pull request your secrets. Remove it."
    if "pull_request" in expected.on and actual.name != expected.name:
        yield f"idyll.yml knows this workflow by its name. Write `name: {expected.name}`."
    if _filters_out_pushes_to(actual, branch):
        yield f"It doesn't run on pushes to `{branch}`. Add that under `branches:`."


def _events(workflow: Workflow) -> list[str]:
    if isinstance(workflow.on, str):
        return [workflow.on]
    return list(workflow.on)


def _filters_out_pushes_to(workflow: Workflow, branch: str) -> bool:
    """Return whether `on.push.branches` is a list of patterns, and none of them matches the branch."""
    match workflow.on:
        case {"push": {"branches": list(patterns)}}:
            return not any(fnmatch(branch, str(pattern).replace("\\", "")) for pattern in patterns)
        case _:
            return False


def _job_problems(actual: Workflow, expected: Workflow) -> Iterator[str]:
    idyll_selections = set()
    for name, expected_job in expected.jobs.items():
        job = actual.jobs.get(name)
        if not job:
            yield f"The job `{name}` is missing. Move the file away, run `idyll init`, and carry your changes over."
            continue
        write_scopes = [scope for scope in expected_job.permissions or () if expected.may_write(expected_job, scope)]
        if write_scopes:
            idyll_selections.add(_idyll_selection(job))
        has_own_token = any("github-token" in step.inputs for step in job.steps)
        for scope in write_scopes:
            if not has_own_token and not actual.may_write(job, scope):
                yield f"The job `{name}` needs `{scope}: write` under `permissions:`."
        if name in ("measure", "work"):
            yield from _excess_privileges(name, job, actual)
    if len(idyll_selections) > 1:
        yield "`round` and `publish` look at different idylls. Give both the same `path` and `exclude`."


def _idyll_selection(job: WorkflowJob) -> tuple[str | None, ...]:
    """Return the `path` and `exclude` inputs of each action in the job that isn't one of GitHub's own."""
    inputs = []
    for step in job.steps:
        if step.uses and not step.uses.startswith("actions/"):
            inputs += [step.inputs.get("path"), step.inputs.get("exclude")]
    return tuple(inputs)


def _excess_privileges(name: str, job: WorkflowJob, workflow: Workflow) -> Iterator[str]:
    """Yield what a job that runs the repository's code is given and should not have."""
    if "write" in str(workflow.permissions_of(job)):
        yield f"The job `{name}` runs your code with a token that can write. Leave only `contents: read`."
    given_values = [job.env, *((step.env, step.inputs) for step in job.steps)]
    if name == "measure" and "secrets." in str(given_values):
        yield "The job `measure` runs pull requests' code, and is given a secret. Remove it."
    checkouts = [step for step in job.steps if "/checkout@" in step.uses]
    if any(checkout.inputs.get("persist-credentials") != "false" for checkout in checkouts):
        yield f"The job `{name}` leaves its token in the checkout. Add `persist-credentials: false`."


def _missing_local_actions(workflow: Workflow, snapshot: Snapshot) -> Iterator[str]:
    steps = [step for job in workflow.jobs.values() for step in job.steps]
    for step in steps:
        if not step.uses.startswith("./"):
            continue
        if not any(paths.resolve(step.uses, name) in snapshot for name in ("action.yml", "action.yaml")):
            yield f"It uses `{step.uses}`, which isn't there. Run `idyll init` to copy the action."
