"""Tesseract's words to spans, with the size and weight that their pixels show."""

import math
import re
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from lxml import etree

from kgx.read.pdf.picture import Picture
from kgx.read.pdf.shapes import Page, Span
from kgx.read.pdf.tesseract import OcrError
from kgx.read.pdf.words import Word, mend, phrases, spell

_TALL = re.compile(r"[A-Z0-9bdfhkl]")
_TALL_EMS = 0.73
_SURE = 75
_NOISE = 40
_BOLD = 1.25
_HEIGHTS = (0.15, 0.22, 0.29, 0.36)
"""Where strokes are measured, in ems above the baseline: within the small letters."""


class Reading(NamedTuple):
    page: Page
    sure: int
    """The characters of upright words that Tesseract is sure of."""
    doubtful: int


class _Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: float


class _Line(NamedTuple):
    """In pixels."""

    words: list[_Word]
    slope: float
    offset: float
    size: float
    sideways: bool

    def base(self, word: _Word) -> float:
        return self.offset + self.slope * (word.left + word.right) / 2


def read_hocr(hocr: bytes, picture: Picture) -> Reading:
    try:
        return _reading(hocr, picture)
    except (etree.XMLSyntaxError, AttributeError, LookupError, ValueError, OverflowError) as error:
        raise OcrError("Tesseract's output is not the hOCR of version 5; install that") from error


def _reading(hocr: bytes, picture: Picture) -> Reading:
    lines = list(_lines(hocr))
    upright = [line for line in lines if not line.sideways]
    sure = sum(len(w.text) for line in upright for w in line.words if w.confidence >= _SURE)
    doubtful = sum(len(word.text) for line in lines for word in line.words) - sure
    tilt = math.atan(median([line.slope for line in upright for _ in line.words] or [0]))
    found = [pair for line in upright if _is_text(line) for pair in _spans(line, picture, tilt)]
    usual = median([s for span, strokes in found for s in strokes] or [0])
    for span, strokes in found:
        span.bold = bool(strokes) and sorted(strokes)[len(strokes) // 4] > _BOLD * usual
    turned = [_sideways(line, picture.scale) for line in lines if line.sideways and _is_text(line)]
    width, height = picture.width / picture.scale, picture.height / picture.scale
    page = Page(width, height, mend([span for span, _ in found]), turned, measured=True)
    return Reading(page, sure, doubtful)


def _lines(hocr: bytes) -> Iterator[_Line]:
    root = etree.fromstring(hocr, etree.HTMLParser(encoding="utf-8"))
    for element in root.iterfind(".//p/span"):
        words = []
        for child in element:
            found = _properties(child)
            left, top, right, bottom = found["bbox"]
            # The rules of a table are read as bars.
            if text := "".join(child.itertext()).strip().strip("|"):
                words.append(_Word(text, left, top, right, bottom, found["x_wconf"][0]))
        found = _properties(element)
        left, top, right, bottom = found["bbox"]
        slope, shift = found.get("baseline", (0, 0))
        if words:
            offset = bottom + shift - slope * left
            tall = bottom - top > right - left and sum(len(word.text) for word in words) > 3
            yield _Line(words, slope, offset, found["x_size"][0], tall or "textangle" in found)


def _properties(element: etree._Element) -> dict[str, list[float]]:
    entries = (entry.split() for entry in element.get("title", "").split(";"))
    return {name: list(map(float, values)) for name, *values in entries}


def _is_text(line: _Line) -> bool:
    """Photographs and logos yield lines of a few doubtful letters, or of signs alone."""
    return any(
        word.confidence >= (_NOISE if len(word.text) > 3 else _SURE)
        and any(map(str.isalnum, word.text))
        for word in line.words
    )


def _spans(line: _Line, picture: Picture, tilt: float) -> Iterator[tuple[Span, list[float]]]:
    """Each span, set level and in points, with the stroke widths of its words."""
    cos, sin = math.cos(tilt) / picture.scale, math.sin(tilt) / picture.scale
    words = []
    for i, word in enumerate(line.words):
        x, y = (word.left + word.right - picture.width) / 2, line.base(word) - picture.height / 2
        middle = picture.width / 2 / picture.scale + x * cos + y * sin
        base = picture.height / 2 / picture.scale + y * cos - x * sin
        half = (word.right - word.left) / 2 / picture.scale
        words.append(Word(word.text, i, i, middle - half, middle + half, base))
    for phrase in phrases(words, _size(line, line.words) / picture.scale):
        own = line.words[phrase[0].first : phrase[-1].last + 1]
        em = _size(line, own)
        size = max(1, em / picture.scale)
        base = median(word.y for word in phrase)
        strokes = [_stroke(w, line.base(w), em, picture) for w in own if len(w.text) > 2]
        if text := spell(phrase, size):
            yield Span(text, phrase[0].left, phrase[-1].right, base, size), strokes


def _size(line: _Line, words: list[_Word]) -> float:
    """From the height of tall letters. Tesseract's own figure is wrong for lines of capitals."""
    heights = [line.base(word) - word.top for word in words if _TALL.search(word.text)]
    return max(1, median(heights) / _TALL_EMS if heights else line.size)


def _stroke(word: _Word, base: float, em: float, picture: Picture) -> float:
    """The width of the word's upright strokes, in ems."""
    left, right = int(word.left), int(word.right)
    pixels = b"".join(picture.row(max(0, round(base - h * em)), left, right) for h in _HEIGHTS)
    if not pixels:
        return 0
    middle = (min(pixels) + max(pixels) + 1) // 2
    shades = pixels.translate(b"x" * middle + b" " * (256 - middle))
    above = picture.row(max(0, int(word.top) - 2), left, right)
    if above and median(above) < middle:  # light on dark
        shades = pixels.translate(b" " * middle + b"x" * (256 - middle))
    runs = sorted(map(len, shades.split()))
    usual = runs[len(runs) // 5 : len(runs) * 3 // 5 + 1]
    return sum(usual) / len(usual) / em if usual else 0


def _sideways(line: _Line, scale: float) -> Span:
    text = " ".join(word.text for word in line.words)
    top, bottom = min(w.top for w in line.words), max(w.bottom for w in line.words)
    return Span(text, top / scale, bottom / scale, line.words[0].right / scale, line.size / scale)
