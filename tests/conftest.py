"""Two profiles, the shipped one and a tiny one, and a small corpus of plain bulletins."""

import json
from pathlib import Path

import pytest
from pyoxigraph import parse

import kgx
from kgx.cli import main

SEEN = "Des symptômes sont observés."
BULLETINS = {
    "a": ("Bretagne", "14 mai 2019", "Blé", "Rouille jaune", SEEN),
    "b": ("Bourgogne", "1 juin 2012", "Blé dur", "Rouille noire", SEEN),
    "c": ("Bourgogne-Franche-Comté", "31 mai 2019", "Orge", "Rouille naine", SEEN),
    "d": ("Bretagne", "21 mai 2019", "Blé", "Rouille jaune", "Aucun symptôme n'est observé."),
    "e": ("Picardie", "25 mars 2010", "Colza", "Méligèthes", "Des adultes sont observés."),
    "f": ("Alsace", "2 juillet 2015", "Pomme de terre", "Doryphores", "Des larves sont observées."),
}

ROWS = """SELECT ?d ?source ?region ?r ?status ?quote {
  ?d a kgx:Document ; rdfs:label ?source OPTIONAL { ?d dct:spatial ?region }
  OPTIONAL { ?r prov:wasDerivedFrom ?d ; kgx:status ?status ; kgx:evidence/oa:exact ?quote }
} ORDER BY ?d ?region ?r"""

TINY_PROFILE = """
name = "tiny"

[types]
crop = { dictionary = "crops.txt" }
pest = { dictionary = "pests.txt" }

[structure]
subjects = "crop"
topics = ["pest"]

[relations.crop-pest]
roles = { crop = "crop", agent = "pest" }
default-status = "present"
"""


def pytest_addoption(parser):
    about = "compare the triple stores on this graph folder, instead of on the examples"
    parser.addoption("--compare-graph", metavar="DIR", help=about)
    about = "the number of commands to kill of each of the five kinds"
    parser.addoption("--kills", metavar="N", type=int, default=1, help=about)
    about = "kill builds of the files of this folder, instead of the examples"
    parser.addoption("--bulletins", metavar="DIR", help=about)


@pytest.fixture(scope="session")
def profile():
    return kgx.Profile.load("plant-health")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder of `BULLETINS`. Do not change it."""
    folder = tmp_path_factory.mktemp("corpus")
    for name, (region, day, crop, agent, words) in BULLETINS.items():
        text = f"BSV {region} n°3 du {day}\n\n{crop}\n\n{agent}\n{words}\n"
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def graph(corpus, profile, tmp_path_factory):
    """The graph of `corpus`. Do not build into it."""
    folder = tmp_path_factory.mktemp("graph")
    kgx.build(corpus, folder, profile=profile)
    return kgx.Graph(folder)


@pytest.fixture(scope="session")
def examples_graph(profile, tmp_path_factory):
    """The graph of the example bulletins, which uses every kind of node."""
    folder = tmp_path_factory.mktemp("examples")
    kgx.build(Path(__file__).parents[1] / "examples" / "bulletins", folder, profile=profile)
    return kgx.Graph(folder)


@pytest.fixture(scope="session")
def animal_health():
    return kgx.Profile.load("animal-health")


@pytest.fixture(scope="session")
def outbreaks_graph(animal_health, tmp_path_factory):
    """The graph of the example news. Do not build into it."""
    folder = tmp_path_factory.mktemp("outbreaks") / "graph"
    kgx.build(Path(__file__).parents[1] / "examples" / "outbreaks", folder, profile=animal_health)
    return kgx.Graph(folder)


@pytest.fixture(scope="session")
def people():
    return kgx.Profile.load("people")


@pytest.fixture(scope="session")
def people_graph(people, tmp_path_factory):
    """The graph of the example texts about people. Do not build into it."""
    folder = tmp_path_factory.mktemp("people") / "graph"
    kgx.build(Path(__file__).parents[1] / "examples" / "people", folder, profile=people)
    return kgx.Graph(folder)


@pytest.fixture
def tiny(tmp_path):
    """The folder of a profile that loads at once, and that a test may edit."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    (folder / "profile.toml").write_text(TINY_PROFILE)
    (folder / "crops.txt").write_text("cereal:N:wheat:barley:\nwheat:L:\nbarley:L:\n")
    (folder / "pests.txt").write_text("aphid:L:greenfly:\nslug:L:\n")
    return folder


@pytest.fixture
def inputs(tmp_path):
    """A folder of two notes for the tiny profile."""
    folder = tmp_path / "inputs"
    folder.mkdir()
    (folder / "a.txt").write_text("Wheat\n\nAn aphid was found.\n")
    (folder / "b.txt").write_text("Barley\n\nA slug was found.\n")
    return folder


@pytest.fixture
def write_lines():
    """Write JSON Lines. A string is written as it is."""

    def write(path, *records):
        path.write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records))
        return path

    return write


@pytest.fixture
def triples(tmp_path):
    """The set of triples in an RDF file, or in a graph folder, whose three forms must agree."""

    def read(path):
        if not path.is_dir():
            return {quad.triple for quad in parse(path=path)}
        graph = kgx.Graph(path)
        graph.export(tmp_path / "triples.nt")
        exported = read(tmp_path / "triples.nt")
        assert {quad.triple for quad in graph._index.triples} == exported
        assert graph.status().triples == len(exported)
        _, rows = graph._index.columns.ask(ROWS, graph._prefixes)
        assert rows == graph.query(f"BASE <x:> {ROWS}").rows  # Only Oxigraph takes a base.
        return exported

    return read


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the command in an empty folder. Return its exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command
