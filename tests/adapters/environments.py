"""Real virtual environments, with a project installed as the common tools leave it."""

import os
import sys
import venv

FINDER = """\
import sys
from importlib.util import spec_from_file_location

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "app":
            return spec_from_file_location(name, {path!r})

sys.meta_path.append(Finder)
"""


def make_environment(path):
    """Return the folder of its packages."""
    venv.create(path, symlinks=True)
    script = path / "bin/answer"
    script.write_text(f"#!{path}/bin/python\nimport app\nprint(app.ANSWER)\n")
    script.chmod(0o755)
    return path / f"lib/python3.{sys.version_info.minor}/site-packages"


def activate(path, monkeypatch):
    monkeypatch.setenv("PATH", f"{path}/bin{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("VIRTUAL_ENV", str(path))


def install_by_path(site, source):
    (site / "_app.pth").write_text(f"{source}\n")


def install_by_finder(site, source):
    (site / "__editable___app_finder.py").write_text(FINDER.format(path=f"{source}/app.py"))
    (site / "__editable__.app.pth").write_text("import __editable___app_finder\n")


def install_by_link(site, source):
    (site / "app.py").symlink_to(source / "app.py")


def contents(folder):
    """Every file below a folder, to show that none changes."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and not path.is_symlink()}
