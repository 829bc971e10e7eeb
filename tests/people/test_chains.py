"""Chains, attributes and ties within one document. All the people are invented."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgx


def facts(extraction):
    return {
        (r.roles["person"][0].label, r.type): r.attributes.get("value") or r.roles["other"][0].label
        for r in extraction.relations
        if r.type != "chain"
    }


def chains(text, people):
    relations = kgx.extract_text(text, profile=people).relations
    return [[m.text for m in r.roles["person"]] for r in relations if r.type == "chain"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Anna Wexley spoke. Wexley said she agreed.", [["Anna Wexley", "Wexley", "she"]]),
        (
            "Mr. Paul Wexley met Mrs. Anna Wexley. She smiled and he left.",
            [["Paul Wexley", "he"], ["Anna Wexley", "She"]],
        ),
        ("Han Mi-sun (born 2 May 1990) is an actress.", [["Han Mi-sun"]]),
        ("The Paul Wexley Foundation is in San Marco.", []),
    ],
)
def test_chains(text, expected, people):
    assert chains(text, people) == expected


def test_a_pronoun_after_and_is_of_the_name_before_it(people):
    text = "Paul Wexley is a painter. He drew Adam Tolliver (1801-1870) and his wife."
    assert chains(text, people) == [["Paul Wexley", "He"], ["Adam Tolliver", "his"]]


@pytest.mark.parametrize(
    "life",
    [
        "(3 May 1901 – 9 June 1980) was a French painter. She was born in Rouen.",
        "(Rouen, May 3, 1901 – Lille, June 9, 1980) was a French painter. She drew ships.",
    ],
)
def test_the_six_attributes_with_evidence(life, people):
    extraction = kgx.extract_text(text := f"Anna Wexley {life}", profile=people)
    assert {kind: value for (_, kind), value in facts(extraction).items()} == {
        "birth-date": "1901-05-03",
        "death-date": "1980-06-09",
        "birth-place": "Rouen",
        "nationality": "French",
        "occupation": "painter",
        "gender": "female",
    }
    for relation in (r for r in extraction.relations if r.type != "chain"):
        assert 0.4 <= relation.attributes["confidence"] <= 1
        assert text[relation.evidence[0].start : relation.evidence[0].end].endswith(".")


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("Mary Wexley is a painter.", None),
        ("Mary Wexley is a painter. He drew ships.", "male"),
        ("Mrs. John Wexley is a painter.", "female"),
    ],
)
def test_gender_never_comes_from_a_first_name(text, gender, people):
    found = facts(kgx.extract_text(text, profile=people))
    assert {kind: value for (_, kind), value in found.items()}.get("gender") == gender


def test_a_tie_is_found_through_a_pronoun(people):
    text = "Anna Wexley is a painter. She is the daughter of Paul Tolliver."
    assert facts(kgx.extract_text(text, profile=people))["Anna Wexley", "parent"] == "Paul Tolliver"


def test_supplied_chains(people, tmp_path, write_lines):
    record = {
        "id": "a",
        "text": "Zork was born in 1950. She sings.",
        "chains": [[[0, 4], [23, 26]]],
    }
    (extraction,) = kgx.extract(write_lines(tmp_path / "a.jsonl", record), profile=people)
    assert facts(extraction) == {("Zork", "birth-date"): "1950", ("Zork", "gender"): "female"}


@pytest.mark.parametrize("chains", [[[[0, 99]]], [[0, 4]], "Zork", [[[4, 0]]], [[[0.5, 4]]]])
def test_bad_chains_name_their_line(chains, people, tmp_path, write_lines):
    file = write_lines(tmp_path / "a.jsonl", {"id": "a", "text": "Zork sings.", "chains": chains})
    with pytest.raises(kgx.InputError, match=r'a\.jsonl.*1.*"chains"'):
        list(kgx.extract(file, profile=people))


WORDS = 'Anna Wexley Mr. J. Jr she his and born in ( ) 1950 , . van -sun " painter French wife É'


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*WORDS.split(), "\n", "\n\n"]), max_size=25), st.sampled_from(" -")
)
def test_mentions_of_persons_keep_their_offsets_and_never_overlap(people, words, gap):
    text = f"{gap.join(words)} end"
    found = [m for m in kgx.extract_text(text, profile=people).mentions if m.type == "person"]
    assert all(text[m.start : m.end].split() == m.text.split() for m in found)
    spans = sorted((m.start, m.end) for m in found)
    assert all(one[1] <= other[0] for one, other in pairwise(spans))


@pytest.mark.parametrize(
    "text",
    [
        "Victor Lang is a Swiss banker. His son was born in 1990. His late wife died in 2015.",
        "Victor Lang spoke. Lang's mother died on 4 April 2018.",
        "Victor Lang married Sarah Collins in 1980.",
        "Prime Minister Victor Lang visited Paris on 3 May 2019.",
        "Victor Lang graduated from Yale in 1988 and founded a company in 1995.",
        "Victor Lang joined the company in 2012.",
        "Victor Lang is an engineer. Frank Miller was born in 1944. He died in 2003.",
        "Victor Lang was not born in Chicago.",
        "Victor Lang was born on 31 April 1950.",
    ],
)
def test_no_birth_or_death_that_the_text_does_not_give(text, people):
    own = {kind for name, kind in facts(kgx.extract_text(text, profile=people)) if "Lang" in name}
    assert not own & {"birth-date", "death-date", "birth-place"}


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("Alan Reed is tall. His wife Susan Reed is a chef. He is an accountant.", "occupation",
         {"Alan Reed": "accountant", "Susan Reed": "chef"}),
        ("Margaret Ellison, the Scottish novelist, died on Monday.", "occupation",
         {"Margaret Ellison": "novelist"}),
        ("Frank Miller was born on Sept. 5, 1944 in St. Louis, Missouri.", "birth-place",
         {"Frank Miller": "St. Louis"}),
        ("Anna Wexley sang. Her son Robin Wexley did not.", "gender",
         {"Anna Wexley": "female", "Robin Wexley": "male"}),
        ("They met at Martin Luther King Boulevard.", "gender", {}),
    ],
)  # fmt: skip
def test_a_value_goes_to_its_own_person(text, kind, expected, people):
    found = facts(kgx.extract_text(text, profile=people))
    assert {name: value for (name, own), value in found.items() if own == kind} == expected


def test_a_denied_tie_is_absent(people):
    text = "Jane Cole denied that she is the sister of Mark Cole."
    relations = kgx.extract_text(text, profile=people).relations
    assert [r.attributes["status"] for r in relations if r.type == "sibling"] == ["absent"]


@pytest.mark.parametrize("text", ["Port Ellery is a village.", "Quillon is an album of songs."])
def test_what_is_something_else_is_no_person(text, people):
    assert chains(text, people) == []
