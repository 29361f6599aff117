"""A copy's own Python environment, laid over a person's.

It reads their packages where they are. An editable install leads to the copy, and whatever is installed lands in the
new environment alone.
"""

import json
import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bot.adapters.copies.relocation import relocate

_DESCRIBE = """
import sys
del sys.path[0]
import json, os, site, sysconfig
executable = os.path.realpath(sys.executable)
sites = site.getsitepackages() + [site.getusersitepackages()]
scripts = [sysconfig.get_path("scripts")]
if site.ENABLE_USER_SITE:
    scripts.insert(0, os.path.join(site.getuserbase(), "bin"))
print(json.dumps({
    "executable": executable,
    "home": getattr(sys, "_home", None) or os.path.dirname(executable),
    "version": "%d.%d.%d" % sys.version_info[:3],
    "prefix": sys.prefix,
    "virtual": sys.prefix != sys.base_prefix,
    "sites": [path for path in sys.path if path in sites],
    "scripts": scripts,
    "layout": sysconfig.get_path("purelib", "posix_prefix", {"base": "."}),
}))
"""
_OWN_FOLDER = "sys._getframe(1).f_locals['sitedir']"
"""How the .pth file of an old namespace package asks which folder it is in."""
_DESCRIBE_SECONDS = 60
_SHEBANG_BYTES = 512


@dataclass(frozen=True)
class Python:
    """An interpreter and its packages, as it describes them."""

    executable: str
    home: str
    version: str
    prefix: str
    virtual: bool
    sites: tuple[str, ...]
    """The folders of its packages, in the order in which it searches them."""
    scripts: tuple[str, ...]
    """The folders of its console scripts."""
    layout: str
    """Where a virtual environment of this interpreter keeps its packages."""

    @property
    def names(self) -> tuple[str, ...]:
        return "python", "python3", f"python{self.version.rpartition('.')[0]}"


def describe(program: Path | str, root: Path) -> Python | None:
    """Ask an interpreter about itself, in the checkout, whose files may choose its version. Return None if it fails."""
    command = [str(program), "-B", "-E", "-c", _DESCRIBE]
    with suppress(OSError, subprocess.SubprocessError, msgspec.DecodeError):
        done = subprocess.run(
            command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=_DESCRIBE_SECONDS
        )
        return msgspec.json.decode(done.stdout.rstrip().rpartition(b"\n")[2], type=Python)
    return None


def lay_over(python: Python, overlay: Path, root: Path, copy: Path) -> None:
    """Make a virtual environment at `overlay`, which has `python`'s packages and imports `copy` in place of `root`."""
    (overlay / "bin").mkdir(parents=True)
    (overlay / "pyvenv.cfg").write_text(
        f"home = {python.home}\ninclude-system-site-packages = false\nversion = {python.version}\n"
    )
    (overlay / "lib64").symlink_to("lib")
    for name in python.names:
        (overlay / "bin" / name).symlink_to(python.executable)
    _add_packages(python, overlay / python.layout, root, copy)
    for folder in python.scripts:
        for script in Path(folder).glob("*"):
            _add_script(python, script, overlay)
    _add_pip(python, overlay)


def installed_from(python: Python, root: Path) -> list[str]:
    """Return the packages that `pip install .` copied out of the checkout. They follow no later change to it."""
    packages = set()
    for site in map(Path, python.sites):
        for record in site.glob("*.dist-info/direct_url.json"):
            with suppress(OSError, ValueError, KeyError):
                origin = json.loads(record.read_bytes())
                if f"{origin['url']}/".startswith(f"{root.as_uri()}/") and not origin["dir_info"].get("editable"):
                    files = (line.partition(",")[0] for line in record.with_name("RECORD").read_text().splitlines())
                    packages |= {str(site / name) for name in files if name.endswith(".py")}
    return sorted(packages)


