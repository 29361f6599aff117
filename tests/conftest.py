import os

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

from tests.folder import Folder

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

GIT_CONFIG = """\
[user]
name = Owner
email = owner@example.com
[init]
defaultBranch = main
templateDir =
# A test's repositories are small and thrown away, so Git needn't flush, tidy or start threads for them.
[core]
fsync = none
[maintenance]
auto = false
[pack]
threads = 1
"""


@pytest.hookimpl(tryfirst=True)  # before the tests that use act are wrapped, which hides their fixtures
def pytest_collection_modifyitems(config, items):
    if os.environ.get("IDYLL_QUICK"):
        kept = _quick_tests(items)
        config.hook.pytest_deselected(items=list(set(items) - set(kept)))
        items[:] = kept


def _quick_tests(items):
    """Choose the tests of `make quick`. Of those in a file that use a folder or the model, only the first is kept."""
    kept = []
    sampled_files = set()
    for item in items:
        if _is_slow(item):
            continue
        if {"goal", "model"}.isdisjoint(item.fixturenames) or item.get_closest_marker("quick"):
            kept.append(item)
        elif item.path not in sampled_files:
            sampled_files.add(item.path)
            kept.append(item)
    return kept


def _is_slow(item):
    if item.get_closest_marker("quick"):
        return False
    return "github" in item.fixturenames or is_hypothesis_test(item.obj) or item.get_closest_marker("slow")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path_factory):
    """No credential, cache or Git setting of the machine's reaches a test."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "IDYLL_SECOND_", "GITHUB_", "GH_", "XDG_", "GIT_")):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(GIT_CONFIG)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("TZ", "UTC")


@pytest.fixture
def goal(tmp_path):
    return Folder(tmp_path / "goal")


@pytest.fixture
def model(monkeypatch, tmp_path_factory):
    from tests.fakes.model import FakeModel

    # The fake speaks plain HTTP. Trusting no certificate saves each new client from reading them all.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path_factory.mktemp("certificates")))
    with FakeModel() as fake:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key-for-tests")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", fake.url)
        yield fake


@pytest.fixture
def github(tmp_path):
    from tests.fakes.github import FakeGitHub

    with FakeGitHub(tmp_path / "github") as fake:
        yield fake


@pytest.fixture
def bot(github, tmp_path):
    from tests.conversation import Bot

    return Bot(github, tmp_path / "runner")
