from threading import Event

import pytest
import requests

from kgx.errors import RemoteError
from kgx.link import link
from tests.remote.conftest import oxigraph, scripted  # noqa: F401


@pytest.fixture
def server(request):
    return request.getfixturevalue("scripted")


def test_an_endpoint_gives_the_same_file_as_its_dump(request, farm, monkeypatch):
    store, turtle = request.getfixturevalue("oxigraph"), {"Content-Type": "text/turtle"}
    data, counts = (farm / "t.ttl").read_bytes(), []
    requests.put(f"{store.load}?default", data, headers=turtle, timeout=60).raise_for_status()
    monkeypatch.setattr("kgx.link.endpoint.BATCH", 4)
    link(farm / "a.tsv", source=farm / "t.ttl", profile=farm)
    link(farm / "b.tsv", source=store.query, profile=farm, pause=0, on_progress=counts.append)
    assert counts[:3] == [4, 8, 12]
    assert (farm / "b.tsv").read_bytes() == (farm / "a.tsv").read_bytes()


@pytest.mark.parametrize(
    ("status", "message"), [(200, "not SPARQL results"), (302, "redirects"), (500, "HTTP 500")]
)
def test_a_web_page_is_an_error(server, linking, farm, status, message):
    server.reply = lambda _: (status, {"Location": "/home"}, "<html><p>Moved</p></html>")
    code, _, said = linking(source=server.url)
    assert (code, message in said, (farm / "m.tsv").exists()) == (1, True, False)


def test_an_empty_endpoint_is_named_without_its_key(server, linking):
    nothing = '<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head/><results/></sparql>'
    server.reply = lambda _: (200, {"Content-Type": "application/sparql-results+xml"}, nothing)
    code, _, said = linking(source=f"{server.url}?key=secret")
    assert (code, "no SKOS label" in said, "secret" in said) == (1, True, False)


def test_silence_is_an_error(server, farm):
    over = Event()
    server.reply = lambda _: (over.wait(), (200, {}, ""))[1]
    try:
        with pytest.raises(RemoteError, match="no answer"):
            link(farm / "m.tsv", source=server.url, profile=farm, timeout=0.1)
    finally:
        over.set()


def test_the_default_address_gets_no_password(server, linking, monkeypatch):
    monkeypatch.setattr("kgx.link.endpoint.AGROVOC", server.url)
    for name, value in (("USER", "me"), ("PASSWORD", "secret"), ("AUTH", "basic")):
        monkeypatch.setenv(f"KGX_{name}", value)
    server.reply = lambda _: (401, {"WWW-Authenticate": "Basic"}, "")
    assert linking(source=server.url)[0] == 1
    assert [seen.headers["Authorization"] for seen in server.seen] == [None]
