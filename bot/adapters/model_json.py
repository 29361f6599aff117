"""A request as the Messages API takes it, and its reply as our own values."""

from typing import Any

from bot.llm.messages import Cached, ModelReply, ModelRequest, ToolCall, Turn, Usage

Json = dict[str, Any]
CACHE = {"cache_control": {"type": "ephemeral"}}
TOKEN_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def write_request(request: ModelRequest) -> Json:
    messages: list[Json] = [{"role": "user", "content": list(map(_text_block, request.blocks))}]
    for turn in request.turns:
        messages.append({"role": "assistant", "content": list(turn.answer.content)})
        messages.append({"role": "user", "content": _tool_results(turn)})
    if request.turns:  # the next turn sends all of this again
        messages[-1]["content"][-1].update(CACHE)
    body: Json = {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": request.system,
        "messages": messages,
        "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
    }
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in request.tools
        ]
        body["tool_choice"] = {"type": "auto"}
        if request.last:
            body["tool_choice"] = {"type": "none"}
    return body


def _text_block(block: str | Cached) -> Json:
    if isinstance(block, Cached):
        return {"type": "text", "text": block.text, **CACHE}
    return {"type": "text", "text": block}


def _tool_results(turn: Turn) -> list[Json]:
    return [
        {"type": "tool_result", "tool_use_id": call.id, "content": result}
        for call, result in zip(turn.answer.calls, turn.results, strict=True)
    ]


def read_reply(message: Json) -> ModelReply:
    content = tuple(message["content"])
    last_text = ""
    calls = []
    for block in content:
        if block["type"] == "text":
            last_text = str(block["text"])
        elif block["type"] == "tool_use":
            calls.append(ToolCall(block["id"], str(block["name"]), block["input"]))
    return ModelReply(str(message["stop_reason"]), last_text, read_usage(message, calls=1), tuple(calls), content)


def read_usage(message: Json, calls: int = 0) -> Usage:
    used = message.get("usage") or {}
    return Usage(calls, *(int(used.get(name) or 0) for name in TOKEN_COUNTS))
