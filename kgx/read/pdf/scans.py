"""Find the pages that are pictures of text. That takes no Tesseract."""

import math
from contextlib import closing
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from kgx.read import limits
from kgx.read.pdf import ink
from kgx.read.pdf.pages import is_bare
from kgx.read.pdf.picture import draw
from kgx.read.pdf.shapes import Page
from kgx.read.pulse import beat

_SHEET = 0.7
"""The share of its page that a scanned sheet covers at least."""
_FIGURE = 1 / 3
"""In a document with text, a picture that covers less is a figure, whatever it shows."""
_OUTLINES = 20
"""With this many shapes, a page may have its letters drawn as outlines."""


def find_scans(pdf: pypdfium2.PdfDocument, pages: list[Page], path: Path) -> list[int]:
    """The numbers of the pages that need OCR, the clear scans first."""
    bare = [number for number, page in enumerate(pages) if is_bare(page)]
    only_bare = len(bare) == len(pages)
    textless = not any(page.spans for page in pages)
    clear, possible = [], []
    for number in bare:
        with closing(pdf[number]) as page:
            cover, shapes = _graphics(page, path, number)
            sheet = cover >= _SHEET
            suspect = cover + shapes > 0 if only_bare else cover >= _FIGURE or shapes >= _OUTLINES
            if suspect and (textless or (only_bare and sheet) or _shows_text(page, sheet)):
                clear.append(number)
            elif sheet:
                possible.append(number)
        beat()
    # Beside a scan, a sheet that looks like a photograph may have a few lines to read.
    return clear and clear + possible


def _graphics(page: pypdfium2.PdfPage, path: Path, number: int) -> tuple[float, int]:
    """The share of the page that pictures cover, and the number of shapes."""
    if not (area := math.prod(page.get_size())):
        return 0, 0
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
    return sum(areas.values()) / area, shapes


def _shows_text(page: pypdfium2.PdfPage, sheet: bool) -> bool:
    """Hides the text of this copy of the page, or it would be taken for a scan's."""
    for part in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]):
        pdfium.FPDFTextObj_SetTextRenderMode(part, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    return ink.shows_text(draw(page, pixels=ink.PIXELS), sheet=sheet)
