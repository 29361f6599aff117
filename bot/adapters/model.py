"""The Messages API, through the anthropic SDK."""

from collections.abc import Iterator
from importlib import import_module
from threading import Lock, Thread
from time import sleep
from typing import TYPE_CHECKING

from bot.adapters.model_endpoint import FIRST, SECOND, Endpoint, has_credential, new_client
from bot.adapters.model_errors import LONGEST_PAUSE, failure, rate_limit_pause, retry_pause
from bot.adapters.model_json import write_request
from bot.adapters.model_pace import Pace
from bot.adapters.model_stream import BrokenStreamError, NotAReplyError, receive
from bot.llm.messages import Model, ModelReply, ModelRequest, OnStart

if TYPE_CHECKING:
    import anthropic

PAUSES = (0.5, 1.5)
"""Seconds before each further try, unless the server names its own."""
LONGEST_SILENCE = 160
"""How many seconds a server may send nothing."""
LONGEST_STREAM = 900
"""How many seconds a reply may take while it keeps coming."""


def connect() -> Model | None:
    """Return the model, if the SDK would find a credential."""
    if has_credential():
        return Servers()
    return None


class Servers:
    """The first judge's server, which takes every other request too, and the second judge's if it has its own."""

    def __init__(self) -> None:
        self._first = Server(FIRST)
        self._second = self._first
        if SECOND.is_set:
            self._second = Server(SECOND)

    def address(self, second: bool) -> str:
        return self._server(second).endpoint.address

    def start_loading(self) -> None:
        Thread(target=import_module, args=["anthropic"], daemon=True).start()

    def send(self, request: ModelRequest, on_start: OnStart) -> ModelReply:
        return self._server(request.second).send(request, on_start)

    def _server(self, second: bool) -> "Server":
        if second:
            return self._second
        return self._first


class Server:
    """Calls one endpoint, at the pace that it allows, and tries again after a passing failure."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._lock = Lock()
        self._client: anthropic.Anthropic | None = None
        self._pace = Pace(sleep)

    def send(self, request: ModelRequest, on_start: OnStart) -> ModelReply:
        import anthropic
        import httpx2

        unusable_settings = (ValueError, TypeError, httpx2.InvalidURL)
        pauses = iter(PAUSES)
        while True:
            self._pace.wait_for_turn()
            try:
                reply = self._post(request, on_start)
                self._pace.note_reply()
                return reply
            except (
                anthropic.AnthropicError,
                BrokenStreamError,
                NotAReplyError,
                TimeoutError,
                *unusable_settings,
            ) as error:
                if not self._wait_to_retry(error, pauses):
                    # The cause is dropped because it may quote a header, and so the key.
                    raise failure(error, request.model, self.endpoint) from None

    def _wait_to_retry(self, error: Exception, pauses: Iterator[float]) -> bool:
        """Wait as long as a failure calls for. Return False if another try isn't worth making."""
        if seconds := rate_limit_pause(error):
            return seconds <= LONGEST_PAUSE and self._pace.slow_down(seconds)
        pause = retry_pause(error, next(pauses, None))
        if pause is None:
            return False
        sleep(pause)
        return True

    def _post(self, request: ModelRequest, on_start: OnStart) -> ModelReply:
        import anthropic

        with self._lock:
            if not self._client:
                self._client = new_client(self.endpoint)
            messages = self._client.messages.with_streaming_response
        timeout = anthropic.Timeout(LONGEST_SILENCE, connect=5)
        with messages.create(**write_request(request), stream=True, timeout=timeout) as response:
            return receive(response.http_response, on_start, LONGEST_STREAM)
