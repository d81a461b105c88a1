"""Getting spaCy's model, and doing without it."""

import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing import language_model
from erstwhile_extractors.prose.grammar.language import English, _one_thread

TEXT = "owner:: Ana Ruiz\n\nThe billing service uses Redis.\n"


@pytest.fixture
def model_folder(tmp_path):
    return language_model.find_model(load_settings(tmp_path, None))


def test_the_first_run_fetches_it_with_progress_and_keeps_it(notes, no_model):
    no_model.delenv("ERSTWHILE_OFFLINE")
    notes.put({"Atlas.md": TEXT})
    steps = []
    assert notes.index(progress=lambda *step: steps.append(step)).warnings == []
    fetched = [(done, total) for stage, done, total in steps if "model" in stage]
    assert fetched[0][0] == 0
    assert fetched[-1][0] == fetched[-1][1]
    assert notes.values("billing service") == ["Redis"]
    assert os.listdir(os.environ["ERSTWHILE_CACHE"]) == ["en_core_web_sm-3.8.0"]


def test_without_it_fields_index_and_the_prose_is_read_later(notes, model_folder, no_model):
    (warning,) = notes.write({"Atlas.md": TEXT}, at="2025-01-10").warnings
    assert "spacy download" in warning
    assert (notes.triples(), notes.health().complete) == (["Atlas | owned_by | Ana Ruiz"], False)
    no_model.setenv("ERSTWHILE_MODEL", str(model_folder))
    report = notes.write({}, at="2025-02-10")
    assert (report.warnings, notes.health().complete) == ([], True)
    assert notes.values("billing service", known_at="2025-01-15") == ["Redis"]


def test_prose_that_cannot_be_read_again_ends_no_fact(notes, model_folder, no_model):
    no_model.setenv("ERSTWHILE_MODEL", str(model_folder))
    notes.write({"Atlas.md": TEXT}, at="2025-01-10")
    no_model.delenv("ERSTWHILE_MODEL")
    assert notes.write({"Atlas.md": f"# Atlas\n{TEXT}"}, at="2025-02-10").warnings
    assert notes.spans("billing service", "uses") == [("Redis", None, None)]


@pytest.mark.parametrize(
    ("name", "cause"), [("tampered.conda", "expected hash"), ("missing.conda", "could not be fetched")]
)
def test_a_bad_download_is_thrown_away(name, cause, notes, no_model, tmp_path):
    (tmp_path / "tampered.conda").write_bytes(b"something else")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        no_model.delenv("ERSTWHILE_OFFLINE")
        no_model.setenv("NO_PROXY", "127.0.0.1")
        no_model.setattr(language_model, "_address", lambda: f"http://127.0.0.1:{server.server_port}/{name}")
        (warning,) = notes.write({"Atlas.md": TEXT}).warnings
        server.shutdown()
    assert cause in warning
    assert os.listdir(os.environ["ERSTWHILE_CACHE"]) == []
    assert notes.values("Atlas") == ["Ana Ruiz"]


def test_a_damaged_model_is_named_and_costs_nothing(notes, model_folder, no_model, tmp_path):
    (tmp_path / "config.cfg").touch()
    no_model.setenv("ERSTWHILE_MODEL", str(tmp_path))
    (warning,) = notes.write({"Atlas.md": TEXT}).warnings
    assert ("cannot be loaded" in warning, notes.values("Atlas")) == (True, ["Ana Ruiz"])
    no_model.setenv("ERSTWHILE_MODEL", str(model_folder))
    notes.index()
    assert notes.values("billing service") == ["Redis"]


def test_sentences_that_are_tagged_together_get_the_tags_that_each_would_alone(model_folder):
    said = ("Ana runs the test", "The test runs", "runs", "We book flights in March", "The book flies", "Raj left")
    sentences = [tuple(sentence.split()) for sentence in said]
    alone, together, looked_ahead = English(lambda: model_folder), English(lambda: model_folder), []
    together.begin_note(lambda: looked_ahead.append(True) or sentences)
    assert list(map(together.tags, sentences)) == list(map(alone.tags, sentences))
    assert len(looked_ahead) < len(sentences)


def test_threads_that_tag_at_once_leave_the_programs_arithmetic_its_threads():
    import numpy  # noqa: F401 (which loads the library)

    second_began, first_ended = threading.Event(), threading.Event()

    def second():
        with _one_thread():
            second_began.set()
            first_ended.wait()

    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        with _one_thread():
            (thread := threading.Thread(target=second)).start()
            overlapped = second_began.wait(0.3)
        first_ended.set()
        thread.join()
        assert (overlapped, threadpool_info()) == (False, before)
