from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgx.errors import InputError
from kgx.read.html import load

PATH = Path("a.html")


def marked(source: str) -> list[tuple[str, int, str]]:
    text, marks = load(source.encode(), PATH)
    return [(mark.kind, mark.level, text[mark.start : mark.end]) for mark in marks]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<p> Le\n  <i>col</i>za <br> fleurit</p><p>Fin", "Le colza\nfleurit\n\nFin"),
        ("a<script>x</script>b<!-- y -->c<style>z</style><p hidden>w</p>", "abc"),
        ("<ul><li>un<li>deux</ul>trois", "un\n\ndeux\n\ntrois"),
        ("<pre>\n a   b\n  c</pre>", " a   b\n  c"),
        ("<p>T <13°C, stade <B7</p><p>x &lt; y&nbsp;!</p>", "T <13°C, stade <B7\n\nx < y\xa0!"),
        ("<p>si T<Tmax et plus</p>", "si T<Tmax et plus"),
        ("<p title='a>b<c'>texte</p>", "texte"),
        ("<html><body>a</body></html><p>b</p>", "a\n\nb"),
        ("<div>" * 600 + "fond", "fond"),
        (
            "<table><tr><th><th>A<th>B</tr> <tr><td colspan=2><p>x</p><p>y</p><td>1</table>",
            "\tA\tB\nx y\t\t1",
        ),
    ],
    ids=range(10),
)
def test_text_as_a_browser_shows_it(source: str, text: str) -> None:
    assert load(source.encode(), PATH)[0] == text


def test_marks() -> None:
    assert marked(
        "<title>Avis</title><header><p>N° 3</p></header><h2>Colza<br>d’hiver</h2>"
        "<p><b>Altises</b> :</p><p><b>Seuil</b> atteint</p><p><b>Restez vigilants.</b></p>"
        "<p style='font-weight: 700'>Limaces</p><figure><figcaption>Larve</figcaption></figure>"
        "<table><tr><td>a<td>b</table><footer>1/2</footer>"
    ) == [
        ("margin", 0, "Avis"),
        ("margin", 0, "N° 3"),
        ("heading", 2, "Colza\nd’hiver"),
        ("heading", 6, "Altises :"),
        ("heading", 6, "Limaces"),
        ("caption", 0, "Larve"),
        ("row", 0, "a\tb"),
        ("margin", 0, "1/2"),
    ]


def test_a_layout_table_keeps_its_headings() -> None:
    source = "<table><tr><td><h1>Vigne</h1><p>Calme.</p><td>Menu</table>"
    assert marked(source) == [("heading", 1, "Vigne")]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("", "utf-8"),
        ("", "cp1252"),
        ("", "utf-16"),
        ("iso-8859-1", "cp1252"),
        ("iso-8859-1", "utf-8"),
        ("utf-8", "cp1252"),
        ("iso-8859-15", "iso-8859-15"),
        ("nonsense", "cp1252"),
        ("base64", "cp1252"),
    ],
)
def test_encodings(declared: str, actual: str) -> None:
    meta = f'<meta charset="{declared}">' if declared else ""
    assert load(f"{meta}<p>Œufs sur blé, 5 €".encode(actual), PATH)[0] == "Œufs sur blé, 5 €"


def test_text_is_never_cut_short_silently() -> None:
    with pytest.raises(InputError, match="nested too deeply"):
        load(b"a" + b"<div>" * 5000 + b"b", PATH)


TAGS = ["p", "h1", "b", "br", "table", "tr", "td", "footer", "pre", "figcaption"]
PIECES = [*(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")), "blé", "😀", " ", "\n", "<1"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_marks_cover_whole_lines_and_no_word_is_lost(pieces: list[str]) -> None:
    text, marks = load(("x" + "".join(pieces)).encode(), PATH)
    assert text.count("blé") == pieces.count("blé")
    done = 0
    for _, start, end, _ in marks:
        assert done <= start < end <= len(text)
        assert f"\n{text}"[start] == f"{text}\n"[end] == "\n"
        done = end
