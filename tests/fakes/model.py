"""The one scripted model: a loopback server that speaks the Messages API, bills like it and refuses what it refuses.

    model.script(verdict("not_satisfied"), {"any": "json"})   the next replies, in order
    model.always(BAD["refusal"])                              every reply after those
    model.always(lambda request: verdict("satisfied" if "tea" in request.criterion else "not_satisfied"))
    model.script(calls(read={"path": "a.md"}))                a turn of tool calls

A reply is a dict (sent as the model's JSON), a str (its text), a Message, an Http, or a function from the request to
one of those. Until told otherwise it answers `verdict("satisfied")`.

A reply begins after a quarter of the latency, and its prefix is cached from then on, whether it is streamed or not.
"""

import json
import re
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes.model_rules import PromptCache, refusal, tokens
from tests.fakes.model_stream import event, events

FIRST_TOKEN = 0.25
"""The share of the latency that passes before a reply begins."""
KEY = "test-key-not-a-secret"
FILE = re.compile(r'<(file-\w+) path=(".*")>\n((?s:.*?))\n</\1>')


class Request(dict):
    """A request's JSON body, with `headers` and, once it is answered, the `usage` that was billed."""

    usage = None

    @property
    def blocks(self):
        contents = [self.get("system", []), *(message["content"] for message in self["messages"])]
        return [b for c in contents for b in ([{"type": "text", "text": c}] if isinstance(c, str) else c)]

    @property
    def results(self):
        """What the tools have returned so far."""
        return [block["content"] for block in self.blocks if block["type"] == "tool_result"]

    @property
    def text(self):
        """Everything that the model can read."""
        return "\n".join([*(block["text"] for block in self.blocks if block["type"] == "text"), *self.results])

    @property
    def files(self):
        found = {json.loads(path): text for _, path, text in FILE.findall(self.text)}
        return {path: text for path, text in found.items() if not path.startswith("(")}

    @property
    def criterion(self):
        return self.text.rpartition("<criterion>\n")[2].partition("\n</criterion>")[0]


@dataclass
class Message:
    content: list
    stop: str = "end_turn"
    damage: Callable[[list[str]], list[str]] = list
    """Changes the events of its stream. Unstreamed, the events are the two halves of the JSON."""
    headers: dict = field(default_factory=dict)


@dataclass
class Http:
    """Any other response. A status of 0 drops the connection."""

    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)


def text(words, stop="end_turn"):
    return Message([{"type": "text", "text": words}], stop)


def calls(*pairs, **named):
    """One turn of tool calls: `calls(read={...})`, or `calls(("read", {...}), ("read", {...}))`."""
    uses = [{"type": "tool_use", "name": name, "input": given} for name, given in [*pairs, *named.items()]]
    return Message([{"type": "thinking", "thinking": "", "signature": "signed"}, *uses], "tool_use")


def error(status, message="Scripted failure", retry_after="0"):
    body = {"type": "error", "error": {"type": "api_error", "message": message}}
    return Http(status, json.dumps(body), {"retry-after": retry_after})


def spending_cap(message="You have reached your API usage limits. You will regain access on 2027-02-01."):
    """The monthly cap: a 429 with no Retry-After."""
    said = {"type": "rate_limit_error", "message": message, "details": {"error_code": "enforced_spend_limit_reached"}}
    return Http(429, json.dumps({"type": "error", "error": said}))


def verdict(name="satisfied", path=None, quote=None, explanation="The evidence says so.", next="", **more):
    """The judge's reply. With no `quote`, it quotes the longest line of `path`, or of the first file shown."""

    def reply(request):
        where = path or [*request.files, ""][0]
        words = max(request.files.get(where, "").split("\n"), key=len) if quote is None else quote
        evidence = [{"path": where, "quote": words}] if where else []
        return {"verdict": name, "explanation": explanation, "evidence": evidence, "next": next, **more}

    return reply


def _spoiled(stop="end_turn", keep=None, **changes):
    """A good "satisfied", but for one flaw: a client that overlooks the flaw will pass the criterion."""

    def reply(request):
        answer = {key: value for key, value in (verdict()(request) | changes).items() if value is not None}
        return text(json.dumps(answer)[:keep], stop)

    return reply


def damaged(damage, **headers):
    """A good "satisfied" whose stream goes wrong."""
    return lambda request: Message(text(json.dumps(verdict()(request))).content, damage=damage, headers=headers)


def error_event(kind="overloaded_error", message="Overloaded"):
    """A good "satisfied" with an error just before its last event."""
    return damaged(lambda sent: [*sent[:-1], event("error", error={"type": kind, "message": message}), sent[-1]])


