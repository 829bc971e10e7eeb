import random
from collections import Counter

import pytest
from pyoxigraph import Store

import kgx
from kgx.explore.explorer import Explorer
from kgx.explore.families import families
from kgx.explore.looks import LOCALES, _locale
from kgx.explore.tallies import Periods, Regions, Weeks
from kgx.profile import Manifest
from kgx.store.answer import Answer

CHOICES = {
    "crop": ["blé", "Céréales", ["colza", "vigne"]],
    "pest": ["puceron", "mouche"],
    "disease": ["rouille", ["mildiou", "septoriose"]],
    "region": ["Bourgogne", "Centre", ["Grand Est", "Occitanie"]],
    "from": [2012, "2015-06"],
    "to": ["2019-05-21", 2022],
    "status": ["any", "absent", ["present", "expected"]],
    "risk": ["any", ["high", "low"]],
}


def draws(count, choices=CHOICES):
    chance = random.Random(0)
    for _ in range(count):
        names = chance.sample(sorted(choices), chance.randint(0, 3))
        yield {name: chance.choice(choices[name]) for name in names}


def test_counts_are_those_of_the_question(examples):
    filled = 0
    for filters in draws(40):
        rows, selection = examples.query("crop", **filters), examples.select(filters)
        sources = {row["source"] for row in rows}
        summary = examples.answer(examples.queries.summary(selection))[0]
        assert (summary["observations"], summary["documents"]) == (len(rows), len(sources)), filters
        listed = examples.answer(examples.queries.observations(selection, False))
        shared = [name for name in rows.columns if name in listed.columns]
        assert len(shared) == 10
        own, other = (Counter(tuple(map(r.get, shared)) for r in a) for a in (listed, rows))
        assert own == other
        years = Counter(day[:4] for day, _ in {(row["date"], row["source"]) for row in rows})
        tallies = Periods(examples, selection, "year").tallies
        assert {year: t.documents for year, t in tallies.items() if t.documents} == years
        assert sum(t.documents for t in Weeks(examples, selection).tallies.values()) == len(sources)
        filled += bool(rows)
    assert filled > 20


@pytest.mark.parametrize("level", ["new", "old"])
def test_a_region_shows_what_a_click_on_it_gives(examples, level):
    for region, tally in Regions(examples, examples.select({}), level).tallies.items():
        rows = examples.query("crop", region=region.label)
        assert tally.documents == len({row["source"] for row in rows}), region.label


def test_the_tables_answer_every_view_as_oxigraph_would(season):
    """One that was left to Oxigraph would take minutes on a large graph."""
    own = [quad for quad in season._index.triples if "/document/" in quad.subject.value]
    named, store = {quad.object for quad in own}, Store()
    above = {
        q.object
        for q in season._index.triples
        if q.subject in named and "broader" in q.predicate.value
    }
    store.extend([*own, *(q for q in season._index.triples if q.subject in named | above)])
    season._index.triples, whole, queries = store, season._index.triples, season.queries
    others = [{"relation": family.name} for family in season.families]
    try:
        for filters in [*others, *draws(25, CHOICES | {"text": ["grêle", "pustules"]})]:
            selection = season.select(filters)
            roles, scale = selection.family.roles, selection.family.attributes
            for sparql in [
                *(queries.summary(selection), queries.by_region(selection, 1)),
                *(queries.by_time(selection, step) for step in ("year", "month", "date")),
                *(queries.by_concept(selection, role) for role in roles),
                queries.combinations(
                    selection, {r: selection.groups(r) for r in roles}, "region", "year", *scale
                ),
                queries.observations(selection, True),
                queries.page(selection, False, range(1, 3)),
            ]:
                found = season._index.columns.ask(sparql, season._prefixes)
                assert found, sparql
                expected = Answer.from_results(season._index.results(sparql, season._prefixes))
                assert Counter(found[1]) == Counter(expected.rows), sparql
    finally:
        season._index.triples = whole


def test_twins_count_once_and_other_namesakes_twice(season):
    summary = season.answer(season.queries.summary(season.select({"disease": "rouille"})))[0]
    assert summary == {"observations": 7, "documents": 6, "undated": 2, "unplaced": 0}
    selection = season.select({"disease": "rouille jaune"})
    assert Periods(season, selection).tallies["2012-06"] == (2, 2, 0, 2, (1, 0, 0, 0))
    seen = season.query("threats", disease="rouille jaune")
    assert sum(row["seen"] for row in seen) == 2
    assert {row["bulletins"] for row in season.query("worst-seasons", to=2012, crop="blé")} == {1}


def test_a_period_says_that_it_misses_undated_documents(season, run):
    ask = "query", "crop", "--graph", season.folder, "--format", "csv"
    assert run(*ask, "--from", "2012")[2] == "the filters may miss 2 documents with no date\n"
    assert run(*ask, "--region", "Corse")[2] == ""


