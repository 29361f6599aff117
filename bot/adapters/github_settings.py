"""Read the settings of a repository that `doctor` checks."""

from contextlib import suppress
from urllib.parse import quote

from bot.adapters.rest import Json, Missing, Rest
from bot.core.github import RepositorySettings
from bot.core.repository import Refused


def read_settings(rest: Rest) -> RepositorySettings:
    repository = rest.get("")
    name = quote(repository["default_branch"], safe="")
    branch: Json = {}
    has_idyll_branch = False
    with suppress(Missing):
        branch = rest.get(f"/branches/{name}")
        has_idyll_branch = rest.get("/branches/idyll")["name"] == "idyll"
    may_open_pulls = None
    with suppress(Refused):
        may_open_pulls = rest.get("/actions/permissions/workflow")["can_approve_pull_request_reviews"]

    rules: list[Json] = []
    plan_has_rules = True
    try:
        rules = list(rest.pages(f"/rules/branches/{name}"))
    except Refused as refusal:
        plan_has_rules = "Upgrade to GitHub" not in str(refusal)
    required = list(branch.get("protection", {}).get("required_status_checks", {}).get("contexts", ()))
    for rule in rules:
        required += [check["context"] for check in rule.get("parameters", {}).get("required_status_checks", ())]

    return RepositorySettings(
        default_branch=repository["default_branch"],
        private=repository["private"],
        in_organisation=repository["owner"]["type"] == "Organization",
        has_issues=repository["has_issues"],
        has_pulls=repository.get("has_pull_requests", True),
        plan_has_rules=plan_has_rules,
        protected=branch.get("protected", False),
        required=tuple(required),
        requires_signatures=any(rule["type"] == "required_signatures" for rule in rules),
        has_idyll_branch=has_idyll_branch,
        may_open_pulls=may_open_pulls,
    )
