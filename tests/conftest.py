import json
import os

import pytest

import mock_llm
from erstwhile.core.settings.vault import load_settings
from erstwhile.frontends.cli.app import run
from erstwhile.indexing.language_model import find_model
from erstwhile_extractors.model.reader import TrainedReader
from erstwhile_extractors.reading import NoteReader
from notebook import Notebook


@pytest.fixture(scope="session", autouse=True)
def own_settings_only(tmp_path_factory):
    """A developer's own vault, store and backups must never be touched. Where the model is kept may stay."""
    for name in [name for name in os.environ if name.startswith("ERSTWHILE_")]:
        if name not in ("ERSTWHILE_CACHE", "ERSTWHILE_MODEL"):
            del os.environ[name]
    os.environ["ERSTWHILE_SEARCH_METHOD"] = "keyword"  # even where the embedding model has been fetched
    os.environ["ERSTWHILE_DATA"] = str(tmp_path_factory.mktemp("data"))
    (git_config := tmp_path_factory.mktemp("git") / "config").write_text(f"[core]\nexcludesFile = {os.devnull}\n")
    os.environ["GIT_CONFIG_GLOBAL"] = str(git_config)  # the developer's own may ignore notes


@pytest.fixture(scope="session", autouse=True)
def model(own_settings_only, tmp_path_factory):
    """Fetches the model the way a first run does, so that no test passes on fields alone. Workers share it."""
    with Notebook(tmp_path_factory.mktemp("first-run")) as notebook:
        report = notebook.write({"Atlas.md": "The billing service uses Redis."})
    assert not report.warnings, report.warnings


@pytest.fixture(scope="session")
def read(model, tmp_path_factory):
    """The extractors alone."""
    folder = find_model(load_settings(tmp_path_factory.mktemp("settings"), None))
    return NoteReader(TrainedReader(lambda: folder)).read


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "vault").mkdir()
    with Notebook(tmp_path / "vault") as notebook:
        yield notebook


@pytest.fixture
def cli(notes, capsys, monkeypatch):
    monkeypatch.chdir(notes.path)
    monkeypatch.setenv("COLUMNS", "200")

    def call(*arguments, code=0):
        assert run([str(argument) for argument in arguments]) == code
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    return call


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    monkeypatch.setenv("ERSTWHILE_CACHE", str(tmp_path / "empty-cache"))
    monkeypatch.setenv("ERSTWHILE_OFFLINE", "1")
    monkeypatch.delenv("ERSTWHILE_MODEL", raising=False)
    return monkeypatch


@pytest.fixture
def one_note_a_round(monkeypatch):
    """Any prose is deferred, and a round of it is over after one note."""
    monkeypatch.setattr("erstwhile.indexing.deferred._MUCH_TEXT", 0)
    monkeypatch.setattr("erstwhile.indexing.indexer._ROUND_SECONDS", 0)


@pytest.fixture
def config_file(monkeypatch, tmp_path):
    return mock_llm.keep_own_configuration_out(monkeypatch, tmp_path)


@pytest.fixture
def llm(config_file, monkeypatch):
    with mock_llm.running() as server:
        mock_llm.configure(monkeypatch, url=server.url, model="mock-1", api_key=mock_llm.KEY)
        yield server
