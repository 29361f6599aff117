"""The program's own files, whether it runs from a wheel, a checkout or a copied action."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from bot.adapters.worktree import read_worktree
from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.install import STARTER
from bot.core.snapshot import Blob, Snapshot

PACKAGE = Path(__file__).parents[1]
SHIPPED = PACKAGE / "shipped"
"""Where a wheel keeps what otherwise lies beside the package."""


@dataclass(frozen=True)
class Installation:
    root: Path

    def templates(self) -> Snapshot:
        return Snapshot(_files(_home() / "templates", "workflows", "releases", "agents", "skill.md"))

    def starters(self) -> Mapping[str, Snapshot]:
        starters = {}
        for goal in sorted(_home().glob(f"templates/goals/*/{STARTER}")):
            files = Snapshot(_files(goal.parent, "."))
            starters[goal.parent.name] = files.with_changes({STARTER: None, paths.IDEAL: goal.read_bytes()})
        return starters

    def module(self, path: str) -> Snapshot | None:
        folder = Path(path).expanduser()
        if not folder.is_dir():
            return None
        return read_worktree(folder)

    def action(self) -> Snapshot:
        code = _files(PACKAGE.parent, PACKAGE.name)
        rest = _files(_home(), "action.yml", "action", "LICENSE", "templates")
        unwanted = (f"{PACKAGE.name}/{SHIPPED.name}/", "templates/samples/")
        return Snapshot({path: blob for path, blob in sorted((code | rest).items()) if not path.startswith(unwanted)})

    def origin(self) -> str:
        from importlib.metadata import distributions

        records = (found.read_text("direct_url.json") for found in distributions(name="idyll-bot"))
        source = json.loads(next(records, None) or "{}")
        url = urlsplit(source.get("url", ""))
        commit = source.get("vcs_info", {}).get("commit_id")
        name = re.fullmatch(r"/([\w.-]+/[\w.-]+?)(?:\.git)?/?", url.path)
        if url.hostname == "github.com" and name and commit and "subdirectory" not in source:
            return f"{name[1]}@{commit}"
        return ""

    def default_branch(self) -> str:
        if not (self.root / ".git").exists():
            return "main"
        from git import Git

        git = Git(self.root)
        if head := str(git.symbolic_ref("refs/remotes/origin/HEAD", with_exceptions=False)):
            return head.removeprefix("refs/remotes/origin/")
        usual = ["refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"]
        present = git.for_each_ref("--format=%(refname)", *usual, with_exceptions=False).split()
        for ref in usual:
            if ref in present:
                return ref.rpartition("/")[2]
        return git.branch("--show-current", with_exceptions=False) or "main"

    def taken(self, path: str) -> bool:
        for folder in Path(path).parents:
            if os.path.lexists(self.root / folder) and not (self.root / folder).is_dir():
                raise IdyllError(f"This isn't a folder, so `{path}` can't be written. Move it away.", str(folder))
        return os.path.lexists(self.root / path)


def _home() -> Path:
    if SHIPPED.is_dir():
        return SHIPPED
    return PACKAGE.parent


def _files(base: Path, *names: str) -> dict[str, Blob]:
    """Return the named files and the files of the named folders, by their paths from `base`."""
    found: list[Path] = []
    for name in names:
        found += [base / name, *(base / name).rglob("*")]
    return {
        file.relative_to(base).as_posix(): Blob(file.stat().st_size, file.read_bytes)
        for file in sorted(found)
        if file.is_file() and "__pycache__" not in file.parts
    }
