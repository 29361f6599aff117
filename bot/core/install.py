"""What ships with the program, and the repository into which `init` puts it."""

from collections.abc import Mapping
from typing import Protocol

from bot.core.snapshot import Snapshot

WORKFLOWS = ".github/workflows"
COPIED_ACTION = ".github/actions/idyll"
SKILLS = (".claude/skills/idyll/SKILL.md", ".agents/skills/idyll/SKILL.md")
"""Where Claude Code and Codex look for a skill."""
STARTER = "IDEAL.starter.md"
"""A module's IDEAL.md is stored under this name, so that no copy of it is taken for an idyll."""


class Install(Protocol):
    def templates(self) -> Snapshot:
        """Return the workflows, those of earlier releases, the agents' recipes and the skill, with their blanks."""

    def starters(self) -> Mapping[str, Snapshot]:
        """Return each starter goal's files by its name, as they would lie in an idyll's folder, without sample data."""

    def module(self, path: str) -> Snapshot | None:
        """Return the files of a module's folder anywhere on the disk, or None if there is no such folder."""

    def action(self) -> Snapshot:
        """Return everything that a copy of the action needs. No file in it is named IDEAL.md."""

    def origin(self) -> str:
        """Return OWNER/REPO@COMMIT if the program was installed from GitHub, and otherwise ''."""

    def default_branch(self) -> str:
        """Return the repository's default branch, as far as the clone can tell."""

    def taken(self, path: str) -> bool:
        """Tell whether the path exists on the disk, even if Git ignores it. Raise if a file stands in its way."""
