"""Outbreaks across documents: links, questions and maps."""

import random

import pytest
from pyoxigraph import RdfFormat, parse

import kgx
from kgx.explore.explorer import Explorer
from kgx.explore.states import Months

FIRST = "Bird flu was confirmed in a flock of 4,130 ducks in Yunlin County, Taiwan."


@pytest.fixture
def built(animal_health, tmp_path, write_lines):
    """Build texts, each with its day of March 2031."""

    def build(*texts, name="graph"):
        lines = [{"id": t, "date": f"2031-03-{day:02}", "text": t} for day, t in texts]
        kgx.build(
            write_lines(tmp_path / "news.jsonl", *lines), tmp_path / name, profile=animal_health
        )
        return kgx.Graph(tmp_path / name)

    return build


@pytest.mark.parametrize(
    ("day", "text", "reports"),
    [
        (3, "Vets in Yunlin County confirmed H5N2 in poultry and culled 4,130 birds.", [2]),
        (1, "Taiwan has confirmed avian influenza in ducks.", [2]),
        (4, "Taiwan confirmed bird flu on a farm with 4,130 ducks.", [2]),
        (28, "Bird flu was confirmed in ducks in Yunlin County, Taiwan.", [1, 1]),
        (2, "Bird flu was confirmed in ducks in Pingtung County, Taiwan.", [1, 1]),
        (2, "Bird flu was confirmed in a flock of 900 ducks in Yunlin County, Taiwan.", [1, 1]),
        (2, "Bird flu was confirmed in chickens in Yunlin County, Taiwan.", [1, 1]),
        (25, "The bird flu outbreak in Yunlin County, Taiwan, has now killed 900 ducks.", [2]),
        (9, "Bird flu was confirmed on a second duck farm in Yunlin County, Taiwan.", [1, 1]),
        (2, "Bird flu was confirmed in ducks in the city of Taipei, Taiwan.", [1, 1]),
        (2, "Newcastle disease was confirmed in ducks in Yunlin County, Taiwan.", [1, 1]),
        (2, "Bird flu was confirmed in a flock of 4,130 ducks in Japan.", [1, 1]),
    ],
)
def test_only_reports_of_one_outbreak_are_linked(built, day, text, reports):
    assert [row["reports"] for row in built((1, FIRST), (day, text)).query("outbreaks")] == reports


def test_undated_reports_with_one_place_and_count_are_linked(animal_health, tmp_path, write_lines):
    told = "Bluetongue was confirmed in sheep near Utrecht, Netherlands. 8 sheep died."
    lines = [{"id": "a", "text": told}, {"id": "b", "text": f"{told} Farmers are worried."}]
    kgx.build(write_lines(tmp_path / "news.jsonl", *lines), tmp_path / "g", profile=animal_health)
    assert [row["dead"] for row in kgx.Graph(tmp_path / "g").query("sir")] == [8]


def test_a_free_country_clears_its_places_from_the_map(built):
    graph = built(
        (2, "Foot-and-mouth disease was confirmed in buffalo in Brandenburg, Germany."),
        (30, "Germany was declared free of foot-and-mouth disease today."),
    )
    (panel,) = kgx.plot("map", graph.folder).spec["concat"]
    assert [point["state"] for point in panel["layer"][1]["data"]["values"]] == ["recovered"]


def test_a_growing_count_is_not_added_up(built):
    told = "Anthrax has killed {} cattle in Narok County, Kenya."
    graph = built((1, told.format(12)), (6, told.format(30)), (11, told.format(41)))
    (row,) = graph.query("sir")
    assert (row["outbreaks"], row["dead"], row["deadKnown"], row["infected"]) == (1, 41, 1, None)


def test_links_follow_each_change_as_a_clean_build_makes_them(built, triples):
    chance, places = random.Random(8), ["Yunlin", "Pingtung", "Changhua"]
    told = "Bird flu has killed {} ducks in {} County, Taiwan."
    pool = [(day, told.format(day + 30, chance.choice(places))) for day in range(1, 29, 2)]
    for turn in range(4):
        chosen = chance.sample(pool, 12)
        graph, clean = built(*chosen), built(*chosen, name=f"clean{turn}")
        assert triples(graph.folder) == triples(clean.folder)
        for question in "outbreaks", "reports":
            assert graph.query(question, species="duck") == clean.query(question, species="duck")
        assert sum(row["reports"] for row in graph.query("outbreaks")) == 12


