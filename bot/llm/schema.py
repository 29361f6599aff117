"""The part of JSON Schema that structured output accepts, built and checked. Not every server enforces it."""

from typing import Any

from bot.llm.messages import Schema

TEXT: Schema = {"type": "string"}
TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
}


def record(**properties: Schema) -> Schema:
    """An object as the API wants it: every property required, and no others."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def conform(value: Any, schema: Schema) -> Any:
    """The value with enums in the schema's case, defaults filled in and unknown keys dropped. Raises ValueError."""
    if type(value) not in TYPES[schema["type"]]:
        raise ValueError(f"expected {schema['type']}")
    if isinstance(value, list):
        return [conform(item, schema["items"]) for item in value]
    if isinstance(value, dict):
        properties = schema["properties"]
        if missing := [name for name in properties if name not in value and "default" not in properties[name]]:
            raise ValueError(f"no {missing[0]}")
        return {name: conform(value.get(name, part.get("default")), part) for name, part in properties.items()}
    if "enum" in schema:
        options = {str(option).casefold(): option for option in schema["enum"]}
        if str(value).casefold() not in options:
            raise ValueError(f"expected one of {', '.join(options)}")
        return options[str(value).casefold()]
    # JSON can spell half a surrogate pair, which no file or terminal can hold.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
