"""Bring the workflows and the copied action up to this release, and keep what a person has changed in them."""

import re
from dataclasses import dataclass

import yaml

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.install import COPIED_ACTION, Install
from bot.core.saving import saved_as_before
from bot.core.snapshot import Blob, Snapshot
from bot.install import copied_action
from bot.install.merge import Conflict, distance, merge
from bot.install.templates import released_workflows, workflows

MAX_WORKFLOW_CHARS = 200_000
UPGRADE = "Run `idyll init --upgrade`, which keeps your set-up steps and your other edits."
_OWN_STEP = re.compile(r"""(?m)^ +- (?:id: idyll|name: Measure)\n +uses: ["']?([^\s"']+)""")
"""A step that runs the action, such as `- id: idyll` with `uses: acme/idyll@v1` below it."""


@dataclass(frozen=True)
class Installed:
    """A workflow in the repository."""

    path: str
    text: str
    original: str
    """The workflow as `init` wrote it, before a person's edits."""
    latest: str
    """The workflow as `init` would write it now."""

    @property
    def outdated(self) -> bool:
        return self.original != self.latest


def action_in_use(snapshot: Snapshot, templates: Snapshot) -> str:
    """Return what the workflows' `uses:` lines call the action, or '' if they don't say."""
    for path in workflows(templates, "", ""):
        if step := _OWN_STEP.search(snapshot.text(path)):
            return step[1]
    return ""


def installed_workflows(snapshot: Snapshot, templates: Snapshot, branch: str) -> list[Installed]:
    """Return the workflows that are there. Each is taken to come from the release that it differs from least."""
    action = action_in_use(snapshot, templates)
    earlier = released_workflows(templates, action, branch)
    installed = []
    for path, latest in workflows(templates, action, branch).items():
        if path in snapshot:
            text = snapshot.text(path)
            originals = [latest, *(release[path] for release in earlier)]
            installed.append(Installed(path, text, _nearest(originals, text), latest))
    return installed


def _nearest(originals: list[str], text: str) -> str:
    return min(originals, key=lambda original: distance(original, text[:MAX_WORKFLOW_CHARS]))


def has_other_copy(snapshot: Snapshot, install: Install) -> bool:
    """Tell whether the repository has a copy of the action that isn't this program."""
    if paths.resolve(COPIED_ACTION, "action.yml") not in snapshot:
        return False
    return not copied_action.is_copy_of(install.action(), snapshot, COPIED_ACTION)


def upgrade(snapshot: Snapshot, install: Install, action: str) -> dict[str, Blob | bytes | str | None]:
    """Return the changes that upgrade what is installed. `action` is what the workflows are to use."""
    templates = install.templates()
    old_action = action_in_use(snapshot, templates)
    changes: dict[str, Blob | bytes | str | None] = {}
    for workflow in installed_workflows(snapshot, templates, install.default_branch()):
        text = _merged(workflow)
        if old_action and old_action != action:
            text = _with_action(text, old_action, action)
        if text != workflow.text:
            changes[workflow.path] = saved_as_before(snapshot, workflow.path, text)
    if has_other_copy(snapshot, install):
        changes |= copied_action.replacement(install.action(), snapshot, COPIED_ACTION)
    return changes


def _with_action(text: str, old: str, new: str) -> str:
    """Name another action in each `uses:` line. A comment after it goes too, since it gives the old version."""
    return re.sub(rf"""(?m)(uses: )["']?{re.escape(old)}["']?(?: +#.*)?$""", lambda line: line[1] + new, text)


def _merged(workflow: Installed) -> str:
    if not workflow.outdated:
        return workflow.text
    again = "run this again, and then make your change anew. Nothing was written."
    try:
        text = merge(workflow.original, workflow.text, workflow.latest)
        repeated = _repeated_key(yaml.compose(text, yaml.BaseLoader))
    except Conflict as conflict:
        problem = f"You and this release both changed the line `{conflict.line}`."
        raise IdyllError(f"{problem} Put it back, {again}", workflow.path) from None
    except (yaml.YAMLError, RecursionError):
        problem = "Your edits and this release's don't make a valid workflow together."
        raise IdyllError(f"{problem} Move the file away, {again}", workflow.path) from None
    if repeated:
        raise IdyllError(f"You and this release both added `{repeated}:`. Take yours out, {again}", workflow.path)
    return text


def _repeated_key(node: yaml.Node | None) -> str:
    """Return a key that some mapping has twice, which GitHub refuses and PyYAML doesn't. Return '' if there is none."""
    children = []
    if isinstance(node, yaml.SequenceNode):
        children = node.value
    if isinstance(node, yaml.MappingNode):
        keys = [str(key.value) for key, _ in node.value]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            return repeated[0]
        children = [value for _, value in node.value]
    for child in children:
        if key := _repeated_key(child):
            return key
    return ""