def _add_packages(python: Python, site: Path, root: Path, copy: Path) -> None:
    """Put the folders of packages on the path. Python reads no .pth file in those, so each gets a stand-in here."""
    site.mkdir(parents=True)
    # Python reads .pth files in the order of their names, and the others may import from these folders.
    (site / "!idyll.pth").write_text("".join(f"{folder}\n" for folder in python.sites))
    moves = {Path(python.prefix): Path(python.prefix), root: copy}
    for folder in python.sites:
        for original in Path(folder).iterdir():
            if not os.path.lexists(site / original.name):
                with suppress(OSError, UnicodeError):
                    _add_stand_in(original, site / original.name, moves)


def _add_stand_in(original: Path, stand_in: Path, moves: dict[Path, Path]) -> None:
    """Stand in for what an editable install is made of: a .pth file, the module of a finder, or a link."""
    if original.suffix == ".pth":
        lines = [_relocate_pth_line(line, original.parent, moves) for line in original.read_text().splitlines()]
        stand_in.write_text("\n".join(lines) + "\n")
    elif original.is_symlink():
        target = str(original.resolve())
        if relocate(target, moves) != target:
            stand_in.symlink_to(relocate(target, moves))
    elif original.suffix == ".py" and original.name.startswith("_"):
        source = original.read_text()
        if relocate(source, moves) != source:
            stand_in.write_text(relocate(source, moves))


def _relocate_pth_line(line: str, folder: Path, moves: dict[Path, Path]) -> str:
    if not line.strip() or line.startswith(("#", "import ", "import\t")):
        return relocate(line, moves).replace(_OWN_FOLDER, repr(str(folder)))
    return relocate(os.path.realpath(folder / line.rstrip()), moves)


def _add_script(python: Python, original: Path, overlay: Path) -> None:
    """Stand in for a program of the environment. It is never a link, since an installer could write through that."""
    stand_in = overlay / "bin" / original.name
    if os.path.lexists(stand_in) or not original.is_file():
        return
    with suppress(OSError):
        if python.virtual and original.name.startswith("activate"):
            source = relocate(os.fsdecode(original.read_bytes()), {Path(python.prefix): overlay})
            stand_in.write_bytes(os.fsencode(source))
        elif _is_run_by(python, original):
            body = original.read_bytes().partition(b"\n")[2]
            if body.startswith(b"'''exec'"):  # the two further lines with which an installer names a long path
                body = body.split(b"\n", 2)[-1]
            _write_program(stand_in, _shebang(overlay / "bin/python") + os.fsdecode(body))
        elif python.virtual:
            _write_program(stand_in, f'#!/bin/sh\nexec {shlex.quote(str(original))} "$@"\n')


def _is_run_by(python: Python, script: Path) -> bool:
    """Tell whether a script opens by naming this interpreter, by its path or as its neighbour."""
    with script.open("rb") as file:
        opening = os.fsdecode(b"\n".join(file.read(_SHEBANG_BYTES).split(b"\n")[:2]))
    if not opening.startswith("#!"):
        return False
    if python.virtual:
        return "python" in opening
    return f"{python.prefix}/bin/python" in opening


def _shebang(interpreter: Path) -> str:
    """Return the lines that start a script with an interpreter. A plain `#!` line can't hold a space."""
    if " " in str(interpreter):
        return f"#!/bin/sh\n'''exec' \"{interpreter}\" \"$0\" \"$@\"\n' '''\n"
    return f"#!{interpreter}\n"


def _add_pip(python: Python, overlay: Path) -> None:
    """Make `pip` install into the new environment, also where the one on PATH belongs to another."""
    interpreter = str(overlay / "bin/python")
    if any(Path(site, "pip").is_dir() for site in python.sites):
        command = [interpreter, "-m", "pip"]
    elif other := shutil.which("pip") or shutil.which("pip3"):
        command = [other, "--python", interpreter]
    else:
        return
    for name in python.names:
        _write_program(overlay / "bin" / name.replace("python", "pip"), f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')


def _write_program(path: Path, source: str) -> None:
    path.write_bytes(os.fsencode(source))
    path.chmod(0o755)