def test_a_removed_report_leaves_its_outbreak(built, run):
    other = "Vets in Yunlin County confirmed H5N2 in poultry and culled 4,130 birds."
    graph = built((1, FIRST), (3, other))
    assert run("remove", other, "--graph", graph.folder)[0] == 0
    rows = kgx.Graph(graph.folder).query("outbreaks")
    assert [(row["reports"], row["culled"]) for row in rows] == [(1, None)]


def test_extract_writes_the_triples_of_a_build(outbreaks_graph, run, triples, pytestconfig):
    news = pytestconfig.rootpath / "examples" / "outbreaks"
    out = run("extract", news, "--profile", "animal-health", "--format", "turtle")[1]
    assert {quad.triple for quad in parse(out, RdfFormat.TURTLE)} == triples(outbreaks_graph.folder)


def test_the_graph_is_valid(outbreaks_graph, run):
    status, out, _ = run("validate", "--graph", outbreaks_graph.folder)
    assert (status, "failed" in out) == (0, False), out


def test_outbreaks_by_disease_country_and_period(outbreaks_graph):
    rows = outbreaks_graph.query("outbreaks", disease="FMD", country="Europe", to="2031-03")
    assert [(r["day"], r["places"], r["culled"], r["reports"]) for r in rows] == [
        ("2031-02-18", "Northumberland", 527, 2),
        ("2031-03-10", "Cumbria; Devon", 250, 1),
    ]


def test_the_table_for_modellers(outbreaks_graph):
    (row,) = outbreaks_graph.query("sir", species="equid")
    assert [row[name] for name in ("susceptible", "infected", "recovered", "dead")] == [
        48,
        19,
        14,
        1,
    ]


def test_the_last_status_of_a_place_in_a_month(built):
    graph = built(
        (2, "Cumbria is at risk of foot-and-mouth disease, Britain says."),
        (9, "Foot-and-mouth disease was confirmed in sheep in Cumbria, Britain."),
        (30, "Britain declared Cumbria free of foot-and-mouth disease."),
    )
    rows = graph.query("status")
    assert [(r["place"], r["state"], r["day"]) for r in rows] == [
        ("Cumbria", "recovered", "2031-03-30")
    ]


FILTERS = {"species": "ruminant"}, {"country": "Europe", "from_": "2031-03", "to": "2031-05"}, {}


@pytest.mark.parametrize("filters", FILTERS)
def test_the_tables_answer_every_question_and_view_as_oxigraph_does(outbreaks_graph, filters):
    explorer, asked = Explorer(outbreaks_graph.folder), []
    ask = explorer._ask
    explorer._ask = lambda sparql: asked.append(sparql) or ask(sparql)
    for name in explorer.questions:
        explorer.query(name, **filters)
    explorer._ask = ask
    selection, queries = explorer.select(filters), explorer.queries
    asked += [queries.summary(selection), queries.by_time(selection, "month")]
    asked += [queries.by_concept(selection, "country"), queries.observations(selection, True)]
    for sparql in [*asked, Months(explorer, selection).sparql]:
        _, rows = explorer._index.columns.ask(sparql, explorer._prefixes)
        assert rows
        assert sorted(rows, key=repr) == sorted(ask(f"BASE <x:> {sparql}").rows, key=repr)


@pytest.mark.parametrize("filters", FILTERS)
def test_the_map_shows_the_answer_to_status(outbreaks_graph, filters):
    chart = kgx.plot("map", outbreaks_graph.folder, **filters)
    rows = outbreaks_graph.query("status", **filters)
    assert list(chart.data) == [{name: row[name] for name in chart.data.columns} for row in rows]
    assert len(chart.spec["concat"]) == len({row["month"] for row in rows})


@pytest.mark.parametrize("kind", ["map", "timeline", "calendar", "parallel", "proportions", "venn"])
def test_each_chart_is_drawn(outbreaks_graph, run, tmp_path, kind):
    assert run("plot", kind, "--graph", outbreaks_graph.folder, "-o", "chart.svg")[0] == 0
    assert "<svg" in (tmp_path / "chart.svg").read_text("utf-8")


def test_a_timeline_counts_by_the_day_of_the_outbreak(outbreaks_graph):
    rows = kgx.plot("timeline", outbreaks_graph.folder, disease="ASF").data
    assert [row["month"] for row in rows if row["documents"]] == ["2031-02"]


def test_explain_says_why_a_disease_is_no_outbreak(run, tmp_path):
    (tmp_path / "old.txt").write_text("Date: 4 March 2031\n\nRabies was found in foxes in 2008.")
    assert (
        "its clause is about the past" in run("explain", "old.txt", "--profile", "animal-health")[1]
    )
