"""Every question has one answer, whichever store holds the graph."""

from functools import cache

import pytest

import kgx

NAME = "urn:test:compared"
QUESTIONS = {question.name: question for question in kgx.questions(profile="plant-health")}
VALUES = {
    "crop": "blé",
    "disease": "rouille",
    "pest": "puceron",
    "beneficial": "coccinelle",
    "substance": "cuivre",
    "text": None,  # The name of one of the graph's documents.
    "region": "Bourgogne-Franche-Comté",
    "status": "any",
    "iri": "http://aims.fao.org/aos/agrovoc/c_8373",
    "risk": "high",
    "first-day": "2012",
    "last-day": "2019-06",
}


def cases():
    """Each question with no filter, with each one alone, and with a place and a period."""
    for name, question in QUESTIONS.items():
        values = {option: VALUES[about.kind] for option, about in question.filters.items()}
        several = {o: v for o, v in values.items() if o in ("crop", "region", "from", "to")}
        alone = [{option: value} for option, value in values.items()]
        for filters in [{}, *alone, *[several] * (len(several) > 1)]:
            yield pytest.param(name, filters, id="-".join([name, *filters]))


def rounded(answer):
    """Stores divide to different precisions."""
    return [tuple(round(c, 6) if isinstance(c, float) else c for c in row) for row in answer.rows]


def unordered(answer):
    def key(row):
        return [repr(float(c) if isinstance(c, int) else c) for c in row]

    return sorted(rounded(answer), key=key)


@pytest.fixture(scope="module")
def local(request):
    folder = request.config.getoption("--compare-graph")
    return kgx.Graph(folder) if folder else request.getfixturevalue("examples_graph")


@pytest.fixture(scope="module")
def published(local):
    @cache
    def publish(load, query):
        local.load_into(load, NAME)
        return kgx.RemoteGraph(query, NAME, graph=local.folder)

    return publish


@pytest.fixture
def remote(published, store):
    return published(store.load, store.query)


@pytest.mark.parametrize(("name", "filters"), list(cases()))
def test_a_question_gives_the_same_rows(local, remote, name, filters):
    source = local.query("SELECT (MIN(?name) AS ?n) { ?r prov:wasDerivedFrom/rdfs:label ?name }")
    filters = {option: value or source.rows[0][0] for option, value in filters.items()}
    expected, found = local.query(name, **filters), remote.query(name, **filters)
    assert found.columns == expected.columns
    assert unordered(found) == unordered(expected)


def test_an_answer_of_over_ten_thousand_rows_is_whole_and_in_order(local, remote):
    sparql = """SELECT ?node ?class ?label
        { ?node a ?class OPTIONAL { ?node skos:prefLabel ?label } VALUES ?copy { COPIES } }
        ORDER BY ?copy STR(?node) STR(?class) STR(?label)"""
    copies = 10_000 // len(local.query(sparql.replace("COPIES", "0"))) + 1
    sparql = sparql.replace("COPIES", " ".join(map(str, range(copies))))
    expected = local.query(sparql)
    assert len(expected) > 10_000
    assert remote.query(sparql).rows == expected.rows


@pytest.mark.parametrize(
    "sparql",
    [
        "ASK { ?d a kgx:Document }",
        "ASK { ?d a kgx:Nothing }",
        "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }",
        "SELECT ?s ?p ?o { ?s ?p ?o }",
        "# insert\nPREFIX kgx: <http://purl.org/dc/terms/>\nSELECT ?from { ?d kgx:date ?from } # x",
    ],
)
def test_sparql_gives_the_same_rows(local, remote, sparql):
    assert unordered(remote.query(sparql)) == unordered(local.query(sparql))


@pytest.mark.parametrize("name", ["outbreaks", "reports", "sir", "status"])
def test_the_questions_on_outbreaks_give_the_same_rows(outbreaks_graph, store, name):
    outbreaks_graph.load_into(store.load, named := "urn:test:outbreaks")
    remote = kgx.RemoteGraph(store.query, named, graph=outbreaks_graph.folder)
    for filters in {}, {"species": "ruminant", "country": "Europe", "from_": "2031-03"}:
        expected = outbreaks_graph.query(name, **filters)
        assert expected
        assert unordered(remote.query(name, **filters)) == unordered(expected)


@pytest.mark.parametrize("name", ["people", "attributes", "relations"])
def test_the_questions_on_people_give_the_same_rows(people_graph, store, name):
    people_graph.load_into(store.load, named := "urn:test:people")
    remote = kgx.RemoteGraph(store.query, named, graph=people_graph.folder)
    for filters in {}, {"name": "Helen Marrowby"}, {"name": ["OAKHOL", "alice"]}:
        expected = people_graph.query(name, **filters)
        assert expected
        assert unordered(remote.query(name, **filters)) == unordered(expected)
