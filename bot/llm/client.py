"""The one way to consult the model: within the budget, with capped tools, for a reply that fits a schema."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from threading import Event, Lock
from typing import Any

from bot.core.errors import IdyllError
from bot.core.idyll import Settings
from bot.core.result import Reason
from bot.core.text import digest
from bot.llm.budget import TokenBudget, tokens_in
from bot.llm.messages import Cached, Model, ModelError, ModelReply, ModelRequest, Schema, Tool, ToolCall, Turn, Usage
from bot.llm.schema import conform

CALLS_PER_TURN = 6
SHORTEST_CACHED_PREFIX = 1024
NO_KEY = "This needs a model, and ANTHROPIC_API_KEY isn't set."
STOPS = {
    "refusal": "The model declined to answer.",
    "max_tokens": "The model's reply was cut off.",
    "tool_use": "The model was still reading when its turns ran out.",
}


class ModelClient:
    """Safe to use from several threads. `spent` is what earlier runs took from the same budget."""

    def __init__(self, model: Model | None, spent: int = 0) -> None:
        self._model = model
        self._budget = TokenBudget(spent)
        self._lasting_errors: dict[str, ModelError] = {}
        self._prefixes: dict[str, Event] = {}
        self._lock = Lock()

    @property
    def available(self) -> bool:
        return self._model is not None

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    def allowance(self, tokens: int) -> AbstractContextManager[None]:
        """Inside this `with`, all calls together may use at most so many tokens of the budget."""
        return self._budget.allowance(tokens)

    def ask(
        self,
        settings: Settings,
        system: str,
        blocks: Sequence[str | Cached],
        schema: Schema,
        tools: Sequence[Tool] = (),
        model: str = "",
        turns: int = 8,
        max_tokens: int = 8000,
    ) -> dict[str, Any]:
        """Return the model's reply, after at most `turns` turns of tool calls. Raises ModelError."""
        if not self.available:
            raise ModelError(Reason.NO_KEY, NO_KEY)
        filled_blocks = tuple(filter(None, blocks))
        request = ModelRequest(model or settings.model, system, filled_blocks, schema, max_tokens, tuple(tools))
        retried = False
        while True:
            request = replace(request, last=len(request.turns) >= turns)
            with self._after_prefix(request):
                reply = self._budget.pay(settings.budget, request, self._send)
            if reply.stop == "tool_use" and reply.calls and tools and not request.last:
                results = tuple(_run_tool(call, tools, position) for position, call in enumerate(reply.calls))
                request = replace(request, turns=(*request.turns, Turn(reply, results)))
                continue
            try:
                return _parse_reply(reply, schema)
            except ModelError:
                if retried or reply.stop in STOPS:  # those would only be paid for twice
                    raise
                retried = True

    def _send(self, request: ModelRequest) -> ModelReply:
        assert self._model
        if earlier := self._lasting_errors.get(request.model):
            raise ModelError(earlier.reason, earlier.message, earlier.advice, lasting=True)
        try:
            return self._model.send(request)
        except ModelError as error:
            if error.lasting:
                self._lasting_errors.setdefault(request.model, error)
            raise

    @contextmanager
    def _after_prefix(self, request: ModelRequest) -> Iterator[None]:
        """Wait for the first request with the same prefix. The API caches a prefix only once it has begun a reply."""
        finished = Event()
        if tokens_in(*request.prefix) >= SHORTEST_CACHED_PREFIX:
            with self._lock:
                first = self._prefixes.setdefault(digest(request.model, *request.prefix), finished)
            if first is not finished:
                first.wait()
        try:
            yield
        finally:
            finished.set()


def _run_tool(call: ToolCall, tools: Sequence[Tool], position: int) -> str:
    """Return what a tool call gives, or an error for the model to read."""
    tool = next((tool for tool in tools if tool.name == call.name), None)
    if position >= CALLS_PER_TURN:
        return f"Error: at most {CALLS_PER_TURN} calls are run in one turn."
    if not tool:
        return "Error: there is no such tool."
    try:
        return tool.function(**conform(call.arguments, tool.schema)) or "(nothing)"
    except (IdyllError, ValueError) as error:
        return f"Error: {error}"


def _parse_reply(reply: ModelReply, schema: Schema) -> dict[str, Any]:
    if reply.stop != "end_turn":
        raise ModelError(Reason.OUTAGE, STOPS.get(reply.stop, "The model stopped before it had a whole reply."))
    try:
        return dict(conform(json.loads(reply.text), schema))
    except (json.JSONDecodeError, RecursionError):
        raise ModelError(Reason.OUTAGE, "The model's reply wasn't JSON.") from None
    except ValueError as error:
        raise ModelError(Reason.OUTAGE, f"The model's reply was malformed: {error}.") from None
