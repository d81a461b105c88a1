"""The reference names all that is public, and the three ways in agree."""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import erstwhile
from erstwhile.cli.app import app
from erstwhile.server.tools import GROUPS
from erstwhile_graph.predicates import BUILT_IN

ROOT = Path(__file__).parent.parent
REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")
TOOLS = {tool.name: getattr(group, tool.name) for group in GROUPS for tool in group.tools()}


def parameters(function):
    return set(inspect.signature(function).parameters) - {"self", "options", "check", "wait"}


@pytest.mark.parametrize("name", sorted(set(erstwhile.__all__) - {"__version__"}))
def test_each_export_is_in_the_reference_with_its_fields(name):
    assert re.search(rf"`{name}\b", REFERENCE)
    if dataclasses.is_dataclass(record := getattr(erstwhile, name)):
        (row,) = (line for line in REFERENCE.splitlines() if line.startswith(f"| `{name}`"))
        assert [field.name for field in dataclasses.fields(record) if f"`{field.name}`" not in row] == []


def test_each_method_command_and_predicate_is_documented():
    names = [name for name in (*dir(erstwhile.Vault), *app) if name[0].isalpha()]
    assert [name for name in names if not re.search(rf"`{name}\b", REFERENCE)] == []
    assert [name for name in BUILT_IN if f"| `{name}` |" not in (ROOT / "docs/facts.md").read_text("utf-8")] == []


@pytest.mark.parametrize("name", sorted(set(TOOLS) - {"health"}))
def test_a_query_has_the_same_parameters_everywhere(name):
    in_python = parameters(getattr(erstwhile.Vault, name))
    assert parameters(app[name].default_command) == in_python
    assert parameters(TOOLS[name]) - ({"limit", "offset"} if name == "blame" else set()) == in_python
