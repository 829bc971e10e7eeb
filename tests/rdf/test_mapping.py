import os
import shutil
import sys

import pytest

import kgx
from kgx.model import Document, Mark
from kgx.rdf.mapping import content_key


def test_a_document_is_identified_by_what_extraction_reads():
    key = content_key(Document("a", "text", "here/a.txt"))
    assert content_key(Document("b", "text", "there/b.txt")) == key
    others = [
        Document("a", "text "),
        Document("a", "text", date="2019-05-14"),
        Document("a", "text", marks=(Mark("heading", 0, 4),)),
    ]
    assert len({key, *map(content_key, others)}) == 4


def test_extracted_turtle_holds_the_triples_of_a_build(corpus, profile, tmp_path, triples):
    inputs = shutil.copytree(corpus, tmp_path / "inputs")
    shutil.copy(inputs / "a.txt", inputs / "copy.txt")
    text = "Blé\n\nStade 2 nœuds.\n\nRouille jaune\n20 % des plantes sont touchées. Risque élevé."
    (inputs / "more.txt").write_text(text, encoding="utf-8")
    kgx.build(inputs, tmp_path / "graph", profile=profile)
    with (tmp_path / "out.ttl").open("wb") as output:
        kgx.extract_to(output, inputs, format="turtle", profile=profile)
    assert triples(tmp_path / "out.ttl") == triples(tmp_path / "graph")


def test_no_folder_name_is_exported(graph, corpus, tmp_path):
    graph.export(tmp_path / "out.nt")
    exported = (tmp_path / "out.nt").read_text(encoding="utf-8")
    assert '"a.txt"' in exported
    assert corpus.name not in exported


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(tiny, tmp_path):
    path = tmp_path / os.fsdecode(b"bl\xe9.txt")
    path.write_text("Wheat")
    kgx.build(path, tmp_path / "graph", profile=tiny)
    query = "SELECT ?id ?file { ?d dct:identifier ?id ; kgx:fileName ?file }"
    assert kgx.Graph(tmp_path / "graph").query(query).rows == [("blé", "bl\ufffd.txt")]


@pytest.mark.parametrize("base", ["bulletins", "https://example.org/a b", "urn:a#", "urn:a> <b"])
def test_a_base_must_be_an_iri(base, inputs, tmp_path):
    with pytest.raises(kgx.UsageError, match="is not an IRI"):
        kgx.build(inputs, tmp_path / "graph", base=base)
    assert not (tmp_path / "graph").exists()
