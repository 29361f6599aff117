"""The Messages API, through the anthropic SDK."""

import os
from pathlib import Path
from threading import Lock
from time import sleep
from typing import TYPE_CHECKING

from bot.adapters.model_json import read_reply, write_request
from bot.adapters.model_pace import STEADY_PAUSE, Pace
from bot.core.result import Reason
from bot.core.text import one_line
from bot.llm.messages import Model, ModelError, ModelReply, ModelRequest

if TYPE_CHECKING:
    import anthropic

SECRETS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_IDENTITY_TOKEN")
PAUSES = (0.5, 1.5)
"""Seconds before each further try, unless the server names its own."""
LONGEST_PAUSE = 60
OWN_CAP = "You have reached your specified"
"""How the API's refusal begins when a spending limit that the key's owner set is reached."""


def connect() -> Model | None:
    """Return the model, if the SDK would find a credential."""
    named = (*SECRETS, "ANTHROPIC_IDENTITY_TOKEN_FILE", "ANTHROPIC_PROFILE")
    profiles = Path(os.environ.get("ANTHROPIC_CONFIG_DIR") or os.path.expanduser("~/.config/anthropic"))  # noqa: PTH111
    signed_in = any(os.access(profiles / name, os.R_OK) for name in ("active_config", "configs/default.json"))
    if signed_in or any(os.environ.get(name, "").strip() for name in named):
        return Claude()
    return None


class Claude:
    def __init__(self) -> None:
        self._lock = Lock()
        self._client: anthropic.Anthropic | None = None
        self._pace = Pace(sleep)

    def send(self, request: ModelRequest) -> ModelReply:
        import anthropic

        pauses = iter(PAUSES)
        while True:
            self._pace.wait_for_turn()
            try:
                reply = read_reply(self._post(request))
                self._pace.note_reply()
                return reply
            except (anthropic.AnthropicError, ValueError, TypeError) as error:
                if seconds := _rate_limit_pause(error):
                    if seconds <= LONGEST_PAUSE and self._pace.slow_down(seconds):
                        continue
                    raise _failure(error, request.model) from None
                pause = _pause(error, next(pauses, None))
                if pause is None:
                    raise _failure(error, request.model) from None  # the cause may quote a header, and so the key
                sleep(pause)

    def _post(self, request: ModelRequest) -> bytes:
        import anthropic

        key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
        if not key.isprintable():  # the SDK would report it as a failure to connect
            raise ValueError("ANTHROPIC_API_KEY")
        base_url = None
        if os.environ.get("ANTHROPIC_BASE_URL") == "":  # how a workflow's unset variable arrives
            base_url = "https://api.anthropic.com"
        with self._lock:
            if not self._client:  # it makes no retry of its own, as those obey any Retry-After
                self._client = anthropic.Anthropic(api_key=key or None, base_url=base_url, max_retries=0)
            messages = self._client.messages.with_raw_response
        timeout = anthropic.Timeout(max(120, request.max_tokens / 50), connect=5)
        workspace = os.environ.get("ANTHROPIC_WORKSPACE_ID", "").strip() or anthropic.omit
        response = messages.create(**write_request(request), workspace_id=workspace, timeout=timeout)
        return bytes(response.http_response.content)


def _pause(error: Exception, usual: float | None) -> float | None:
    """Return how long to wait before another try, if one is worth making."""
    import anthropic

    if usual is None or isinstance(error, anthropic.APITimeoutError) or _is_spending_cap(error):
        return None
    if isinstance(error, anthropic.APIConnectionError):
        return usual
    if not isinstance(error, anthropic.APIStatusError) or not _is_temporary(error.status_code):
        return None
    asked = _retry_after(error, usual)
    if asked > LONGEST_PAUSE:
        return None
    return asked


def _rate_limit_pause(error: Exception) -> float:
    """Return how long a rate limit asks all calls to wait, or 0 for any other error."""
    import anthropic

    if not isinstance(error, anthropic.RateLimitError) or _is_spending_cap(error):
        return 0
    return _retry_after(error, STEADY_PAUSE)


def _retry_after(error: "anthropic.APIStatusError", default: float) -> float:
    asked = error.response.headers.get("retry-after", "")
    if not asked.replace(".", "", 1).isdecimal():
        return default
    return float(asked)


def _is_spending_cap(error: Exception) -> bool:
    """Return whether a spending limit is reached. The monthly one looks like a rate limit with no `Retry-After`."""
    import anthropic

    if not isinstance(error, anthropic.APIStatusError):
        return False
    match error.body:
        case {"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}:
            return True
        case {"error": {"message": str(words)}} if words.startswith(OWN_CAP):
            return True
        case {"error": {"type": "rate_limit_error"}}:
            return "retry-after" not in error.response.headers
    return False


def _is_temporary(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def _failure(error: Exception, model: str) -> ModelError:
    import anthropic

    def lasting(message: str, advice: str) -> ModelError:
        return ModelError(Reason.OUTAGE, message, advice, lasting=True)

    again = "Nothing is lost: these criteria are judged on the next run."
    if isinstance(error, anthropic.APITimeoutError):
        return lasting("The model didn't answer in time.", f"The model's API timed out. {again}")
    if isinstance(error, anthropic.APIConnectionError):
        advice = "No connection to the model's API. Check the network, and ANTHROPIC_BASE_URL if you set it."
        return lasting("The model couldn't be reached.", advice)
    if not isinstance(error, anthropic.APIStatusError):
        advice = "The model's client couldn't use its settings. Check ANTHROPIC_API_KEY and other ANTHROPIC_ variables."
        return lasting("The model couldn't be called.", advice)
    status = error.status_code
    if _is_spending_cap(error):
        advice = "Wait for the limit to reset, or raise it in the Claude Console."
        return lasting(f"A spending limit is reached. {_said(error.body)}".strip(), advice)
    if status == 400 and "anthropic-workspace-id" in _said(error.body):
        advice = f"{_said(error.body)} Set ANTHROPIC_WORKSPACE_ID to the id of a workspace that the key may use."
        return lasting("The key needs a workspace.", advice)
    if status in (401, 403):
        advice = f"The model's API refused the key (HTTP {status}). Set ANTHROPIC_API_KEY to a key that works."
        return lasting("The key was refused.", advice)
    if status == 404:
        advice = f"The API doesn't know `{model}`. Check the model's name in IDEAL.md, and ANTHROPIC_BASE_URL if set."
        return lasting("The model wasn't found.", advice)
    if _is_temporary(status):
        state = "is unavailable"
        if status == 429:
            state = "is limiting requests"
        return lasting(f"The model {state} (HTTP {status}).", f"The model's API {state}. {again}")
    return ModelError(Reason.OUTAGE, f"The request was refused (HTTP {status}).", _said(error.body), status == 402)


def _said(body: object) -> str:
    """Return the server's own words, without any credential that it echoed."""
    match body:
        case {"error": {"message": str(words)}} if words:
            for secret in filter(None, (os.environ.get(name, "").strip() for name in SECRETS)):
                words = words.replace(secret, "***")
            return f"The model's API said: {one_line(words, 300)}"
    return ""
