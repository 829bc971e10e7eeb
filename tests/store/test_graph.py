import pytest

import kgx

NO_RELATION = {"present": 0, "absent": 0, "expected": 0, "mentioned": 0}


def test_status(graph):
    contents = graph.status()
    assert (contents.profile, contents.documents) == ("plant-health", 6)
    assert (contents.first_date, contents.last_date) == ("2010-03-25", "2019-05-31")
    assert (contents.undated, contents.unplaced) == (0, 0)
    assert contents.triples == len(graph.to_rdflib())
    assert contents.relations == {
        "crop-disease": NO_RELATION | {"present": 3, "absent": 1},
        "crop-pest": NO_RELATION | {"present": 2},
    }


def test_values_are_plain(graph):
    query = """SELECT ?a ?b ?c ?d ?e ?f { VALUES (?a ?b ?c ?d ?e ?f) {
      (1 1.5 false <urn:x> UNDEF "INF"^^xsd:double) } }"""
    assert list(graph.query(query)) == [
        {"a": 1, "b": 1.5, "c": False, "d": "urn:x", "e": None, "f": "INF"}
    ]


def test_ask_construct_and_describe(graph):
    assert graph.query("ASK { ?r a :CropPest }").rows == [(True,)]
    assert graph.query("CONSTRUCT { <urn:s> <urn:p> 1 } {}").rows == [("urn:s", "urn:p", 1)]
    assert "présent" in [row["object"] for row in graph.query("DESCRIBE kgx:present")]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("crop disease", 'did you mean "crop-disease"'),
        ("SELECT {", "not a SPARQL query"),
        ("DELETE WHERE { ?s ?p ?o }", "not a SPARQL query"),
        ('ASK { ?s ?p "bl\udce9" }', "not a SPARQL query"),
    ],
    ids=ascii,
)
def test_a_wrong_question_is_explained(graph, question, message):
    with pytest.raises(kgx.UsageError, match=message):
        graph.query(question)


def test_evidence_points_into_the_stored_text(graph):
    rows = graph.query("""SELECT ?d ?quote ?start ?end { ?r prov:wasDerivedFrom ?d ;
        kgx:evidence [ oa:exact ?quote ; oa:start ?start ; oa:end ?end ] }""").rows
    assert len(rows) == 6
    for document, quote, start, end in rows:
        assert graph.text(document)[start:end] == quote
    with pytest.raises(kgx.UsageError, match="holds no document"):
        graph.text("urn:nothing")
