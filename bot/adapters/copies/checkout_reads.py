"""Notices when a command that runs in a copy reaches back into the checkout, and so measures the wrong files."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from bot.adapters.copies.relocation import path_pattern
from bot.core.reads import COMMAND_WORD
from bot.core.snapshot import Snapshot

MAX_SCRIPT_BYTES = 2**20
_WATCHER = """
import atexit, os, sys


def report():
    paths = []
    for module in list(sys.modules.values()):
        try:
            path = object.__getattribute__(module, "__dict__")["__file__"]  # this wakes no lazy module
            if path in STALE or not ("-packages/" in path or path.startswith((HERE, LIBRARY))):
                paths.append(os.path.abspath(path) + "\\0")
        except Exception:
            pass
    try:
        with open(LOG, "a") as log:
            log.write("".join(paths))
    except Exception:
        pass


LIBRARY = os.path.dirname(os.__file__)
atexit.register(report)
sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = this
"""
"""A `sitecustomize` module for any Python that a command starts. It does its work at exit, then loads the real one."""


def named_in(script: str, folder: str, snapshot: Snapshot, root: Path) -> str | None:
    """Return a path to the checkout's tracked files that a command names, itself or in a script that it runs."""
    texts = [script]
    for word in COMMAND_WORD.findall(script):
        blob = snapshot.files.get(os.path.normpath(Path(folder, word)))
        if blob and blob.regular and blob.size <= MAX_SCRIPT_BYTES and _is_script(word, blob.read()):
            texts.append(os.fsdecode(blob.read()))
    for match in re.finditer(f"{path_pattern(root)}(?:/{COMMAND_WORD.pattern})?", "\n".join(texts)):
        if _is_tracked(Path(os.path.normpath(match[0])), snapshot, root):
            return match[0]
    return None


def _is_script(name: str, content: bytes) -> bool:
    return content.startswith(b"#!") or name.endswith((".sh", ".bash", ".py", ".js", ".mjs", ".cjs"))


def _is_tracked(path: Path, snapshot: Snapshot, root: Path) -> bool:
    if not path.is_relative_to(root):
        return False
    name = path.relative_to(root).as_posix()
    return name in snapshot or bool(snapshot.under(name))


class ImportWatcher:
    """Learns which modules the Python processes of a command imported from outside the copy."""

    def __init__(self, scratch: Path, stale: Collection[str]) -> None:
        """`stale` names the modules that were installed from the checkout, and not as editable."""
        self.folder = scratch / "watcher"
        """It must be on PYTHONPATH."""
        self._log = self.folder / "imported"
        self._stale = set(stale)
        constants = {"HERE": f"{scratch}/", "LOG": str(self._log), "STALE": self._stale}
        self.folder.mkdir()
        header = "".join(f"{name} = {value!a}\n" for name, value in constants.items())
        (self.folder / "sitecustomize.py").write_text(header + _WATCHER)

    def take(self, snapshot: Snapshot, root: Path) -> str | None:
        """Return one of the checkout's modules that was imported since the last call, if any was."""
        if not self._log.exists():
            return None
        imported = set(os.fsdecode(self._log.read_bytes()).split("\0")[:-1])
        self._log.unlink()
        for path in sorted(imported):
            if path in self._stale or _is_tracked(Path(path).resolve(), snapshot, root):
                return path
        return None
