"""Whatever the README and the docs point at is there: pages, headings, commands, flags and source files."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from doc_pages import PAGES, ROOT, page_named, read_page
from erstwhile.frontends.cli.app import build_app

app = build_app()

CODE = ("service", "extractors", "graph", "tests", "benchmarks", "docker")


def is_broken(name, link):
    address = urlsplit(link)
    if address.scheme:
        return False
    target = ((ROOT / name).parent / unquote(address.path or Path(name).name)).resolve()
    if not (target.exists() and address.fragment):
        return not target.exists()
    return address.fragment not in page_named(target.relative_to(ROOT.resolve()).as_posix()).anchors


def unknown_words(span):
    """Of a command in running text, which may leave arguments out or name them in capitals."""
    words = span.removeprefix("erstwhile ").split()
    if not span.startswith("erstwhile ") and not (words[0] in app and " --" in span):
        return []
    if not re.fullmatch(r"[a-z][a-z_-]*", words[0]):
        return []
    if words[0] not in app:
        return words[:1]
    _, apps, _ = app.parse_commands(words)
    arguments = apps[-1].assemble_argument_collection() if apps[-1].default_command else ()
    flags = {"--help", *(name for argument in arguments for name in argument.names)}
    return [flag for flag in re.findall(r"(?<![\w-])--[a-z-]+", span) if flag not in flags]


@cache
def source_files():
    files = (file for folder in CODE for file in (ROOT / folder, *(ROOT / folder).rglob("*")))
    return "".join(f"/{file.relative_to(ROOT).as_posix()}\n" for file in files)


@pytest.mark.parametrize("name", PAGES)
def test_each_link_leads_to_a_file_and_a_heading(name):
    assert [link for link in page_named(name).links if is_broken(name, link)] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {link.split("#")[0] for link in page_named("README.md").links} == {"README.md"}


def test_pages_that_the_code_names_exist():
    files = [file for folder in CODE for ending in ("py", "js") for file in (ROOT / folder).rglob(f"*.{ending}")]
    product = [file for file in (*files, ROOT / "docker/compose.yaml") if ROOT / "tests" not in file.parents]
    named = {name for file in product for name in re.findall(r"(?:in|[Ss]ee) (docs/\w+\.md)", file.read_text("utf-8"))}
    assert named
    assert named <= set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_commands_in_running_text_have_the_flags_that_they_are_given(name):
    faults = {span: unknown_words(span) for span in page_named(name).spans if span.strip()}
    assert {span: words for span, words in faults.items() if words} == {}


def test_the_design_names_files_that_exist():
    paths = [span for span in page_named("docs/design.md").spans if re.fullmatch(r"\w[\w/]*(\.py|/\w*)", span)]
    assert len(paths) > 20
    assert [path for path in paths if f"/{path.rstrip('/')}\n" not in source_files()] == []


def test_the_checks_notice_what_is_wrong():
    assert is_broken("README.md", "docs/missing.md")
    assert is_broken("docs/notes.md", "facts.md#three-clocks")
    assert is_broken("docs/notes.md", "#two-clocks")
    assert unknown_words("erstwhile reindex") == ["reindex"]
    assert unknown_words("mirror verify --repair --force") == ["--force"]
    assert read_page("# A `b`, c\n## A b c").anchors == ["a-b-c", "a-b-c-1"]
