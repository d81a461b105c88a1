"""The output schemas of the tools."""

from typing import Any

import msgspec


def output_schema(reply: type) -> dict[str, Any]:
    """Only a reply's own fields are spelled out. Each client reads all schemas into its context, and a fact's with
    its sources would be repeated in nearly every one."""
    schema = msgspec.json.schema(reply, schema_hook=lambda _: {"type": "string"})
    own = schema["$defs"][reply.__name__]
    return {"type": "object", "properties": _shallow(own["properties"]), "required": own["required"]}


def _shallow(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_shallow, schema))
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return {"type": "object"}
    return {key: _shallow(value) for key, value in schema.items() if key != "default"}
