"""Installs llama.cpp and a small model in Erstwhile's cache, and serves it on loopback."""

import asyncio
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import rattler
from huggingface_hub import hf_hub_download

from erstwhile.core.settings.environment import cache_folder
from to_gguf import convert

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_MODEL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_PROGRAM = "llama.cpp >=9222 cpu_*"
_START_SECONDS = 120


@contextmanager
def serving(key, log):
    """Gives the address of its OpenAI-compatible API."""
    cache = cache_folder() / "test-llm"
    cache.mkdir(parents=True, exist_ok=True)
    command = [_program(cache), "--model", _weights(cache), "--ctx-size", "4096", "--parallel", "1", "--api-key", key]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            _await_health(server, f"http://127.0.0.1:{port}/health", log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _program(cache):
    async def install():
        records = await rattler.solve(["conda-forge"], [_PROGRAM], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)

    prefix = cache / "llama.cpp"
    if not (prefix / "installed").exists():
        asyncio.run(install())
        (prefix / "installed").touch()
    return prefix / "bin/llama-server"


def _weights(cache):
    target = cache / f"{Path(MODEL).name}-q8.gguf"
    if not target.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            for name in _MODEL_FILES:
                hf_hub_download(MODEL, name, local_dir=scratch)
            convert(Path(scratch), Path(scratch, "model.gguf"))
            Path(scratch, "model.gguf").rename(target)
    return target


def _await_health(server, address, log):
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if httpx2.get(address, trust_env=False).is_success:
                return
        time.sleep(0.2)
    raise RuntimeError(f"llama-server did not start:\n{log.read_text('utf-8', 'replace')[-3000:]}")
