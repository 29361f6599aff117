"""What the real Messages API refuses, and how it bills a cached prompt."""

import hashlib
import json

KEYS = {
    "model",
    "max_tokens",
    "messages",
    "system",
    "tools",
    "tool_choice",
    "output_config",
    "metadata",
    "stream",
    "thinking",
}
BOUNDS = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems"}
SHORTEST_CACHED, CONTEXT = 1024, 200_000


def tokens(blocks):
    """Two and a half bytes to a token."""
    return sum(len(_content(block).encode()) * 2 // 5 + 1 for block in blocks)


def _content(block):
    return block.get("text") or json.dumps({k: v for k, v in block.items() if k != "cache_control"}, ensure_ascii=False)


def refusal(path, request):
    """A status and a message, or None if the request is acceptable."""
    if path.partition("?")[0] != "/v1/messages":
        return 404, "Not found"
    if not (request.headers.get("x-api-key") or request.headers.get("authorization")):
        return 401, "x-api-key header is required"
    return next(((400, problem) for problem in _problems(request)), None)


def _problems(request):
    yield from (f"{key}: Field required" for key in ("model", "max_tokens", "messages") if not request.get(key))
    yield from (f"{key}: Extra inputs are not permitted" for key in request.keys() - KEYS)
    blocks, messages = request.blocks, request["messages"]
    checks = {
        "Thinking can't be disabled": request.get("thinking", {}).get("type") == "disabled",
        "Forced tool_choice is not supported": request.get("tool_choice", {}).get("type") in ("any", "tool"),
        "Prefill is not supported": messages[-1]["role"] != "user",
        "Text content blocks must be non-empty": any(b["type"] == "text" and not b["text"].strip() for b in blocks),
        "At most 4 blocks may have cache_control": sum("cache_control" in b for b in blocks) > 4,
        "Citations can't be combined with output_config": "output_config" in request
        and any("citations" in b for b in blocks),
        "Each tool_use needs its tool_result": [b["id"] for b in blocks if b["type"] == "tool_use"]
        != [b["tool_use_id"] for b in blocks if b["type"] == "tool_result"],
        "Thinking blocks can't be modified": any(b["type"] == "thinking" and not b.get("signature") for b in blocks),
        "Prompt is too long": tokens(blocks) > CONTEXT,
    }
    yield from (problem for problem, found in checks.items() if found)
    yield from _schema_problems(request.get("output_config", {}).get("format", {}).get("schema", {}))


def _schema_problems(schema):
    yield from (f"Schema: {bound} is not supported" for bound in BOUNDS & schema.keys())
    if schema.get("type") == "object":
        if schema.get("additionalProperties") is not False:
            yield "Schema: additionalProperties must be false"
        if set(schema.get("required", ())) != set(schema.get("properties", ())):
            yield "Schema: every property must be required"
    for part in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from _schema_problems(part)


class PromptCache:
    """A prefix that ends at a `cache_control` mark is kept, per model, once a reply to it has begun."""

    def __init__(self):
        self._kept = set()

    def bill(self, request):
        """The input side of `usage`, and the prefixes to keep."""
        blocks = [*request.get("tools", ()), request.get("output_config", {}), *request.blocks]
        last_mark = max((at for at, block in enumerate(blocks) if "cache_control" in block), default=-1)
        running, total, read, marked = hashlib.sha256(request["model"].encode()), 0, 0, {}
        for at, block in enumerate(blocks):
            running.update(_content(block).encode())
            total += tokens([block])
            if at <= last_mark and running.digest() in self._kept:
                read = total
            if "cache_control" in block and total >= SHORTEST_CACHED:
                marked[running.digest()] = total
        written = max([read, *marked.values()]) - read
        usage = {
            "input_tokens": total - read - written,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
        }
        return usage, marked

    def keep(self, prefixes):
        self._kept.update(prefixes)
