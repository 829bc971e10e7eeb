"""Find the pages that are pictures of text, and read them by OCR."""

import math
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from kgx.errors import InputError
from kgx.read import limits
from kgx.read.pdf import ink
from kgx.read.pdf.hocr import Reading, read_hocr
from kgx.read.pdf.picture import draw
from kgx.read.pdf.shapes import Page, length
from kgx.read.pdf.tesseract import OcrError, Tesseract
from kgx.read.pulse import beat

_SHEET = 0.7
"""The share of its page that a scanned sheet covers at least."""
_FIGURE = 1 / 3
"""In a document with text, a picture that covers less is a figure, whatever it shows."""
_OUTLINES = 20
"""With this many shapes, a page may have its letters drawn as outlines."""


class _Drawing(NamedTuple):
    """What a page shows besides its text."""

    fills_page: bool
    shows_text: bool


def read_scans(
    pdf: pypdfium2.PdfDocument, pages: list[Page], bare: list[int], path: Path, language: str
) -> None:
    """Replace those of the `bare` pages that are scans. Only they need Tesseract."""
    only_bare = len(bare) == len(pages)
    drawings = {}
    for number in bare:
        with closing(pdf[number]) as page:
            cover, shapes = _graphics(page, path, number)
            if cover or shapes:
                suspect = only_bare or cover >= _FIGURE or shapes >= _OUTLINES
                sheet = cover >= _SHEET
                drawings[number] = _Drawing(sheet, suspect and _shows_text(page, sheet))
        beat()
    scans = [number for number, drawing in drawings.items() if drawing.shows_text]
    if only_bare and not scans:
        stamped = any(page.spans for page in pages)
        scans = [n for n, drawing in drawings.items() if drawing.fills_page or not stamped]
    if not scans:
        return
    sure = doubtful = 0
    number = scans[0]
    try:
        tesseract = Tesseract(language)
        # Beside a scan, a sheet that looks like a photograph may have a few lines to read.
        for number in sorted(
            {*scans, *(n for n, d in drawings.items() if d.fills_page or only_bare)}
        ):
            with closing(pdf[number]) as page:
                reading = _read(page, tesseract)
            if length(reading.page.spans) > length(pages[number].spans):
                pages[number] = reading.page
            sure, doubtful = sure + reading.sure, doubtful + reading.doubtful
    except OcrError as error:
        raise InputError(path, f"page {number + 1} is a scan, and {error}") from error
    if only_bare and doubtful > 2 * sure:
        raise InputError(path, "the scan is illegible; scan it again, at 200 dpi or more")


def _graphics(page: pypdfium2.PdfPage, path: Path, number: int) -> tuple[float, int]:
    """The share of the page that pictures cover, and the number of shapes."""
    areas = {}
    shapes = 0
    for part in page.get_objects():
        if part.level == 0:
            outer = part  # The bounds of a form's parts are not in the page's frame.
        if part.type == pdfium.FPDF_PAGEOBJ_PATH:
            shapes += 1
        elif part.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            if math.prod(part.get_px_size()) > limits.PICTURE:
                what, remedy = f"a picture on page {number + 1} has", "scan it again, at 300 dpi"
                raise limits.exceeded(path, what, limits.PICTURE, "pixels", remedy)
            left, bottom, right, top = bounds = outer.get_bounds()
            areas[bounds] = (right - left) * (top - bottom)
    return sum(areas.values()) / math.prod(page.get_size()), shapes


def _shows_text(page: pypdfium2.PdfPage, sheet: bool) -> bool:
    """Hides the text of this copy of the page, or it would be taken for a scan's."""
    for part in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]):
        pdfium.FPDFTextObj_SetTextRenderMode(part, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    return ink.shows_text(draw(page, pixels=ink.PIXELS), sheet=sheet)


def _read(page: pypdfium2.PdfPage, tesseract: Tesseract) -> Reading:
    """Most scans are upright, so the turn is sought only after a poor reading."""
    picture = draw(page)
    reading = read_hocr(tesseract.recognise(picture), picture)
    if reading.sure <= reading.doubtful and (rotation := tesseract.rotation(picture)):
        picture = draw(page, rotation=rotation)
        turned = read_hocr(tesseract.recognise(picture), picture)
        return turned if turned.sure > reading.sure else reading
    return reading
