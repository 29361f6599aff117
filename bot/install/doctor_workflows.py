"""A repository's workflows, held against those that `init` would write."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from typing import Any

import msgspec
import yaml

from bot.core import paths
from bot.core.snapshot import Snapshot

MAX_WORKFLOW_CHARS = 200_000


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
    jobs: dict[str, WorkflowJob] = {}

    def granted(self, job: WorkflowJob, scope: str) -> str:
        given = self.permissions if job.permissions is None else job.permissions
        return given.removesuffix("-all") if isinstance(given, str) else given.get(scope, "none")


def problems(snapshot: Snapshot, wanted: Mapping[str, str], branch: str) -> Iterator[str]:
    for path, template in wanted.items():
        if path not in snapshot:
            yield f"{path}: There is no such file. Run `idyll init` to write it."
            continue
        try:
            found = _read(snapshot.text(path)[:MAX_WORKFLOW_CHARS])
        except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
            yield f"{path}: This isn't a valid workflow: {error}. Mend it, or delete it and run `idyll init`."
            continue
        model = _read(template)
        said = [*_triggers(found, model, branch), *_jobs(found, model), *_copies(found, snapshot)]
        yield from (f"{path}: {problem}" for problem in dict.fromkeys(said))


def _read(text: str) -> Workflow:
    return msgspec.convert(yaml.load(text, yaml.BaseLoader), Workflow)  # YAML's own types would read `on` as true


def _triggers(found: Workflow, model: Workflow, branch: str) -> Iterator[str]:
    events = [found.on] if isinstance(found.on, str) else list(found.on)
    yield from (f"It doesn't run on `{event}`. Add that under `on:`." for event in model.on if event not in events)
    if "pull_request_target" in events:
        yield "`pull_request_target` gives a pull request your secrets. Remove it."
    if "pull_request" in model.on and found.name != model.name:
        yield f"idyll.yml knows this workflow by its name. Write `name: {model.name}`."
    push = found.on.get("push") if isinstance(found.on, dict) else None
    listed = push.get("branches") if isinstance(push, dict) else None
    if isinstance(listed, list) and not any(fnmatch(branch, str(pattern).replace("\\", "")) for pattern in listed):
        yield f"It doesn't run on pushes to `{branch}`. Add that under `branches:`."


def _jobs(found: Workflow, model: Workflow) -> Iterator[str]:
    scopes = set()
    for name, wanted in model.jobs.items():
        if not (job := found.jobs.get(name)):
            yield f"The job `{name}` is missing. Move the file away, run `idyll init`, and carry your changes over."
            continue
        writes = [scope for scope in wanted.permissions or () if model.granted(wanted, scope) == "write"]
        if writes:
            scopes.add(tuple(step.inputs.get(key) for step in job.steps for key in ("path", "exclude") if _ours(step)))
        if not any("github-token" in step.inputs for step in job.steps):
            lacking = (scope for scope in writes if found.granted(job, scope) != "write")
            yield from (f"The job `{name}` needs `{scope}: write` under `permissions:`." for scope in lacking)
        if name in ("measure", "work"):
            yield from _least_privilege(name, job, found)
    if len(scopes) > 1:
        yield "`round` and `publish` look at different idylls. Give both the same `path` and `exclude`."


def _least_privilege(name: str, job: WorkflowJob, workflow: Workflow) -> Iterator[str]:
    given = workflow.permissions if job.permissions is None else job.permissions
    if "write" in str(given):
        yield f"The job `{name}` runs your code with a token that can write. Leave only `contents: read`."
    if name == "measure" and "secrets." in str([job.env, *((step.env, step.inputs) for step in job.steps)]):
        yield "The job `measure` runs pull requests' code, and is given a secret. Remove it."
    if any("/checkout@" in s.uses and s.inputs.get("persist-credentials") != "false" for s in job.steps):
        yield f"The job `{name}` leaves its token in the checkout. Add `persist-credentials: false`."


def _ours(step: WorkflowStep) -> bool:
    return bool(step.uses) and not step.uses.startswith("actions/")


def _copies(found: Workflow, snapshot: Snapshot) -> Iterator[str]:
    for uses in (step.uses for job in found.jobs.values() for step in job.steps if step.uses.startswith("./")):
        if not any(paths.resolve(uses, name) in snapshot for name in ("action.yml", "action.yaml")):
            yield f"It uses `{uses}`, which isn't there. Run `idyll init` to copy the action."
