"""The files that connect a repository to the bot, filled in from their templates."""

import json
import re

from bot.core.install import WORKFLOWS
from bot.core.snapshot import Snapshot


def workflows(templates: Snapshot, action: str, branch: str, folder: str = "workflows") -> dict[str, str]:
    """Return the text of both workflows, by path. `action` is what follows `uses:`."""
    blanks = {"__ACTION__": action, "__BRANCHES__": json.dumps(_branch_patterns(branch), ensure_ascii=False)}
    files = {}
    for name in ("idyll.yml", "idyll-pr.yml"):
        template = templates.text(f"{folder}/{name}")
        files[f"{WORKFLOWS}/{name}"] = re.sub("|".join(blanks), lambda blank: blanks[blank[0]], template)
    return files


def released_workflows(templates: Snapshot, action: str, branch: str) -> list[dict[str, str]]:
    """Return the workflows as each earlier release wrote them."""
    folders = sorted({path.rpartition("/")[0] for path in templates.under("releases")})
    return [workflows(templates, action, branch, folder) for folder in folders]


def _branch_patterns(branch: str) -> list[str]:
    """Return the patterns for `branches:`, in which `+` and `!` need a backslash."""
    if branch == "master":
        # GitHub's instructions for a first push rename master to main. A round runs only on the default one.
        return ["master", "main"]
    return [re.sub("[+!]", r"\\\g<0>", branch)]


def skill(templates: Snapshot, branch: str) -> str:
    return templates.text("skill.md").replace("__BRANCH__", branch)
