"""Find what would keep an idyll's sources from running on GitHub. None of them is run."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec
import yaml

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.install import WORKFLOWS
from bot.core.snapshot import Snapshot
from bot.goal.source import read_sources
from bot.install.doctor_workflows import parse_workflow
from bot.install.upgrade import MAX_WORKFLOW_CHARS


def source_problems(snapshot: Snapshot, folder: str) -> Iterator[IdyllError]:
    """Yield each source that can't be read, and each secret that the workflow doesn't pass to one."""
    sources, errors = read_sources(snapshot, folder)
    yield from errors
    if not any(source.keys for source in sources):
        return
    passed = dict(_variables_for_work(snapshot))
    if not passed:
        return
    for source in sources:
        for key in source.keys:
            if not any(key in names for names in passed.values()):
                fix = f"Add `{key}: ${{{{ secrets.{key} }}}}` under `env:` in the step `Work` of `{min(passed)}`."
                yield IdyllError(f"The workflow doesn't pass `{key}` to this source. {fix}", source.path)


def _variables_for_work(snapshot: Snapshot) -> Iterator[tuple[str, set[str]]]:
    """Yield each workflow that runs workers, with the names of the variables that their step is given."""
    for path in paths.select(snapshot, WORKFLOWS, ["*.{yml,yaml}"]):
        with suppress(IdyllError, yaml.YAMLError, msgspec.ValidationError, RecursionError):
            workflow = parse_workflow(snapshot.text(path)[:MAX_WORKFLOW_CHARS])
            for job in workflow.jobs.values():
                steps = [step for step in job.steps if step.inputs.get("mode") == "work"]
                yield from ((path, {*workflow.env, *job.env, *step.env}) for step in steps)
