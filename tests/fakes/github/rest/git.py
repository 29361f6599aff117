"""Git's objects. GitHub signs a commit that an App makes here, if the App names no author or committer."""

from base64 import b64decode

from tests.fakes.github import shapes
from tests.fakes.github.rest.routing import route
from tests.fakes.github.site import WEB_FLOW, signature
from tests.fakes.github.state import Refusal


def _require_objects(hub, shas):
    for sha in shas:
        if hub.repository.git("cat-file", "-e", sha, check=False) is None:
            raise Refusal(422, f"{sha} does not exist")


def _pointer(hub, kind, sha):
    return {"sha": sha, "url": shapes.api(hub, f"/git/{kind}/{sha}")}


def _commit_pointer(hub, sha):
    return _pointer(hub, "commits", sha) | {"html_url": shapes.web(hub, f"/commit/{sha}")}


def _named(call, role, default):
    if person := call.body.get(role):
        return f"{person['name']} <{person['email']}>"
    return default


def _person(hub, identity):
    name, _, email = identity.removesuffix(">").partition(" <")
    return {"name": name, "email": email, "date": shapes.time(hub.now)}


@route("POST ~/git/blobs", "contents", status=201)
def create_blob(call, hub):
    content = call.body["content"]
    if call.body.get("encoding") == "base64":
        content = b64decode(content)
    return _pointer(hub, "blobs", hub.repository.store_blob(content))


@route("POST ~/git/trees", "contents", status=201)
def create_tree(call, hub):
    entries = []
    for entry in call.body["tree"]:
        sha = entry.get("sha")
        if "content" in entry:
            sha = hub.repository.store_blob(entry["content"])
        elif sha and entry["type"] == "blob":
            _require_objects(hub, [sha])
        entries.append((entry["mode"], sha, entry["path"]))
    base = call.body.get("base_tree")
    _require_objects(hub, filter(None, [base]))
    return _pointer(hub, "trees", hub.repository.store_tree(base, entries)) | {"tree": [], "truncated": True}


@route("POST ~/git/commits", "contents", status=201)
def create_commit(call, hub):
    tree = call.body["tree"]
    parents = call.body.get("parents", [])
    _require_objects(hub, [tree, *parents])
    signed = not call.token.personal and not call.body.keys() & {"author", "committer", "signature"}
    author = _named(call, "author", signature(call.token.user))
    committer = _named(call, "committer", WEB_FLOW if signed else author)
    message = call.body["message"]
    sha = hub.repository.commit(
        parents=parents, tree=tree, message=message, author=author, committer=committer, when=hub.now
    )
    verification = {"verified": False, "reason": "unsigned"}
    if signed:
        sha = hub.repository.sign(sha)
        verification = {"verified": True, "reason": "valid"}
    return _commit_pointer(hub, sha) | {
        "node_id": sha,
        "author": _person(hub, author),
        "committer": _person(hub, committer),
        "message": message,
        "tree": _pointer(hub, "trees", tree),
        "parents": [_commit_pointer(hub, parent) for parent in parents],
        "verification": verification | shapes.each("signature payload verified_at", None),
    }
