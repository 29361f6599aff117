"""The Messages API, through the anthropic SDK."""

import json
import os
from pathlib import Path
from threading import Lock
from time import sleep
from typing import TYPE_CHECKING, Any

from bot.core.result import Reason
from bot.core.text import one_line
from bot.llm.messages import Cached, Model, ModelError, ModelReply, ModelRequest, ToolCall, Usage

if TYPE_CHECKING:
    import anthropic

SECRETS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_IDENTITY_TOKEN")
PAUSES = (0.5, 1.5)
"""Seconds before each further try, unless the server names its own."""
LONGEST_PAUSE = 30
CACHE = {"cache_control": {"type": "ephemeral"}}


def connect() -> Model | None:
    """The model, if the SDK would find a credential."""
    named = (*SECRETS, "ANTHROPIC_IDENTITY_TOKEN_FILE", "ANTHROPIC_PROFILE")
    profiles = Path(os.environ.get("ANTHROPIC_CONFIG_DIR") or os.path.expanduser("~/.config/anthropic"))  # noqa: PTH111
    signed_in = any(os.access(profiles / name, os.R_OK) for name in ("active_config", "configs/default.json"))
    return Claude() if signed_in or any(os.environ.get(name, "").strip() for name in named) else None


class Claude:
    def __init__(self) -> None:
        self._lock = Lock()
        self._client: anthropic.Anthropic | None = None

    def send(self, request: ModelRequest) -> ModelReply:
        import anthropic

        pauses = iter(PAUSES)
        while True:
            try:
                return _answer(self._post(request))
            except (anthropic.AnthropicError, ValueError, TypeError) as error:
                pause = _pause(error, next(pauses, None))
                if pause is None:
                    raise _failure(error, request.model) from None  # the cause may quote a header, and so the key
                sleep(pause)

    def _post(self, request: ModelRequest) -> bytes:
        import anthropic

        key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
        if not key.isprintable():  # the SDK would report it as a failure to connect
            raise ValueError("ANTHROPIC_API_KEY")
        with self._lock:
            # The SDK's own retries obey any Retry-After. A workflow's unset variable arrives as an empty string.
            self._client = self._client or anthropic.Anthropic(
                api_key=key or None,
                base_url=None if os.environ.get("ANTHROPIC_BASE_URL") != "" else "https://api.anthropic.com",
                max_retries=0,
            )
            messages = self._client.messages.with_raw_response
        timeout = anthropic.Timeout(max(120, request.max_tokens / 50), connect=5)
        return bytes(messages.create(**_body(request), timeout=timeout).http_response.content)


def _body(request: ModelRequest) -> dict[str, Any]:
    opening = [
        {"type": "text", "text": block.text, **CACHE} if isinstance(block, Cached) else {"type": "text", "text": block}
        for block in request.blocks
    ]
    messages: list[dict[str, Any]] = [{"role": "user", "content": opening}]
    for turn in request.turns:
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": result}
            for call, result in zip(turn.answer.calls, turn.results, strict=True)
        ]
        messages += [{"role": "assistant", "content": list(turn.answer.content)}, {"role": "user", "content": results}]
    if request.turns:
        messages[-1]["content"][-1].update(CACHE)
    body = {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": request.system,
        "messages": messages,
        "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
    }
    if request.tools:
        body["tools"] = [
            {"name": t.name, "description": t.description, "input_schema": t.schema} for t in request.tools
        ]
        body["tool_choice"] = {"type": "none" if request.last else "auto"}
    return body


def _answer(body: bytes) -> ModelReply:
    """A proxy or a captive portal can answer 200 with anything, so the shape is checked here."""
    try:
        message = json.loads(body)
        content, used = tuple(message["content"]), message.get("usage") or {}
        counts = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        usage = Usage(1, *(int(used.get(name) or 0) for name in counts))
        texts = [str(block["text"]) for block in content if block["type"] == "text"]
        calls = tuple(ToolCall(b["id"], str(b["name"]), b["input"]) for b in content if b["type"] == "tool_use")
        return ModelReply(str(message["stop_reason"]), texts[-1] if texts else "", usage, calls, content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        advice = "Something other than the Messages API answered. Check ANTHROPIC_BASE_URL and any proxy."
        raise ModelError(Reason.OUTAGE, "The reply wasn't a model's.", advice, lasting=True) from None


def _pause(error: Exception, usual: float | None) -> float | None:
    """How long to wait before another try, if one is worth making."""
    import anthropic

    if usual is None or isinstance(error, anthropic.APITimeoutError):
        return None
    if isinstance(error, anthropic.APIConnectionError):
        return usual
    if not isinstance(error, anthropic.APIStatusError) or not _passing(error.status_code):
        return None
    asked = error.response.headers.get("retry-after", "")
    pause = float(asked) if asked.replace(".", "", 1).isdecimal() else usual
    return pause if pause <= LONGEST_PAUSE else None


def _passing(status: int) -> bool:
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
    if status in (401, 403):
        advice = f"The model's API refused the key (HTTP {status}). Set ANTHROPIC_API_KEY to a key that works."
        return lasting("The key was refused.", advice)
    if status == 404:
        advice = f"The API doesn't know `{model}`. Check the model's name in IDEAL.md, and ANTHROPIC_BASE_URL if set."
        return lasting("The model wasn't found.", advice)
    if _passing(status):
        state = "is limiting requests" if status == 429 else "is unavailable"
        return lasting(f"The model {state} (HTTP {status}).", f"The model's API {state}. {again}")
    return ModelError(Reason.OUTAGE, f"The request was refused (HTTP {status}).", _said(error.body), status == 402)


def _said(body: object) -> str:
    """The server's own words, without any credential that it echoed."""
    error = body.get("error") if isinstance(body, dict) else None
    words = str(error.get("message", "")) if isinstance(error, dict) else ""
    for secret in filter(None, (os.environ.get(name, "").strip() for name in SECRETS)):
        words = words.replace(secret, "***")
    return f"The model's API said: {one_line(words, 300)}" if words else ""
