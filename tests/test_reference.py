"""The generated reference is up to date, and each page that is kept by hand has all that is public in its part."""

import inspect
import re
import runpy
from pathlib import Path

import pytest

from erstwhile.frontends.api.table import OPERATIONS
from public_names import EXPORTS, RECORDS, public_names

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text("utf-8")


def quoted(text):
    return re.findall(r"`([^`\n]+)`", text)


def rows(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if line.startswith("| `")]


def groups(kind):
    return {
        title.removeprefix(f"{kind} "): names for title, names in public_names().items() if title.split()[0] == kind
    }


def leaves(fields):
    return {field.rpartition(".")[2] for field in fields}


def missing(names, text):
    return sorted(set(names) - set(quoted(text)))


def test_the_generated_reference_is_up_to_date():
    expected = runpy.run_path(str(DOCS / "make_reference.py"))["page"]()
    assert page("reference") == expected, "docs/reference.md is out of date. Run `make reference`."


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_parameter_of_an_operation_is_declared(name):
    _context, *parameters = inspect.signature(OPERATIONS[name].function).parameters
    undeclared = set(parameters) - {"wait", *OPERATIONS[name].parameters}
    assert not undeclared, "Describe it in frontends/api/table.py, and run `make reference`."


def test_each_export_and_its_attributes_are_on_a_page():
    others = [names for title, names in groups("python").items() if title in EXPORTS and title not in RECORDS]
    attributes = [name for names in others for name, traits in names.items() if not traits]
    assert missing([*EXPORTS, *attributes], page("python") + page("records")) == []


def test_each_record_has_a_row_with_its_fields():
    listed = {quoted(row[0])[0]: row[1] for row in rows(page("records"))}
    assert listed.keys() == RECORDS.keys()
    lacking = {name: missing(groups("python")[name], fields) for name, fields in listed.items()}
    assert {name: fields for name, fields in lacking.items() if fields} == {}


def test_each_command_that_is_not_declared_has_a_row_with_its_arguments_and_flags():
    commands = {name: flags for name, flags in groups("command").items() if name.replace("-", "_") not in OPERATIONS}
    assert missing(commands.pop("*"), page("cli")) == []
    listed = {}
    for usage, flags, *_ in rows(page("cli").partition("## Indexing")[2].partition("## Exit codes")[0]):
        name, rest = re.fullmatch(r"`([a-z][a-z-]*(?: [a-z]+)?)(.*)`", usage).groups()
        rest = re.sub(r"(--\S+) \w+", r"\1", rest)
        listed.setdefault(name, set()).update(rest.split(), re.findall(r"--[a-z-]+", flags))

    def as_listed(flag, traits):
        capitals = flag.removeprefix("--").upper().replace("-", "_")
        return flag if "position" not in traits else capitals if traits.get("required") else f"[{capitals}]"

    assert listed == {name: {as_listed(*each) for each in flags.items()} - {"*"} for name, flags in commands.items()}


def test_each_exit_code_and_json_object_has_a_row():
    codes = re.findall(r"^\| (\d+) \|", page("cli"), re.MULTILINE)
    assert codes == [str(traits["code"]) for traits in public_names()["exit codes"].values()]
    listed = {name: row for row in rows(page("cli").partition("## JSON")[2]) for name in quoted(row[0])}
    printed = {command: fields for command, fields in groups("json").items() if command != "error"}
    lacking = {command: unnamed(fields, " ".join(listed[command])) for command, fields in printed.items()}
    assert {command: fields for command, fields in lacking.items() if fields} == {}


def unnamed(fields, row):
    """A row may stand for fields by naming their record."""
    of_records = [field for name in quoted(row) if name in RECORDS for field in groups("python")[name]]
    return missing(leaves(fields) - {"protocol_version", "index_complete", "notices", *of_records}, row)


def test_each_tool_has_a_row_with_its_reply():
    tools, _, rest = page("mcp").partition("## Replies")
    listed = {quoted(row[0])[0]: row[1] for row in rows(tools)}
    assert listed.keys() == groups("tool").keys()
    for name, reply in listed.items():
        more = "`total` `next_offset` `suggestions`" * ("a page" in reply) + rest * ("`card`" in reply)
        assert unnamed(groups("reply")[name], reply + more) == [], name
    codes = [traits["code"] for traits in public_names()["error codes"].values()]
    assert missing([*codes, *groups("json")["error"], *groups("reply")["under review"]], rest) == []


def test_each_setting_and_variable_is_listed():
    settings = groups("settings")
    assert missing([name for names in settings.values() for name in names], page("settings")) == []
    assert set(re.findall(r"ERSTWHILE_\w+", page("settings"))) == settings["variables"].keys()


def test_each_predicate_is_listed():
    assert [name for name in public_names()["predicates"] if f"| `{name}` |" not in page("facts")] == []


def test_each_method_is_a_command():
    commands = {name.replace(" ", "_") for name in groups("command")}
    methods = {name.rstrip("_") for name, traits in groups("python")["Vault"].items() if traits}
    assert methods - commands == {"close", "import_from", "suggest"}


def test_each_record_that_is_handed_out_can_be_imported():
    named = [
        traits.get("type", traits.get("gives", "")) for each in groups("python").values() for traits in each.values()
    ]
    assert [name for name in named if "object" in name.split()] == []
