"""The package, installed as a stranger would install it and used far from this checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.folder import Folder
from tests.install.tools import ROOT, offline_index


@pytest.fixture
def run(tmp_path):
    env = os.environ | offline_index(tmp_path)

    def run(*command, cwd=tmp_path, **more):
        return subprocess.run(command, cwd=cwd, env=env | more, capture_output=True, text=True)

    return run


@pytest.fixture
def source(tmp_path):
    """A repository that holds the checkout's files as they are now."""
    source = Folder(tmp_path / "source")
    for name in ("bot", "action", "templates"):
        shutil.copytree(ROOT / name, source.path / name)
    names = (".gitignore", "LICENSE", "README.md", "action.yml", "pyproject.toml")
    source.commit({name: (ROOT / name).read_bytes() for name in names})
    return source


def succeed(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("kind", ["wheel", "git"])
@pytest.mark.slow
def test_init_and_verify_work(kind, source, run, goal, tmp_path):
    uv, package = find_uv_bin(), f"git+{source.path.as_uri()}"
    if kind == "wheel":
        succeed(run(uv, "build", "--python", sys.executable, "--out-dir", "dist", source.path))
        [package] = tmp_path.glob("dist/*.whl")
    succeed(run(uv, "venv", "--python", sys.executable, "venv"))
    succeed(run(uv, "pip", "install", "--python", "venv", package))
    shutil.rmtree(source.path)
    idyll = tmp_path / "venv/bin/idyll"

    goal.git("init")
    made = json.loads(succeed(run(idyll, "init", "--template", "essay", "--json", cwd=goal.path)))
    goal.write({"essay.md": "word " * 1500})
    verified = run(idyll, "verify", "--json", cwd=goal.path)

    assert made["written"] == Folder(tmp_path / "beside").json("init", "--template", "essay")["written"]
    assert made["action"] == "./.github/actions/idyll"
    assert verified.returncode == 1, verified.stderr
    [report] = json.loads(verified.stdout)["idylls"]
    assert [c["id"] for c in report["criteria"] if c["verdict"] == "satisfied"] == ["length"]


def test_a_copied_action_finds_its_starter_goals(run, goal, tmp_path):
    goal.idyll("init")
    copy, other = Folder(tmp_path / "unpacked").path, Folder(tmp_path / "other")
    succeed(run("tar", "-xzf", goal.path / ".github/actions/idyll/idyll.tar.gz", cwd=copy))
    program = "import bot.cli, sys; print(bot.__file__, file=sys.stderr); bot.cli.main()"

    done = run(sys.executable, "-c", program, "init", other.path, "--template", "weight", cwd=copy)

    assert (done.returncode, done.stderr) == (0, f"{copy}/bot/__init__.py\n")
    assert "# Reach a weight" in other.read("IDEAL.md")


@pytest.mark.slow
def test_the_action_installs_once_a_job_and_no_folder_can_pass_for_it(run, goal, tmp_path):
    trap = "raise SystemExit('This is the repository\\'s own code.')\n"
    goal.write({"bot/__init__.py": trap, "click.py": trap, "pip/__init__.py": trap, ".python-version": "2.7\n"})
    temporary = Folder(tmp_path / "temp").path
    job = {"RUNNER_TEMP": str(temporary), "PATH": f"{sys.base_prefix}/bin:{os.environ['PATH']}"}
    step = ("bash", ROOT / "action/start.sh", "--help")

    assert "Usage: idyll action" in succeed(run(*step, cwd=goal.path, **job))
    [installer] = temporary.glob("*/uv")
    shutil.rmtree(installer)
    assert "Usage: idyll action" in succeed(run(*step, cwd=goal.path, **job, PYTHONPATH=str(goal.path)))
    assert not installer.exists()
