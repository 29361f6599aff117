"""The environment of the commands in one copy: its own Python environments, and variables that lead to the copy."""

import os
import re
from pathlib import Path

from bot.adapters.copies.original import Original
from bot.adapters.copies.python import Python, installed_from, lay_over
from bot.adapters.copies.relocation import relocate, relocate_variables

_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
"""These point Git at the checkout when a hook runs us."""
_PROGRAM_FOLDER = re.compile(r"(?<![\w./)}-])(?:~|\$HOME|\$\{HOME\})?/[\w./+@-]+(?=/bin/)")
"""What may be an environment in a command, such as `~/envs/app` in `~/envs/app/bin/pip install -e .`."""


class Environment:
    """Lays a new Python environment over each that the checkout uses. One that lies in it keeps its place."""

    def __init__(self, original: Original, copy: Path) -> None:
        self._original = original
        self._copy = copy
        self._overlays: dict[Path, Path] = {}
        """By the real path of the environment that each is laid over."""
        self._moves = {original.root: copy}
        self._active: Python | None = None
        self.stale_modules: list[str] = []
        """The modules that were installed from the checkout, and not as editable."""
        for prefix in original.environments:
            self._add_virtual(prefix, self._place_for(prefix))
        if original.python_on_path:
            self._active = original.python(original.python_on_path)
        if self._active:
            prefix = Path(self._active.prefix)
            self._add(self._active, prefix, self._place_for(prefix))

    @property
    def folders_in_copy(self) -> list[str]:
        inside = [overlay for overlay in self._overlays.values() if overlay.is_relative_to(self._copy)]
        return [overlay.relative_to(self._copy).as_posix() for overlay in inside]

    def adapt(self, script: str) -> str:
        """Return a command in which the full path of a virtual environment is that of the copy's."""
        return _PROGRAM_FOLDER.sub(self._overlay_named, script)

    def variables(self) -> dict[str, str | None]:
        """Return the variables to change. One that is None is to be removed."""
        changed = relocate_variables(os.environ, self._moves)
        changed["UV_VENV_CLEAR"] = "1"  # `uv venv` expects a fresh clone, which has no environment yet
        if self._active:
            overlay = self._overlays[Path(self._active.prefix).resolve()]
            changed["PATH"] = self._path_with(self._active, overlay)
            changed["VIRTUAL_ENV"] = str(overlay)
            changed["PIP_REQUIRE_VIRTUALENV"] = "1"  # so that no other `pip` installs into the machine's Python
        return {**changed, **dict.fromkeys(_OTHER_REPOSITORY)}

    def _path_with(self, python: Python, overlay: Path) -> str:
        """Return PATH with the new environment just ahead of the one that it is laid over."""
        entries = os.environ.get("PATH", os.defpath).split(os.pathsep)
        replaced = {Path(folder) for folder in python.scripts}
        if self._original.python_on_path:
            replaced.add(self._original.python_on_path.parent)
        places = [index for index, entry in enumerate(entries) if Path(entry).absolute() in replaced]
        entries.insert(min(places, default=0), str(overlay / "bin"))
        path = os.pathsep.join(entries)
        return relocate_variables({"PATH": path}, self._moves).get("PATH", path)

    def _overlay_named(self, match: re.Match[str]) -> str:
        prefix = Path(os.path.expanduser(os.path.expandvars(match[0])))  # noqa: PTH111 - it raises nothing
        return str(self._add_virtual(prefix, self._place_beside()) or match[0])

    def _add_virtual(self, prefix: Path, place: Path) -> Path | None:
        if not os.path.lexists(prefix / "pyvenv.cfg"):
            return None
        if python := self._original.python(prefix / "bin/python"):
            return self._add(python, prefix, place)
        return None

    def _add(self, python: Python, prefix: Path, place: Path) -> Path:
        """Return the environment that is laid over `python`. Make it at `place` if there is none yet."""
        real = prefix.resolve()
        if real not in self._overlays:
            self._overlays[real] = place
            lay_over(python, place, self._original.root, self._copy)
            self.stale_modules += installed_from(python, self._original.root)
        if python.virtual and prefix != self._original.root:
            self._moves[prefix] = self._overlays[real]
        return self._overlays[real]

    def _place_for(self, prefix: Path) -> Path:
        """Return the environment's place in the copy. If it has none, or the copy has files there, one beside it."""
        place = Path(relocate(str(prefix), {self._original.root: self._copy}))
        if place.is_relative_to(self._copy) and place.resolve() == place and not os.path.lexists(place):
            return place
        return self._place_beside()

    def _place_beside(self) -> Path:
        return self._copy.with_name(f"python-{len(self._overlays)}")
