"""Getting the base model, and doing without it. The real hub is asked only by conftest's `model`, once a machine."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session, constants

from erstwhile import InvalidArgumentError
from erstwhile.core.settings.environment import cache_folder
from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing.language_model import download_model, find_model
from erstwhile_extractors.model import base, reader

TEXT = "owner:: Ana Ruiz\n\nThe billing service uses Redis.\n"
FOLDER = "nli-deberta-v3-xsmall"
TOKENIZER, WEIGHTS = base.TOKENIZER.name, base.WEIGHTS.name
WHOLE = [f"{FOLDER}/{WEIGHTS}", f"{FOLDER}/{TOKENIZER}"]


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files`. While `server.go_on` is clear, it stops halfway through the weights."""

    def do_HEAD(self):
        self.server.heard.append(self.headers)
        content = self.server.files.get(self.path.removeprefix(f"/{base.REPOSITORY}/resolve/{base.REVISION}/"))
        self.send_response(404 if content is None else 200)
        self.send_header("X-Repo-Commit", base.REVISION)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        return content or b""

    def do_GET(self):
        content, name = self.do_HEAD(), self.path.rpartition("/")[2]
        self.server.sent.append(name)
        self.wfile.write(content[: len(content) // 2])
        if name == WEIGHTS:
            self.server.is_halfway.set()
            self.server.go_on.wait()
        self.wfile.write(content[len(content) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture
def model_folder(tmp_path):
    return find_model(load_settings(tmp_path, None))


@pytest.fixture
def hub(model_folder, no_model):
    """A hub on loopback, with the real tokenizer and no weights."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.heard, server.sent = {TOKENIZER: (model_folder / TOKENIZER).read_bytes()}, [], []
        server.is_halfway, server.go_on = threading.Event(), threading.Event()
        server.go_on.set()
        server.handle_error = lambda *_: None  # a client was killed
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        no_model.delenv("ERSTWHILE_OFFLINE")
        no_model.setenv("NO_PROXY", "127.0.0.1")
        no_model.setenv("no_proxy", "127.0.0.1")
        no_model.setenv("HF_ENDPOINT", url)
        no_model.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        close_session()  # its client has read the proxy's variables
        yield server
        server.go_on.set()
        server.shutdown()
        close_session()


@pytest.fixture
def small_hub(hub, monkeypatch):
    """A few bytes stand in for the weights."""
    weights = hub.files[WEIGHTS] = b"weights" * 1000
    monkeypatch.setattr(base, "FILES", (base.TOKENIZER, base.File(WEIGHTS, len(weights), sha256(weights).hexdigest())))
    return hub


def put_damaged_model(folder, model_folder):
    folder.mkdir(parents=True)
    (folder / WEIGHTS).symlink_to(model_folder / WEIGHTS)
    (folder / TOKENIZER).write_bytes(b"{")


def cached():
    files = (file for file in cache_folder().rglob("*") if file.is_file() and file.name != f"{FOLDER}.lock")
    return sorted(file.relative_to(cache_folder()).as_posix() for file in files)


def test_it_is_fetched_once_with_progress_and_with_no_token_or_telemetry(small_hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    monkeypatch.setenv("AI_AGENT", "made-up")
    steps, total = [], sum(map(len, small_hub.files.values()))
    download_model(lambda *step: steps.append(step))
    assert (steps[0], steps[-1], sorted(steps)) == ((0, total), (total, total), steps)
    download_model(lambda *_: None)
    assert (small_hub.sent, cached()) == ([TOKENIZER, WEIGHTS], WHOLE)
    assert find_model(load_settings(tmp_path, None)) == cache_folder() / FOLDER
    for headers in small_hub.heard:
        assert ("Authorization" in headers, "agent/" in headers["User-Agent"]) == (False, False)


def test_two_downloads_at_once_fetch_each_file_once(small_hub):
    small_hub.go_on.clear()
    second_began = threading.Event()
    with ThreadPoolExecutor() as threads:
        first = threads.submit(download_model, lambda *_: None)
        assert small_hub.is_halfway.wait(60)
        second = threads.submit(download_model, lambda *_: second_began.set())
        second_began.wait(60)
        small_hub.go_on.set()
    assert (first.result(), second.result(), small_hub.sent, cached()) == (None, None, [TOKENIZER, WEIGHTS], WHOLE)


def test_a_killed_download_does_not_count_and_the_next_clears_it_away(small_hub, tmp_path):
    small_hub.go_on.clear()
    code = "from erstwhile.indexing.language_model import download_model; download_model(lambda *_: None)"
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        was_halfway = small_hub.is_halfway.wait(60)
        process.kill()
    assert (was_halfway, find_model(load_settings(tmp_path, None))) == (True, None)
    small_hub.go_on.set()
    download_model(lambda *_: None)
    assert (small_hub.sent, cached()) == ([TOKENIZER, WEIGHTS, WEIGHTS], WHOLE)


@pytest.mark.parametrize(("weights", "cause"), [(b"something else", "expected hash"), (None, "status 404")])
def test_a_bad_download_is_thrown_away(weights, cause, notes, hub):
    hub.files[WEIGHTS] = weights
    (warning,) = notes.write({"Atlas.md": TEXT}).warnings
    assert cause in warning
    assert (cached(), notes.values("Atlas")) == ([f"{FOLDER}/{TOKENIZER}"], ["Ana Ruiz"])


def test_a_hub_that_is_down_is_a_warning(notes, hub):
    hub.shutdown()
    hub.server_close()
    (warning,) = notes.write({"Atlas.md": TEXT}).warnings
    assert ("could not be fetched" in warning, "refused" in warning) == (True, True)


def test_a_cache_that_cannot_be_made_is_a_warning(notes, hub):
    cache_folder().touch()
    (warning,) = notes.write({"Atlas.md": TEXT}).warnings
    assert ("could not be fetched" in warning, "empty-cache" in warning) == (True, True)


@pytest.mark.parametrize("much_text", [0, 30_000])
def test_a_damaged_file_in_the_cache_is_named_and_fetched_anew(much_text, notes, cli, hub, model_folder, monkeypatch):
    monkeypatch.setattr("erstwhile.indexing.deferred._MUCH_TEXT", much_text)
    put_damaged_model(cache_folder() / FOLDER, model_folder)
    assert f"{TOKENIZER} is missing or damaged" in cli("doctor", code=1)
    notes.put({"Atlas.md": TEXT})
    assert (notes.index().warnings, hub.sent) == ([], [TOKENIZER])
    assert notes.values("billing service") == ["Redis"]


def test_without_it_fields_index_and_the_prose_is_read_later(notes, model_folder, no_model):
    (warning,) = notes.write({"Atlas.md": TEXT}, at="2025-01-10").warnings
    assert "`erstwhile index` while online" in warning
    assert (notes.triples(), notes.health().complete) == (["Atlas | owned_by | Ana Ruiz"], False)
    no_model.setenv("ERSTWHILE_MODEL", str(model_folder))
    report = notes.write({}, at="2025-02-10")
    assert (report.warnings, notes.health().complete) == ([], True)
    assert notes.values("billing service", known_at="2025-01-15") == ["Redis"]


def test_prose_that_cannot_be_read_again_ends_no_fact(notes, model_folder, no_model):
    no_model.setenv("ERSTWHILE_MODEL", str(model_folder))
    notes.write({"Atlas.md": TEXT}, at="2025-01-10")
    no_model.delenv("ERSTWHILE_MODEL")
    assert notes.write({"Atlas.md": f"# Plans\n{TEXT}It is quick.\n"}, at="2025-02-10").warnings
    assert notes.spans("billing service", "uses") == [("Redis", None, None)]


def test_a_named_model_that_is_damaged_is_left_alone_and_costs_nothing(notes, hub, model_folder, no_model, tmp_path):
    put_damaged_model(folder := tmp_path / "models" / FOLDER, model_folder)
    no_model.setenv("ERSTWHILE_MODEL", str(folder.parent))
    (warning,) = notes.write({"Atlas.md": TEXT}).warnings
    assert (f"{folder / TOKENIZER} is missing or damaged" in warning, "unset it" in warning) == (True, True)
    assert (notes.values("Atlas"), hub.heard, (folder / TOKENIZER).read_bytes()) == (["Ana Ruiz"], [], b"{")
    no_model.setenv("ERSTWHILE_MODEL", str(model_folder))
    notes.index()
    assert notes.values("billing service") == ["Redis"]


@pytest.mark.parametrize(
    ("name", "cause"), [("en_core_web_sm", f"has no {TOKENIZER} or {WEIGHTS}"), ("nowhere", "no such folder")]
)
def test_a_named_folder_without_the_model_is_refused(name, cause, notes, monkeypatch, tmp_path):
    (tmp_path / "en_core_web_sm").mkdir()
    (tmp_path / "en_core_web_sm/tokenizer").touch()
    monkeypatch.setenv("ERSTWHILE_MODEL", str(tmp_path / name))
    with pytest.raises(InvalidArgumentError, match=cause):
        notes.write({"Atlas.md": TEXT})


def test_a_damaged_installation_is_named_and_costs_no_field(notes, monkeypatch):
    reader._load.cache_clear()
    monkeypatch.setattr(reader, "digest_of", lambda folder: "of other files")
    (warning,) = notes.write({"Bolt.md": "owner:: Ana Ruiz\n\nBolt uses Redis."}).warnings
    assert "must be installed again" in warning
    assert notes.triples() == ["Bolt | owned_by | Ana Ruiz"]
