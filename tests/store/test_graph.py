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
        ("SELECT {", r"not a SPARQL query: a syntax error, at or before line 1, column \d+$"),
        ("ASK { ?s nope:p ?o }", "Prefix not found, at"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "a variable that is unbound, at"),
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


def test_an_answer_has_a_truth_and_indexes(graph, profile):
    graph = kgx.Graph(graph.folder, profile)
    assert graph.query("ASK { ?r a ph:CropPest }")
    assert not graph.query("ASK { ?r a ph:Nothing }")
    assert not graph.query("crop", to=1999)
    answer = graph.query("crop")
    assert answer
    assert [answer[0], *answer[1:]] == list(answer)


def test_twins_are_told_apart_and_counted(corpus, profile, tmp_path, write_lines):
    text = (corpus / "a.txt").read_text(encoding="utf-8")
    twin = write_lines(tmp_path / "all.jsonl", {"id": "a", "text": f"{text}\nFin."})
    (tmp_path / "b.txt").write_text("Autre texte.")
    kgx.build([corpus, twin, tmp_path / "b.txt"], tmp_path / "g", profile=profile)
    graph = kgx.Graph(tmp_path / "g")
    rows = graph.query("crop", region="Bretagne")
    assert [row["source"] for row in rows] == ["a.txt", "all.jsonl#a"]
    assert graph.status().namesakes == 2
    assert (graph.text("a.txt"), graph.text("all.jsonl#a")) == (text, f"{text}\nFin.")
    with pytest.raises(kgx.UsageError, match="names several documents; give one: https"):
        graph.text("b.txt")
