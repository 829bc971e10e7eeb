import json
import os
import random
import shutil
from pathlib import Path

import pyshacl
import pytest
import rdflib
from pyoxigraph import Literal, NamedNode, Quad, Store
from rdflib import SH, XSD

import kgx
from kgx.rdf.shapes import shapes
from kgx.rdf.terms import Terms
from kgx.store.folder import TRIPLES, index_path, read_state
from kgx.validate import shacl, validate

pytestmark = pytest.mark.filterwarnings("ignore:Dataset.:DeprecationWarning")

CROP = "https://w3id.org/kgx-builder/tiny/crop/"
WHEAT, CEREAL = f"<{CROP}wheat>", f"<{CROP}cereal>"
RELATION = f"?r :crop {WHEAT} ; prov:wasDerivedFrom ?d ; kgx:evidence ?e"


@pytest.fixture
def java():
    if not shutil.which("java"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("HermiT needs Java")


@pytest.fixture
def folder(tiny, inputs, tmp_path):
    kgx.build(inputs, tmp_path / "graph", profile=tiny)
    return tmp_path / "graph"


def plant(folder, change, where=RELATION):
    state = read_state(folder)
    store = Store(index_path(folder, state.generation) / TRIPLES)
    store.update(f"{change} WHERE {{ {where} }}", prefixes=Terms(state.settings).prefixes)
    store.flush()


def messages(folder, check, **options):
    (outcome,) = validate(folder, checks=check, **options)
    assert outcome.status == "failed"
    return "\n".join(fault.message for fault in outcome.faults)


def test_the_examples_pass(java, examples_graph):
    outcomes = validate(examples_graph.folder)
    assert [(o.status, o.faults) for o in outcomes] == [("passed", ())] * 3


def test_other_profiles_pass(java, folder, tmp_path):
    scene = "ACT I\n\nSCENE I\n\nROMEO\nWhere is Juliet?\n\nJULIET\nHere, Romeo.\n"
    (tmp_path / "play.txt").write_text(scene)
    kgx.build(tmp_path / "play.txt", tmp_path / "play", profile="play")
    assert kgx.Graph(tmp_path / "play").status().relations
    assert {o.status for o in [*validate(folder), *validate(tmp_path / "play")]} == {"passed"}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("DELETE { ?r :crop " + WHEAT + " }", ":crop: Less than 1"),
        ("INSERT { ?r :crop " + CEREAL + " }", ":crop: More than 1"),
        ("INSERT { ?r :agent " + CEREAL + " }", "does not have class :Pest"),
        ("INSERT { ?r kgx:status kgx:absent }", "kgx:status: More than 1"),
        ("DELETE { ?r a :CropPest }", "does not have class kgx:Relation"),
        ("DELETE { ?d a kgx:Document }", "does not have class kgx:Document"),
        ('INSERT { ?d dct:date "May" }', "xsd:date"),
        ("INSERT { ?e oa:start 9999 }", "Value of"),
        ("INSERT { <urn:stray> a :CropPest }", "prov:wasDerivedFrom: Less than 1"),
    ],
)
def test_shacl_catches(folder, change, expected):
    plant(folder, change)
    assert expected in messages(folder, "shacl")


def test_shacl_catches_a_value_off_its_scale(graph, tmp_path):
    folder = shutil.copytree(graph.folder, tmp_path / "copy")
    plant(folder, "INSERT { ?r :risk kgx:present }", "?r a :CropPest")
    assert "not in list" in messages(folder, "shacl")


@pytest.mark.parametrize("name", ["plant-health", "animal-health", "people", "play"])
def test_the_shapes_ask_only_what_likeness_sees(name):
    rules = rdflib.Graph().parse(data=shapes(kgx.Profile.load(name).settings))
    used = {(p.fragment, str(o)) for _, p, o in rules if p in SH}
    assert {term for term, _ in used} <= {
        *("targetClass", "targetSubjectsOf", "property", "path", "or", "in", "class", "datatype"),
        *("nodeKind", "minCount", "maxCount", "minInclusive", "lessThan"),
    }
    bounds = {pair for pair in used if pair[0].startswith(("min", "max"))}
    assert bounds == {("minCount", "1"), ("maxCount", "1"), ("minInclusive", "0")}


