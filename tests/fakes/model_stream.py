"""A message as the server-sent events of the Messages API."""

import json

PIECE = 50
"""How many characters one delta carries."""


def events(message):
    opening = message | {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 1}}
    yield event("message_start", message=opening)
    yield event("ping")
    for index, block in enumerate(message["content"]):
        empty, deltas = _in_pieces(block)
        yield event("content_block_start", index=index, content_block=empty)
        yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
        yield event("content_block_stop", index=index)
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield event("message_delta", delta=ending, usage={"output_tokens": message["usage"]["output_tokens"]})
    yield event("message_stop")


def event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _in_pieces(block):
    """Return a block as it starts, and the deltas that fill it."""
    if block["type"] == "text":
        return block | {"text": ""}, _deltas("text_delta", "text", block["text"])
    if block["type"] == "tool_use":
        return block | {"input": {}}, _deltas("input_json_delta", "partial_json", json.dumps(block["input"]))
    if block["type"] == "thinking":
        signature = {"type": "signature_delta", "signature": block["signature"]}
        thoughts = _deltas("thinking_delta", "thinking", block["thinking"])
        return block | {"thinking": "", "signature": ""}, [*thoughts, signature]
    return block, []


def _deltas(kind, field, text):
    return [{"type": kind, field: text[at : at + PIECE]} for at in range(0, len(text), PIECE)]
