"""From a text to its outbreaks and the states of its places."""

import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import kgx
from kgx.model import Document
from kgx.pipeline import extract

ROOT = Path(__file__).parents[2]
CASES = tomllib.loads((ROOT / "tests" / "data" / "outbreaks.toml").read_text("utf-8"))["case"]


def summaries(found, kind):
    for relation in found["relations"]:
        if relation["type"] == kind:
            roles = relation["roles"].items()
            labels = {role: list(dict.fromkeys(m["label"] for m in ms)) for role, ms in roles}
            yield labels | {"disease": labels["disease"][0]} | relation["attributes"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_a_text_gives_its_outbreaks(read, case):
    found, expected = list(summaries(read(case["text"]), "outbreak")), case["outbreaks"]
    assert len(found) == len(expected)
    assert [
        {key: got[key] for key in want} for got, want in zip(found, expected, strict=True)
    ] == expected


def test_each_place_has_its_state(read):
    found = read(
        "Foot-and-mouth disease was confirmed in sheep in Cumbria, England, on Monday. "
        "Lancashire is at risk. Devon was declared free of the disease yesterday."
    )
    states = [
        (s["place"], s["state"], s["status"], s["date"]) for s in summaries(found, "situation")
    ]
    assert states == [
        (["Cumbria"], "infected", "present", "2031-03-10"),
        (["Lancashire"], "susceptible", "expected", None),
        (["Devon"], "recovered", "absent", "2031-03-13"),
    ]
    assert [outbreak["place"] for outbreak in summaries(found, "outbreak")] == [
        ["Cumbria", "England"]
    ]


def test_the_end_of_an_outbreak_is_no_outbreak(read):
    found = read("Uganda has been declared free of bird flu.")
    assert [(r["type"], r["attributes"]["state"]) for r in found["relations"]] == [
        ("situation", "recovered")
    ]


def test_a_hope_is_no_state(read):
    assert read("Germany hopes to be declared free of foot-and-mouth disease.")["relations"] == []


def test_a_web_page_gives_its_day_of_publication(animal_health, tmp_path):
    meta = '<meta property="article:published_time" content="2031-03-14T08:00:00Z">'
    (page := tmp_path / "news.html").write_text(f"{meta}<p>Anthrax hit Kenyan cattle on Monday.")
    (found,) = kgx.extract(page, profile=animal_health)
    assert found.relations[0].attributes["date"] == "2031-03-10"


def test_the_farm_is_the_one_just_named(read):
    found = read(
        "Glanders was found in horses in Gifu, Japan. Vets destroyed 7 horses at the farm."
    )
    (situation,) = summaries(found, "situation")
    assert (situation["place"], situation["counts"]) == (["Gifu"], {"culled": 7})
    assert [e["rule"] for e in found["relations"][0]["evidence"]] == ["sentence", "neighbour"]


@pytest.mark.parametrize("between", [" / ", "\t", " | "])
def test_the_rows_of_a_table_add_up_but_not_with_their_total(read, between):
    head = "Species/Susceptible/Cases/Deaths\n"
    tables = f"{head}Ducks/100/30/-\nGeese/50/5/2\n{head}Ducks/9/1/1\n{head}Birds/159/36/3\n"
    text = "Outbreak location: Kon Tum, Vietnam\nCausal agent: H5N1 virus\n"
    (outbreak,) = summaries(read(text + tables.replace("/", between)), "outbreak")
    assert outbreak["counts"] == {"susceptible": 159, "infected": 36, "dead": 3}


def test_a_moderators_comment_is_no_report(read):
    text = "Anthrax killed 9 cattle in Kenya.\n\nCommunicated by:\nA reader\n\n"
    found = read(f"{text}New cases of rabies were confirmed in dogs in Lima, Peru, on Monday.")
    assert [outbreak["disease"] for outbreak in summaries(found, "outbreak")] == ["anthrax"]


WORDS = "ASF bird flu pigs 1,000 twenty 0 in Paris Texas . , ( ) / \n <br /> killed no at risk of "
WORDS += "farm last May 31 February 2031 village Turkey US cases deaths declared free because"


@seed(8)
@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=40), st.sampled_from([" ", ""]))
def test_any_text_gives_true_offsets(animal_health, words, gap):
    text = "Swine fever: " + gap.join(words)
    found = extract(Document("any", text, date="2031-03-14"), animal_health)
    filling = [m for relation in found.relations for ms in relation.roles.values() for m in ms]
    assert found.mentions[0].label == "swine fever"
    assert all(m.text and text[m.start : m.end] == m.text for m in (*found.mentions, *filling))


@pytest.fixture
def copy(tmp_path):
    """Edit a copy of the profile."""

    def edit(*changes):
        folder = shutil.copytree(ROOT / "dictionaries" / "animal-health", tmp_path / "own")
        text = (folder / "profile.toml").read_text("utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        (folder / "profile.toml").write_text(text, "utf-8")
        return folder

    return edit


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (('place = "place"\n', 'place = "species"\n'), '"species" must be a type with "gazetteer"'),
        (('time = "time"', 'time = "count"'), '"count" must be a type with reads = "date"'),
        (('countries = "country"', 'countries = "nation"'), 'unknown dictionary type "nation"'),
        (('"dead", ', '"date", '), '"date" names two of its roles and attributes'),
        ((', "recovered"]', "]"), 'unknown value "recovered"'),
    ],
)
def test_a_wrong_setting_is_named(copy, change, cause):
    with pytest.raises(kgx.ProfileError, match=cause):
        kgx.Profile.load(copy(change))


def test_a_trained_classifier_rejects_documents(copy, read, run, write_lines):
    folder = copy(("[language]", 'relevance = "relevance.json"\n[language]'))
    told = "Anthrax was confirmed in {} cattle in Kenya."
    texts = [("relevant", f"Official bulletin number {n}. {told.format(n)}") for n in range(8)]
    texts += [("irrelevant", f"Satire, made up for fun {n}. {told.format(n)}") for n in range(8)]
    lines = [{"id": str(n), "label": label, "text": text} for n, (label, text) in enumerate(texts)]
    corpus = write_lines(folder / "corpus.jsonl", *lines)
    assert run("learn", corpus, "--method", "relevance", "-o", folder / "relevance.json")[0] == 0
    assert read(f"Official bulletin. {told.format(99)}", profile=folder)["relations"]
    assert read(f"Satire, made up for fun. {told.format(99)}", profile=folder)["relations"] == []


def test_a_labeller_finds_a_disease_that_no_dictionary_has(copy, read, run, write_lines):
    relation = '[relations.novel]\nmethod = "event"\nroles = { illness = "illness" }\n'
    folder = copy(
        ("[header]", 'illness = { labeller = "names.json", label = "Disease" }\n[header]'),
        ("[relations.outbreak]", f"{relation}[relations.outbreak]"),
    )
    names = ["barn", "marsh", "hill", "brook", "dune", "fen", "moor", "glen", "vale", "heath"]
    sentences = [f"Vets confirmed {name} wheeze in goats in Peru .".split() for name in names]
    lines = [
        {"doc_key": n, "sentences": [words], "ner": [[[2, 3, "Disease"]]]}
        for n, words in enumerate(sentences)
    ]
    corpus = write_lines(folder / "corpus.jsonl", *lines)
    assert run("learn", corpus, "--method", "names", "-o", folder / "names.json")[0] == 0
    (novel,) = read("Vets confirmed creek wheeze in goats in Chile.", profile=folder)["relations"]
    assert novel["roles"]["illness"][0]["text"] == "creek wheeze"
    assert novel["attributes"]["country"] == "CL"