def test_one_node_of_a_kind_finds_what_all_nodes_would(graph, tmp_path, monkeypatch):
    folder, chance = shutil.copytree(graph.folder, tmp_path / "copy"), random.Random(0)
    store = Store(index_path(folder, read_state(folder).generation) / TRIPLES)
    quads = sorted((q for q in store if "/document/" in q.subject.value), key=str)
    integer, day = (NamedNode(str(XSD[name])) for name in ("integer", "date"))
    odd = [Literal(text, datatype=kind) for text in ("-1", "0", "9999") for kind in (integer, day)]
    for quad in chance.sample(quads, len(quads) // 8):
        if chance.random() < 0.7:
            store.remove(quad)
        value = chance.choice([chance.choice(odd), chance.choice(quads).object])
        store.add(Quad(quad.subject, quad.predicate, value))
    store.flush()
    del store
    (sampled,) = validate(folder, checks="shacl")
    monkeypatch.setattr(shacl, "alike", lambda store, nodes, listed: [[node] for node in nodes])
    assert len(sampled.faults) > 10
    assert validate(folder, checks="shacl") == [sampled]


@pytest.mark.parametrize("jobs", [1, 2])
def test_batches_find_each_fault_once(folder, monkeypatch, jobs):
    plant(folder, "INSERT { ?r prov:wasDerivedFrom ?d }", "?r a :CropPest . ?d a kgx:Document")
    (whole,) = validate(folder, checks="shacl")
    assert len(whole.faults) == 2
    monkeypatch.setattr(shacl, "_NODES_A_BATCH", 1)
    assert validate(folder, checks="shacl", jobs=jobs) == [whole]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("INSERT { ?w a skos:ConceptScheme }", "S9"),
        ('INSERT { ?w skos:altLabel "wheat"@en }', "S13"),
        ('INSERT { ?w skos:prefLabel "corn"@en }', "S14"),
        ("INSERT { ?c skos:related ?w }", "S27"),
        ("INSERT { ?w skos:exactMatch <urn:a> ; skos:broadMatch <urn:a> }", "S46"),
        ('DELETE { ?w skos:prefLabel "wheat"@en }', "no preferred label"),
        ("DELETE { ?w skos:inScheme ?s }", "in no scheme"),
        ("INSERT { ?c skos:broader ?w . ?w skos:narrower ?c }", "above itself"),
        ("INSERT { ?w skos:narrower <urn:a> }", "no concept"),
        ("DELETE { ?c skos:narrower ?w }", "link back"),
        ("INSERT { ?w skos:topConceptOf ?s }", "yet has a broader"),
        ("DELETE { ?c skos:topConceptOf ?s }", "neither a top"),
    ],
)
def test_skos_catches(folder, change, expected):
    plant(folder, change, f"?w skos:broader ?c ; skos:inScheme ?s FILTER (?w = {WHEAT})")
    assert expected in messages(folder, "skos")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("INSERT { " + WHEAT + " a :Pest }", "no model"),
        ("INSERT { ?r kgx:status kgx:absent }", "no model"),
        ("INSERT { ?d :crop " + WHEAT + " }", "no model"),
        ("INSERT { ?r kgx:rule 3 }", "no model"),
        ("INSERT { :Both a owl:Class ; rdfs:subClassOf :Crop, :Pest }", "no member"),
    ],
)
def test_owl_catches(java, folder, change, expected):
    plant(folder, change)
    assert expected in messages(folder, "owl")


def test_without_java_owl_is_skipped_aloud(run, folder, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, out, _ = run("validate", "--graph", folder)
    assert status == 0
    assert "skos   passed" in out
    assert "owl    skipped  HermiT needs Java" in out
    assert run("validate", "--graph", folder, "--check", "owl")[0] == 1


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for Java is a shell script")
def test_a_broken_java_is_an_error(run, folder, monkeypatch, tmp_path):
    (tmp_path / "java").write_text("#!/bin/sh\necho no runtime\nexit 1\n")
    (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, err = run("validate", "--graph", folder, "--check", "owl")
    assert status == 1
    assert "no runtime); check that java runs" in err


def test_the_command_names_faults(run, folder):
    plant(folder, 'INSERT { ?c skos:prefLabel "zea"@en }', f"VALUES ?c {{ {WHEAT} }}")
    status, out, _ = run("validate", "--graph", folder, "--check", "skos")
    assert status == 1
    assert f"{WHEAT} has two preferred labels" in out
    out = run("validate", "--graph", folder, "--check", "skos", "--format", "json")[1]
    assert json.loads(out)[0]["faults"][0]["node"] == f"{CROP}wheat"


def test_wrong_calls(run, folder):
    status, _, err = run("validate", "--graph", folder, "--check", "shakl")
    assert (status, err) == (2, 'unknown check "shakl"; did you mean "shacl"?\n')
    status, _, err = run("validate")
    assert status == 1
    assert "no graph here" in err


def test_the_printed_shapes_are_valid_shacl_and_fit_an_export(run, graph):
    printed = run("validate", "--graph", graph.folder, "--shapes")[1]
    Path("shapes.ttl").write_text(printed, encoding="utf-8")
    assert pyshacl.validate(graph.to_rdflib(), shacl_graph="shapes.ttl", meta_shacl=True)[0]


def test_owl_applies_the_class_restrictions(java, graph, tmp_path):
    """The range of the role allows a disease; only the restriction on the class forbids it."""
    folder = shutil.copytree(graph.folder, tmp_path / "copy")
    change = "DELETE { ?r :agent ?pest } INSERT { ?r :agent ?disease }"
    plant(folder, change, "?r a :CropPest ; :agent ?pest . ?o a :CropDisease ; :agent ?disease")
    assert "no model" in messages(folder, "owl")
