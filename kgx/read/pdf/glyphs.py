"""Ask PDFium where the words are. Calls are costly, so style is read once a span."""

import ctypes
import math
import re
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from kgx.read.pdf.shapes import Page, Span, length
from kgx.read.pdf.words import Word, mend, phrases, spell

# PDFium puts U+FFFE or U+0002 for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile(r"[^\r\n\ufffe\x02]+[\ufffe\x02]?")
_WORD = re.compile(r"[^\s\0](?:\S*[^\s\0])?")
_LETTERS = re.compile(r"\w(?:.*\w)?")
_STUTTER = re.compile(r"(\w) ?\1+ ?(\w) ?\2+ ?(\w) ?\3|\b(\w{3,20}) ?\4")
_BOLD = re.compile(rb"bold|black|heavy|demi|impact|[-,]bd|cmbx", re.I)
_FORCE_BOLD = 1 << 18
_LONGEST_TITLE = 60


def read_page(page: pypdfium2.PdfPage) -> Page:
    """The page, turned so that most of its text is upright."""
    x0, y0, x1, y1 = page.get_bbox()
    frames: list[list[Span]] = [[], [], [], []]
    textpage = page.get_textpage()
    glyphs = _Glyphs(textpage, x0, y0, x1, y1)
    for line in _LINE.finditer(glyphs.text):
        for turn, span in glyphs.spans(*line.span()):
            frames[turn].append(span)
    textpage.close()
    upright = max(range(4), key=lambda turn: length(frames[turn]))
    turned = [span for turn in range(4) if turn != upright for span in mend(frames[turn])]
    width, height = (y1 - y0, x1 - x0) if upright % 2 else (x1 - x0, y1 - y0)
    return Page(width, height, mend(frames[upright]), turned)


