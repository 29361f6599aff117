"""The files that connect a repository to the bot, filled in from their templates."""

import json
import re

from bot.core.install import WORKFLOWS
from bot.core.snapshot import Snapshot


def workflows(templates: Snapshot, action: str, branch: str) -> dict[str, str]:
    """Both workflows by path. `action` is what follows `uses:`."""
    # GitHub's instructions for a first push rename master to main. A round runs only on the one that is the default.
    branches = ["master", "main"] if branch == "master" else [re.sub("[+!]", r"\\\g<0>", branch)]
    blanks = {"__ACTION__": action, "__BRANCHES__": json.dumps(branches, ensure_ascii=False)}
    return {
        f"{WORKFLOWS}/{name}": re.sub(
            "|".join(blanks), lambda blank: blanks[blank[0]], templates.text(f"workflows/{name}")
        )
        for name in ("idyll.yml", "idyll-pr.yml")
    }


def skill(templates: Snapshot, branch: str) -> str:
    return templates.text("skill.md").replace("__BRANCH__", branch)


def copied_action(action: Snapshot) -> Snapshot:
    """The action's files, safe from the repository's own ignore rules and line endings."""
    git = {".gitignore": "!*\n__pycache__/\n", ".gitattributes": "* text eol=lf linguist-vendored linguist-generated\n"}
    return action.with_changes(git)
