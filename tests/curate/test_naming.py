"""Invented sentences, read with the shipped English cues and a few entries."""

from pathlib import Path

import pytest

from kgx.curate import suggest

CUES = Path(__file__).parents[2] / "dictionaries" / "animal-health" / "grammars" / "naming.txt"
PROFILE = """
name = "vet"
grammars = ["naming.txt"]
[language]
endings = [["s", ""]]
linking = "a an the and or of in on to by with as that which"
[types]
disease = { dictionary = "diseases.txt", latin = "cause" }
species = { dictionary = "species.txt" }
[structure]
subjects = "species"
topics = ["disease"]
naming-cues = "naming-cue"
"""


@pytest.fixture
def read(tmp_path):
    files = {
        "profile.toml": PROFILE,
        "naming.txt": CUES.read_text(encoding="utf-8"),
        "diseases.txt": "grey cough:L:Tussia grisea@la:\nhoof rot:L:HR:\n",
        "species.txt": "goat:L:\nyak:L:\n",
    }

    def suggestions(text, **others):
        for name, content in (files | others | {"note.txt": text}).items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        found = suggest(tmp_path / "note.txt", profile=tmp_path)
        assert all(s.term in s.example for s in found)
        return [(s.term, s.reason, s.near) for s in found]

    return suggestions


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Grey cough, also known as barn wheeze, is back.", ["barn wheeze"]),
        ("Two died of barn wheeze, also called grey cough.", ["barn wheeze"]),
        ('Grey cough (GC), locally called "goat flu", is back.', ["GC", "goat flu"]),
        ("Grey cough, also known as wheeze or husk, is back.", ["husk", "wheeze"]),
        ("Two died of barn wheeze, or grey cough, in May.", ["barn wheeze"]),
        ("Two died of GC (grey cough) in May.", ["GC"]),
        ("The grey cough virus (GCV-2) is back.", ["GCV-2"]),
        ("Grey cough (Miller's disease) is back.", ["Miller's disease"]),
        ("Grey cough is back. The disease, also called husk, is rare.", ["husk"]),
        ("Grey cough, also known as nose-and-lung fever, is back.", ["nose-and-lung fever"]),
    ],
)
def test_a_synonym_is_proposed(read, text, terms):
    assert read(text) == [(term, "synonym", "grey cough") for term in terms]


@pytest.mark.parametrize(
    ("text", "term", "near"),
    [
        ("Hoof rot is caused by the bacterium Ungula putris.", "Ungula putris", "hoof rot"),
        ("Hoof rot is a slow disease of yaks caused by a podovirus.", "podovirus", "hoof rot"),
        ("Hoof rot is back. The disease is caused by marsh virus.", "marsh virus", "hoof rot"),
        ("They grew Ungula putris, which causes hoof rot.", "Ungula putris", "hoof rot"),
        ("Ungula putris, the causative agent of HR, likes mud.", "Ungula putris", "hoof rot"),
        ("Red eye is caused by Tussia grisea.", "Red eye", "grey cough"),
        ("They grew Tussia grisea, which causes red eye in yaks.", "red eye", "grey cough"),
    ],
)
def test_a_cause_or_its_effect_is_proposed(read, text, term, near):
    assert read(text) == [(term, "cause", near)]


@pytest.mark.parametrize(
    "text",
    [
        "Hoof rot (HR) is back.",
        "Hoof rot is caused by a virus.",
        "Hoof rot is caused by the bite of a fly.",
        "Farmers count the bills caused by hoof rot.",
        "They fear hoof rot, which causes sore feet.",
        "They fear hoof rot (Reuters).",
        "They fear hoof rot (WHO).",
        "They keep hens, goats, or geese.",
        "They fear hoof rot or drought.",
        "They saw a goat called Betty.",
        "They fear hoof rot. Also known as a poet, the vet left.",
        "Barn wheeze, also known as goat flu, is back.",
        "Also known as",
        ") also known as hoof rot",
        "Hoof rot, also known as",
    ],
)
def test_other_uses_of_the_cues_propose_nothing(read, text):
    assert read(text) == []


def test_the_cues_are_those_of_the_profile(read):
    cues = {"naming.txt": "naming-cue = , auch -> synonym\n"}
    text = "Hoof rot, auch Moderhinke. Grey cough, also known as husk."
    assert read(text, **cues) == [("Moderhinke", "synonym", "hoof rot")]


def test_a_stated_cause_outranks_the_look_of_a_latin_name(read):
    assert read("Hoof rot is caused by Tussia nigra.") == [("Tussia nigra", "cause", "hoof rot")]


def test_a_word_of_the_grammars_is_no_latin_epithet(read):
    text = "They met in Brod (Lipova region)."
    assert read(text) == [("Lipova region", "latin", "")]
    assert read(text, **{"naming.txt": "naming-cue = region -> ignore\n"}) == []