class _Glyphs:
    """The characters of one page. A `turn` is a direction of writing, in quarter turns."""

    def __init__(self, textpage: pypdfium2.PdfTextPage, *bounds: float) -> None:
        self.raw = textpage.raw
        self.bounds = bounds
        self.box = pdfium.FS_RECTF()
        self.matrix = pdfium.FS_MATRIX()
        # ctypes would otherwise make a pointer at every call.
        self.to_box, self.to_matrix = ctypes.byref(self.box), ctypes.byref(self.matrix)
        self.font = ctypes.create_string_buffer(256)
        self.flags = ctypes.c_int()
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        count = textpage.count_chars()
        self.text: str = textpage.get_text_range(errors="replace")
        if len(self.text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self.raw, i) for i in range(count))
            self.text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def spans(self, start: int, end: int) -> Iterator[tuple[int, Span]]:
        line = self.text[start:end]
        if not (first := _LETTERS.search(line) or _WORD.search(line)):
            return
        em = self._size(start + first.start())
        turn = round(math.atan2(self.matrix.b, self.matrix.a) / (math.pi / 2)) % 4
        doubled = False
        if _may_be_doubled(line):
            plain, line = line, self._drop_doubles(line, start, turn, em)
            doubled = line.count("\0") - plain.count("\0") > len(line) // 4
        words = []
        for match in _WORD.finditer(line):
            i, j = start + match.start(), start + match.end() - 1
            left, right, y = self._place(i, turn)
            if j > i:
                right = max(right, self._place(j, turn)[1])
            words.append(Word(match[0], i, j, left, right, y))
        x0, y0, x1, y1 = self.bounds
        width, height = (y1 - y0, x1 - x0) if turn % 2 else (x1 - x0, y1 - y0)
        for phrase in phrases(words, em):
            span = self._span(phrase, turn)
            span.bold |= doubled
            if span.text and span.right > 0 and span.left < width and 0 < span.base < height + em:
                yield turn, span

    def _span(self, words: list[Word], turn: int) -> Span:
        start, end = words[0].first, words[-1].last + 1
        if words[0].is_bullet and len(words) > 1:
            start = words[1].first
        letters = _LETTERS.search(self.text, start, end)
        first, last = (letters.start(), letters.end() - 1) if letters else (start, start)
        middle = words[len(words) // 2].first
        samples = (first, middle if first < middle < last else first, last)
        size, final = self._size(first), self._size(last)
        # Small capitals are as prominent as their initial; a label is not as its whole line.
        if letters and letters[0].isupper():
            size = max(size, final)
        elif size != final:
            size = sorted((size, self._size(samples[1]), final))[1]
        if len(words) > 1 and end - start < _LONGEST_TITLE:
            words = self._rejoin(words, turn, size)
        pdfium.FPDFText_GetCharOrigin(self.raw, first, self.x, self.y)
        base = self._turn(self.x.value, self.y.value, turn)[1]
        bold = all(map(self._is_bold, samples))
        return Span(spell(words, size), words[0].left, words[-1].right, base, size, bold)

    def _rejoin(self, words: list[Word], turn: int, em: float) -> list[Word]:
        """In widely set titles PDFium invents spaces, where the gap is that between letters."""
        invented = [pdfium.FPDFText_IsGenerated(self.raw, word.first - 1) == 1 for word in words]
        longest = max(words, key=lambda word: word.last - word.first)
        if not any(invented[1:]) or longest.last - longest.first < 2:
            return words
        tracking = self._place(longest.last, turn)[0] - self._place(longest.last - 1, turn)[1]
        joined = words[:1]
        for word, doubtful in zip(words[1:], invented[1:], strict=True):
            last = joined[-1]
            if doubtful and 0 <= word.left - last.right < max(tracking, 0) + 0.1 * em:
                joined[-1] = word._replace(
                    text=last.text + word.text, first=last.first, left=last.left
                )
            else:
                joined.append(word)
        return joined

    def _size(self, index: int) -> float:
        matrix = self.matrix
        pdfium.FPDFText_GetMatrix(self.raw, index, self.to_matrix)
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
            math.hypot(matrix.a, matrix.b) or 1
        )
        size: float = abs(pdfium.FPDFText_GetFontSize(self.raw, index)) * scale
        return max(1, round(size * 2) / 2) if math.isfinite(size) else 1

    def _is_bold(self, index: int) -> bool:
        """PDFium's font weight is guessed from stem widths, and often says 700 of regular type."""
        needed = pdfium.FPDFText_GetFontInfo(self.raw, index, self.font, 256, self.flags)
        if 0 < needed <= 256 and (_BOLD.search(self.font.value) or self.flags.value & _FORCE_BOLD):
            return True
        mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self.raw, index))
        return bool(mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)

    def _place(self, index: int, turn: int) -> tuple[float, float, float]:
        """A character's left, right and middle height."""
        box = self.box
        pdfium.FPDFText_GetLooseCharBox(self.raw, index, self.to_box)
        if not turn:
            x0, _, _, y1 = self.bounds
            return box.left - x0, box.right - x0, y1 - (box.top + box.bottom) / 2
        xa, ya = self._turn(box.left, box.top, turn)
        xb, yb = self._turn(box.right, box.bottom, turn)
        return min(xa, xb), max(xa, xb), (ya + yb) / 2

    def _turn(self, x: float, y: float, turn: int) -> tuple[float, float]:
        x0, y0, x1, y1 = self.bounds
        return ((x - x0, y1 - y), (y - y0, x - x0), (x1 - x, y - y0), (y1 - y, x1 - x))[turn]

    def _drop_doubles(self, line: str, start: int, turn: int, em: float) -> str:
        """Put NUL for each character drawn over its twin, as for fake bold or a shadow."""
        kept = list(line)
        step = 0.15 * em
        seen: dict[tuple[str, int], tuple[int, float]] = {}
        for i, character in enumerate(line):
            if character.isspace():
                continue
            left, right, _ = self._place(start + i, turn)
            cell = int(left / step)
            twins = (seen.get((character, near)) for near in (cell - 1, cell, cell + 1))
            # The letters of a ligature such as "ff" share one box.
            if any(t and abs(t[1] - left) < step and t != (i - 1, left) for t in twins):
                kept[i] = "\0"
            elif right > left:
                seen[character, cell] = (i, left)
        return "".join(kept)


def _may_be_doubled(line: str) -> bool:
    packed = line.replace(" ", "")
    return (len(packed) > 3 and packed in (packed + packed)[1:-1]) or bool(_STUTTER.search(line))
