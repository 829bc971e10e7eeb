import io
import os
import random
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pypdfium2
import pytest
from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFilter

from kgx.errors import InputError
from kgx.read import limits, parse, pulse
from kgx.read.pdf.picture import draw
from kgx.read.pdf.tesseract import OcrError, model_name

A4 = (595, 842)
LEFT = [
    "Les méligèthes sont observés dans les",
    "parcelles de la plaine depuis le début",
    "de la semaine, surtout sur les bordures",
    "exposées au soleil et abritées du vent.",
]
RIGHT = [
    "La rouille naine progresse lentement sur",
    "les feuilles basses des variétés sensibles",
    "dans le sud de la région, où les pluies",
    "ont été fréquentes pendant le mois.",
]
PAGE = "\n\n".join(["Colza", "\n".join(LEFT), "Orge", "\n".join(RIGHT)])


@pytest.fixture
def tesseract():
    found = shutil.which("tesseract") and subprocess.check_output(["tesseract", "--list-langs"])
    if not found or not {b"fra", b"osd"} <= set(found.split()):
        reason = "needs the packages tesseract-ocr and tesseract-ocr-fra"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def write(pdf, columns=(("Colza", LEFT), ("Orge", RIGHT))):
    for x, (title, lines) in zip((50, 320), columns, strict=False):
        pdf.set_font("Helvetica", "B", 12)
        pdf.text(x, 200, title)
        pdf.set_font("Helvetica", "", 12)
        for i, line in enumerate(lines):
            pdf.text(x, 224 + 15 * i, line)


@cache
def sheet(short=False):
    pdf = FPDF(unit="pt", format=A4)
    pdf.add_page()
    write(pdf, [("", LEFT[:1])]) if short else write(pdf)
    with pypdfium2.PdfDocument(bytes(pdf.output())) as document:
        return document[0].render(scale=200 / 72, grayscale=True).to_pil().copy()


def photograph():
    noise = Image.frombytes("L", (200, 280), random.Random(1).randbytes(56_000))
    return noise.resize((1000, 1400), Image.Resampling.BICUBIC)


def chart():
    image, dice = Image.new("L", (1000, 1400), 255), random.Random(1)
    pen = ImageDraw.Draw(image)
    for i in range(40):
        x, y = dice.randrange(800), dice.randrange(100, 1200)
        corners = [(x + dice.randrange(200), y + dice.randrange(200)) for _ in range(6)]
        pen.polygon(corners, fill=dice.choice([120, 200, 255]), outline=0, width=2)
        pen.text((x, y), f"Lieu {i}", fill=0, font_size=14)
    pen.text((200, 30), "Carte des captures de la semaine", fill=0, font_size=28)
    return image


def document(*pages, size=A4, stamp=None):
    """Each page is a picture, "text" or "blank"."""
    pdf = FPDF(unit="pt", format=size)
    for page in pages:
        pdf.add_page()
        if page == "text":
            write(pdf)
        elif page != "blank":
            pdf.image(page, 0, 0, *size)
        if stamp:
            pdf.set_font("Helvetica", "", 11)
            pdf.text(50, 40, stamp)
    return bytes(pdf.output())


def read(data, language="fr"):
    (result,) = parse(data, Path("a.pdf"), language=language)
    return result


def headings(found):
    return [found.text[mark.start : mark.end] for mark in found.marks if mark.kind == "heading"]


def test_a_tilted_scan_keeps_its_columns_headings_and_accents(tesseract):
    found = read(document(sheet().rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255)))
    assert found.text == PAGE
    assert headings(found) == ["Colza", "Orge"]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_scan_is_put_upright(tesseract, angle):
    size = A4 if angle == 180 else A4[::-1]
    assert read(document(sheet().rotate(angle, expand=True), size=size)).text == PAGE


def test_a_scan_among_text_pages_is_read_in_its_place_with_signs_of_life(tesseract):
    beats = []
    pulse.listen(lambda: beats.append(1))
    try:
        found = read(document("text", sheet(short=True), "blank", "text"))
    finally:
        pulse.listen(None)
    assert found.text.split() == f"{PAGE} {LEFT[0]} {PAGE}".split()
    assert len(beats) > 4


