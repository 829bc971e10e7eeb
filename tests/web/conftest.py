"""Real servers on loopback, and a real browser."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import requests
from playwright.sync_api import sync_playwright


@contextmanager
def _serving(folder, *options):
    command = [
        sys.executable,
        "-P",
        "-m",
        "kgx",
        "serve",
        "--graph",
        folder,
        "--port",
        "0",
        *options,
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        url = process.stdout.readline().strip().removesuffix("/")

        def get(path, headers=None, **parameters):
            return requests.get(url + path, parameters, headers=headers, timeout=60)

        try:
            yield SimpleNamespace(url=url, get=get, pid=process.pid)
        finally:
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=30)[1]
    assert (process.returncode, "Traceback" in said) == (0, False), said


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def site(examples_graph):
    with _serving(examples_graph.folder) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is missing")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails on any message in its console, or any request off loopback."""
    faults, pages = [], []

    def open_page(url, **options):
        pages.append(page := browser.new_page(**{"locale": "en-GB"} | options))
        page.set_default_timeout(20_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.route(
            lambda address: not address.startswith(("http://127.0.0.1:", "file:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.goto(url)
        page.wait_for_selector("body:not([aria-busy])")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
