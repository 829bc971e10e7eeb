"""The questions beyond the four scenarios, each against its whole answer on an invented corpus."""

from datetime import date
from itertools import pairwise

import pytest
import rdflib
from pyoxigraph import NamedNode, RdfFormat, Store

import kgx
from kgx.resources import shipped
from kgx.store.answer import Answer
from kgx.store.questions import Question

SEEN, DENIED = "Des symptômes sont observés.", "Aucun symptôme n'est observé."
HIGH, NO_RISK = "Le risque est élevé.", "Le risque est nul."
RUST, BEETLE = "rouille jaune", "doryphore"
BULLETINS = {
    "a.txt": ("Bretagne", "20 février 2020", "Blé", RUST, HIGH),
    "b.txt": ("Bretagne", "27 février 2020", "Blé", RUST, DENIED),
    "c.txt": ("Bretagne", "5 mars 2020", "Blé", RUST, f"{SEEN} {HIGH}"),
    "c.html": ("Bretagne", "5 mars 2020", "Blé", RUST, f"{SEEN} {HIGH} Fin."),
    "d.txt": ("Bretagne", "12 mars 2020", "Blé", RUST, SEEN),
    "e.txt": ("Occitanie", "3 mars 2020", "Blé", RUST, DENIED),
    "f.txt": ("Occitanie", "10 mars 2020", "Blé", RUST, HIGH),
    "g.txt": ("Bretagne", "14 mai 2019", "Blé", RUST, SEEN),
    "h.txt": ("Bretagne", "21 mai 2019", "Blé", RUST, NO_RISK),
    "i.txt": ("Occitanie", "2 juillet 2019", "Pomme de terre", BEETLE, SEEN),
}
PH, AGROVOC = "https://w3id.org/kgx-builder/plant-health", "http://aims.fao.org/aos/agrovoc/"
PROLOGUE = f"""
@prefix ph: <{PH}#> . @prefix kgx: <https://w3id.org/kgx-builder/ontology#> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix prov: <http://www.w3.org/ns/prov#> .
@prefix rdfs: <{rdflib.RDFS}> . @prefix skos: <{rdflib.SKOS}> . @prefix xsd: <{rdflib.XSD}> .
@prefix : <http://example.org/> .
kgx:present rdfs:label "present" . :north rdfs:label "North" .
"""


@pytest.fixture(scope="module")
def seasons(profile, tmp_path_factory):
    """The graph of `BULLETINS`, in which c.txt and c.html are twins."""
    folder = tmp_path_factory.mktemp("seasons")
    (inputs := folder / "inputs").mkdir()
    for name, (region, day, crop, agent, words) in BULLETINS.items():
        parts = f"BSV {region} n°3 du {day}", crop, agent.capitalize(), words
        layout = "{}\n\n{}\n\n{}\n{}\n"
        if name.endswith(".html"):
            layout = "<html><body><p>{}</p><h1>{}</h1><h2>{}</h2><p>{}</p></body></html>"
        (inputs / name).write_text(layout.format(*parts), encoding="utf-8")
    kgx.build(inputs, folder / "graph", profile=profile)
    graph = kgx.Graph(folder / "graph")
    assert graph.status().namesakes == 2
    return graph


def report(name, crop, agent, day="2020-05-01", status="present"):
    """Turtle for one report, in a document whose id is `name` without its extension."""
    key = name.replace(".", "-")
    dated = f'; dct:date "{day}"^^xsd:date' if day else ""
    return f"""
    :{key} rdfs:label "{name}" ; dct:identifier "{name.partition(".")[0]}" {dated} ;
      dct:spatial :north .
    :{key}-{crop}-{agent} ph:crop :{crop} ; ph:agent :{agent} ; kgx:status kgx:{status} ;
      prov:wasDerivedFrom :{key} .
    :{crop} a ph:Crop ; rdfs:label "{crop}" . :{agent} rdfs:label "{agent}" .
    """


def chain(*names):
    """Turtle for crops of which each is broader than the next."""
    return "".join(
        f":{a} a ph:Crop ; skos:narrower :{b} . :{b} a ph:Crop ; skos:broader :{a} .\n"
        for a, b in pairwise(names)
    )


