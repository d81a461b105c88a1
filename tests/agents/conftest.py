"""Calls the hooks in process, for an agent that works in a scratch folder."""

import json

import pytest

from erstwhile.core import hook_state
from erstwhile.frontends.hooks.calls import Call
from erstwhile.frontends.hooks.session_start import start_session


@pytest.fixture
def workspace(tmp_path, monkeypatch, config_file):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.setenv("ERSTWHILE_DATA", str(tmp_path / "data"))
    (folder := tmp_path / "atlas").mkdir()
    return folder


@pytest.fixture
def call(notes, workspace):
    def made(event, *flags, **sent):
        found = Call([event, "--vault", str(notes.path), *flags])
        found.receive(json.dumps({"session_id": "s1", "cwd": workspace} | sent, default=str).encode())
        return found

    return made


@pytest.fixture
def bundle(call, notes):
    def start(*flags, told=None, **sent):
        told = [] if told is None else told
        start_session(call("SessionStart", *flags, **sent), hook_state.folder_for(notes.path), told.append)
        return "".join(told)

    return start
