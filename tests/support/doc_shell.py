"""Runs the docs' shell lines as a reader would type them. A line that it cannot run or check is an error."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from doc_pages import ROOT, page_named
from erstwhile.frontends.cli.app import build_app, run
from erstwhile_extractors.model.base import FILES, REPOSITORY, REVISION

app = build_app()

# These run until they are stopped, or need an LLM, the model of meaning or Neo4j. Other tests run them.
ONLY_PARSED = {"ui", "serve", "worker", "infer", "synthesize", "embed", "mirror"}
ID = re.compile(r"\b(?=[a-z]*[2-7])[a-z2-7]{12}\b")


class Keyboard(io.TextIOWrapper):
    def isatty(self):
        return True


class Shell:
    def __init__(self, checkout, monkeypatch, capsys):
        self.checkout = checkout  # stands in for the real one, which no example may write to
        self.monkeypatch, self.capsys = monkeypatch, capsys
        self.ids = {}  # a remembered fact's id depends on the time, so the page's stands for the one that was printed

    def type(self, line):
        """Gives what the line printed on standard output."""
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words, piped = [os.path.expanduser(self.ids.get(word, word)) for word in lexer], None
        if words[:1] == ["echo"] and words[2:3] == ["|"]:
            words, piped = words[3:], f"{words[1]}\n"
        assert not {"|", "||", "&", "&&", ";", "<", ">", ">>", "("} & set(words), f"This shell is too simple: {line}"
        match words:
            case []:
                pass
            case ["erstwhile", *arguments] | ["exec", "erstwhile", *arguments]:
                return self.erstwhile(arguments, piped, code=1 if "--check" in arguments else 0)
            case ["cd", folder]:
                self.cd(folder)
            case ["export", *settings]:
                # Not set, since one may name a server, and no example may reach beyond its scratch home.
                known = page_named("docs/settings.md").spans
                assert [setting for setting in settings if setting.split("=")[0] not in known] == []
            case ["python", "configure.py", *arguments]:
                subprocess.run([sys.executable, "configure.py", *arguments], check=True, capture_output=True)
            case ["python", script, *arguments]:
                check_script(script, arguments)
            case ["pip", "install", target]:
                check_install(target)
                self.cd(self.checkout)
            case ["hf", "download", *source, "--local-dir", _]:
                assert source == [REPOSITORY, *(file.name for file in FILES), "--revision", REVISION]
            case ["make", target, *variables]:
                check_make(target, variables)
            case ["docker", "compose", *arguments]:
                check_compose(arguments)
            case _:
                raise AssertionError(f"Nothing runs or checks this line: {line}")
        return ""

    def cd(self, folder):
        if not Path(folder).exists():
            folder = shutil.copytree(ROOT / folder, self.checkout / folder, ignore=shutil.ignore_patterns(".env"))
        self.monkeypatch.chdir(folder)

    def erstwhile(self, arguments, piped=None, code=0):
        if (arguments[0] in ONLY_PARSED or "--infer" in arguments) and "--dry-run" not in arguments:
            parse(arguments)
            return ""
        if arguments[0] == "hook":  # it ends its process, with 0 whatever happens
            command = [sys.executable, "-m", "erstwhile", *arguments]
            done = subprocess.run(command, input=piped, capture_output=True, encoding="utf-8", check=True)
            assert not done.stderr
            return done.stdout
        typed = b"purge\n" if arguments[0] == "purge" else b""
        stdin = io.TextIOWrapper(io.BytesIO(piped.encode())) if piped else Keyboard(io.BytesIO(typed))
        self.monkeypatch.setattr("sys.stdin", stdin)
        self.monkeypatch.setattr("erstwhile.frontends.cli.data.getpass", lambda *_, **__: "tax rules")
        self.capsys.readouterr()
        exit_code, printed = run(arguments), self.capsys.readouterr()
        assert exit_code == code, printed.err
        return printed.out

    def compare(self, shown, printed, ids_vary=False):
        """Spacing does not count. In what is shown, "…" stands for any text, and alone on a line for any lines."""
        pattern, names = "", ID.findall(shown) if ids_vary else []
        for line in _lines(shown):
            text = re.escape(line).replace("…", ".*")
            for name in names:
                text = text.replace(name, "([a-z2-7]{12})")
            pattern += r"(?:.*\n)*?" if line == "…" else rf"{text}\n"
        found = re.fullmatch(pattern, "".join(f"{line}\n" for line in _lines(printed)))
        assert found, f"The page shows\n{shown}\nbut the output is\n{printed}"
        self.ids.update(zip(names, found.groups(), strict=True))


def _lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def parse(arguments):
    app.parse_args(arguments, exit_on_error=False, print_error=False)


def check_install(target):
    extras = re.fullmatch(r"\.(?:\[(.+)\])?", target)[1]
    known = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert not extras or set(extras.split(",")) <= set(known)


def check_make(target, variables):
    assert f"\n{target}:" in (ROOT / "Makefile").read_text("utf-8")
    for variable in variables:
        name, value = variable.split("=", 1)
        assert f"$({name})" in (ROOT / "Makefile").read_text("utf-8")
        if name == "BENCH":
            check_script("benchmarks/speed.py", shlex.split(value))


def check_script(script, arguments):
    source = (ROOT / script).read_text("utf-8")
    assert [flag for flag in arguments if flag.startswith("--") and f'"{flag}"' not in source] == []


def check_compose(arguments):
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text("utf-8"))["services"]
    match arguments:
        case ["--profile", profile, *rest]:
            assert any(profile in service.get("profiles", []) for service in services.values())
            check_compose(rest)
        case ["exec", service, "erstwhile", *rest] | ["run", "--rm", "--build", service, *rest]:
            assert service in services
            parse(rest)
        case ["cp", source, _]:
            assert source.split(":")[0] in services
        case _:
            assert arguments == ["up", "--detach", "--build"]
