import os

import pytest

from erstwhile.language_model import find_model
from erstwhile.settings import load_settings
from erstwhile_extractors.prose.language import English
from erstwhile_extractors.reading import NoteReader
from notebook import Notebook


@pytest.fixture(scope="session", autouse=True)
def own_settings_only():
    """A developer's own vault and store must never be touched. Where the model is kept may stay."""
    for name in [name for name in os.environ if name.startswith("ERSTWHILE_")]:
        if name not in ("ERSTWHILE_CACHE", "ERSTWHILE_MODEL"):
            del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def model(own_settings_only, tmp_path_factory):
    """Fetches the English model the way a first run does, so that no test passes on fields alone."""
    with Notebook(tmp_path_factory.mktemp("first-run")) as notebook:
        report = notebook.write({"Atlas.md": "The billing service uses Redis."})
    assert not report.warnings, report.warnings


@pytest.fixture(scope="session")
def read(model, tmp_path_factory):
    """The extractors alone."""
    folder = find_model(load_settings(tmp_path_factory.mktemp("settings"), None))
    return NoteReader(English(lambda: folder)).read


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "vault").mkdir()
    with Notebook(tmp_path / "vault") as notebook:
        yield notebook


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    monkeypatch.setenv("ERSTWHILE_CACHE", str(tmp_path / "empty-cache"))
    monkeypatch.setenv("ERSTWHILE_OFFLINE", "1")
    monkeypatch.delenv("ERSTWHILE_MODEL", raising=False)
    monkeypatch.setattr("erstwhile.language_model.find_spec", lambda name: None)
    return monkeypatch
