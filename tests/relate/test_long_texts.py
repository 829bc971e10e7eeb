"""Texts so long that a step which took quadratic time would not finish."""

import pytest

from kgx.model import Document, Mark
from kgx.pipeline import extract

SEEN = "COLZA\nDes pucerons sont observés.\n"


def pairs(text, profile, marks=()):
    relations = extract(Document("long", text, marks=marks), profile).relations
    return {(r.type, r.attributes["status"]) for r in relations}


@pytest.mark.parametrize(
    ("unit", "times"),
    [
        ("sur colza des pucerons à Reims (51) risque fort et 3 % de plantes touchées ", 10_000),
        ("puceron ", 100_000),
        ("puceron vert ou noir ou ", 30_000),
        ("COLZA\nPucerons\n", 15_000),
        ("Colza (puceron ", 40_000),
        ("1 ", 200_000),
        ("-", 200_000),
        ("(", 200_000),
        ("A-", 100_000),
        ("a-\n", 100_000),
        ("1", 3_000_000),
        ("a", 3_000_000),
        (" ", 3_000_000),
        ("\u0301\u0323", 100_000),
    ],
    ids=ascii,
)
def test_a_fact_survives_any_repetition(profile, unit, times):
    assert ("crop-pest", "present") in pairs(f"{SEEN}{unit * times} fin", profile)


@pytest.mark.parametrize("kind", ["row", "heading"])
def test_one_mark_may_cover_many_sentences(profile, kind):
    text = SEEN + f"Puceron{' ' * 100}vu. " * 30_000
    marks = (Mark(kind, len(SEEN), len(text), 1),)
    assert pairs(text, profile, marks) == {("crop-pest", "present")}
