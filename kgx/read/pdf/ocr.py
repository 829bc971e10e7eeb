"""Read scanned pages, and put them in the place of their empty selves."""

from contextlib import closing
from pathlib import Path

import pypdfium2

from kgx.errors import InputError
from kgx.read.pdf.hocr import Reading, read_hocr
from kgx.read.pdf.picture import draw
from kgx.read.pdf.shapes import Page, length
from kgx.read.pdf.tesseract import OcrError, Tesseract


def read_scans(
    pdf: pypdfium2.PdfDocument, pages: list[Page], scans: list[int], path: Path, language: str
) -> None:
    sure = doubtful = 0
    number = scans[0]
    try:
        tesseract = Tesseract(language)
        for number in scans:
            with closing(pdf[number]) as page:
                reading = _read(page, tesseract)
            if length(reading.page.spans) > length(pages[number].spans):
                pages[number] = reading.page
            sure, doubtful = sure + reading.sure, doubtful + reading.doubtful
    except OcrError as error:
        raise InputError(path, f"page {number + 1} is a scan, and {error}") from error
    if len(scans) == len(pages) and doubtful > 2 * sure:
        raise InputError(path, "the scan is illegible; scan it again, at 200 dpi or more")


def _read(page: pypdfium2.PdfPage, tesseract: Tesseract) -> Reading:
    """Most scans are upright, so the turn is sought only after a poor reading."""
    picture = draw(page)
    reading = read_hocr(tesseract.recognise(picture), picture)
    if reading.sure <= reading.doubtful and (rotation := tesseract.rotation(picture)):
        picture = draw(page, rotation=rotation)
        turned = read_hocr(tesseract.recognise(picture), picture)
        return turned if turned.sure > reading.sure else reading
    return reading
