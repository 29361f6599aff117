"""Builds and checks the part of JSON Schema that structured output accepts. Not every server enforces it."""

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


def object_schema(**properties: Schema) -> Schema:
    """Return an object's schema as the API wants it: every property required, and no others."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def conform(value: Any, schema: Schema) -> Any:
    """Return the value with enums in the schema's case, defaults filled in and unknown keys dropped.

    Raises ValueError if it doesn't fit the schema.
    """
    if type(value) not in TYPES[schema["type"]]:
        raise ValueError(f"expected {schema['type']}")
    if isinstance(value, list):
        return [conform(item, schema["items"]) for item in value]
    if isinstance(value, dict):
        return _conform_object(value, schema["properties"])
    if "enum" in schema:
        return _conform_enum(value, schema["enum"])
    if isinstance(value, str):
        # JSON can spell half a surrogate pair, which no file or terminal can hold.
        return value.encode(errors="replace").decode()
    return value


def _conform_object(value: dict[str, Any], properties: dict[str, Schema]) -> dict[str, Any]:
    for name, schema in properties.items():
        if name not in value and "default" not in schema:
            raise ValueError(f"no {name}")
    return {name: conform(value.get(name, schema.get("default")), schema) for name, schema in properties.items()}


def _conform_enum(value: Any, allowed: list[Any]) -> Any:
    options = {str(option).casefold(): option for option in allowed}
    key = str(value).casefold()
    if key not in options:
        raise ValueError(f"expected one of {', '.join(options)}")
    return options[key]
