"""Dates, numbers and places, worked out in their context."""

from datetime import date, timedelta

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import kgx
from kgx.lexicon.world import World
from kgx.model import Document
from kgx.pipeline import extract


def of_type(found, *kinds):
    return [mention for mention in found["mentions"] if mention["type"] in kinds]


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("today", "2031-03-14"),
        ("the day before yesterday", "2031-03-12"),
        ("on Friday", "2031-03-14"),
        ("last Friday", "2031-03-07"),
        ("on Saturday", "2031-03-08"),
        ("next Monday", "2031-03-17"),
        ("on Tuesday last week", "2031-03-04"),
        ("three weeks ago", "2031-02"),
        ("twenty days ago", "2031-02-22"),
        ("last month", "2031-02"),
        ("last year", "2030"),
        ("in November", "2030-11"),
        ("last March", "2030-03"),
        ("in October last year", "2030-10"),
        ("on Dec. 30", "2030-12-30"),
        ("on 2nd April", "2031-04-02"),
        ("on Jan. 5, 2029", "2029-01-05"),
        ("on 2031-02-03", "2031-02-03"),
        ("in May 2019", "2019-05"),
        ("on 30 February", None),
    ],
)
def test_a_date_is_resolved_against_the_documents(read, phrase, value):
    assert [m.get("value") for m in of_type(read(f"It came {phrase}."), "time")] == [value]


def test_a_relative_date_stays_open_in_a_document_with_no_date(read):
    found = read("It came on Monday, as in May 2019.", date=None)
    assert [m.get("value") for m in of_type(found, "time")] == [None, "2019-05"]


@seed(8)
@settings(max_examples=60, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.integers(0, 6), st.integers(0, 300))
def test_a_recent_day_is_found_again_from_its_words(animal_health, today, near, far):
    days = today - timedelta(near), today - timedelta(far)
    text = f"It came on {days[0]:%A}. It came on {days[1].day} {days[1]:%B}."
    found = extract(Document("any", text, date=str(today)), animal_health).mentions
    assert [mention.label for mention in found] == list(map(str, days))


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("seven", 7),
        ("twenty-five", 25),
        ("a hundred", 100),
        ("two thousand three hundred and six", 2306),
        ("a dozen", 12),
        ("more than 1.5 million", 1_500_000),
        ("2 lakh", 200_000),
        ("1,20,000", 120_000),
    ],
)
def test_a_number_in_words(read, phrase, value):
    assert [m["value"] for m in of_type(read(f"Vets saw {phrase} hens."), "count")] == [value]


@seed(8)
@settings(max_examples=60, deadline=None)
@given(st.integers(0, 10**9), st.sampled_from(["", ",", " ", ".", "\u202f"]))
def test_a_number_in_digits(animal_health, number, separator):
    text = "Vets saw {} hens.".format(f"{number:,}".replace(",", separator))
    assert extract(Document("any", text), animal_health).mentions[0].value("value") == number


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("It was seen in Paris.", ["Paris FR"]),
        ("It was seen in Paris, Texas.", ["Paris US", "Texas US"]),
        ("It was seen in Georgia, near Tbilisi.", ["Georgia GE", "Tbilisi GE"]),
        ("Alabama and Georgia saw it.", ["Alabama US", "Georgia US"]),
        ("It reached Punjab, Pakistan.", ["Punjab PK", "Pakistan PK"]),
        ("It reached Punjab, India.", ["Punjab IN", "India IN"]),
        ("It is in Ostfold and in Østfold.", ["Østfold NO", "Østfold NO"]),
        ("Us farmers read in the US.", ["United States US"]),
        ("Neil Anderson of Montana spoke. Jefferson said so.", ["Montana US"]),
        ("Reading about a turkey farm is no fun.", []),
    ],
)
def test_a_place_is_chosen_by_its_context(read, text, places):
    found = of_type(read(text), "place", "country")
    assert [f"{m['label']} {m['country']}" for m in found] == places


def test_a_place_has_its_coordinates_and_iri(read):
    (place,) = of_type(read("It was seen in Nairobi city."), "place")
    assert place["iri"] == f"https://sws.geonames.org/{place['code']}/"
    assert (round(place["latitude"]), round(place["longitude"])) == (-1, 37)


def test_a_wrong_row_of_a_gazetteer_is_named(animal_health, tmp_path):
    rows = "@country\tXX\tAtlantis\t1\t0\t0\n\tFarm\t2\ttown\tFR\t\tnorth\t2\t1\n"
    (path := tmp_path / "own.tsv").write_text(rows)
    with pytest.raises(kgx.ProfileError, match=r'(?s):1: unknown country "Atlantis".*:2: expected'):
        World([path], animal_health.dictionaries["country"])
