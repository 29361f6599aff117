"""The REST API: who is asking, whether they may, and then the operation's handler."""

import json
from email.utils import format_datetime
from urllib.parse import parse_qsl

from tests.fakes.github import validation
from tests.fakes.github.rest import actions, checks, git, issues, pulls, repos  # noqa: F401 (they fill ROUTES)
from tests.fakes.github.rest.routing import ROUTES, Call
from tests.fakes.github.state import Refusal
from tests.fakes.github.traffic import Request, Response


def serve(hub, method, path, query, headers, body):
    token = hub.token_in(headers)
    parameters = dict(parse_qsl(query, keep_blank_values=True))
    request = Request(method, path, parameters, json.loads(body) if body else None, token and token.user)
    response = hub.exchange(request, lambda: _answer(hub, token, request))
    response.headers["Date"] = format_datetime(hub.now, usegmt=True)
    return response


def _answer(hub, token, request):
    if not token:
        return Response.json(401, Refusal(401, "Bad credentials").body)
    with hub.lock:
        allowance = hub.allowance(token.user)
        try:
            allowance.spend(int(hub.now.timestamp()), creates=request.method == "POST")
            response = _dispatch(hub, token, request)
        except Refusal as refusal:
            response = Response.json(refusal.status, refusal.body, refusal.headers)
        response.headers |= allowance.headers()
        return response


def _dispatch(hub, token, request):
    found = ((route, route.pattern.fullmatch(request.path)) for route in ROUTES if route.method == request.method)
    route, match = next((pair for pair in found if pair[1]), (None, None))
    if not route:
        hub.problems.append(f"{request}: the fake doesn't serve this")
        raise Refusal(404, "Not Found")
    faults = [f"unknown query parameter {name!r}" for name in request.query.keys() - route.query]
    if faults := faults or validation.request_faults(route, request):
        hub.problems.extend(f"{request}: {fault}" for fault in faults)
        raise Refusal(422, "Invalid request.\n\n" + "\n".join(faults))
    parts = match.groupdict()
    asked = f"{parts.pop('owner', hub.owner)}/{parts.pop('repo', hub.name)}"
    if asked.lower() != hub.full_name.lower():
        raise Refusal(404, "Not Found")
    if "/pulls" in route.template and not hub.has_pull_requests:
        raise Refusal(404, "Not Found")
    call = Call(hub, token, request, route.status)
    if route.scope:
        call.require(route.scope)
    value = route.handler(call, hub, **parts)
    if value is None:
        return Response(call.status, b"", call.headers)
    response = Response.json(call.status, value, call.headers)
    portless = response.body.replace(hub.server_url.encode(), b"https://github.test")  # so that fakes share the cache
    faults = validation.response_faults(route, call.status, portless)
    hub.problems.extend(f"{request}: the fake's answer: {fault}" for fault in faults)
    return response
