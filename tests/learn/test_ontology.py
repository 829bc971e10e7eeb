import pytest
import rdflib

from kgx.learn.ontology import read_ontology

TURTLE = """@prefix : <urn:x#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\r
:Méligèthe rdfs:subClassOf :Insect ."""
XML = rdflib.Graph().parse(data=TURTLE).serialize(format="xml")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *(("a.ttl", TURTLE.encode(code)) for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("turtle.owl", TURTLE.encode()),
        ("A.OWL", XML.encode("utf-8-sig")),
        ("a.rdf", XML.replace("utf-8", "iso-8859-1").encode("latin-1")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ontology_is_read_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_ontology(tmp_path / name).above == {"méligèthe": {"insect"}}
