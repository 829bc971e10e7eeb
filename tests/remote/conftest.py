"""Real triple stores on loopback, and a scripted server for what they will not do on demand."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import pytest
import requests

VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 20000
MaxDirtyBuffers = 15000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 10000
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(program, arguments, folder, url):
    path = shutil.which(program, path=Path(sys.executable).parent) or shutil.which(program)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is missing")
    log = folder / "output.log"
    with log.open("w") as output:
        process = subprocess.Popen([path, *arguments], cwd=folder, stdout=output, stderr=output)
    try:
        for _ in range(1200):
            assert process.poll() is None, log.read_text()
            with suppress(requests.RequestException):
                if requests.get(url, params={"query": "ASK {}"}, timeout=10).ok:
                    break
            time.sleep(0.2)
        else:
            pytest.fail(f"{program} does not answer: {log.read_text()}")
        yield
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    host = f"127.0.0.1:{free_port()}"
    store = SimpleNamespace(load=f"http://{host}/store", query=f"http://{host}/query")
    folder = tmp_path_factory.mktemp("oxigraph")
    with running("oxigraph", ["serve", "-l", "data", "--bind", host], folder, store.query):
        yield store


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("virtuoso"), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port))
    url = f"http://127.0.0.1:{port}/sparql"
    with running("virtuoso-t", ["+foreground", "+configfile", "virtuoso.ini"], folder, url):
        yield SimpleNamespace(load=f"{url}-graph-crud-auth", query=url)


@pytest.fixture(scope="session", params=["oxigraph", "virtuoso"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module", autouse=True)
def environment():
    """The account of a new Virtuoso database, and no pause between attempts."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("KGX_USER", "dba")
        monkeypatch.setenv("KGX_PASSWORD", "dba")
        monkeypatch.delenv("KGX_AUTH", raising=False)
        monkeypatch.setattr("kgx.remote.server.PAUSES", (0, 0))
        yield


@pytest.fixture
def scripted():
    """A server at `url` that lists what it has `seen`. Set `reply(request)`, which returns a
    status, headers and a body."""
    script = SimpleNamespace(seen=[])

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            script.seen.append(self)
            status, headers, body = script.reply(self)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

        do_GET = do_PUT = do_POST = do_DELETE = answer

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        script.url = f"http://127.0.0.1:{server.server_port}/store"
        yield script
        server.shutdown()
