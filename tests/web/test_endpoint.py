import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests
from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results
from SPARQLWrapper import JSON, POST, SPARQLWrapper

import kgx
from kgx.rdf.terms import DEFAULT_BASE

EVERY_KIND = """SELECT ?r ?d ?c ?label ?day ?quote ?start ?risk (BOUND(?risk) AS ?has) {
  ?r prov:wasDerivedFrom ?d ; :crop ?c ; kgx:evidence ?e . ?e oa:exact ?quote ; oa:start ?start .
  ?c rdfs:label ?label . ?d dct:date ?day OPTIONAL { ?r :risk ?risk } } ORDER BY ?r"""
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


def ask(server, query, accept=None, **parameters):
    return server.get("/sparql", {"accept": accept}, query=query, **parameters)


@pytest.mark.parametrize("name", ["JSON", "XML", "TSV", "CSV"])
def test_the_tables_give_the_same_terms_as_oxigraph(site, name):
    form = getattr(QueryResultsFormat, name)
    fast, slow = (ask(site, start + EVERY_KIND, form.media_type) for start in ("", "BASE <x:> "))
    assert fast.headers["content-type"] == form.media_type
    assert fast.content == slow.content
    assert name == "CSV" or len(list(parse_query_results(fast.content, form))) > 100


def test_the_three_ways_to_send_a_query(site):
    query, url = 'ASK { ?c rdfs:label "blé"@fr }', f"{site.url}/sparql"
    direct = requests.post(
        url, query.encode(), headers={"content-type": "application/sparql-query"}
    )
    for reply in ask(site, query), requests.post(url, {"query": query}), direct:
        assert reply.json()["boolean"] is True
    wrapper = SPARQLWrapper(url, returnFormat=JSON)
    wrapper.setMethod(POST)
    wrapper.setQuery(query)
    assert wrapper.queryAndConvert()["boolean"] is True


@pytest.mark.parametrize(
    ("accept", "syntax"),
    [
        (None, RdfFormat.TURTLE),
        ("text/html, application/rdf+xml;q=0.9, */*;q=0.1", RdfFormat.RDF_XML),
        ("application/sparql-results+json, application/ld+json;q=0.5", RdfFormat.JSON_LD),
    ],
)
def test_graphs_are_negotiated(site, accept, syntax):
    reply = ask(site, "CONSTRUCT WHERE { ?d a kgx:Document }", accept)
    assert reply.headers["content-type"].startswith(syntax.media_type)
    assert len(list(parse(reply.content, syntax))) == 30


def test_the_dataset(site, examples_graph):
    query = "ASK { ?d a kgx:Document }"
    for iri, verdict in (DEFAULT_BASE, True), ("urn:other", False):
        assert ask(site, query, **{"default-graph-uri": iri}).json()["boolean"] is verdict
    remote = kgx.RemoteGraph(f"{site.url}/sparql", graph=examples_graph.folder)
    assert remote.query("crop", crop="colza") == examples_graph.query("crop", crop="colza")


def test_wrong_requests(site):
    url = f"{site.url}/sparql"
    replies = {
        400: [
            requests.get(url),
            ask(site, "SELEC"),
            ask(site, ["ASK {}"] * 2),
            requests.get(f"{url}?query=%ff"),
        ],
        405: [requests.put(url), requests.delete(url)],
        406: [ask(site, "ASK {}", "image/png")],
        413: [requests.post(url, {"query": "#" * 400_000})],
        415: [requests.post(url, "ASK {}", headers={"content-type": "text/plain"})],
    }
    for status, alike in replies.items():
        assert [reply.status_code for reply in alike] == [status] * len(alike)
    assert "line 1, column" in replies[400][1].text


def test_nothing_is_written_and_no_other_server_is_called(site):
    with socket.create_server(("127.0.0.1", 0)) as other:
        other.setblocking(False)
        iri, url = f"<http://127.0.0.1:{other.getsockname()[1]}/>", f"{site.url}/sparql"
        for update in f"LOAD {iri}", "DELETE WHERE { ?s ?p ?o }":
            direct = requests.post(
                url, update, headers={"content-type": "application/sparql-update"}
            )
            for reply in requests.post(url, {"update": update}), direct, ask(site, update):
                assert reply.status_code in (400, 403)
                assert "read-only" in reply.text
        for query in [
            f"SELECT * {{ SERVICE {iri} {{ ?s ?p ?o }} }}",
            f"ASK {{ sErViCe#\n SILENT{iri}{{}} }}",
            f"PREFIX x: {iri} ASK {{ ?s ?p 1SERVICEx: {{}} }}",
            f"PREFIX service: {iri} ASK {{ FILTER EXISTS {{ SERVICE service: {{}} }} }}",
            f"ASK {{ \\u0053ERVICE {iri} {{}} }}",
        ]:
            assert (
                ask(site, query).status_code
                == site.get("/csv/query", query=query).status_code
                == 400
            )
            assert "notice fault" in site.get("/query", query=query).text
        assert ask(site, f"ASK FROM {iri} {{ ?s ?p ?o }}").json()["boolean"] is False
        with pytest.raises(BlockingIOError):
            other.accept()
    harmless = (
        'SELECT ?service ?Service { BIND ("SERVICE <x:> {}" AS ?service) BIND (1 AS ?Service) }'
    )
    assert ask(site, harmless, "text/csv").text == "service,Service\r\nSERVICE <x:> {},1\r\n"
    assert ask(site, "ASK { ?d a kgx:Document }").json()["boolean"] is True


def test_a_runaway_query_is_stopped_while_others_are_answered(serving, graph):
    with serving(graph.folder, "--timeout", "8") as server, ThreadPoolExecutor(3) as users:
        runaways = [users.submit(ask, server, RUNAWAY) for _ in range(3)]
        while len(psutil.Process(server.pid).children()) < 3:
            time.sleep(0.05)
        assert server.get("/").ok
        assert ask(server, "ASK {}").json()["boolean"] is True
        assert not any(runaway.done() for runaway in runaways)
        for runaway in runaways:
            assert runaway.result().status_code == 503
            assert "stopped after 8 s" in runaway.result().text
        assert len(psutil.Process(server.pid).children()) == 1


def test_a_query_ends_when_its_user_leaves(serving, graph):
    with serving(graph.folder, "--timeout", "600") as server:
        assert ask(server, "ASK {}").ok
        (worker,) = psutil.Process(server.pid).children()
        with pytest.raises(requests.Timeout):
            requests.get(f"{server.url}/sparql", {"query": RUNAWAY}, timeout=0.5)
        assert psutil.wait_procs([worker], 60)[1] == []
