"""How much kgx reads. The table in docs/inputs.md states the same figures."""

from pathlib import Path

from kgx.errors import InputError

_MILLION = 1_000_000

PDF_FILE = 500 * _MILLION
TEXT_FILE = 50 * _MILLION
"""In bytes: a text, HTML or XML file. JSON Lines has no limit but `LINE`."""
LINE = 50 * _MILLION
TEXT = 50 * _MILLION
"""The characters of one document."""
PAGES = 10_000
PAGE_TEXT = _MILLION
STREAM = 100 * _MILLION
"""The bytes of a PDF stream other than a picture, once decompressed."""
STREAMS = 1000 * _MILLION
PICTURE = 600 * _MILLION
"""The pixels of a picture, on a page that must be drawn."""
OCR_SECONDS = 90
"""For one run of Tesseract. Less than the silence after which a worker process is ended."""
HTML_DEPTH = 2048
"""libxml2's own limit."""
ATTRIBUTES = 10_000
"""Of one HTML tag."""
XML_DEPTH = 256
JSON_DEPTH = 256


def exceeded(
    path: Path,
    what: str,
    limit: int,
    unit: str,
    remedy: str = "split it into several documents",
    line: int | None = None,
) -> InputError:
    """As in "the PDF has over 10,000 pages, which is kgx's limit; split it"."""
    amount = f"{limit:,} {unit}"
    if unit == "bytes" and limit >= _MILLION:
        amount = f"{limit // _MILLION:,} MB"
    return InputError(path, f"{what} over {amount}, which is kgx's limit; {remedy}", line)


def check_text(characters: int, path: Path) -> None:
    if characters > TEXT:
        raise exceeded(path, "its text has", TEXT, "characters")
