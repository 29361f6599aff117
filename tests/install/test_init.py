import json
import shutil
import subprocess
import tarfile
import textwrap
import time

import pytest
import yaml

from bot.adapters.install import Installation
from tests.folder import ideal
from tests.install.tools import ROOT, need

FLOWS = [".github/workflows/idyll.yml", ".github/workflows/idyll-pr.yml"]
SKILL = ".claude/skills/idyll/SKILL.md"
CODEX_SKILL = ".agents/skills/idyll/SKILL.md"
COPY = ".github/actions/idyll"
NAMED = ("--action", "acme/idyll@v1")
WELCOME = """\
Your goal is ready to edit.

Written, not yet committed
- IDEAL.md
- .github/workflows/idyll.yml
- .github/workflows/idyll-pr.yml
- .claude/skills/idyll/SKILL.md
- .agents/skills/idyll/SKILL.md
- .github/actions/idyll/, a copy of the action for the workflows to run

Next
- Make IDEAL.md your own.
- See where it stands: `idyll verify`
- Commit, and push to main.

On GitHub
- Settings > Actions > General: allow GitHub Actions to create pull requests. The bot proposes; only you merge. In an organisation, that box is grey until the organisation's own settings allow it.
- Settings > Secrets and variables > Actions: add `ANTHROPIC_API_KEY` to have prose judged and your words read. Measures and commands need no key.
- Settings > Rules, if you want a regression to block a merge: require the status `idyll/gate`. On the free plan a private repository has no rules, and 2,000 minutes of jobs a month.
- The bot's pull requests show a banner that asks you to approve workflows. The bot needs no approval, but your own checks run there only once you give it.
- With GITHUB_TOKEN set, `idyll doctor` checks these, any signed-commit rule, and that pull requests are on.

In a public repository the evidence is public: your records, the verdicts and the lines that they quote. Keep a personal goal in a private one.
"""


@pytest.fixture
def repository(goal):
    goal.commit({"README.md": "Hello\n"})
    return goal


def contents(goal):
    return {path: path.read_bytes() for path in goal.path.rglob("*") if path.is_file()}


def push_branches(goal):
    return yaml.load(goal.read(FLOWS[0]), yaml.CBaseLoader)["on"]["push"]["branches"]


def test_it_says_what_it_wrote_and_what_is_left_to_do(repository):
    done = repository.idyll("init")

    assert done.code == 0
    assert done.out == WELCOME
    assert repository.git("log", "--oneline").count("\n") == 0


def test_a_named_action_is_used_and_not_copied(repository):
    assert repository.json("init", *NAMED)["written"] == ["IDEAL.md", *FLOWS, SKILL, CODEX_SKILL]
    assert all("uses: acme/idyll@v1\n" in repository.read(name) for name in FLOWS)
    assert not any("__" in repository.read(name) for name in [*FLOWS, SKILL, CODEX_SKILL])


def test_a_copied_action_adds_no_idyll_and_survives_ignore_rules(repository):
    repository.write({".gitignore": "*.gz\naction/\n"})
    written = repository.json("init")["written"]
    repository.commit()

    assert set(written) <= set(repository.git("ls-files").split("\n"))
    with tarfile.open(repository.path / COPY / "idyll.tar.gz") as archive:
        assert [name for name in archive.getnames() if name.endswith("IDEAL.md") or "/samples/" in name] == []
    assert [idyll["path"] for idyll in repository.json("verify")["idylls"]] == ["."]


def test_a_copied_action_is_five_files_that_no_linter_or_filter_touches(repository):
    repository.write({".gitattributes": "* text eol=crlf\n*.gz filter=lfs\n"})
    copied = [name.removeprefix(f"{COPY}/") for name in repository.json("init")["written"] if COPY in name]

    assert copied == ["action.yml", "action/start.sh", "idyll.tar.gz", ".gitignore", ".gitattributes"]
    assert repository.git("check-attr", "text", "filter", "--", f"{COPY}/idyll.tar.gz").count(": unset") == 2


def test_the_workflows_pass_actionlint_with_the_exemption_that_init_gives(repository):
    need(shutil.which("actionlint"), "needs actionlint on PATH; .ci/run installs it from conda-forge")
    own = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make test\n"
    repository.write({".github/workflows/test.yml": own})
    printed = repository.idyll("init", "--agent", "codex").out
    exemption = printed.partition("`.github/actionlint.yaml`:\n\n")[2].partition("\n\n")[0]
    repository.write({".github/actionlint.yaml": textwrap.dedent(exemption)})

    linted = subprocess.run(["actionlint"], cwd=repository.path, capture_output=True, text=True)

    assert (linted.returncode, linted.stdout) == (0, "")


def test_two_agents_that_share_a_folder_of_skills_get_one_file(repository):
    repository.write({".claude/skills/mine/SKILL.md": "Mine\n"})
    (repository.path / ".agents").symlink_to(".claude")

    assert repository.json("init", *NAMED)["written"] == ["IDEAL.md", *FLOWS, SKILL]
    assert repository.read(CODEX_SKILL) == repository.read(SKILL)


