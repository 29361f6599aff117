"""What copies are made from: a checkout, its history and the Python environments that are used in it."""

import os
import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bot.adapters.copies.git_checkout import History
from bot.adapters.copies.python import Python, describe
from bot.adapters.copies.untracked import Untracked


@dataclass(frozen=True)
class Original:
    """A checkout. Each fact about it is looked up once, for all of its copies."""

    root: Path
    head: str = "HEAD"
    """The commit that files which exist only in memory were made from."""
    _pythons: dict[Path, Python | None] = field(default_factory=dict, init=False)

    @cached_property
    def history(self) -> History | None:
        if not (self.root / ".git").exists():
            return None
        return History.of(self.root, self.head)

    @cached_property
    def untracked(self) -> Untracked:
        if not (self.root / ".git").exists():
            return Untracked()
        return Untracked.of(self.root)

    @cached_property
    def python_on_path(self) -> Path | None:
        if program := shutil.which("python3") or shutil.which("python"):
            return Path(program).absolute()
        return None

    @cached_property
    def environments(self) -> list[Path]:
        """The virtual environments in the checkout, and those that a variable chooses."""
        chosen = [os.environ.get(name, "") for name in ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")]
        return [self.root / name for name in (*self.untracked.environments, *chosen) if name]

    def python(self, program: Path) -> Python | None:
        """Describe an interpreter. All those in one folder are taken to be the same."""
        if program.parent not in self._pythons:
            self._pythons[program.parent] = describe(program, self.root)
        return self._pythons[program.parent]
