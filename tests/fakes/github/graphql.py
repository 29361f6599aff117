"""The GraphQL queries that the bot sends, known by their names. The log shows their method as QUERY.

A mutation is a write, and is shown as POST.
"""

import json
import re

from tests.fakes.github.shapes.common import identity, time, user
from tests.fakes.github.state import Pull, Refusal
from tests.fakes.github.traffic import Request, Response


def serve(hub, headers, body):
    token = hub.token_in(headers)
    body = json.loads(body)
    method = "QUERY"
    if body["query"].startswith("mutation"):
        method = "POST"
    request = Request(method, "/graphql", body=body, user=token and token.user)
    return hub.exchange(request, lambda: _answer(hub, token, request.body))


def _answer(hub, token, body):
    if not token:
        return Response.json(401, Refusal(401, "Bad credentials").body)
    name = re.match(r"(?:query|mutation) (\w+)", body["query"])[1]
    with hub.lock:
        try:
            return Response.json(200, {"data": QUERIES[name](hub, token, **body["variables"])})
        except Refusal as refusal:  # GraphQL reports errors with a status of 200
            kind = {403: "FORBIDDEN", 404: "NOT_FOUND"}[refusal.status]
            return Response.json(200, {"data": None, "errors": [{"type": kind, "message": refusal.body["message"]}]})


def _reviews(hub, token, ids):
    assert len(ids) <= 100, "GitHub takes at most 100 ids"
    if not token.may(hub, "pull-requests", "read"):
        raise token.refusal()
    nodes = []
    for node_id in ids:
        pull = _find(hub, node_id)
        assert isinstance(pull, Pull)
        reviews = [_review(hub, review) for review in pull.reviews[-30:]]
        nodes.append({"number": pull.number, "reviews": {"nodes": reviews}})
    return {"nodes": nodes}


def _edits(hub, _token, id):
    edits = [{"editedAt": time(when), "editor": _actor(hub, by)} for by, when in _find(hub, id).edits]
    return {"node": {"userContentEdits": {"nodes": edits[::-1]}}}


def _signatures(hub, _token, owner, name):
    assert f"{owner}/{name}".lower() == hub.full_name.lower()
    rule = None
    if hub.protected:
        rule = {"requiresSignatures": hub.protection_requires_signatures}
    return {"repository": {"defaultBranchRef": {"refUpdateRule": rule}}}


def _react(hub, token, id):
    if not token.may(hub, "issues", "write") and not token.may(hub, "pull-requests", "write"):
        raise token.refusal()
    _find(hub, id).rockets.add(token.user)
    return {"addReaction": {"clientMutationId": None}}


def _reactors(hub, _token, id):
    nodes = [_actor(hub, login) for login in sorted(_find(hub, id).rockets)]
    return {"node": {"reactionGroups": [{"content": "ROCKET", "reactors": {"nodes": nodes}}]}}


QUERIES = {"React": _react, "Reactors": _reactors, "Reviews": _reviews, "Signatures": _signatures, "Edits": _edits}


def _find(hub, node_id):
    posts = {f"item {number}": item for number, item in hub.items.items()}
    posts |= {comment.id: comment for comment in hub.comments}
    for pull in hub.pulls:
        posts |= {post.id: post for review in pull.reviews for post in (review, *review.comments)}
    for key, post in posts.items():
        if identity(key)["node_id"] == node_id:
            return post
    raise Refusal(404, f"Could not resolve to a node with the global id of '{node_id}'")


def _review(hub, review):
    return _post(review) | {
        "state": review.state,
        "submittedAt": time(review.submitted_at),
        "author": _actor(hub, review.user),
        "comments": {"nodes": [_post(comment) for comment in review.comments[:100]]},
    }


def _post(post):
    return {"id": identity(post.id)["node_id"], "fullDatabaseId": str(post.id), "body": post.body, "lastEditedAt": None}


def _actor(hub, login):
    if login.endswith("[bot]"):
        return {"__typename": "Bot", "login": login.removesuffix("[bot]")}
    return {"__typename": "User", "login": login, "databaseId": user(hub, login)["id"]}