def ask(name, *turtle, **terms):
    """The rows of a question on triples written by hand, on which rdflib must agree."""
    data, store = PROLOGUE + "".join(turtle), Store()
    store.load(data, format=RdfFormat.TURTLE)
    sparql = Question.from_file(shipped("queries") / "plant-health" / f"{name}.rq").bind(terms)
    rows = Answer.from_results(store.query(sparql)).rows
    others = rdflib.Graph().parse(data=data).query(sparql)
    assert list(map(texts, others)) == list(map(texts, rows))
    return rows


def texts(row):
    return [None if cell is None else str(cell) for cell in row]


def test_first_report(seasons):
    answer = seasons.query("first-report")
    assert answer.columns == ("agent", "region", "year", "date", "bulletins", "source")
    assert answer.rows == [
        (BEETLE, "Occitanie", 2019, "2019-07-02", 1, "i.txt"),
        (RUST, "Bretagne", 2019, "2019-05-14", 1, "g.txt"),
        (RUST, "Bretagne", 2020, "2020-03-05", 2, "c.html"),
    ]
    later = seasons.query("first-report", disease="rouille", from_="2020-03-06")
    assert later.rows == [(RUST, "Bretagne", 2020, "2020-03-12", 1, "d.txt")]


def test_threats(seasons):
    answer = seasons.query("threats")
    assert answer.columns == ("crop", "agent", "seen", "highRisk", "first", "last")
    assert answer.rows == [
        ("blé", RUST, 3, 3, "2019-05-14", "2020-03-12"),
        ("pomme de terre", BEETLE, 1, 0, "2019-07-02", "2019-07-02"),
    ]
    february = seasons.query("threats", crop="céréales", from_="2020-02", to="2020-02")
    assert february.rows == [("blé", RUST, 0, 1, "2020-02-20", "2020-02-20")]


def test_spread(seasons):
    answer = seasons.query("spread", disease=RUST)
    assert answer.columns == ("agent", "month", "region", "status", "date", "present", "absent")
    assert answer.rows == [
        (RUST, "2019-05", "Bretagne", "present", "2019-05-14", 1, 0),
        (RUST, "2020-02", "Bretagne", "absent", "2020-02-27", 0, 1),
        (RUST, "2020-03", "Bretagne", "present", "2020-03-05", 2, 0),
        (RUST, "2020-03", "Occitanie", "absent", "2020-03-03", 0, 1),
    ]


def test_a_sighting_on_one_crop_outweighs_a_denial_on_another():
    rows = ask(
        "spread",
        report("a.txt", "wheat", "rust", "2020-05-01", "absent"),
        report("b.txt", "wheat", "rust", "2020-05-08", "absent"),
        report("b.txt", "barley", "rust", "2020-05-08"),
    )
    assert rows == [("rust", "2020-05", "North", "present", "2020-05-08", 1, 1)]


def test_worst_seasons(seasons):
    answer = seasons.query("worst-seasons")
    counts = "highRisk", "seen", "bulletins", "percentSeen"
    assert answer.columns == ("year", "crop", "agent", *counts)
    assert answer.rows == [
        (2020, "blé", RUST, 3, 2, 6, 33),
        (2019, "pomme de terre", BEETLE, 0, 1, 1, 100),
        (2019, "blé", RUST, 0, 1, 2, 50),
    ]
    brittany = seasons.query("worst-seasons", region="Bretagne", from_="2020-02-21")
    assert brittany.rows == [(2020, "blé", RUST, 1, 2, 3, 67)]


def test_forecast(seasons):
    answer = seasons.query("forecast")
    assert answer.columns == ("date", "region", "crop", "agent", "sighting", "days")
    followed = "2020-02-20", "Bretagne", "blé", RUST, "2020-03-05", 14
    assert answer.rows == [followed, ("2020-03-10", "Occitanie", "blé", RUST, None, None)]
    assert seasons.query("forecast", to="2020-02", risk="high").rows == [followed]
    assert seasons.query("forecast", risk="low").rows == []


def test_a_sighting_counts_from_1_to_90_days_after_a_forecast():
    periods = [
        ("1999-12-31", "2000-03-01"),
        ("2019-02-28", "2019-03-01"),
        ("2019-07-31", "2019-09-01"),
        ("2019-12-20", "2020-01-05"),
        ("2020-01-01", "2020-03-31"),
        ("2020-01-02", "2020-04-02"),
        ("2020-02-28", "2020-03-01"),
        ("2020-06-01", "2020-06-01"),
        ("2020-06-02", "2020-05-30"),
    ]
    turtle, expected = [], []
    for n, (start, end) in enumerate(periods):
        turtle.append(report(f"f{n}.txt", "wheat", f"agent{n}", start, "expected"))
        turtle.append(report(f"s{n}.txt", "wheat", f"agent{n}", end))
        days = (date.fromisoformat(end) - date.fromisoformat(start)).days
        expected.append((end, days) if 0 < days <= 90 else (None, None))
    assert [row[4:] for row in ask("forecast", *turtle)] == expected


