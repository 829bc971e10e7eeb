"""Files of format 1, which every release must open. README.md has the rule."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
import rdflib

import kgx
from kgx.validate import validate

HERE = Path(__file__).parent / "1"
PROFILE = HERE / "profile"
NEWER = 99
FAULTS = [
    ("2031-03-04", "fuel pump", "leak"),
    ("2031-05-20", "boiler", "scale"),
    ("2031-05-20", "water pump", "crack"),
    ("2031-05-20", "water pump", "vibration"),
]
PERSONS = """SELECT ?name ?reports ?born {
  ?person a schema:Person ; schema:name ?name ; :reports ?reports
  OPTIONAL { ?person schema:birthDate ?born }
} ORDER BY ?reports"""
NAMESAKES = [("Anna Wexley", 1, None), ("Anna Wexley", 2, "1980")]


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(HERE / "graph.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "graph"


@pytest.fixture(scope="module")
def workshop():
    return kgx.Profile.load(PROFILE)


def faults(folder, **filters):
    return [row[:3] for row in kgx.Graph(folder).query("faults", **filters).rows]


def facts(text, profile):
    return [
        (r.type, *(found[0].label for found in r.roles.values() if found), *r.attributes.values())
        for r in kgx.extract_text(text, profile=profile).relations
    ]


def test_the_graph_answers_with_its_profile_gone(folder):
    graph = kgx.Graph(folder)
    contents = graph.status()
    assert not Path(contents.profile).exists()
    assert (contents.documents, contents.relations["machine-fault"]["absent"]) == (5, 1)
    assert faults(folder) == FAULTS
    assert faults(folder, machine="Pumps", from_="2031-04") == FAULTS[2:]
    assert graph.query(PERSONS).rows == NAMESAKES
    assert graph.query(f"BASE <x:> {PERSONS}").rows == NAMESAKES  # Only Oxigraph takes a base.
    search = 'SELECT ?id { ?d dct:identifier ?id FILTER (kgx:contains(?d, "gaskets")) }'
    assert graph.query(search).rows == [("march",)]
    assert graph.text("march.txt") == (HERE / "documents" / "march.txt").read_text("utf-8")


def test_the_graph_is_exported_whole_and_is_valid(folder, tmp_path):
    kgx.Graph(folder).export(tmp_path / "graph.ttl")
    exported = rdflib.Graph().parse(tmp_path / "graph.ttl")
    assert len(exported) == kgx.Graph(folder).status().triples
    corrosion = rdflib.URIRef("https://example.org/workshop/fault/corrosion")
    assert str(exported.value(corrosion, rdflib.SKOS.exactMatch)).endswith("/thesaurus/7")
    assert [found.faults for found in validate(folder, checks=("shacl", "skos"))] == [(), ()]


def test_the_graph_is_charted(folder):
    chart = kgx.plot("timeline", folder, machine="pump")
    assert [row[:2] for row in chart.data.rows] == [("2031-03", 1), ("2031-05", 1)]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_document_is_added_and_another_removed(folder, tmp_path, is_edited):
    """With the same profile, the stored triples are kept. With another, the stored texts serve."""
    profile = shutil.copytree(PROFILE, tmp_path / "profile")
    if is_edited:
        (profile / "sites.txt").write_text("Northgate:L:\nSouthbank:L:\nWestfield:L:\n")
    (june := tmp_path / "june.txt").write_text(
        "Northgate, 2031-06-02\n\nBoiler\n\nA leak was found."
    )
    with pytest.raises(kgx.GraphError, match="give its new place with --profile"):
        kgx.build(june, folder)
    report = kgx.build(june, folder, profile=profile)
    assert (report.added, report.failed, report.gained, report.lost) == (1, [], {}, {})
    assert report.refreshed == 5 or not is_edited
    assert faults(folder) == [*FAULTS, ("2031-06-02", "boiler", "leak")]
    assert kgx.Graph(folder).query(PERSONS).rows == NAMESAKES
    assert kgx.remove("may", folder).removed == 1
    assert faults(folder) == [FAULTS[0], ("2031-06-02", "boiler", "leak")]


def test_the_profile_extracts(workshop):
    text = "Southbank, report 7, 2032-01-09\n\nBoiler\n\nSeepage was seen. It is urgent."
    date, (site,), issue = kgx.extract_text(text, profile=workshop).header
    assert (date, site.label, issue) == ("2032-01-09", "Southbank", "7")
    assert facts(text, workshop) == [("machine-fault", "boiler", "leak", "present", "high")]
    rules = facts("The rust causes a leak in the pump.", workshop)
    assert ("causes", "corrosion", "leak", "present", 0.93) in rules


@pytest.mark.parametrize("file", ["profile/rules.pl", "models/kernel.json", "models/combined.json"])
def test_a_model_of_relations_predicts(file, tmp_path, write_lines):
    entities = [{"type": "fault", "text": name} for name in ("dent", "rattle")]
    cause = {"type": "causes", "first": "dent", "second": "rattle"}
    corpus = write_lines(
        tmp_path / "new.jsonl",
        {"text": "The dent causes a rattle.", "entities": entities, "relations": [cause]},
        {"text": "The dent and a rattle were listed.", "entities": entities, "relations": []},
    )
    scores = kgx.score_model(kgx.load_model(HERE / file), corpus)
    assert [found.predicted for found in scores.predictions] == [True, False, False, False]


def test_the_model_of_relevance_predicts():
    model = kgx.load_model(PROFILE / "relevance.json")
    assert model.holds("A crack was seen on the boiler.")
    assert not model.holds("There is cake in the canteen.")


def test_the_model_of_names_predicts():
    words = ["Rust", "was", "seen", "on", "the", "lower", "valve", "."]
    assert kgx.load_model(PROFILE / "names.json").label(words) == [(5, 7, "part")]


def test_the_model_of_persons_predicts(workshop):
    text = "We thanked Blum and bought Wozzle for the pump."
    assert facts(text, workshop) == [("chain", "Blum", "present")]


def test_the_model_of_attributes_predicts(workshop):
    found = facts("Paul Ferrow joined us in 2011 and was born in 1975. He welds pipes.", workshop)
    assert [fact[:4] for fact in found[1:]] == [("birth-date", "Paul Ferrow", "present", "1975")]


def test_the_model_of_identity_predicts(workshop):
    rows = kgx.identify(HERE / "documents" / "staff.jsonl", "Anna Wexley", profile=workshop)
    assert [person[-1] for _, person in rows] == ["1", "1", "2"]


def made_newer(path):
    text = path.read_text("utf-8")
    if path.suffix == ".json":
        text = json.dumps(json.loads(text) | {"format": NEWER, "novelty": 1})
    text = text.replace("format(1)", f"format({NEWER})").replace("format = 1", f"format = {NEWER}")
    path.write_text(text, "utf-8")


@pytest.mark.parametrize(
    "file",
    [
        "profile.toml",
        "rules.pl",
        *(f"{kind}.json" for kind in ("relevance", "names", "persons", "attributes", "identity")),
    ],
)
def test_a_newer_profile_or_model_is_refused(file, tmp_path):
    made_newer(shutil.copytree(PROFILE, tmp_path / "profile") / file)
    with pytest.raises(kgx.ProfileError, match=rf"{file}(:\d+)?: .*newer.*; upgrade kgx$"):
        kgx.Profile.load(tmp_path / "profile")


@pytest.mark.parametrize("file", ["kernel.json", "combined.json"])
def test_a_newer_kernel_is_refused(file, tmp_path):
    made_newer(path := Path(shutil.copy(HERE / "models" / file, tmp_path)))
    with pytest.raises(kgx.InputError, match=rf"newer kgx \(format {NEWER}\); upgrade kgx"):
        kgx.load_model(path)


def test_a_newer_graph_is_refused_and_left_as_it_is(folder):
    made_newer(folder / "graph.json")
    with closing(sqlite3.connect(folder / "kgx.sqlite")) as record:
        record.execute(f"PRAGMA user_version = {NEWER}")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for use in kgx.Graph, lambda graph: kgx.build(HERE / "documents", graph, profile=PROFILE):
        with pytest.raises(kgx.GraphError, match=rf"newer kgx \(format {NEWER}\); upgrade kgx"):
            use(folder)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