def test_nothing_is_overwritten_even_if_git_ignores_it(repository):
    repository.write({".gitignore": ".claude/\nessay.md\n", SKILL: "Mine\n", "essay.md": "Mine\n", FLOWS[1]: "Mine\n"})

    assert repository.json("init", "--template", "essay", *NAMED)["kept"] == ["essay.md", FLOWS[1], SKILL]
    assert {repository.read(name) for name in ["essay.md", FLOWS[1], SKILL]} == {"Mine\n"}


def test_a_dangling_link_is_not_written_through(repository, tmp_path):
    (repository.path / "IDEAL.md").symlink_to(tmp_path / "elsewhere.md")

    assert repository.json("init", *NAMED)["kept"] == ["IDEAL.md"]
    assert not (tmp_path / "elsewhere.md").exists()


def test_a_second_run_changes_nothing(repository):
    repository.idyll("init")
    before = contents(repository)

    assert repository.idyll("init", "--template", "essay").out.startswith("Nothing to write")
    assert contents(repository) == before


def test_a_goal_of_ones_own_gets_only_the_workflows(repository):
    repository.write({"IDEAL.md": ideal("run: true")})

    assert repository.json("init", "--template", "essay", *NAMED)["written"] == [*FLOWS, SKILL, CODEX_SKILL]


def test_a_second_goal_shares_the_workflows(repository):
    repository.idyll("init", "goals/health", *NAMED)

    assert repository.json("init", "work", cwd="goals")["written"] == ["goals/work/IDEAL.md"]


def test_a_deleted_copy_is_made_again_with_the_same_bytes_at_any_time(repository, monkeypatch):
    repository.idyll("init")
    monkeypatch.setattr(time, "time", lambda: 2_000_000_000.0)
    before = contents(repository)
    shutil.rmtree(repository.path / COPY)
    repository.idyll("init")

    assert contents(repository) == before


def test_outside_git_the_new_folder_holds_everything(goal):
    goal.idyll("init", "health")

    assert [path.name for path in goal.path.iterdir()] == ["health"]
    assert (goal.path / "health" / COPY / "action.yml").exists()


@pytest.mark.parametrize(
    ("branch", "expected"),
    [("main", ["main"]), ("trunk", ["trunk"]), ("master", ["master", "main"]), ("c++", [r"c\+\+"]), ("no", ["no"])],
)
def test_a_new_repository_runs_on_its_first_branch(goal, branch, expected):
    goal.git("init", "--initial-branch", branch)
    goal.idyll("init", *NAMED)

    assert push_branches(goal) == expected
    assert f"--base origin/{branch}`" in goal.read(SKILL)


def test_the_default_branch_is_the_remotes_and_not_the_one_checked_out(repository):
    repository.git("switch", "-c", "add-idyll")
    assert Installation(repository.path).default_branch() == "main"

    repository.git("update-ref", "refs/remotes/origin/release/stable", "HEAD")
    repository.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release/stable")
    repository.idyll("init", *NAMED)
    assert push_branches(repository) == ["release/stable"]


@pytest.mark.parametrize(
    ("files", "arguments", "advice"),
    [
        ({}, ["--template", "wieght"], "Did you mean `weight`?"),
        ({}, ["--template", "../x"], "Choose `blank`, `essay`, `job-search`, `release` or `weight`."),
        ({}, ["--action", "acme/idyll"], "OWNER/REPO@REF"),
        ({}, ["--action", "acme/idyll@v1\n  run: x"], "OWNER/REPO@REF"),
        ({}, ["README.md/goal"], "README.md: This isn't a folder"),
        ({f"{COPY}/idyll.tar.gz": "Mine\n"}, [], "Only part of the action is here"),
    ],
)
def test_a_mistake_gets_advice_and_writes_nothing(repository, files, arguments, advice):
    before = contents(repository.write(files))
    done = repository.idyll("init", *arguments)

    assert (done.code, contents(repository)) == (2, before)
    assert advice in done.err


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ({"url": "https://github.com/acme/idyll"}, "acme/idyll@abc123"),
        ({"url": "ssh://git@github.com/acme/idyll.py.git"}, "acme/idyll.py@abc123"),
        ({"url": "https://someone@GitHub.com/acme/idyll.git/"}, "acme/idyll@abc123"),
        ({"url": "https://github.com/acme/tools", "subdirectory": "idyll"}, f"./{COPY}"),
        ({"url": "https://github.com.example.org/acme/idyll"}, f"./{COPY}"),
        ({"url": "file:///acme/idyll"}, f"./{COPY}"),
        ({"url": "https://github.com/acme/idyll", "vcs_info": {}}, f"./{COPY}"),
    ],
)
def test_the_action_is_named_only_by_a_github_origin(repository, tmp_path, monkeypatch, source, expected):
    record = tmp_path / "site/idyll_bot-1.dist-info"
    record.mkdir(parents=True)
    (record / "direct_url.json").write_text(json.dumps({"vcs_info": {"vcs": "git", "commit_id": "abc123"}} | source))
    monkeypatch.syspath_prepend(record.parent)

    assert repository.json("init")["action"] == expected


def test_the_help_names_every_starter(goal):
    said = "".join(goal.idyll("init", "--help").out.split())

    assert [name for name in Installation(ROOT).starters() if name not in said] == []
