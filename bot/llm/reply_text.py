"""Ask for JSON in words, and find it in a reply. Only Anthropic's own API is known to enforce a schema."""

import json
import re
from contextlib import suppress
from typing import Any

from bot.llm.messages import ModelRequest, Schema

_THINKING_START = re.compile(r"\s*<think(?:ing)?>")
_THINKING_END = re.compile(r"</think(?:ing)?>")
_OBJECT_START = re.compile(r'\{\s*"')
"""Matches at `{"verdict"`, and not at `{name}` in a sentence."""


def with_schema(system: str, schema: Schema) -> str:
    """Return a system prompt that also states the schema."""
    demand = "Your final answer is one JSON object that fits this JSON Schema. Write nothing after the object."
    return f"{system}\n\n{demand}\n{json.dumps(schema, ensure_ascii=False, separators=(',', ':'))}"


def read_json(text: str, request: ModelRequest) -> Any:
    """Return the JSON that a reply is, or the one object that ends it. Raises ValueError if there is none.

    The object may stand in a code fence, and after thinking or other words. One that the model may only be mentioning
    is no answer: a draft inside its thinking, one of several, one with words after it, or a copy of one it was shown.
    """
    with suppress(ValueError):
        return json.loads(text)
    answer = _after_thinking(text)
    start = _OBJECT_START.search(answer)
    if not start:
        raise ValueError("no object")
    written = answer[start.start() :].rstrip().rstrip("`")
    if _without_spaces(written) in _without_spaces("".join(request.shown)):
        raise ValueError("a copied object")
    return json.loads(written)


def _after_thinking(text: str) -> str:
    """Return what follows the closing tag. Some servers put the opening tag in the prompt, so it may be missing."""
    if end := _THINKING_END.search(text):
        return text[end.end() :]
    if _THINKING_START.match(text):
        return ""
    return text


def _without_spaces(text: str) -> str:
    return "".join(text.split())
