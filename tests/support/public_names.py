"""Finds all that users' programs can depend on, as groups of names with what is promised of each."""

import asyncio
import dataclasses
import inspect
import io
import json
import os
import types
import typing
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest

import erstwhile
from erstwhile.core.settings import imports as folders
from erstwhile.core.settings import predicates as predicate_settings
from erstwhile.core.settings import schedules
from erstwhile.core.settings import vault as settings
from erstwhile.core.settings.environment import OWN_VARIABLES
from erstwhile.core.settings.llm import LlmConfig
from erstwhile.frontends.api.replies import ProposedReply, envelope_of
from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.frontends.cli import app as running
from erstwhile.frontends.cli.app import build_app, run
from erstwhile.frontends.mcp.app import build_server
from erstwhile.frontends.mcp.tools import TOOLS
from erstwhile.frontends.web import address
from erstwhile.frontends.web import app as web
from erstwhile.operations.jobs.background import BackgroundIndexer
from erstwhile_graph.errors import ProvenanceError
from erstwhile_graph.predicates import BUILT_IN
from transcripts import claude, write_lines

app = build_app()

EXPORTS = {name: getattr(erstwhile, name) for name in erstwhile.__all__}
RECORDS = {name: export for name, export in EXPORTS.items() if dataclasses.is_dataclass(export)}

_NONE = inspect.Parameter.empty
# Each is run, in this order. A query needs no run: it prints what its tool replies.
_RUNS = {
    "index": "",
    "infer": "--dry-run",
    "consolidate": "upkeep",
    "export": "../log.jsonl",
    "import": "../log.jsonl",
    "import --from": "claude-code ../talk.jsonl --dry-run",
    "purge": "Atlas.md --dry-run",
    "install": "claude-code --hooks --dry-run",
    "uninstall": "claude-code --dry-run",
    "token create": "laptop",
    "token list": "",
    "token revoke": "laptop",
    **dict.fromkeys(("jobs", "proposals", "duplicates", "topics", "digest", "review", "mirror status"), ""),
    **dict.fromkeys(("doctor", "backups", "restore", "rebuild", "demo"), ""),
}
_OPENED = ("checks", "private_in_log", "token", "tokens", "answers")  # lists and objects that are no record


@cache
def public_names():
    with TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        (vault := Path(scratch, "vault")).mkdir()
        keep_to(Path(scratch), patch)
        patch.chdir(vault)
        with erstwhile.Vault(vault) as opened:
            groups = {**_python(opened), **dict(_commands(app, "command")), **dict(_tools(opened))}
        return {**groups, **_printed(vault, patch), **_settings(), **_rest()}


def keep_to(scratch, patch):
    """Nothing of the developer's is read or written, but for the model."""
    for name in [name for name in os.environ if name.startswith("ERSTWHILE_")]:
        if name not in ("ERSTWHILE_CACHE", "ERSTWHILE_MODEL"):
            patch.delenv(name)
    (scratch / "config.toml").touch()
    patch.setenv("ERSTWHILE_CONFIG", str(scratch / "config.toml"))
    patch.setenv("ERSTWHILE_DATA", str(scratch / "data"))
    patch.setenv("ERSTWHILE_SEARCH_METHOD", "keyword")
    patch.setenv("CLAUDE_CONFIG_DIR", str(scratch))


def _python(vault):
    classes = {name: export for name, export in EXPORTS.items() if inspect.isclass(export)}
    groups = {"python erstwhile": {name: {} for name in EXPORTS}}
    groups["python errors"] = {
        name: {"is": [base.__name__ for base in error.__mro__[1:-3]]}
        for name, error in classes.items()
        if issubclass(error, Exception)
    }
    # What `__init__` sets is public too.
    made = [vault, erstwhile.Page(), erstwhile.Hits(), erstwhile.ErstwhileError("", "")]
    set_by_init = {type(each): vars(each) for each in made}
    for name, export in classes.items():
        inherited = {each for base in export.__mro__ if base.__module__ == "builtins" for each in dir(base)}
        members = _fields(export) if name in RECORDS else {}
        for member in sorted({*dir(export), *set_by_init.get(export, ())} - inherited - set(members)):
            if member.startswith("_"):
                continue
            members[member] = {}
            if inspect.isroutine(method := getattr(export, member, None)):
                members[member] = {"gives": _named(inspect.signature(method).return_annotation)}
                groups[f"python {name}.{member}()"] = _parameters(method)
        groups[f"python {name}"] = members
    groups |= {f"python {name}()": _parameters(EXPORTS[name]) for name in ("Vault", "Statement")}
    return {title: group for title, group in sorted(groups.items()) if group or title.endswith("()")}


