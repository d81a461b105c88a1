"""Writes reference.md from the operations' declarations and `Vault`'s signatures. `make reference` runs it."""

import inspect
import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import Literal, get_args, get_origin

from erstwhile import Vault
from erstwhile.frontends.api.declaration import REQUIRED, Surface
from erstwhile.frontends.api.table import OPERATIONS

FILE = Path(__file__).with_name("reference.md")

_SHARED_BY = 3  # operations, at least, for a parameter to be explained only at the top
_INTERFACES = {"command": "On the command line", "tool": "Over MCP"}
_PAGE = """<!-- `make reference` writes this page from the code. Do not edit it. -->

# Reference

Each operation as a [method](python.md) of `Vault`, a [command](cli.md) and an [MCP tool](mcp.md).
[Queries and writes](queries.md) leads to the guides, and [Records](records.md) has the fields of the results.

| `serve --surface` | offers the tools above, and |
|---|---|
{surfaces}

## Shared parameters

These mean the same wherever an operation does not explain them itself. Only Python has [`wait`](python.md#vault).

{shared}

## Operations

{operations}

## Other methods

[Python](python.md) explains these, and [Command line](cli.md#indexing-and-upkeep) has their commands.

```text
{others}
```
"""


def page():
    """The text that reference.md should have."""
    shared = _shared_meanings()
    methods = [name for name, member in vars(Vault).items() if inspect.isfunction(member) and name[0] != "_"]
    others = [_call(f"vault.{name}", getattr(Vault, name)) for name in methods if name not in OPERATIONS]
    return _PAGE.format(
        surfaces="\n".join(map(_surface_row, get_args(Surface))),
        shared=_table(shared),
        operations="\n\n".join(_section(operation, shared) for operation in OPERATIONS.values()),
        others="\n".join([_call("Vault", Vault), *others]),
    )


def _surface_row(surface):
    names = [name for name, operation in OPERATIONS.items() if operation.tool and operation.tool.surface == surface]
    return f"| `{surface}` | {', '.join(f'[`{name}`](#{name})' for name in names)} |"


def _section(operation, shared):
    tool = f"Its tool is on the surface `{operation.tool.surface}`." if operation.tool else "It has no tool."
    call = _call(f"vault.{operation.name}", getattr(Vault, operation.name))
    parts = [f"### {operation.name}", f"{operation.summary} {tool}", f"```text\n{call}\n{_usage(operation)}\n```"]
    if own := {name: meaning for name, meaning in _meanings(operation).items() if meaning != shared.get(name)}:
        parts.append(_table(own))
    return "\n\n".join(parts)


def _call(name, function):
    signature = inspect.signature(function)
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"]
    text = name + str(inspect.Signature(parameters)).replace("'", '"')
    if signature.return_annotation is not None:
        text += " ->~" + re.sub(r"\w+\.", "", inspect.formatannotation(signature.return_annotation))
    return _wrapped(text)


def _usage(operation):
    words = ["erstwhile", operation.name.replace("_", "-")]
    for name, parameter in _parameters(operation, "command").items():
        if name in operation.positional:
            word = name.upper()
        else:
            word = f"--{name.replace('_', '-')}{'' if get_args(parameter.annotation)[0] is bool else '~…'}"
        words.append(word if parameter.default is REQUIRED else f"[{word}]")
    return _wrapped(" ".join(words))


def _wrapped(text):
    """A ~ stands for a space at which the line may not break."""
    return textwrap.fill(text, 110, subsequent_indent="    ", break_on_hyphens=False).replace("~", " ")


def _parameters(operation, interface):
    return {parameter.name: parameter for parameter in operation.signature(interface, lambda text, **_: text)}


def _shared_meanings():
    """The commonest meaning of each name, if enough operations have it."""
    counts = Counter(pair for operation in OPERATIONS.values() for pair in _meanings(operation).items())
    return dict(sorted({name: text for (name, text), n in reversed(counts.most_common()) if n >= _SHARED_BY}.items()))


def _meanings(operation):
    return {name: " ".join(_sentences(operation, name)) for name in operation.parameters}


def _sentences(operation, name):
    """What a parameter means, and how its command and its tool differ from Python."""
    about, in_python = operation.about(name), inspect.signature(operation.function).parameters.get(name)
    yield about.text
    if in_python and len(choices := _choices(in_python.annotation)) > 1:
        yield f"One of {', '.join(f'`{choice}`' for choice in choices)}."
    for interface, where in _INTERFACES.items():
        if (form := getattr(about, interface)) is None:
            continue
        default = _parameters(operation, interface)[name].default
        if not in_python:
            yield f"{where} only{f', by default {default}' if default else ''}."
        elif default is REQUIRED and in_python.default is not REQUIRED:
            yield f"{where} it is required."
        elif default and default != in_python.default:
            yield f"{where} the default is `{default}`."
        if form.remark:
            yield f"{where}: {form.remark[0].lower()}{form.remark[1:]}"


def _choices(annotation):
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _table(meanings):
    rows = [f"| `{name}` | {meaning.replace('|', '&#124;')} |" for name, meaning in meanings.items()]
    return "\n".join(["| parameter | meaning |", "|---|---|", *rows])


if __name__ == "__main__":
    FILE.write_text(page(), "utf-8", newline="\n")
    print(f"Wrote {FILE.name}.")
