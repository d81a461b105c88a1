"""The schemas of the tools, which each client reads into its context."""

from typing import Any


def without_nulls(inputs: dict[str, Any]) -> dict[str, Any]:
    """An input schema that does not say "or null", which would take a tenth of the list. A null is still taken."""

    def plain(parameter: dict[str, Any]) -> dict[str, Any]:
        if parameter.get("default", "") is not None or "anyOf" not in parameter:
            return parameter
        choices = [choice for choice in parameter["anyOf"] if choice != {"type": "null"}]
        rest = {key: value for key, value in parameter.items() if key not in ("anyOf", "default")}
        return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | rest

    return inputs | {"properties": {name: plain(parameter) for name, parameter in inputs["properties"].items()}}
