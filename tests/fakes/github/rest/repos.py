"""The repository, its branches and settings, and who is who."""

from tests.fakes.github import shapes
from tests.fakes.github.rest.routing import route
from tests.fakes.github.state import Refusal


@route("GET ~", "metadata")
def get_repository(call, hub):
    return shapes.repository(hub)


@route("GET ~/branches/{branch}", "contents")
def get_branch(call, hub, branch):
    if not (sha := hub.branch_tip(branch)):
        raise Refusal(404, "Branch not found")
    [tip] = hub.repository.log("-1", sha)
    url, page = shapes.api(hub, f"/branches/{branch}"), shapes.web(hub, f"/tree/{branch}")
    protected = hub.protected and branch == hub.default_branch
    contexts = list(hub.required_checks) if protected else []
    required = {"contexts": contexts, "checks": [{"context": context, "app_id": None} for context in contexts]}
    required["enforcement_level"] = "everyone" if contexts else "off"

    def pointer(target):
        return {"sha": target, "url": shapes.api(hub, f"/git/commits/{target}")}

    nobody = shapes.each("author committer", None)
    detail = {"message": tip.message, "tree": pointer(tip.tree), "comment_count": 0, "url": url, **nobody}
    commit = {"sha": sha, "node_id": sha, "commit": detail, "parents": [pointer(up) for up in tip.parents], **nobody}
    return {
        "name": branch,
        "commit": commit | shapes.links(shapes.api(hub, f"/commits/{sha}"), "html comments"),
        "protected": protected,
        "protection": {"enabled": protected, "required_status_checks": required},
        "protection_url": f"{url}/protection",
        "_links": {"self": url, "html": page},
    }


@route("GET ~/rules/branches/{branch}", "metadata", "per_page page")
def list_branch_rules(call, hub, branch):
    if hub.free_plan and hub.private:
        raise Refusal(403, "Upgrade to GitHub Pro or make this repository public to enable this feature.")
    checks = [{"context": context} for context in hub.ruleset_checks]
    parameters = {"required_status_checks": checks, "strict_required_status_checks_policy": False}
    rules = []
    if checks and branch == hub.default_branch:
        rules += [{"type": "deletion"}, {"type": "required_status_checks", "parameters": parameters}]
    if hub.requires_signatures(branch):
        rules.append({"type": "required_signatures"})
    return rules


@route("GET ~/git/matching-refs/{ref}", "contents")
def list_matching_refs(call, hub, ref):
    if not hub.repository.refs():
        raise Refusal(409, "Git Repository is empty.")
    return [
        {
            "ref": name,
            "node_id": name,
            "url": shapes.api(hub, f"/git/{name}"),
            "object": {"type": "commit", "sha": sha, "url": shapes.api(hub, f"/git/commits/{sha}")},
        }
        for name, sha in hub.repository.refs(f"refs/{ref}").items()
    ]


@route("GET ~/actions/permissions/workflow", "administration")
def get_workflow_permissions(call, hub):
    return {"default_workflow_permissions": "read", "can_approve_pull_request_reviews": hub.actions_may_open_pulls}


@route("GET ~/collaborators/{username}/permission", "metadata")
def get_permission(call, hub, username):
    role = {"role_name": hub.permission(username)}
    return role | {"permission": hub.permission(username), "user": shapes.user(hub, username) | role}


@route("GET /user", None)
def get_user(call, hub):
    if not call.token.personal:
        raise call.token.refusal()
    return {
        **shapes.user(hub, call.token.user),
        **shapes.each("bio blog company email hireable location name", None),
        **shapes.each("followers following public_gists public_repos", 0),
        **shapes.each("created_at updated_at", "2020-01-01T00:00:00Z"),
    }
