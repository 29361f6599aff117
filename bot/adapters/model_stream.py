"""Read the response to a streamed request, and put its events together into one reply."""

import json
from collections import defaultdict
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from bot.adapters.model_json import Json, read_reply, read_usage
from bot.llm.messages import ModelReply, OnStart

if TYPE_CHECKING:
    import httpx2

GROWING_FIELDS = ("text", "thinking", "signature", "partial_json")


class NotAReplyError(Exception):
    """Something other than the Messages API answered. A proxy or a captive portal can answer 200 with anything."""


class BrokenStreamError(Exception):
    """A stream ended before its last event. `body` is the error that the server sent, if it sent one."""

    def __init__(self, body: object = None) -> None:
        self.body = body


def receive(response: "httpx2.Response", on_start: OnStart, seconds: float) -> ModelReply:
    """Return the whole reply, whether the server streams it or not. Raises TimeoutError after so many seconds."""
    import httpx2

    try:
        if response.headers.get("content-type", "").lower().startswith("text/event-stream"):
            return read_reply(_streamed_message(response, on_start, monotonic() + seconds))
        reply = read_reply(json.loads(response.read()))
    except httpx2.TimeoutException:
        raise TimeoutError from None
    except httpx2.RequestError:
        raise BrokenStreamError from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise NotAReplyError from None
    on_start(reply.usage)
    return reply


def _streamed_message(response: "httpx2.Response", on_start: OnStart, deadline: float) -> Json:
    """Return the message as it would have come without streaming. It is whole only if `message_stop` arrives."""
    import anthropic

    draft = _Draft()
    for sent in anthropic.Stream.raw_events(response):
        if monotonic() > deadline:
            raise TimeoutError
        if not sent.data:
            continue
        event = json.loads(sent.data)
        if sent.event == "error" or "error" in event:
            raise BrokenStreamError(event)
        if event["type"] == "message_stop":
            return draft.finished()
        draft.add(event)
        if event["type"] == "message_start":
            on_start(read_usage(event["message"]))
    raise BrokenStreamError


class _Draft:
    """The part of a message that has arrived."""

    def __init__(self) -> None:
        self._message: Json = {}
        self._blocks: dict[int, Json] = {}
        self._pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        """What has come of each field, by the block's index and the field's name."""

    def add(self, event: Json) -> None:
        """Take in one event. Pings and unknown kinds are passed over, as the API asks."""
        match event["type"]:
            case "message_start":
                self._message = {"usage": dict(event["message"].get("usage") or {})}
            case "content_block_start":
                self._blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                for field in event["delta"].keys() & GROWING_FIELDS:
                    self._pieces[event["index"], field].append(event["delta"][field])
            case "message_delta":
                totals = event.get("usage") or {}
                self._message["usage"].update({name: count for name, count in totals.items() if count})
                self._message["stop_reason"] = event["delta"]["stop_reason"]

    def finished(self) -> Json:
        for (index, field), pieces in self._pieces.items():
            block = self._blocks[index]
            if field == "partial_json":
                block.setdefault("input", {})  # llama.cpp starts a call without it.
                with suppress(ValueError):  # It is empty without arguments, and unfinished at `max_tokens`.
                    block["input"] = json.loads("".join(pieces))
            else:
                block[field] = block.get(field, "") + "".join(pieces)
        return {**self._message, "content": list(self._blocks.values())}
