import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgx
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import Language
from kgx.lexicon.lexicon import Lexicon
from kgx.model import Concept, Document

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)

FILES = {
    "profile.toml": """
        name = "tiny"
        grammars = "grammar.txt"
        ignore = "not-names.txt"
        [language]
        code = "fr"
        endings = [["s", ""], ["x", ""]]
        invariable = "maïs"
        accented = "rouillé rouillés"
        ordinary = "mais"
        linking = "de du la"
        [types]
        thing = { dictionary = "things.txt" }
        place = { dictionary = "places.txt", proper = true }
        share = { pattern = "share" }
        [structure]
        subjects = "thing"
        [relations.thing-share]
        roles = { thing = "thing", share = "share" }
    """,
    "things.txt": """
        blé:N:froment:Triticum aestivum@la:wheat@en:blé dur:blé d'hiver:
        blé dur:L:
        blé d'hiver:L:
        maïs:L:
        pomme:L:
        pomme de terre:L:
        chou-fleur:L:
        poireau:L:
        œillet:L:
        trèfle:L:
        rouille:L:
        avoine:L:
        пшеница:L:
        σιτάρι:L:
        小麦:L:
        قمح:L:
    """,
    "places.txt": "Centre:L:",
    "not-names.txt": "folle avoine:",
    "grammar.txt": "share = <integer> % (de <word>)?",
}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return kgx.Profile.load(folder)


def found(profile, text):
    return [(m.label, m.text) for m in kgx.extract_text(text, profile=profile).mentions]


@pytest.mark.parametrize(
    ("spelling", "label"),
    [
        *((spelling, "blé") for spelling in ("BLÉ", "Blés", "BLES", "ble\u0301", "froments")),
        ("Triticum aestivum", "blé"),
        ("T. aestivum", "blé"),
        ("blés durs", "blé dur"),
        ("blé d’hiver", "blé d'hiver"),
        ("BLÉ\nD'HIVER", "blé d'hiver"),
        ("maïs", "maïs"),
        ("poireaux", "poireau"),
        ("choux fleurs", "chou-fleur"),
        ("chou-\nfleur", "chou-fleur"),
        ("pommes de\nterre", "pomme de terre"),
        ("pomme \r\n  de terre", "pomme de terre"),
        ("pomme\xa0de\x07terre", "pomme de terre"),
        ("pomme(cid:160)de(cid:160)terre", "pomme de terre"),
        ("poi-\nreau", "poireau"),
        ("POI-\r\nREAU", "poireau"),
        ("poi\xadreau", "poireau"),
        ("poi\xad\nreau", "poireau"),
        ("trè\ufb02e", "trèfle"),
        ("OEILLETS", "œillet"),
        ("ПШЕНИЦА", "пшеница"),
        ("ΣΙΤΑΡΙ", "σιτάρι"),
        ("小麦", "小麦"),
        ("قمح", "قمح"),
        ("Centre", "Centre"),
    ],
)
def test_spellings(profile, spelling, label):
    assert found(profile, f"İ 🌾 voir {spelling}, ici") == [(label, spelling)]


@pytest.mark.parametrize(
    "text",
    [
        "faible, blême, pommeau",
        "fai-\nble",
        "fai\xadble",
        "sec mais froid. Mais en mai",
        "un clou rouillé",
        "au centre du rang",
        "de la folle avoine",
        "wheat",
        "",
    ],
)
def test_not_names(profile, text):
    assert found(profile, text) == []


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("pomme de pin", ["pomme"]),
        ("blé/avoine (l'œillet)", ["blé", "avoine", "œillet"]),
        ("blé-avoine", ["blé", "avoine"]),
        ("blé-\navoine", ["blé", "avoine"]),
        ("blé, dur", ["blé"]),
        ("MAIS\nIl lève.", ["maïs"]),
        ("POMME\nDe terre en terre, on sème.", ["pomme"]),
    ],
)
def test_borders(profile, text, labels):
    assert [label for label, _ in found(profile, text)] == labels


PIECES = st.sampled_from(
    [*" \n\r\f\t-.:'%5\xad\u0301\0\ufb02İß\ud800", "-\n", "(cid:160)", "blé", "dur", "MAIS", "de"]
)


@seeded
@given(st.lists(PIECES | st.text(max_size=4), max_size=30).map("".join))
def test_a_mention_is_the_slice_at_its_offsets(profile, noise):
    text = f"{noise} ; poireau ; {noise}"
    mentions = kgx.extract_text(text, profile=profile).mentions
    assert "poireau" in [mention.text for mention in mentions]
    assert all(mention.text == text[mention.start : mention.end] != "" for mention in mentions)


@seeded
@given(st.text() | st.lists(PIECES).map("".join))
def test_any_text_gives_mentions_in_order(profile, text):
    starts = [mention.start for mention in kgx.extract_text(text, profile=profile).mentions]
    assert starts == sorted(starts)


@st.composite
def damaged(draw):
    label = draw(st.sampled_from(["pomme de terre", "blé dur", "chou-fleur", "trèfle"]))
    text = label + draw(st.sampled_from(["", "s"]))
    at = draw(st.sampled_from([i for i in range(1, len(text)) if text[i - 1 : i + 1].isalpha()]))
    text = text[:at] + draw(st.sampled_from(["", "\xad", "-\n", "- \r\n ", "\xad\n"])) + text[at:]
    gap = draw(st.sampled_from([" ", "\n", "\xa0", "  ", "\x0b", "\u202f", "(cid:160)"]))
    changes = [
        lambda text: text.replace("fl", "\ufb02"),
        lambda text: text.replace("-fleur", "\u2011fleur"),
        lambda text: text.replace("é", "e").replace("è", "e"),
        lambda text: unicodedata.normalize("NFD", text),
        str.upper,
    ]
    for change in changes:
        text = change(text) if draw(st.booleans()) else text
    return label, text if "\r" in text else text.replace(" ", gap)


@seeded
@given(damaged())
def test_a_name_survives_damage(profile, case):
    assert found(profile, f"voir {case[1]} ici") == [case]


WORDS = st.sampled_from(["ab", "abc", "bc", "c"])


@seeded
@given(
    st.sets(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), max_size=8),
    st.lists(WORDS, max_size=25),
)
def test_names_match_as_by_brute_force(labels, words):
    expected, at = [], 0
    while at < len(words):
        stops = [n for n in range(at + 1, len(words) + 1) if " ".join(words[at:n]) in labels]
        if stops:
            expected.append((" ".join(words[at : stops[-1]]), len(" ".join([*words[:at], ""]))))
        at = max(stops, default=at + 1)
    dictionary = Dictionary("x", [Concept("x", label, label) for label in sorted(labels)])
    lexicon = Lexicon(Language(), {"x": dictionary}, {})
    mentions = lexicon.find(lexicon.tokenize(Document("", " ".join(words))))
    assert [(mention.label, mention.start) for mention in mentions] == expected


@pytest.mark.parametrize("text", ["du blé🌾 et 🌽maïs", "le blé\u2060，maïs"])
def test_pictograms_and_wide_signs_end_a_word(profile, text):
    assert found(profile, text) == [("blé", "blé"), ("maïs", "maïs")]


def test_long_numbers_in_names_are_told_apart(tiny):
    (tiny / "pests.txt").write_text("strain 12345:L:\n")
    assert found(tiny, "strain 99999, strain 12345") == [("strain 12345", "strain 12345")]
