import shutil

import pytest
from pyoxigraph import NamedNode, Store

import kgx
from kgx.resources import shipped
from kgx.store.questions import Question

FILES = sorted((shipped("queries") / "plant-health").glob("*.rq"))
SEEN = "Des symptômes sont observés."
DETAILS = "status", "risk", "damage", "places", "stage"
SCENARIOS = "crop-disease", "crop", "disease", "pest"
FULL = """BSV Bretagne n°3 du 14 mai 2019

Blé

Le blé est au stade épi 1 cm.

Rouille jaune
Des pustules sont observées à Rennes. Une résistance au tébuconazole est observée.

Pucerons
Des pucerons sont observés. Des coccinelles sont observées.
"""
EARLIER = """BSV Bretagne n°2 du 7 mai 2019

Blé

Rouille jaune
Le risque est élevé.

Vigne

Des doryphores sont observés sur vigne.
"""
WHEN = "2019-05-14", "Bretagne"


@pytest.fixture(scope="module")
def full(profile, tmp_path_factory):
    """The graph of one bulletin that has every type of relation."""
    folder = tmp_path_factory.mktemp("full")
    (folder / "a.txt").write_text(FULL, encoding="utf-8")
    kgx.build(folder / "a.txt", folder / "graph", profile=profile)
    return kgx.Graph(folder / "graph")


def columns(first, second):
    return ("date", "region", first, second, *DETAILS, "source", "quote")


def present(date, region, first, second, source, quote=SEEN):
    return (date, region, first, second, "present", None, None, None, None, f"{source}.txt", quote)


def test_crop_disease(graph):
    answer = graph.query("crop-disease", crop="blé", disease="rouille")
    assert answer.columns == columns("crop", "disease")
    assert answer.rows == [
        present("2012-06-01", "Bourgogne", "blé dur", "rouille noire", "b"),
        present("2019-05-14", "Bretagne", "blé", "rouille jaune", "a"),
    ]


def test_crop(graph):
    answer = graph.query("crop", crop=["colza", "orge"])
    assert answer.columns == columns("crop", "agent")
    assert answer.rows == [
        present("2010-03-25", "Picardie", "colza", "méligèthe", "e", "Des adultes sont observés."),
        present("2019-05-31", "Bourgogne-Franche-Comté", "orge", "rouille naine", "c"),
    ]


def test_disease(graph):
    answer = graph.query("disease", disease="rouille")
    assert answer.columns == columns("disease", "crop")
    assert answer.rows == [
        present("2019-05-14", "Bretagne", "rouille jaune", "blé", "a"),
        present("2019-05-31", "Bourgogne-Franche-Comté", "rouille naine", "orge", "c"),
        present("2012-06-01", "Bourgogne", "rouille noire", "blé dur", "b"),
    ]


def test_pest(graph):
    answer = graph.query("pest")
    assert answer.columns == columns("pest", "crop")
    larvae, adults = "Des larves sont observées.", "Des adultes sont observés."
    assert answer.rows == [
        present("2015-07-02", "Alsace", "doryphore", "pomme de terre", "f", larvae),
        present("2010-03-25", "Picardie", "méligèthe", "colza", "e", adults),
    ]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_gives_places_and_stage_and_no_other_relation(name, full):
    rust, aphid = ("blé", "Rennes", "épi 1 cm"), ("blé", None, "épi 1 cm")
    expected = {"crop": [aphid, rust], "pest": [aphid]}.get(name, [rust])
    rows = full.query(name, status="any")
    assert [(row["crop"], row["places"], row["stage"]) for row in rows] == expected


def test_stage(full):
    answer = full.query("stage", crop="céréales", region="Bretagne", from_=2019)
    assert answer.columns[2:6] == ("crop", "stage", "bbch", "status")
    quote = "Le blé est au stade épi 1 cm."
    assert answer.rows == [(*WHEN, "blé", "épi 1 cm", 30, "present", "a.txt", quote)]
    assert full.query("stage", crop="colza").rows == []


def test_beneficial(full):
    answer = full.query("beneficial", beneficial="coccinelles", crop="blé")
    assert answer.columns[2:5] == ("beneficial", "crop", "status")
    quote = "Des coccinelles sont observées."
    assert answer.rows == [(*WHEN, "coccinelle", "blé", "present", "a.txt", quote)]
    assert full.query("beneficial", beneficial="syrphe").rows == []


def test_substance(full):
    answer = full.query("substance", substance="tébuconazole", disease="rouille")
    assert answer.columns[2:4] == ("agent", "substance")
    quote = "Une résistance au tébuconazole est observée."
    assert answer.rows == [(*WHEN, "rouille jaune", "tébuconazole", "a.txt", quote)]
    assert full.query("substance", pest="puceron").rows == []
    assert full.query("substance", substance="azoxystrobine").rows == []


