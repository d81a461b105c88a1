import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)  # patience for a busy machine, which a passing test never uses up


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM") or "chromium", "chromium-browser", "google-chrome"]
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.fail("These tests need Chromium: `apt-get install chromium`, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """Any script error, breach of the policy, dialog or request to another site fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: line.text.startswith("Failed to load resource") or faults.append(line.text))
        page.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url))
        yield page
    assert faults == []


@pytest.fixture
def start(notes):
    """Runs a real command on the vault, and gives its process and the page's address."""

    def run(*command):
        arguments = [sys.executable, "-m", "erstwhile", *(command or ("ui", "--no-browser")), "--port", "0"]
        process = subprocess.Popen([*arguments, "--vault", notes.path], stderr=subprocess.PIPE, text=True)
        stack.enter_context(process)
        stack.callback(process.kill)
        announced = process.stderr.readline()
        address = re.search(r"http://127\.0\.0\.1:\d+/(\?key=\S+)?", announced)
        assert address, announced
        return process, address[0]

    with ExitStack() as stack:
        yield run
