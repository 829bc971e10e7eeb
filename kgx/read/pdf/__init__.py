"""PDF: glyphs to spans, spans to lines in reading order, lines to paragraphs and headings."""

from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from kgx.errors import InputError
from kgx.read.compose import Content, compose
from kgx.read.pdf.characters import Characters
from kgx.read.pdf.glyphs import read_page
from kgx.read.pdf.pages import lay_out
from kgx.read.pdf.paragraphs import blocks
from kgx.read.pdf.shapes import Page
from kgx.read.pulse import beat


def load(data: bytes, path: Path) -> Content:
    text, marks = compose(blocks(lay_out(_pages(data, path))))
    if not any(map(str.isalnum, text)):
        raise InputError(
            path, "the PDF holds no text, as with a scan; add it by OCR, with ocrmypdf for example"
        )
    return text, marks


def _pages(data: bytes, path: Path) -> list[Page]:
    if b"%PDF-" not in data[:1030]:
        raise InputError(path, "not a PDF, whatever its name; fetch it again, or fix its extension")
    pages = []
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            for page in pdf:
                textpage = page.get_textpage()
                pages.append(read_page(Characters(textpage, page.get_bbox())))
                page.close()
                beat()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            cause = "the PDF is encrypted; save a copy without its password"
        else:
            cause = "the PDF is damaged or cut short; fetch it again"
        raise InputError(path, cause) from error
    return pages
