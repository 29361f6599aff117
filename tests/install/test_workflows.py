"""What act can't show: it ignores permissions and `cache-mode`."""

import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

from bot.adapters.install import Installation
from bot.install.templates import workflows
from tests.install.tools import ROOT

GENERATED = workflows(Installation(ROOT).templates(), "./", "main")
BOT, PULLS = (yaml.safe_load(text) for text in GENERATED.values())


@pytest.mark.parametrize("job", [BOT["jobs"]["measure"], BOT["jobs"]["work"], PULLS["jobs"]["measure"]])
def test_a_job_that_runs_the_repositorys_code_can_only_read(job):
    assert job["permissions"] == {"contents": "read"}
    assert job["steps"][0]["with"]["persist-credentials"] is False


def test_no_such_job_reaches_the_default_branchs_cache():
    assert [BOT["jobs"][name]["cache-mode"] for name in ("measure", "work")] == ["none", "none"]


def test_among_those_jobs_only_the_workers_step_has_a_secret():
    assert "secrets" not in str([PULLS, BOT["jobs"]["measure"], BOT.get("env")])
    assert [step["with"]["mode"] for step in BOT["jobs"]["work"]["steps"] if "secrets" in str(step)] == ["work"]


def test_publishing_may_do_what_a_round_may():
    assert BOT["jobs"]["publish"]["permissions"] == BOT["jobs"]["round"]["permissions"]


@pytest.mark.parametrize("path", GENERATED)
def test_our_own_workflows_are_the_generated_ones(path):
    assert (ROOT / path).read_text() == GENERATED[path]


@pytest.mark.parametrize("path", ["action/requirements.txt", ".ci/constraints.txt"])
def test_the_pins_cover_every_dependency(path):
    lines = (ROOT / path).read_text().splitlines()
    pins = dict(line.split()[0].split("==") for line in lines if line[0].isalpha())
    wanted = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])

    assert [str(r) for r in wanted if r.name not in pins or pins[r.name] not in r.specifier] == [], "make requirements"


def test_only_an_event_that_starts_a_round_joins_the_queue():
    condition = BOT["jobs"]["round"]["if"]

    assert BOT["concurrency"]["group"].startswith(f"${{{{ {condition} && 'idyll' ||")


def test_a_push_to_the_bots_own_branches_or_the_merge_queue_wakes_nothing():
    triggers = PULLS[True]  # YAML reads `on` as true

    assert triggers["push"] == {"branches-ignore": ["idyll/**", "gh-readonly-queue/**"]}
    assert "branches" not in triggers["pull_request"]


def test_workers_wait_in_a_queue_of_their_own_and_only_the_jobs_that_write_take_turns_with_rounds():
    assert BOT["concurrency"]["group"].endswith("${{ inputs.work && '-work' || '' }}")
    assert "work" in BOT[True]["workflow_dispatch"]["inputs"]
    groups = {name: job.get("concurrency") for name, job in BOT["jobs"].items()}
    assert groups == {"round": "idyll-writes", "measure": None, "work": None, "publish": "idyll-writes"}
    assert [BOT["jobs"][name]["steps"][-1]["with"]["workers"] for name in ("round", "publish")] == ["apart", "apart"]
