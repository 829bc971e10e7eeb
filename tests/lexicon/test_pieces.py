import pytest

from kgx.lexicon.language import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" mi-août, 2-3 F1 ", ["mi", "août", ",", "2", "-", "3", "F", "1"]),
        ("a-- b -c d-", ["a", "-", "b", "-", "c", "d"]),
        ("l’œuf?? пшеница🌾𝐚", ["l", "œuf", "?", "?", "пшеница", "🌾", "𝐚"]),
        ("pu\xadceron\u2011vert\ud800", ["pu\xadceron", "vert\ud800"]),
    ],
    ids=ascii,
)
def test_a_text_is_cut_into_words_numbers_and_signs(text, expected):
    assert words(text) == expected