def test_unusual_hosts():
    rows = ask(
        "unusual-hosts",
        chain("plant", "cereal", "wheat", "durum", "spring-durum"),
        chain("fodder", "wheat"),
        ":rust kgx:usualSubject :cereal . :mould kgx:usualSubject :plant .",
        ":smut kgx:usualSubject :cereal ; skos:narrower :loose-smut .",
        *(report("a.txt", crop, "rust") for crop in ("cereal", "durum", "plant", "fodder")),
        report("a.txt", "spring-durum", "mould"),
        report("a.txt", "vine", "slug"),
        report("a.txt", "vine", "smut"),
        report("a.txt", "leek", "rust", status="absent"),
        report("b.pdf", "vine", "rust"),
        report("b.html", "vine", "rust"),
        report("c.txt", "vine", "rust", day=None),
        report("c.txt", "apple", "mould", day=None),
    )
    assert rows == [("vine", "rust", 2, "b.html"), ("apple", "mould", 1, "c.txt")]


def test_unusual_hosts_follow_the_profiles_table(seasons, profile, tmp_path):
    assert seasons.query("unusual-hosts").rows == []
    text = "BSV Alsace n°3 du 2 juillet 2019\n\nVigne\n\nDes doryphores sont observés sur vigne.\n"
    (tmp_path / "v.txt").write_text(text, encoding="utf-8")
    kgx.build(tmp_path / "v.txt", tmp_path / "graph", profile=profile)
    graph = kgx.Graph(tmp_path / "graph")
    answer = graph.query("unusual-hosts", crop="vigne", pest=BEETLE, region="Grand Est", to=2019)
    assert answer.columns == ("crop", "agent", "bulletins", "source")
    assert answer.rows == [("vigne", BEETLE, 1, "v.txt")]
    for other in {"crop": "blé"}, {"pest": "limace"}, {"region": "Corse"}, {"from_": 2020}:
        assert graph.query("unusual-hosts", **other).rows == []


def test_no_shipped_hierarchy_is_deeper_than_the_questions_spell_out(seasons):
    assert not seasons.query(f"ASK {{ ?top {'/'.join(['skos:narrower'] * 5)} ?leaf }}")


def test_evidence(seasons):
    (row,) = seasons.query("evidence", source="b.txt", crop="blé", disease="rouille")
    start = seasons.text("b.txt").index(DENIED)
    assert seasons.query(f"ASK {{ <{row.pop('report')}> kgx:status kgx:absent }}")
    assert row == {
        "date": "2020-02-27",
        "region": "Bretagne",
        "crop": "blé",
        "agent": RUST,
        "status": "absent",
        "risk": None,
        "rule": "heading",
        "start": start,
        "end": start + len(DENIED),
        "source": "b.txt",
        "quote": DENIED,
    }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("c", ["c.html", "c.txt"]),
        (["d.txt", "a", "a.txt"], ["a.txt", "d.txt"]),
        ("c.pdf", []),
        ('a.txt" "b.txt', []),
        ('" } } #\n\\u0022 $crop', []),
    ],
)
def test_a_source_is_a_name_or_an_id_and_stays_text(seasons, source, expected):
    assert [row["source"] for row in seasons.query("evidence", source=source)] == expected


def test_a_source_must_be_unicode(seasons):
    with pytest.raises(kgx.UsageError, match="--source is not valid Unicode"):
        seasons.query("evidence", source="bl\udce9.txt")


