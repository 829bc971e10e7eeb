import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import kgx
from kgx.profile import Manifest

PROFILE = """
name = "notes"
grammars = "grammar.txt"
[types]
crop = { dictionary = "crops.txt" }
pest = { dictionary = "pests.txt" }
count = { pattern = "count" }
[structure]
status-cues = "cue"
openings = "opening"
[relations.crop-pest]
roles = { crop = "crop", agent = "pest" }
details = { count = "count" }
"""
GRAMMAR = """
attack = on | eats
count = <integer> %
cue = seen -> seen
cue = no -> negation
cue = but -> break
opening = advert -> skip-sentence
"""


def load(folder, method):
    (folder / "profile.toml").write_text(PROFILE + method)
    (folder / "grammar.txt").write_text(GRAMMAR)
    (folder / "crops.txt").write_text("wheat:L:\nbarley:L:\n")
    (folder / "pests.txt").write_text("aphid:L:\nslug:L:\n")
    return kgx.Profile.load(folder)


def pairs(text, profile):
    relations = kgx.extract_text(text, profile=profile).relations
    return {f"{r.roles['crop'][0].label} {r.roles['agent'][0].label}": r for r in relations}


TEXT = "An aphid, on wheat. Then a slug.\n\nBarley grows. Advert: barley slug pellets."


@pytest.mark.parametrize(
    ("method", "found"),
    [
        ('method = "unit"\nwithin = "sentence"', {"wheat aphid"}),
        ('method = "unit"', {"wheat aphid", "wheat slug"}),
        (
            'method = "unit"\nwithin = "document"',
            {"wheat aphid", "wheat slug", "barley aphid", "barley slug"},
        ),
        ('method = "window"\nleft = 2\nright = 2', {"wheat aphid", "barley slug"}),
        ('method = "window"\nleft = 0\nright = 3', {"wheat slug"}),
        ('method = "window"\nleft = 9\nnearest = true', {"wheat aphid", "barley slug"}),
        ('method = "marker"\nmarkers = "attack"', {"wheat aphid"}),
        ('method = "marker"\nmarkers = "attack"\nleft = 9', {"wheat aphid", "barley aphid"}),
    ],
)
def test_each_method_has_its_reach(tmp_path, method, found):
    assert set(pairs(TEXT, load(tmp_path, method))) == found


def test_the_clause_gives_the_status_and_the_details(tmp_path):
    text = "On wheat no aphid was seen but a slug was seen, 5 % of them."
    found = pairs(text, load(tmp_path, 'method = "unit"'))
    aphid, slug = found["wheat aphid"], found["wheat slug"]
    assert (aphid.attributes["status"], aphid.roles["count"]) == ("absent", ())
    assert (slug.attributes["status"], slug.roles["count"][0].text) == ("present", "5 %")
    assert (slug.evidence[0].rule, slug.evidence[0].quote) == ("unit", text)


def test_an_endless_sentence_keeps_one_finding_a_pair(tmp_path):
    found = pairs("wheat aphid 5 % " * 5000, load(tmp_path, 'method = "unit"'))
    assert [len(r.roles["agent"]) for r in found.values()] == [1]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ('method = "window"', 'needs "left" or "right"'),
        ('method = "window"\nleft = -1', "left: expected `int` >= 0"),
        ('method = "marker"', 'needs "markers"'),
        ('method = "marker"\nmarkers = "atack"', 'did you mean "attack"'),
        ('method = "unit"\nwithin = "paragraf"', 'did you mean "paragraph"'),
        ('method = "unit"\ntitles = ["crops"]', 'did you mean "crop"'),
        ("left = 0", '"left" does not apply to the method "structure"'),
    ],
)
def test_wrong_settings_are_named(tmp_path, method, message):
    with pytest.raises(kgx.ProfileError, match=message):
        load(tmp_path, method)


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return load(tmp_path_factory.mktemp("notes"), 'method = "unit"').manifest


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.lists(st.sampled_from(["wheat", "barley", "aphid", "slug", "on", "the"]), max_size=14),
    st.integers(0, 6),
    st.integers(0, 6),
    st.sampled_from([None, "attack"]),
)
def test_the_sweep_agrees_with_trying_every_pair(manifest, words, left, right, markers):
    kind = manifest.settings.relations["crop-pest"]
    kind = replace(kind, method="window", left=left, right=right, markers=markers)
    changed = replace(manifest.settings, relations={"crop-pest": kind})
    profile = kgx.Profile(Manifest(manifest.reference, manifest.path, changed))
    assert set(pairs(" ".join(words), profile)) == {
        f"{crop} {pest}"
        for i, crop in enumerate(words)
        for j, pest in enumerate(words)
        if crop in ("wheat", "barley") and pest in ("aphid", "slug") and -left <= j - i <= right
        if not markers or "on" in words[min(i, j) : max(i, j)]
    }
