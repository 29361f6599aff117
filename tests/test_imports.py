"""How the source's files depend on each other. import-linter holds the order of the folders."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp

from tests.folder import ideal


def test_no_files_import_each_other_in_a_cycle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph("bot", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_verify_loads_no_other_feature_and_no_client_library(goal):
    goal.commit({"IDEAL.md": ideal("run: false")})
    code = "import sys\nfrom bot.cli import idyll\nidyll.main(['verify'], standalone_mode=False)\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=goal.path, capture_output=True, text=True, check=True)
    loaded = set(done.stdout.splitlines()[-1].split())
    features = {f"bot.{name}" for name in ("rounds", "steward", "work", "gate", "threads", "sync", "locks", "progress")}
    assert "bot.verify" in loaded
    assert not loaded & {*features, "anthropic", "github", "git"}
