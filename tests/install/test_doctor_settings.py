"""What `doctor` says about the plan, the owner and the rules of a repository."""

import json

import pytest

from tests.folder import run_idyll


@pytest.fixture
def doctor(goal, github):
    github.push({"a": "a"})
    goal.git("init")
    goal.idyll("init", "--action", "someone/idyll@v1")
    goal.git("remote", "add", "origin", github.clone_url)
    env = {
        "GITHUB_TOKEN": github.personal_token("owner"),
        "GITHUB_API_URL": github.api_url,
        "GITHUB_SERVER_URL": github.server_url,
    }

    def doctor(kind):
        return "\n".join(json.loads(run_idyll(goal.path, ["doctor", "--json"], env).out)[kind])

    return doctor


def test_only_a_private_repository_on_the_free_plan_cant_require_the_gate(doctor, github):
    github.free_plan = True
    assert "No branch protection or ruleset requires `idyll/gate`" in doctor("notes")

    github.private = True
    notes = doctor("notes")

    assert "on the free plan can't require `idyll/gate`" in notes
    assert "No branch protection" not in notes


def test_an_organisation_must_allow_pull_requests_first(doctor, github):
    github.actions_may_open_pulls = False
    assert "organisation" not in doctor("problems")

    github.organisation = True

    assert "an owner of the organisation must first turn it on" in doctor("problems")


def test_a_signed_commit_rule_is_explained_and_is_no_fault(doctor, github):
    assert "signed" not in doctor("notes")

    github.signed_branches = "main"

    assert "A rule requires signed commits." in doctor("notes")
    assert doctor("problems") == ""


def test_with_pull_requests_off_it_says_so_and_not_that_they_have_a_banner(doctor, github):
    assert "approve workflows" in doctor("notes")

    github.has_pull_requests = False

    assert doctor("problems").startswith("Pull requests are turned off.")
    assert "approve workflows" not in doctor("notes")
