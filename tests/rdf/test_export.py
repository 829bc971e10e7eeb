import gzip
import random

import pytest
import rdflib
from pyoxigraph import BlankNode, RdfFormat, parse

import kgx

SYNTAXES = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".owl": "xml", ".jsonld": "json-ld"}
ODD = [
    *"\"'\\<>&#%{}|^`;,. \t\n\r\x01\x0b\x0c\x1b\x7f\x85\xa0\u2028\u202e\ufeff\ufffe\uffffé日🌾",
    *('"""', "]]>", "&amp;", "\\u0041", "\\n", "e\u0301", "@fr", "_:b"),
]


@pytest.mark.parametrize("seed", range(3))
def test_odd_names_and_texts_survive_every_syntax(seed, tiny, inputs, tmp_path, write_lines):
    chance = random.Random(seed)

    def odd(length):
        return "".join(chance.choices(ODD, k=length))

    def text():
        return f"Wheat\n\nAn aphid {odd(6)} and a slug {odd(6)}"

    for _ in range(10):
        (inputs / f"x{odd(5)}.txt").write_text(text(), encoding="utf-8")
    (inputs / 'BSV n°3 "blé" <v2>.txt').write_text("Wheat\n\nWe saw \x01\x1b Septoria spp. here")
    with (tiny / "pests.txt").open("a") as pests:
        pests.write("Septoria spp.:L:\n")
    (inputs / " .txt").write_text("Barley")
    records = [{"id": f"{odd(2)}x{odd(2)}", "text": f"{text()}\0\ud800"} for _ in range(20)]
    write_lines(inputs / "many.jsonl", *records)
    report = kgx.build(inputs, tmp_path / "graph", profile=tiny, base="https://example.org/é/")
    assert (report.added, report.failed) == (34, [])

    graph = kgx.Graph(tmp_path / "graph")
    expected = set(graph.to_rdflib())
    assert len(expected) == graph.status().triples
    texts = {str(value) for _, _, value in expected}
    assert {'BSV n°3 "blé" <v2>.txt', "Septoria spp."} <= texts
    assert any(text.startswith("We saw") and "Septoria" in text for text in texts)
    in_oxigraph = []
    for suffix, syntax in SYNTAXES.items():
        graph.export(path := tmp_path / f"out{suffix}")
        assert set(rdflib.Graph().parse(path, format=syntax)) == expected, suffix
        format = RdfFormat.RDF_XML if syntax == "xml" else None
        in_oxigraph.append(set(parse(path=path, format=format)))
    assert all(quads == in_oxigraph[0] for quads in in_oxigraph)
    assert len(in_oxigraph[0]) == len(expected)
    assert not any(isinstance(term, BlankNode) for quad in in_oxigraph[0] for term in quad)


def test_the_examples_parse_alike_in_both_libraries(examples_graph, tmp_path, triples):
    examples_graph.export(path := tmp_path / "out.ttl")
    parsed = rdflib.Graph().parse(path)
    assert len(parsed) == len(triples(path)) == examples_graph.status().triples
    assert not any(isinstance(node, rdflib.BNode) for node in parsed.all_nodes())


def test_gzip(graph, tmp_path):
    graph.export(tmp_path / "out.nt")
    graph.export(tmp_path / "out.NT.gz")
    plain = (tmp_path / "out.nt").read_bytes()
    assert gzip.decompress((tmp_path / "out.NT.gz").read_bytes()) == plain


def test_an_unknown_extension_is_refused(graph, tmp_path):
    with pytest.raises(kgx.UsageError, match=r'unknown extension "\.docx"'):
        graph.export(tmp_path / "out.docx")
    assert not list(tmp_path.iterdir())