def test_agrovoc():
    one, two = "http://example.org/c_1", "http://example.org/c_2"
    turtle = (
        chain("cereal", "wheat", "durum"),
        ":wheat skos:exactMatch :c_1 . :durum skos:broadMatch :c_1 . :rust skos:closeMatch :c_2 .",
        chain("wheat", "spelt"),
        report("a.txt", "wheat", "rust"),
        report("b.txt", "durum", "slug"),
        report("c.txt", "spelt", "slug"),
        report("d.txt", "cereal", "slug"),
        report("e.txt", "wheat", "slug", status="absent"),
        ":stage ph:crop :wheat ; kgx:status kgx:present ; prov:wasDerivedFrom :a-txt .",
    )
    rows = [
        ("2020-05-01", None, iri, match, concept, crop, agent, "present", source, None)
        for iri, match, concept, crop, agent, source in [
            (one, "narrower", "durum", "durum", "slug", "b.txt"),
            (two, "close", "rust", "wheat", "rust", "a.txt"),
            (one, "narrower", "spelt", "spelt", "slug", "c.txt"),
            (one, "exact", "wheat", "wheat", "rust", "a.txt"),
        ]
    ]
    assert ask("agrovoc", *turtle) == rows
    assert ask("agrovoc", *turtle, iri=[NamedNode(two)]) == [rows[1]]


def test_the_shipped_links_answer_a_look_up(seasons):
    links = f"SELECT ?iri {{ <{PH}/pest/doryphore> skos:exactMatch ?iri }}"
    ((iri,),) = seasons.query(links).rows
    assert iri.startswith(AGROVOC)
    found = "exact", BEETLE, "pomme de terre", BEETLE, "present", "i.txt", SEEN
    for written in iri, f" <{iri}> ":
        rows = seasons.query("agrovoc", iri=written).rows
        assert rows == [("2019-07-02", "Occitanie", iri, *found)]
    for other in {"status": "absent"}, {"region": "Bretagne"}, {"from_": 2020}, {"to": 2018}:
        assert seasons.query("agrovoc", iri=iri, **other).rows == []


@pytest.mark.parametrize("text", ["", "c_1", "agrovoc:c_1", "http://a b", "http://a> <http://b"])
def test_what_is_no_iri_is_refused(seasons, text):
    with pytest.raises(kgx.UsageError, match="is not an IRI; write it in full"):
        seasons.query("agrovoc", iri=text)


@pytest.mark.parametrize(
    "name", ["first-report", "threats", "spread", "worst-seasons", "forecast", "evidence"]
)
def test_filters_part_the_corpus(seasons, name):
    """The beetle is the only pest, the only agent of the potato, and all of July 2019."""
    rows = seasons.query(name).rows
    beetle, rust = ([row for row in rows if agent in row] for agent in (BEETLE, RUST))
    assert rust
    assert seasons.query(name, crop="céréales").rows == rust
    assert seasons.query(name, disease="rouille").rows == rust
    assert seasons.query(name, pest=BEETLE).rows == beetle
    assert seasons.query(name, pest=BEETLE, disease=RUST).rows == rows
    assert seasons.query(name, from_="2019-07-02", to="2019-07-02").rows == beetle
    assert seasons.query(name, region=["Occitanie", "Midi-Pyrénées", "Bretagne"]).rows == rows
    assert seasons.query(name, region="Corse").rows == []


def test_bulletins_of_one_name_day_and_region_all_count(profile, tmp_path, write_lines):
    texts = {
        "a/3.txt": SEEN,
        "a/3.md": f"{SEEN} Fin.",
        "b/3.txt": f"{SEEN} {HIGH}",
        "c/3.txt": DENIED,
    }
    for name, words in texts.items():
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        write_lines(path, "BSV Bretagne n°3 du 5 mars 2020", "", "Blé", "", "Rouille jaune", words)
    kgx.build(tmp_path / "in", tmp_path / "graph", profile=profile)
    ask = kgx.Graph(tmp_path / "graph").query
    assert [(row["seen"], row["highRisk"]) for row in ask("threats")] == [(2, 1)]
    assert [(row["seen"], row["bulletins"]) for row in ask("worst-seasons")] == [(2, 3)]
    assert [(row["present"], row["absent"]) for row in ask("spread")] == [(2, 1)]
    assert [row["bulletins"] for row in ask("first-report")] == [2]


def test_lines_of_two_files_are_no_twins(profile, tmp_path, write_lines):
    for name in "ab":
        text = f"BSV Bretagne n°3 du 5 mars 2020\n\nBlé\n\nRouille jaune\n{SEEN} {name}."
        write_lines(tmp_path / f"{name}.jsonl", {"id": 1, "text": text})
    kgx.build(tmp_path.glob("*.jsonl"), tmp_path / "graph", profile=profile)
    (first,) = kgx.Graph(tmp_path / "graph").query("first-report")
    assert (first["bulletins"], first["source"]) == (2, "a.jsonl#1")
