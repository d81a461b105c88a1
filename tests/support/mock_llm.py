"""A server on loopback that speaks both APIs. It says what a test has taught it, or fails as a test has scripted."""

import json
import os
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-4f9a1c7e2b"
MINDS = "Ana Ruiz keeps the lights on for Atlas."  # which no rule reads
NESTS = "Raj Patel hangs his hat in Lisbon."


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def message(self):
        return self.body["messages"][-1]["content"]

    @property
    def asked(self):
        return [line[1:].strip() for line in self.message.split("\n") if line.startswith(">")]


def fact(quote, subject, predicate, value, says="is", **more):
    blank = {"attribute": "", "since": "", "until": "", "qualifier": ""}
    return {"quote": quote, "subject": subject, "predicate": predicate, "object": value, "says": says, **blank, **more}


class MockLlm(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.known = [fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), fact(NESTS, "Raj Patel", "lives_in", "Lisbon")]
        self.script = []  # for the next requests, each a function of the handler
        self.running = None  # what it lists at /api/ps, if it is to pass for Ollama
        self.closing = threading.Event()

    def knows(self, *arguments, **more):
        self.known.append(fact(*arguments, **more))

    def says(self, *facts):
        self.script.append(lambda call: call.complete(json.dumps({"facts": facts})))

    @property
    def sent(self):
        return json.dumps([request.body for request in self.requests], ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.received = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(self.received)
        with suppress(ConnectionError):
            (self.server.script.pop(0) if self.server.script else _Handler.answer)(self)

    def do_GET(self):
        self.respond(200 if self.path == "/api/ps" else 404, self.server.running if self.path == "/api/ps" else "")

    def answer(self, **options):
        facts = [fact for fact in self.server.known if any(fact["quote"] in line for line in self.received.asked)]
        self.complete(json.dumps({"facts": facts}), **options)

    def complete(self, text, ending="whole", tokens=(1000, 100)):
        if self.path.endswith("/messages"):
            reason = {"whole": "end_turn", "cut off": "max_tokens", "refused": "refusal"}.get(ending, ending)
            blocks = [{"type": "thinking", "thinking": "Hm.", "signature": ""}, {"type": "text", "text": text}]
            reply, names = {"content": blocks, "stop_reason": reason}, ("input_tokens", "output_tokens")
        else:
            message = {"content": None, "refusal": text} if ending == "refused" else {"content": text}
            reason = {"whole": "stop", "cut off": "length", "refused": "stop"}.get(ending, ending)
            choice = {"message": message, "finish_reason": reason}
            reply, names = {"choices": [choice]}, ("prompt_tokens", "completion_tokens")
            reply["system_fingerprint"] = self.server.running and "fp_ollama"
        self.respond(200, reply | ({"usage": dict(zip(names, tokens, strict=True))} if tokens else {}))

    def respond(self, status, body="", headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content-length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def running():
    with MockLlm() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def configure(monkeypatch, **settings):
    for key, value in settings.items():
        monkeypatch.setenv(f"ERSTWHILE_LLM_{key.upper()}", str(value))


def keep_own_configuration_out(monkeypatch, folder):
    """A developer's own endpoint and keys must never be used."""
    (file := folder / "config.toml").touch()
    monkeypatch.setenv("ERSTWHILE_CONFIG", str(file))
    for name in [name for name in os.environ if name.startswith("ERSTWHILE_LLM_") or name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    return file


def inferred(vault, **query):
    facts = (fact for fact in vault.facts(**query) if any(source.extractor == "llm" for source in fact.sources))
    return sorted(f"{fact.subject} | {fact.predicate} | {fact.object}" for fact in facts)