@pytest.mark.parametrize("other", ["a.jsonl", "b.jsonl"])
def test_two_lines_of_one_id_and_day_are_two_documents(other, tiny, tmp_path, write_lines):
    for crop, name in ("Wheat", "a.jsonl"), ("Barley", other):
        (tmp_path / "in" / crop).mkdir(parents=True)
        line = {"id": "1", "date": "2020-01-01", "text": f"{crop}\n\nAn aphid was found."}
        write_lines(tmp_path / "in" / crop / name, line)
    kgx.build(tmp_path / "in", tmp_path / "graph", profile=tiny)
    explorer = Explorer(tmp_path / "graph")
    assert explorer.answer(explorer.queries.summary(explorer.select({})))[0]["documents"] == 2


@pytest.mark.parametrize(("first", "second"), [("kind", "iri"), ("month", "date"), ("on", "file")])
def test_any_name_may_be_a_role(tiny, inputs, tmp_path, first, second):
    text = (tiny / "profile.toml").read_text().replace('"crop"', f'"{first}"')
    text = text.replace("crop =", f"{first} =").replace("agent =", f"{second} =")
    (tiny / "profile.toml").write_text(text)
    kgx.build(inputs, tmp_path / "graph", profile=tiny)
    ((facet, _),) = (family.facets for family in Explorer(tmp_path / "graph").families)
    chart = kgx.plot("parallel", tmp_path / "graph", **{facet.name: "wheat"})
    assert chart.data.rows == [("wheat", "aphid", 1)]


def states(explorer, level=None, **filters):
    tallies = Regions(explorer, explorer.select(filters), level).tallies
    return {region.label: (tally.state, tally.documents) for region, tally in tallies.items()}


def test_found_denied_unreported_and_uncovered_regions_differ(season):
    new, old = (states(season, level, disease="rouille") for level in ("new", "old"))
    assert (len(new), len(old)) == (18, 27)
    assert new["Bourgogne-Franche-Comté"] == ("found", 3)
    assert old["Bourgogne"] == old["Franche-Comté"] == old["Centre-Val de Loire"] == ("found", 1)
    assert new["Bretagne"] == ("absent", 0)
    assert new["Hauts-de-France"] == ("silent", 0)
    assert new["Occitanie"] == ("missing", 0)
    assert states(season, disease="rouille", to=2018)["Bretagne"] == ("missing", 0)
    assert states(season, disease="rouille", risk="high")["Corse"] == ("silent", 0)


def test_a_former_region_is_shown_on_the_former_map(season):
    levels = [
        Regions(season, season.select({"region": r})).level
        for r in ("Alsace", "Grand Est", "Centre")
    ]
    assert levels == ["old", "new", "new"]


def test_every_region_has_an_outline(season):
    assert set(season.atlas.outlines) == set(season.regions)


def test_weeks_are_those_of_iso(season):
    assert Weeks(season, season.select({"crop": "orge"})).tallies[2019, 1].documents == 1


@pytest.mark.parametrize(
    ("kind", "typed", "label"),
    [
        *(("crop", "BLE", "blé"), ("crop", "rapes", "colza"), ("crop", "colsa", "colza")),
        *(
            ("pest", "leptinot", "doryphore"),
            ("disease", "mild pomme", "mildiou de la pomme de terre"),
        ),
        ("region", "ile de f", "Île-de-France"),
    ],
)
def test_completion(season, kind, typed, label):
    assert season.concepts.complete(kind, typed)[0][0].label == label


def test_filters_follow_from_roles():
    def names(profile):
        found = families(Manifest.find(profile).settings)
        return {family.name: [facet.name for facet in family.facets] for family in found}

    assert names("play") == {"speaks-with,speaks-about": ["speaker", "other", "act", "scene"]}
    assert names("plant-health") == {
        "crop-pest,crop-disease": ["crop", "pest", "disease"],
        "crop-stage": ["crop"],
        "crop-beneficial": ["crop", "beneficial"],
        "agent-substance": ["pest", "disease", "substance"],
    }


def test_a_filter_chooses_its_relations(season):
    assert season.select({"beneficial": "coccinelle"}).relations == ("crop-beneficial",)
    with pytest.raises(kgx.UsageError, match="different roles"):
        season.select({"relation": ["crop-pest", "crop-stage"]})
    with pytest.raises(kgx.UsageError, match='did you mean "--crop"'):
        season.select({"crp": "blé"})


def test_every_language_has_every_phrase():
    assert len({frozenset(_locale(language)["phrases"]) for language in LOCALES}) == 1


@pytest.mark.parametrize(
    ("text", "cause"), [("label = 1", "unknown field"), ("outlines = ", "explorer.md describes")]
)
def test_a_faulty_explorer_file_is_named(tiny, inputs, tmp_path, text, cause):
    kgx.build(inputs, tmp_path / "graph", profile=tiny)
    (tiny / "explorer.toml").write_text(text)
    with pytest.raises(kgx.InputError, match=f"explorer.toml: .*{cause}"):
        Explorer(tmp_path / "graph")
