"""The schemas of the tools, which each client reads into its context."""

from collections.abc import Collection
from typing import Any

import msgspec


def output_schemas(replies: Collection[type]) -> dict[type, dict[str, Any]]:
    """The schema of each reply, with its own fields only. A fact's would be in nearly every schema."""
    names, parts = msgspec.json.schema_components(
        replies, schema_hook=lambda _: {"type": "string"}, ref_template="{name}"
    )
    return {
        reply: {"type": "object", "properties": _shallow(own["properties"]), "required": own["required"]}
        for reply, own in zip(replies, (parts[name["$ref"]] for name in names), strict=True)
    }


def _shallow(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_shallow, schema))
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return {"type": "object"}
    shallow = {key: _shallow(value) for key, value in schema.items() if key != "default"}
    if set(shallow) == {"anyOf"} and all(set(choice) == {"type"} for choice in shallow["anyOf"]):
        return {"type": list(dict.fromkeys(choice["type"] for choice in shallow["anyOf"]))}
    return shallow


def without_nulls(inputs: dict[str, Any]) -> dict[str, Any]:
    """An input schema that does not say "or null", which would take a tenth of the list. A null is still taken."""

    def plain(parameter: dict[str, Any]) -> dict[str, Any]:
        if parameter.get("default", "") is not None or "anyOf" not in parameter:
            return parameter
        choices = [choice for choice in parameter["anyOf"] if choice != {"type": "null"}]
        rest = {key: value for key, value in parameter.items() if key not in ("anyOf", "default")}
        return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | rest

    return inputs | {"properties": {name: plain(parameter) for name, parameter in inputs["properties"].items()}}
