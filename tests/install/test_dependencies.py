"""A library that the package imports is one that it asks for, so no other library's release can take it away."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.install.tools import ROOT


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_every_imported_library_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    imported = {module.partition(".")[0] for path in (ROOT / "bot").rglob("*.py") for module in imported_modules(path)}
    libraries = imported - sys.stdlib_module_names - {"bot"}
    distributions = packages_distributions()

    assert "github" in libraries
    assert {name for name in libraries if declared.isdisjoint(map(canonicalize_name, distributions[name]))} == set()
