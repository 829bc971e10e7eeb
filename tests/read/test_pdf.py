import random
from pathlib import Path
from typing import NamedTuple

import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from kgx.errors import InputError
from kgx.read import pulse
from kgx.read.pdf import load

PATH = Path("a.pdf")


class Text(NamedTuple):
    x: float
    y: float
    text: str
    size: float = 10
    style: str = ""
    angle: int = 0


def draw(*pages: list[Text]) -> FPDF:
    pdf = FPDF(unit="pt")
    for page in pages:
        pdf.add_page()
        for x, y, text, size, style, angle in page:
            pdf.set_font("Helvetica", style, size)
            with pdf.rotation(angle, x, y):
                pdf.text(x, y, text)
    return pdf


def text_of(*pages: list[Text]) -> str:
    return load(bytes(draw(*pages).output()), PATH)[0]


def marked(*pages: list[Text]) -> list[tuple[str, int, str]]:
    text, marks = load(bytes(draw(*pages).output()), PATH)
    return [(mark.kind, mark.level, text[mark.start : mark.end]) for mark in marks]


def prose(x: float, y: float, name: str, count: int = 4) -> list[Text]:
    return [
        Text(x, y + 12 * i, f"Ligne {i} du passage {name} sur les parcelles suivies.")
        for i in range(count)
    ]


def said(lines: list[Text]) -> str:
    return "\n".join(line.text for line in lines)


@pytest.mark.parametrize("seed", range(6))
def test_columns_whatever_the_order_of_drawing(seed: int) -> None:
    blocks = [
        [Text(180, 50, "Bulletin de la plaine du 3 mai 2021", 16, "B")],
        [Text(50, 100, "COLZA", 14, "B")],
        prose(50, 120, "A", 6),
        prose(310, 120, "B", 5),
        [Text(50, 230, "ORGE", 14, "B")],
        prose(50, 250, "C"),
        prose(310, 250, "D"),
    ]
    page = [line for block in blocks for line in block]
    if seed:
        random.Random(seed).shuffle(page)
    else:
        page.sort(key=lambda line: (line.y, line.x))
    assert text_of(page) == "\n\n".join(map(said, blocks))


def test_the_masthead_comes_first_and_a_side_bar_stays_whole() -> None:
    date = [Text(400, 110, "Avis du 3 mai 2021")]
    bar = [Text(20, 100 + 9 * i, f"Partenaire {i}", 7) for i in range(14)]
    main = [Text(150, 140 + 12 * i, f"{i} " + "Texte de la grande colonne. " * 3) for i in range(9)]
    lines = [line for line in text_of(bar + main + date).split("\n") if line]
    assert lines == [line.text.strip() for line in date + bar + main]


def test_labels_in_the_margin_precede_their_text() -> None:
    first, second = prose(150, 200, "A", 3), prose(150, 236, "B", 3)
    labels = [Text(50, 200, "POIS", 10, "B"), Text(50, 236, "LIN", 10, "B")]
    assert text_of(labels + first + second) == f"POIS\n\n{said(first)}\n\nLIN\n\n{said(second)}"


def test_a_caption_does_not_cut_its_paragraph() -> None:
    body = prose(50, 200, "A")
    page = [*body[:2], Text(400, 212, "Larve sur tige", 8, "B"), *body[2:]]
    assert text_of(page) == f"{said(body)}\n\nLarve sur tige"
    assert marked(page) == [("caption", 0, "Larve sur tige")]


def test_headings_by_size_and_weight() -> None:
    page = [
        Text(50, 150, "Maladies du feuillage et", 16),
        Text(50, 169, "de la tige", 16),
        Text(50, 200, "Rouille", 10, "B"),
        Text(50, 212, "Situation", 10, "B"),
        *prose(50, 224, "A"),
        Text(50, 300, "Restez vigilants.", 10, "B"),
    ]
    assert marked(page) == [
        ("heading", 1, "Maladies du feuillage et\nde la tige"),
        ("heading", 2, "Rouille"),
        ("heading", 2, "Situation"),
    ]


def test_running_headers_and_footers() -> None:
    pages = [
        [Text(290, 820, str(n)), *prose(50, 200, name), Text(50, 30, f"Avis 7, page {n}")]
        for n, name in enumerate("AB", 1)
    ]
    margins = ["Avis 7, page 1", "1", "Avis 7, page 2", "2"]
    assert marked(*pages) == [("margin", 0, text) for text in margins]