def test_a_stamp_does_not_hide_a_scan(tesseract):
    assert read(document(sheet(), stamp="Archives du service")).text == (
        f"Archives du service\n\n{PAGE}"
    )


@pytest.mark.parametrize("size", [(9520, 13472), (60, 85)])
def test_a_page_of_any_size_is_drawn_with_few_pixels_and_read(tesseract, size):
    data = document(sheet(), size=size)
    with pypdfium2.PdfDocument(data) as pdf:
        assert len(draw(pdf[0]).pixels) < 20_000_000
    assert read(data).text == PAGE


def test_an_ocr_layer_is_used_as_it_is(tesseract, monkeypatch, tmp_path):
    image = io.BytesIO()
    sheet(short=True).save(image, "PNG", dpi=(200, 200))
    command = ["tesseract", "stdin", "stdout", "-l", "fra", "pdf"]
    data = subprocess.run(command, input=image.getvalue(), capture_output=True, check=True).stdout
    monkeypatch.setenv("PATH", str(tmp_path))
    assert read(data).text == LEFT[0]


def test_a_scan_with_nothing_legible_is_refused(tesseract):
    found = read(document(sheet().filter(ImageFilter.GaussianBlur(6))))
    assert isinstance(found, InputError)
    assert "scan it again" in found.cause


@pytest.mark.parametrize(
    ("pages", "stamp", "number"),
    [
        (lambda: [sheet()], None, 1),
        (lambda: [photograph()], "Page 1", 1),
        (lambda: ["text", sheet()], "Bulletin de la plaine", 2),
        (lambda: ["text", sheet(short=True)], None, 2),
        (lambda: ["text", "blank", sheet().rotate(90)], None, 3),
        (lambda: ["text", sheet().point(lambda shade: 70 + shade // 2)], None, 2),
    ],
    ids=["whole", "stamped", "mixed", "one line", "sideways", "grey paper"],
)
def test_without_tesseract_a_scan_fails_with_the_remedy(no_tesseract, pages, stamp, number):
    fault = read(document(*pages(), stamp=stamp))
    assert f"page {number} is a scan" in fault.cause
    assert "apt install tesseract-ocr tesseract-ocr-fra" in fault.cause


@pytest.mark.parametrize("stamp", [None, "Bulletin de la plaine, semaine du 3 mai"])
def test_blanks_photographs_and_maps_need_no_tesseract(no_tesseract, stamp):
    paper = Image.new("L", (800, 1100), 235)
    assert PAGE in read(document("text", "blank", paper, photograph(), chart(), stamp=stamp)).text


def test_a_page_cropped_to_nothing_is_passed_over(no_tesseract):
    with pypdfium2.PdfDocument(document("text", sheet())) as pdf:
        pdf[1].set_cropbox(2000, 2000, 3000, 3000)
        pdf.save(copy := io.BytesIO())
    assert read(copy.getvalue()).text == PAGE


def test_a_missing_language_names_its_package(tesseract, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert "apt install tesseract-ocr-deu;" in read(document(sheet()), "de").cause


def test_damaged_language_data_is_not_taken_for_a_blank_page(tesseract, monkeypatch, tmp_path):
    (tmp_path / "fra.traineddata").write_bytes(b"")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert "page 2 is a scan, and Tesseract failed" in read(document("text", sheet())).cause


def test_tesseract_is_not_waited_for_without_end(tesseract, monkeypatch):
    monkeypatch.setattr(limits, "OCR_SECONDS", 0)
    assert "Tesseract took over 0 s" in read(document(sheet())).cause


def test_languages_have_their_tesseract_names():
    codes = ["en", "de", "pt-BR", "zh", "nb", "ceb"]
    assert list(map(model_name, codes)) == ["eng", "deu", "por", "chi_sim", "nor", "ceb"]
    with pytest.raises(OcrError, match="no known language"):
        model_name("qq")
