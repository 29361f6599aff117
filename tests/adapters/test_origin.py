"""What a runner or a repository brings with it: Git settings, LFS and rulesets."""

import json
import subprocess

from bot.adapters.github import GitHubClient
from tests.folder import ideal
from tests.rounds.goals import weight_goal


def test_the_runner_s_own_git_settings_are_kept(bot, github):
    github.push(weight_goal())
    subprocess.run(["git", "remote", "set-url", "origin", "/nowhere"], cwd=bot.checkout(), check=True)
    key = f"url.{github.clone_url}.insteadOf"
    assert bot.job(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0=key, GIT_CONFIG_VALUE_0="/nowhere").code == 0
    assert bot.standing


def test_laying_a_tree_out_downloads_nothing_from_lfs(bot, github):
    """The filter stands in for git-lfs in a private repository, where it would have no credential."""
    github.push({"IDEAL.md": ideal("run: true"), ".gitattributes": "*.bin filter=lfs\n"})
    workspace = bot.checkout("matrix")
    for key, value in {"smudge": 'test "$GIT_LFS_SKIP_SMUDGE" && cat', "clean": "cat", "required": "true"}.items():
        subprocess.run(["git", "config", f"filter.lfs.{key}", value], cwd=workspace, check=True)
    github.push({"model.bin": "a pointer"})
    [order] = bot.job().orders("measure")
    assert bot.job("prepare", workspace=workspace, IDYLL_ORDER=json.dumps(order)).code == 0
    assert (workspace / "model.bin").read_text() == "a pointer"


def test_a_check_that_a_ruleset_requires_counts_as_required(bot, github):
    github.push(weight_goal())
    github.ruleset_checks = ["idyll/gate"]
    assert GitHubClient(github.api_url, github.server_url, github.full_name, bot.token).settings().required == (
        "idyll/gate",
    )