def _parameters(function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return {
        each.name: _parameter(position * (each.kind != each.KEYWORD_ONLY), each.default, _choices(each.annotation))
        for position, each in enumerate(parameters, 1)
    }


def _parameter(position, default, choices):
    need = {"required": True} if default is _NONE else {} if default in (None, ()) else {"default": default}
    return ({"position": position} if position else {}) | need | ({"choices": list(choices)} if choices else {})


def _fields(record, prefix=""):
    """With those of the objects in it, unless they are public records."""
    found = {}
    for name, hint in typing.get_type_hints(record).items():
        if hint is dataclasses.KW_ONLY:
            continue
        choices = _choices(hint)
        found[prefix + name] = {"type": _named(hint)} | ({"choices": choices} if choices else {})
        for inner in filter(_is_unnamed, _parts(hint)):
            found |= _fields(inner, f"{prefix}{name}.")
    return found


def _parts(hint):
    yield hint
    for argument in typing.get_args(hint):
        yield from _parts(argument)


def _is_unnamed(hint):
    is_object = inspect.isclass(hint) and (dataclasses.is_dataclass(hint) or issubclass(hint, msgspec.Struct))
    return is_object and hint not in RECORDS.values()


def _choices(hint):
    return [value for part in _parts(hint) if typing.get_origin(part) is typing.Literal for value in part.__args__]


def _named(hint):
    """The same on every version of Python."""
    hint = eval(hint, dict(EXPORTS)) if isinstance(hint, str) else hint
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Literal:
        return type(arguments[0]).__name__
    if origin in (typing.Union, types.UnionType):
        return " or ".join(sorted(set(map(_named, arguments)), key=lambda name: (name == "None", name)))
    if origin:
        return f"{origin.__name__} of {' and '.join(_named(each) for each in arguments if each is not ...)}"
    plain = {None: "None", types.NoneType: "None", msgspec.UnsetType: "absent"}
    return "object" if _is_unnamed(hint) else plain.get(hint) or hint.__name__


def _commands(parent, title):
    for name in (name for name in parent if not name.startswith("-")):
        if (command := parent[name]).default_command is None:
            yield from _commands(command, f"{title} {name}")
            continue
        flags = {}
        for argument in command.assemble_argument_collection(default_parameter=app.default_parameter):
            field = argument.field_info
            default = _NONE if argument.required else None if field.default is _NONE else field.default
            position = 0 if argument.index is None else argument.index + 1
            for flag in () if argument.children else argument.names:
                flags[flag] = _parameter(position, default, argument.get_choices())
        # They are listed once. `hook` has flags of its own, and would show here if another command lacked one.
        common = [flag for flag in ("--vault", "--db", "--date-order", "--json") if flag in flags]
        if len(common) == 4:
            yield "command *", {flag: flags.pop(flag) for flag in common}
            flags["*"] = {}
        yield f"{title} {name}", flags


def _tools(vault):
    listed = asyncio.run(build_server(BackgroundIndexer(vault._context), surface="full").list_tools())
    for surface in ("verbs", "default", "full"):
        yield f"surface {surface}", {name: {} for name, tool in TOOLS.items() if tool.is_on(surface)}
    for tool in listed:
        required, parameters = tool.parameters.get("required", ()), {}
        for name, schema in tool.parameters["properties"].items():
            default = _NONE if name in required else schema.get("default")
            choices = schema.get("enum") or ([schema["const"]] if "const" in schema else [])
            takes = [option["type"] for option in schema.get("anyOf", [schema])]
            bounds = {key: schema[key] for key in ("minimum", "maximum") if key in schema}
            parameters[name] = {"takes": takes} | _parameter(0, default, choices) | bounds
        yield f"tool {tool.name}", parameters
        yield f"reply {tool.name}", _fields(OPERATIONS[tool.name].reply)
    yield "reply under review", _fields(ProposedReply)


def _printed(vault, patch):
    def call(line):
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
            return run([*line.split(), "--json"]), json.loads(printed.getvalue())

    patch.setattr("sys.stdin", io.StringIO())
    write_lines(vault.parent / "talk.jsonl", claude(("user", "Hello.")))
    for text in ("fee:: 100", "<private>fee:: 100</private>"):
        (vault / "Atlas.md").write_text(f"status:: active\n\n{text}\n", "utf-8")
        call("index")
    groups = {}
    for command, arguments in _RUNS.items():
        _, reply = call(f"{command} {arguments}")
        assert "error" not in reply, (command, reply)
        keys = list(reply)
        for key in (key for key in _OPENED if reply.get(key)):
            keys += [f"{key}.{inner}" for inner in (reply[key][0] if isinstance(reply[key], list) else reply[key])]
        groups[f"json {command}"] = {key: {} for key in keys}
    failed, error = call("blame nothing")
    groups["json error"] = {key: {} for key in error}
    call("export ../facts.csv")
    groups["export csv"] = {
        column: {"position": position}
        for position, column in enumerate((vault.parent / "facts.csv").read_text("utf-8-sig").split()[0].split(","), 1)
    }
    (vault / "Atlas.md").write_text("---\nvalid_from: 2025-02-01\nvalid_to: 2024-02-01\nowner: Ana\n---\n", "utf-8")
    codes = {"done": call("facts")[0], "found something": call("contradictions --check")[0], "error": failed}
    codes |= {"interrupted": running._INTERRUPTED, "closed pipe": running._PIPE_CLOSED}
    return groups | {"exit codes": {name: {"code": code} for name, code in codes.items()}}


def _settings():
    llm = {field.name: _parameter(0, field.default or None, ()) for field in dataclasses.fields(LlmConfig)}
    choices = {"values": predicate_settings._MANY, "subject": predicate_settings._SUBJECTS}
    choices["object"] = predicate_settings._OBJECTS
    return {
        "settings erstwhile.toml": {key: {} for key in settings._KEYS},
        "settings [predicates.NAME]": {key: _parameter(0, None, choices.get(key)) for key in predicate_settings._KEYS},
        "settings [jobs]": {job: {"default": schedules._DEFAULTS[job]} for job in schedules._NAMES},
        "settings [llm]": llm,
        "settings [[import]]": {key: {} for key in folders._KEYS},
        "settings variables": {name: {} for name in sorted(OWN_VARIABLES)},
    }


def _rest():
    errors = [export for export in EXPORTS.values() if inspect.isclass(export) and issubclass(export, Exception)]
    return {
        "error codes": {
            error.__name__: {"code": envelope_of(error("", ""))["error"]} for error in (*errors, ProvenanceError)
        },
        "http": {web.MCP: {}, web.HEALTH: {}, "port": {"default": address.DEFAULT_PORT}},
        "predicates": {name: {} for name in BUILT_IN},
    }
