from urllib.parse import parse_qs

import pytest
from pyoxigraph import QueryResultsFormat, Store

import kgx
from kgx.remote.endpoint import Endpoint

NUMBERS = f"SELECT ?n {{ VALUES ?n {{ {' '.join(map(str, range(250)))} }} }} ORDER BY ?n"


def cutting(limit, headers=(), edit=lambda sparql: sparql):
    """The replies of an empty store that gives no more than `limit` rows."""

    def reply(request):
        sparql = edit(parse_qs(request.body.decode())["query"][0])
        results = Store().query(f"SELECT * {{ {{ {sparql} }} }} LIMIT {limit}")
        return 200, dict(headers), results.serialize(format=QueryResultsFormat.XML).decode()

    return reply


def ask(scripted, sparql):
    return Endpoint(scripted.url, "urn:test:any", None).query(sparql, {})


@pytest.mark.parametrize(("limit", "headers"), [(100, {}), (30, {"X-SPARQL-MaxRows": "30"})])
def test_a_cut_answer_is_fetched_whole(scripted, limit, headers):
    scripted.reply = cutting(limit, headers)
    assert [int(n.value) for (n,) in ask(scripted, NUMBERS)[1]] == list(range(250))


def test_pages_that_overlap_are_refused(scripted):
    scripted.reply = cutting(100, edit=lambda sparql: sparql.replace("OFFSET 100", "OFFSET 99"))
    with pytest.raises(kgx.RemoteError, match="100 of 250 rows"):
        ask(scripted, NUMBERS)


def test_what_was_found_before_the_time_ran_out_is_refused(scripted):
    scripted.reply = cutting(5, {"X-SQL-State": "S1TAT"})
    with pytest.raises(kgx.RemoteError, match="ran out of time"):
        ask(scripted, NUMBERS)


@pytest.mark.parametrize("spoil", [lambda xml: "<html>", lambda xml: xml.split("<result>")[0]])
def test_a_broken_answer_is_refused(scripted, spoil):
    scripted.reply = lambda request: (200, {}, spoil(cutting(5)(request)[2]))
    with pytest.raises(kgx.RemoteError, match="broken off"):
        ask(scripted, NUMBERS)


@pytest.fixture(scope="module")
def remote(store, graph):
    graph.load_into(store.load, "urn:test:asked")
    return kgx.RemoteGraph(store.query, "urn:test:asked", graph=graph.folder)


@pytest.mark.parametrize(
    ("question", "filters", "message"),
    [
        ("DELETE WHERE { ?s ?p ?o }", {}, "not a SPARQL query"),
        ("SELECT * FROM <urn:test:other> { ?s ?p ?o }", {}, "--named-graph"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", {}, "ask with SELECT"),
        ("crop", {"crop": "colsa"}, 'did you mean "colza"'),
    ],
)
def test_a_wrong_question(remote, question, filters, message):
    with pytest.raises(kgx.UsageError, match=message):
        remote.query(question, **filters)


@pytest.mark.parametrize(
    ("name", "of"), [("urn:test:none", "plant-health"), ("urn:test:asked", "play")]
)
def test_a_missing_graph_is_not_an_empty_answer(store, remote, name, of):
    with pytest.raises(kgx.RemoteError, match=f"no graph <{name}>"):
        kgx.RemoteGraph(store.query, name, profile=of)


def test_a_named_graph_needs_an_endpoint(run):
    status, _, said = run("query", "crop", "--named-graph", "urn:test:any")
    assert (status, "--endpoint" in said) == (2, True)
