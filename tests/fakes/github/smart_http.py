"""Git's smart HTTP protocol, served by `upload-pack` and `receive-pack` behind GitHub's rules for who may push what."""

import gzip
import re
import subprocess
from pathlib import Path

from tests.fakes.github.repository import GIT_ENV
from tests.fakes.github.traffic import Request, Response

HOOKS = Path(__file__).with_name("hooks")
TEXT = {"Content-Type": "text/plain"}


def serve(hub, method, path, query, headers, body):
    """`path` is what follows the repository's name."""
    token = hub.token_in(headers)
    pushing = "git-receive-pack" in path + query
    if not token and (pushing or hub.private or "Authorization" in headers):
        return Response(401, b"Invalid username or token.\n", TEXT | {"WWW-Authenticate": 'Basic realm="GitHub"'})
    if headers.get("Content-Encoding") == "gzip":
        body = gzip.decompress(body)
    user = token and token.user
    env = {"GIT_PROTOCOL": headers.get("Git-Protocol", "")}

    if pushing and not token.may(hub, "contents", "write"):
        denied = Response(403, f"Permission to {hub.full_name}.git denied to {user}.\n".encode(), TEXT)
        return hub.exchange(Request("PUSH", "", user=user), lambda: denied)
    if token and hub.private and not token.may(hub, "contents", "read"):
        return Response(404, b"Repository not found.\n", TEXT)
    if pushing and (commands := _packets(body)):
        refs = [command.partition(b"\0")[0].split()[2].decode() for command in commands if command[:8] != b"shallow "]
        request = Request("PUSH", " ".join(refs), user=user)
        return hub.exchange(request, lambda: _push(hub, token, request, env, body))
    if pushing and method == "GET":
        return _advertise(hub, "receive-pack", env)
    if pushing:
        return _answer(hub, "receive-pack", env, body)
    if method == "GET":
        return hub.exchange(Request("FETCH", path, user=user), lambda: _advertise(hub, "upload-pack", env))
    return _answer(hub, "upload-pack", env, body)


def _push(hub, token, request, env, body):
    with hub.lock:
        env["PROTECTED_REF"] = f"refs/heads/{hub.default_branch}" if hub.protected else ""
        env["GUARD_WORKFLOWS"] = "" if token.may(hub, "workflows", "write") else "1"
        env["PUSH_RULE"] = hub.push_rule
        env["SIGNED_BRANCHES"] = hub.signed_branches
        env["GUARD_MOVES"] = "1" if hub.guards_workflow_moves else ""
        env["DEFAULT_TIP"] = hub.branch_tip(hub.default_branch) or ""
        before = {ref: hub.repository.ref(ref) for ref in request.path.split()}
        response = _answer(hub, "receive-pack", env, body)
        for ref, old in before.items():
            if (new := hub.repository.ref(ref)) != old and ref.startswith("refs/heads/"):
                hub.branch_moved(ref.removeprefix("refs/heads/"), old, new, token.user)
    if b"ng refs/" in response.body:
        request.status = 403
        response.body = _with_reasons(response.body)
    return response


def _advertise(hub, service, env):
    """Answer a client's first request with what the repository offers."""
    heading = _framed([f"# service=git-{service}\n".encode()])
    offer = _run(hub, [service, "--advertise-refs"], env, b"")
    return Response(200, heading + offer, {"Content-Type": f"application/x-git-{service}-advertisement"})


def _answer(hub, service, env, body):
    return Response(200, _run(hub, [service], env, body), {"Content-Type": f"application/x-git-{service}-result"})


def _run(hub, arguments, env, body):
    """Run a service as `git http-backend` would, which saves the two processes that it adds to each request."""
    command = ["git", "-c", f"core.hooksPath={HOOKS}", *arguments, "--stateless-rpc", hub.repository.path]
    return subprocess.run(command, input=body, env=GIT_ENV | env, capture_output=True).stdout


def _packets(data):
    """The pkt-lines before the first flush."""
    packets, at = [], 0
    while size := int(data[at : at + 4] or b"0", 16):
        packets.append(data[at + 4 : at + size])
        at += size
    return packets


def _framed(packets):
    return b"".join(b"%04x%b" % (len(packet) + 4, packet) for packet in packets) + b"0000"


def _with_reasons(body):
    """Put GitHub's words where Git can only say "hook declined". Band 1 is the report, band 2 the hook's output."""
    report, said = (b"".join(packet[1:] for packet in _packets(body) if packet[0] == band) for band in (1, 2))
    reasons = dict(re.findall(rb"(?m)^reason (\S+) (.*\n)", said))
    said = re.sub(rb"(?m)^(reason |error: hook declined).*\n", b"", said)
    lines = [
        b"ng %b %b" % (ref, reasons[ref]) if (ref := line.split()[1]) in reasons else line for line in _packets(report)
    ]
    return _framed([b"\2" + said] * bool(said) + [b"\1" + _framed(lines)])