@pytest.fixture(scope="module")
def copies(profile, tmp_path_factory):
    """A graph in which every question has an answer, and its copies in Oxigraph and rdflib."""
    folder = tmp_path_factory.mktemp("copies")
    (folder / "a.txt").write_text(FULL, encoding="utf-8")
    (folder / "b.txt").write_text(EARLIER, encoding="utf-8")
    kgx.build([folder / "a.txt", folder / "b.txt"], folder / "graph", profile=profile)
    graph, store = kgx.Graph(folder / "graph"), Store()
    graph.export(folder / "graph.ttl")
    store.load(path=folder / "graph.ttl")
    return graph, store, graph.to_rdflib()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_runs_as_it_is_in_oxigraph_and_rdflib(path, copies):
    def texts(rows, text=str):
        return [[None if cell is None else text(cell) for cell in row] for row in rows]

    graph, store, in_rdflib = copies
    sparql, expected = path.read_text(encoding="utf-8"), texts(graph.query(path.stem).rows)
    assert expected
    assert texts(store.query(sparql), lambda term: term.value) == expected
    assert texts(in_rdflib.query(sparql)) == expected


@pytest.mark.parametrize("name", SCENARIOS)
def test_each_filter_keeps_exactly_the_rows_that_match(name, examples_graph):
    rows = list(examples_graph.query(name, status="any"))
    tests = [
        ({"status": "absent"}, lambda row: row["status"] == "absent"),
        ({"risk": ["high", "low"]}, lambda row: row["risk"] in ("high", "low")),
        ({"region": "Bretagne"}, lambda row: "Bretagne" in (row["region"] or "")),
        ({"crop": "colza"}, lambda row: row["crop"].startswith("colza")),
        ({"from_": 2015}, lambda row: (row["date"] or "") >= "2015"),
        ({"to": 2014}, lambda row: (row["date"] or "9") < "2015"),
    ]
    for filters, keeps in tests:
        answer = examples_graph.query(name, **{"status": "any", **filters})
        assert list(answer) == list(filter(keeps, rows)), filters


def test_only_marked_lines_of_given_filters_change(tmp_path):
    path = tmp_path / "mine.rq"
    path.write_text("# Title\n# --a (crop) A\n# --b (crop) B\nx #[a] $a $b $other\ny #[b] $b\n")
    question = Question.from_file(path)
    assert (question.name, question.title, list(question.filters)) == ("mine", "Title", ["a", "b"])
    assert question.bind({}) == path.read_text()
    bound = question.bind({"a": [NamedNode("urn:1"), NamedNode("urn:$b")]})
    assert bound.endswith("\n <urn:1> <urn:$b>  $other\ny #[b] $b\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Title\nASK {\n#[crop] $crop\n}", r'mine.rq:3: unknown filter "crop"; declare it'),
        ("SELECT nothing", "mine.rq: not a SPARQL query"),
    ],
)
def test_a_faulty_file_is_named(graph, tmp_path, text, message):
    (tmp_path / "mine.rq").write_text(text)
    with pytest.raises(kgx.InputError, match=message):
        graph.query(tmp_path / "mine.rq")


def test_a_profile_has_its_own_questions(tiny, inputs, tmp_path):
    (tiny / "queries").mkdir()
    (tiny / "queries" / "pests.rq").write_text(
        "# Which pests?\n# --host-crop (crop) A crop\nSELECT ?pest {\n"
        "#[host-crop] VALUES ?c { $host-crop }\n?r :crop ?c ; :agent/rdfs:label ?pest }"
    )
    kgx.build(inputs, tmp_path / "g", profile=tiny)
    assert [question.title for question in kgx.questions(tmp_path / "g")] == ["Which pests?"]
    assert kgx.Graph(tmp_path / "g").query("pests", host_crop="wheat").rows == [("aphid",)]


def test_questions_follow_a_profile_into_its_own_namespace(graph, corpus, tmp_path):
    copy = shutil.copytree(shipped("dictionaries") / "plant-health", tmp_path / "copy")
    manifest = copy / "profile.toml"
    manifest.write_bytes(b'namespace = "https://example.org/mine"\n' + manifest.read_bytes())
    kgx.build(corpus, tmp_path / "g", profile=copy)
    mine = kgx.Graph(tmp_path / "g")
    for path in FILES:
        assert mine.query(path.stem) == graph.query(path.stem)
    assert mine.query("ASK { ?r a ph:CropPest }")


def test_a_copied_question_works_under_another_name(tiny, inputs, tmp_path):
    shutil.copytree(FILES[0].parent, tiny / "queries")
    kgx.build(inputs, tmp_path / "g", profile=tiny)
    assert kgx.Graph(tmp_path / "g").query("pest", crop="wheat")[0]["pest"] == "aphid"


def test_own_questions_as_windows_and_a_mac_leave_them(tiny):
    (own := tiny / "queries").mkdir(exist_ok=True)
    (own / "Mine.RQ").write_bytes(b"\r\n # Who?\r\nASK { ?s ?p ?o }")
    (own / "._Mine.rq").write_bytes(b"\0\5")
    assert kgx.question("mine", profile=tiny).title == "Who?"
    assert not [q for q in kgx.questions(profile=tiny) if q.name.startswith(".")]
