import json

import pytest

from tests.folder import ideal, run_idyll
from tests.rounds.goals import WEIGHT

MAIN, PULLS = ".github/workflows/idyll.yml", ".github/workflows/idyll-pr.yml"


@pytest.fixture
def installed(goal):
    goal.git("init")
    goal.idyll("init", "--action", "someone/idyll@v1")
    return goal


def test_a_fresh_install_has_nothing_to_fix(installed):
    done = installed.idyll("doctor")
    assert (done.code, done.out.split("\n")[0]) == (0, "Nothing to fix.")
    assert "set GITHUB_TOKEN" in done.out


def test_an_empty_folder_is_told_to_init(goal):
    assert [problem.count("`idyll init`") for problem in goal.json("doctor")["problems"]] == [1, 1, 1]


@pytest.mark.parametrize(
    ("path", "old", "new", "says"),
    [
        (MAIN, "      checks: write # a check run for each criterion\n", "", "The job `round` needs `checks: write`"),
        (MAIN, "  issue_comment:\n    types: [created]\n", "", "It doesn't run on `issue_comment`"),
        (MAIN, '["main"]', '["trunk"]', "It doesn't run on pushes to `main`"),
        (
            MAIN,
            "      contents: read",
            "      contents: write",
            "The job `measure` runs your code with a token that can write",
        ),
        (
            MAIN,
            "          mode: measure\n",
            "          mode: measure\n          key: ${{ secrets.KEY }}\n",
            "is given a secret",
        ),
        (
            MAIN,
            "          anthropic-api-key:",
            "          path: docs\n          anthropic-api-key:",
            "look at different idylls",
        ),
        (MAIN, "  publish:", "  later:", "The job `publish` is missing"),
        (MAIN, "someone/idyll@v1", "./.github/actions/idyll", "Run `idyll init` to copy the action"),
        (MAIN, "jobs:", "jobs: [", "This isn't a valid workflow"),
        (PULLS, "name: idyll-pr", "name: Pull requests", "Write `name: idyll-pr`"),
        (PULLS, "  merge_group:", "  merge_group:\n  pull_request_target:", "gives a pull request your secrets"),
        (PULLS, "          persist-credentials: false\n", "", "Add `persist-credentials: false`"),
    ],
)
def test_an_edited_workflow_gets_its_fix(installed, path, old, new, says):
    assert old in installed.read(path)
    [problem] = installed.write({path: installed.read(path).replace(old, new, 1)}).json("doctor")["problems"]
    assert problem.startswith(path)
    assert says in problem


def test_the_folder_is_checked_without_running_anything(installed):
    installed.write(
        {
            "IDEAL.md": ideal("run: touch ran", WEIGHT),
            "contact/a.csv": "date,weight\n01/02/2026,80\n02/01/2026,77\n",
            "b/IDEAL.md": ideal("run: true", head="timezon: UTC"),
        }
    )
    ambiguous, broken = installed.json("doctor")["problems"]
    assert ("IDEAL.md:11: " in ambiguous, "day-first" in ambiguous, broken.startswith("b/IDEAL.md:2: ")) == (
        True,
        True,
        True,
    )
    assert not (installed.path / "ran").exists()


def test_with_a_token_the_settings_are_checked(installed, github):
    github.push({"a": "a"})
    github.push({"b": "b"}, branch="idyll")
    github.has_issues, github.actions_may_open_pulls, github.protected, github.required_checks = (
        False,
        False,
        True,
        ["idyll: c1"],
    )
    installed.git("remote", "add", "origin", github.clone_url)

    def doctor(token):
        env = {"GITHUB_TOKEN": token, "GITHUB_API_URL": github.api_url, "GITHUB_SERVER_URL": github.server_url}
        return json.loads(run_idyll(installed.path, ["doctor", "--json"], env).out)

    found = doctor(github.personal_token("owner"))
    assert [problem.split(" ")[0] for problem in found["problems"]] == ["Issues", "GitHub", "A", "`idyll:"]
    assert any("The repository is public" in note for note in found["notes"])
    assert any("Only an admin's token" in note for note in doctor(github.token({"contents": "read"}))["notes"])
    assert github.writes == []
