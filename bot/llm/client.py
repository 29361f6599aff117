"""The one way to consult the model: within the budget, with capped tools, for a reply that fits a schema."""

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
from bot.llm.messages import (
    Cached,
    Model,
    ModelError,
    ModelReply,
    ModelRequest,
    OnStart,
    Schema,
    Tool,
    ToolCall,
    Turn,
    UnusableReply,
    Usage,
)
from bot.llm.reply_text import read_json, with_schema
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
        self._lasting_errors: dict[tuple[str, bool], ModelError] = {}
        self._prefixes: dict[str, Event] = {}
        self._lock = Lock()

    @property
    def available(self) -> bool:
        return self._model is not None

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    def start_loading(self) -> None:
        """Load what a call needs in the background. That takes a while, so do it only if a call is certain."""
        if self._model:
            self._model.start_loading()

    def cache_key(self, key: str, second: bool = False) -> str:
        """Return the key for an answer from the servers in use, since one name may mean another model elsewhere.

        With `second`, the second judge has a part in the answer.
        """
        if not self._model:
            return key
        addresses = [self._model.address(second=False)]
        if second:
            addresses.append(self._model.address(second=True))
        if not any(addresses):
            return key
        return digest(key, *addresses)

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
        second: bool = False,
    ) -> dict[str, Any]:
        """Return the model's reply, after at most `turns` turns of tool calls. Raises ModelError.

        With `second`, the request goes to the second judge's server.
        """
        if not self._model:
            raise ModelError(Reason.NO_KEY, NO_KEY)
        if self._model.address(second):
            system = with_schema(system, schema)
        filled_blocks = tuple(filter(None, blocks))
        request = ModelRequest(
            model or settings.model, system, filled_blocks, schema, max_tokens, tuple(tools), second=second
        )
        retried = False
        while True:
            request = replace(request, last=len(request.turns) >= turns)
            with self._after_prefix(request) as cached:
                reply = self._budget.pay(settings.budget, request, self._send, cached.set)
            if reply.stop == "tool_use" and reply.calls and tools and not request.last:
                results = tuple(_run_tool(call, tools, position) for position, call in enumerate(reply.calls))
                request = replace(request, turns=(*request.turns, Turn(reply, results)))
                continue
            try:
                return _parse_reply(reply, request)
            except ModelError:
                if retried or reply.stop in STOPS:  # those would only be paid for twice
                    raise
                retried = True

    def _send(self, request: ModelRequest, on_start: OnStart) -> ModelReply:
        assert self._model
        recipient = (request.model, request.second)
        if earlier := self._lasting_errors.get(recipient):
            raise ModelError(earlier.reason, earlier.message, earlier.advice, lasting=True)
        try:
            return self._model.send(request, on_start)
        except ModelError as error:
            if error.lasting:
                self._lasting_errors.setdefault(recipient, error)
            raise

    @contextmanager
    def _after_prefix(self, request: ModelRequest) -> Iterator[Event]:
        """Wait until the first request with the same prefix has the start of a reply, when the API has cached it.

        Yield the event that lets the others go. It is also set if this request fails.
        """
        cached = Event()
        if tokens_in(*request.prefix) >= SHORTEST_CACHED_PREFIX:
            with self._lock:
                first = self._prefixes.setdefault(request.prefix_key, cached)
            if first is not cached:
                first.wait()
        try:
            yield cached
        finally:
            cached.set()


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


def _parse_reply(reply: ModelReply, request: ModelRequest) -> dict[str, Any]:
    if reply.stop != "end_turn":
        raise UnusableReply(STOPS.get(reply.stop, "The model stopped before it had a whole reply."))
    try:
        answer = read_json(reply.text, request)
    except (ValueError, RecursionError):
        raise UnusableReply("The model's reply wasn't JSON.") from None
    try:
        return dict(conform(answer, request.schema))
    except ValueError as error:
        raise UnusableReply(f"The model's reply was malformed: {error}.") from None
