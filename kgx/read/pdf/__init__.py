"""PDF: glyphs to spans, spans to lines in reading order, lines to paragraphs and headings."""

from contextlib import closing
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from kgx.errors import InputError
from kgx.read import limits
from kgx.read.compose import Content, compose
from kgx.read.pdf.characters import Characters
from kgx.read.pdf.glyphs import read_page
from kgx.read.pdf.pages import lay_out
from kgx.read.pdf.paragraphs import blocks
from kgx.read.pdf.scans import find_scans
from kgx.read.pdf.shapes import Page
from kgx.read.pdf.sizes import settle
from kgx.read.pdf.streams import check_streams
from kgx.read.pulse import beat


def load(data: bytes, path: Path, language: str = "en") -> Content:
    """`language` is that of the scanned pages, if there are any."""
    pages = _pages(data, path, language)
    settle(pages)
    text, marks = compose(blocks(lay_out(pages)))
    if not any(map(str.isalnum, text)):
        raise InputError(path, "the PDF holds no text, even in pictures; fetch or scan it again")
    return text, marks


def _pages(data: bytes, path: Path, language: str) -> list[Page]:
    if b"%PDF-" not in data[:1030]:
        raise InputError(path, "not a PDF, whatever its name; fetch it again, or fix its extension")
    check_streams(data, path)
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = _text_pages(pdf, path)
            if scans := find_scans(pdf, pages, path):
                from kgx.read.pdf.ocr import read_scans

                read_scans(pdf, pages, scans, path, language)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            cause = "the PDF is encrypted; save a copy without its password"
        else:
            cause = "the PDF is damaged or cut short; fetch it again"
        raise InputError(path, cause) from error
    return pages


def _text_pages(pdf: pypdfium2.PdfDocument, path: Path) -> list[Page]:
    if len(pdf) > limits.PAGES:
        raise limits.exceeded(path, "the PDF has", limits.PAGES, "pages")
    pages = []
    total = 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as textpage:
            if (count := textpage.count_chars()) > limits.PAGE_TEXT:
                what, remedy = f"page {number + 1} has", "save it as text"
                raise limits.exceeded(path, what, limits.PAGE_TEXT, "characters", remedy)
            limits.check_text(total := total + count, path)
            pages.append(read_page(Characters(textpage, page.get_bbox())))
        beat()
    return pages