BAD = {
    "stream without its last event": damaged(lambda sent: sent[:-1]),
    "stream cut off in the text": damaged(lambda sent: sent[: len(sent) // 2]),
    "stream without its start": damaged(lambda sent: sent[1:]),
    "stream without a stop reason": damaged(lambda sent: [*sent[:-2], sent[-1]]),
    "stream that loses its connection": damaged(lambda sent: sent[:-1], **{"content-length": 10**6}),
    "garbled event": damaged(lambda sent: [*sent[:-1], "data: <html>\n\n", sent[-1]]),
    "error event": error_event(),
    "empty stream": Http(200, "", {"content-type": "text/event-stream"}),
    "refusal": _spoiled("refusal"),
    "max_tokens": _spoiled("max_tokens"),
    "cut-off JSON": _spoiled("max_tokens", keep=40),
    "schema_enforcement_failed": _spoiled("schema_enforcement_failed"),
    "broken JSON": _spoiled(keep=-1),
    "no verdict": _spoiled(verdict=None),
    "unknown verdict": _spoiled(verdict="mostly satisfied"),
    "verdict of the wrong type": _spoiled(verdict=True),
    "evidence of the wrong type": _spoiled(evidence="all of it"),
    "prose": text("Satisfied."),
    "empty text": text(""),
    "no content": Message([]),
    "only thinking": Message([{"type": "thinking", "thinking": "satisfied", "signature": "signed"}]),
    "unasked tool call": calls(approve={}),
    "HTML page": Http(200, "<html>Sign in to the network</html>", {"content-type": "text/html"}),
    "empty object": Http(200, "{}"),
    "empty body": Http(200),
    "bad request": error(400, "Your credit balance is too low."),
    "wrong key": error(401, "invalid x-api-key"),
    "unknown model": error(404),
    "rate limit": error(429),
    "rate limit for an hour": error(429, retry_after="3600"),
    "spending cap": spending_cap(),
    "server error": error(500),
    "overloaded": error(529),
}


class FakeModel:
    def __init__(self, latency=0.0):
        self.latency = latency
        self.streams = True
        """If false, `stream` is ignored and every reply is one JSON body."""
        self.workspace = None
        """With an id here, the key belongs to an organisation, and each request must name that workspace."""
        self.requests = []
        self.most_at_once = 0
        self._script, self._always, self._active = [], verdict(), 0
        self._cache, self._lock, self._stopped = PromptCache(), threading.Lock(), threading.Event()

    def script(self, *replies):
        self._script += replies

    def always(self, reply):
        self._always = reply

    @property
    def environment(self):
        return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    def used(self, *kinds):
        """Tokens billed so far: all of them, or kinds such as "cache_read_input_tokens"."""
        return sum(n for r in self.requests for kind, n in (r.usage or {}).items() if not kinds or kind in kinds)

    @property
    def billed(self):
        """Tokens so far, with cache reads at a tenth and cache writes at one and a quarter."""
        cached = self.used("cache_read_input_tokens") / 10 + self.used("cache_creation_input_tokens") * 1.25
        return self.used("input_tokens", "output_tokens") + cached

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, path, request, send):
        """Answer a request. `send` takes an Http for the response's start, and then any further text."""
        with self._lock:
            self.requests.append(request)
            if refused := self._refusal(path, request):
                send(error(*refused))
                return
            reply = self._script.pop(0) if self._script else self._always
            usage, prefixes = self._cache.bill(request)
            self._active += 1
            self.most_at_once = max(self.most_at_once, self._active)
        try:
            self._stopped.wait(self.latency * FIRST_TOKEN)
            reply = _resolved(reply, request)
            if isinstance(reply, Message):
                self._cache.keep(prefixes)
                reply = self._begin(request, reply, usage, send)
            self._stopped.wait(self.latency * (1 - FIRST_TOKEN))
            self.before_end(request)
        finally:
            with self._lock:
                self._active -= 1
        send(reply)

    def before_end(self, request):
        """Replace this to hold back the end of a reply that has begun."""

    def _refusal(self, path, request):
        if refused := refusal(path, request):
            return refused
        if self.workspace and request.headers.get("anthropic-workspace-id") != self.workspace:
            return 400, "anthropic-workspace-id is required"
        return None

    def _begin(self, request, reply, usage, send):
        """Send the first event of a stream, and return what is left to send."""
        message = self._message(request, reply, usage)
        if not (self.streams and request.get("stream")):
            body = json.dumps(message)
            halves = [body[: len(body) // 2], body[len(body) // 2 :]]
            return Http(200, "".join(reply.damage(halves)), reply.headers)
        first, *rest = reply.damage(list(events(message)))
        send(Http(200, first, {"content-type": "text/event-stream", "content-length": None, **reply.headers}))
        return "".join(rest)

    def _message(self, request, reply, usage):
        turn = len(request["messages"])
        content = [
            b | {"id": f"toolu_{turn}_{at}"} if b["type"] == "tool_use" else b for at, b in enumerate(reply.content)
        ]
        written = tokens(content)
        request.usage = usage | {"output_tokens": min(written, request["max_tokens"])}
        stop = reply.stop if written <= request["max_tokens"] else "max_tokens"
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"], "stop_sequence": None}
        return head | {"content": content, "stop_reason": stop, "usage": request.usage}


def _resolved(reply, request):
    """Return a scripted reply as a Message or an Http."""
    while callable(reply):
        reply = reply(request)
    if isinstance(reply, (Message, Http)):
        return reply
    if isinstance(reply, str):
        return text(reply)
    return text(json.dumps(reply))


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *arguments):
        if not isinstance(sys.exception(), ConnectionError):  # a client may hang up
            super().handle_error(*arguments)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = Request(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        request.headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.model.respond(self.path, request, self._send)

    def _send(self, part):
        if isinstance(part, str):
            self.wfile.write(part.encode())
        elif part.status:
            body = part.body.encode()
            self.send_response(part.status)
            for name, value in {
                "content-type": "application/json",
                "content-length": len(body),
                **part.headers,
            }.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
