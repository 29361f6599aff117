"""The recipes for hosted coding agents: a worker, a workflow if the agent needs one, and what to set on GitHub."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core import paths
from bot.core.install import WORKFLOWS
from bot.core.snapshot import Snapshot

AGENTS = ("claude", "codex", "copilot")


@dataclass(frozen=True)
class Recipe:
    files: dict[str, str]
    settings: Sequence[str]


def recipe(templates: Snapshot, agent: str, root: str, folder: str) -> Recipe:
    """Return an agent's recipe for the idyll in `folder`, of the repository at `root`."""
    files = {paths.resolve(folder, f"{paths.WORKERS}/{agent}.md"): templates.text(f"agents/{agent}/worker.md")}
    if step := templates.text(f"agents/{agent}/step.yml"):
        workflow = templates.text("agents/workflow.yml").replace("__AGENT__", agent).replace("__STEP__\n", step)
        files[paths.resolve(root, f"{WORKFLOWS}/idyll-{agent}.yml")] = workflow
    return Recipe(files, templates.text(f"agents/{agent}/settings.txt").splitlines())