def test_table_rows_keep_their_empty_cells() -> None:
    cells = [("Lieu", "Altises", "Limaces"), ("Nord", "", "4"), ("Sud", "12", "0")]
    page = [
        Text(50 + 100 * j, 200 + 14 * i, cell)
        for i, row in enumerate(cells)
        for j, cell in enumerate(row)
        if cell
    ]
    assert text_of(page) == "Lieu\tAltises\tLimaces\nNord\t\t4\nSud\t12\t0"
    assert [kind for kind, _, _ in marked(page)] == ["row"] * 3


def test_line_end_hyphens() -> None:
    page = [Text(50, 200, "On observe des méli-"), Text(50, 212, "gèthes sur les boutons.")]
    assert text_of(page) == "On observe des méli-\ngèthes sur les boutons."


@pytest.mark.parametrize("shift", [0, 0.3, 1.2])
@pytest.mark.parametrize("by_letter", [False, True])
def test_fake_bold_is_not_doubled(shift: float, by_letter: bool) -> None:
    pdf = draw([])
    pdf.set_font("Helvetica", "", 12)
    x = 50.0
    for piece in "Pomme de terre" if by_letter else ["Pomme de terre"]:
        pdf.text(x, 200, piece)
        pdf.text(x + shift, 200, piece)
        x += pdf.get_string_width(piece)
    assert load(bytes(pdf.output()), PATH)[0] == "Pomme de terre"


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("C O L Z A", "COLZA"),
        ("B L É   D U R", "BLÉ DUR"),
        ("il y a 1 à 2 larves", "il y a 1 à 2 larves"),
        ("nous nous voyons", "nous nous voyons"),
    ],
)
def test_letter_spacing(drawn: str, text: str) -> None:
    assert text_of([Text(50, 200, drawn)]) == text


def test_a_page_drawn_sideways() -> None:
    lines = [
        Text(100 + 12 * i, 700, line.text, angle=90) for i, line in enumerate(prose(0, 0, "A"))
    ]
    assert text_of(lines) == said(lines)


def test_a_title_along_the_edge_comes_before_the_body() -> None:
    body = prose(100, 200, "A")
    assert text_of([*body, Text(40, 500, "Vigne", 30, angle=90)]) == f"Vigne\n\n{said(body)}"


def test_each_fault_has_its_cause() -> None:
    locked, blank = draw(prose(50, 200, "A")), draw([]).output()
    locked.set_encryption(owner_password="a", user_password="b")
    whole = draw(prose(50, 200, "A")).output()
    for data, cause in (locked.output(), "encrypted"), (blank, "no text"), (whole[:99], "cut"):
        with pytest.raises(InputError, match=cause):
            load(bytes(data), PATH)


def test_a_pdf_that_opens_without_a_password_is_read() -> None:
    pdf = draw([Text(50, 200, "Ouvert")])
    pdf.set_encryption(owner_password="a")
    assert load(bytes(pdf.output()), PATH)[0] == "Ouvert"


def test_each_page_gives_a_sign_of_life() -> None:
    beats = []
    pulse.listen(lambda: beats.append(1))
    try:
        text_of(*(prose(50, 200, name) for name in "ABC"))
    finally:
        pulse.listen(None)
    assert len(beats) == 3


PLACES = st.tuples(st.sampled_from([20, 230, 440]), st.integers(1, 40))
STYLES = st.tuples(st.sampled_from([6, 8, 11]), st.sampled_from(["", "B"]), st.booleans())


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.dictionaries(PLACES, STYLES, min_size=1, max_size=40))
def test_marks_cover_whole_lines_and_no_word_is_lost(
    layout: dict[tuple[int, int], tuple[int, str, bool]],
) -> None:
    page = [
        Text(x, 13 * row, f"Mot{i}x" + " et la suite de la phrase" * long, size, style)
        for i, ((x, row), (size, style, long)) in enumerate(layout.items())
    ]
    text, marks = load(bytes(draw(page).output()), PATH)
    assert [text.count(f"Mot{i}x") for i in range(len(page))] == [1] * len(page)
    done = 0
    for _, start, end, _ in marks:
        assert done <= start < end <= len(text)
        assert f"\n{text}"[start] == f"{text}\n"[end] == "\n"
        done = end
