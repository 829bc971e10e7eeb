from rdflib import DCAT, DCTERMS, RDF, VOID, URIRef

import kgx
from kgx.rdf.terms import DEFAULT_BASE

DATASET = URIRef(f"{DEFAULT_BASE}dataset")


def test_a_graph_describes_itself(graph):
    data = graph.to_rdflib()
    assert set(data.objects(DATASET, RDF.type)) == {VOID.Dataset, DCAT.Dataset}
    assert data.value(data.value(DATASET, VOID.classPartition), VOID.entities).value == 6
    period = data.value(DATASET, DCTERMS.temporal)
    ends = [str(data.value(period, end)) for end in (DCAT.startDate, DCAT.endDate)]
    assert ends == ["2010-03-25", "2019-05-31"]
    assert (data.value(DATASET, VOID.exampleResource), DCTERMS.identifier, None) in data


def test_the_description_follows_each_build(tiny, inputs, tmp_path, triples, write_lines):
    def build(day, folder):
        write_lines(inputs / "c.jsonl", {"id": "c", "text": "Wheat", "date": day})
        kgx.build(inputs, tmp_path / folder, profile=tiny)
        return {t for t in triples(tmp_path / folder) if t.subject.value.startswith(DATASET)}

    assert build("2019-05-14", "graph") != build("2020-01-02", "graph")
    assert build("2020-01-02", "fresh") == build("2020-01-02", "graph")
