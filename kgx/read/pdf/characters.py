"""The characters of a page, asked of PDFium in as few and as cheap calls as will do."""

import ctypes
import math
import re
import struct
from collections.abc import Callable
from typing import Any, Final

import pypdfium2
import pypdfium2.raw as pdfium

from kgx.read.pdf.words import Word

WORD: Final = re.compile(r"[^\s\0](?:\S*[^\s\0])?")
_BOLD: Final = re.compile(rb"bold|black|heavy|demi|impact|[-,]bd|cmbx", re.I)
_FORCE_BOLD: Final = 1 << 18
_FOUR_FLOATS: Final = struct.Struct("4f").unpack_from


def _bare(function: Any) -> Callable[..., Any]:
    """The same function at a third of the cost: arguments are not checked, the GIL is kept."""
    result = function.restype
    if issubclass(result, ctypes._Pointer):
        result = ctypes.c_void_p
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result))


_get_box: Final = _bare(pdfium.FPDFText_GetLooseCharBox)
_get_origin: Final = _bare(pdfium.FPDFText_GetCharOrigin)
_get_object: Final = _bare(pdfium.FPDFText_GetTextObject)
_get_matrix: Final = _bare(pdfium.FPDFText_GetMatrix)
_get_size: Final = _bare(pdfium.FPDFText_GetFontSize)
_get_font: Final = _bare(pdfium.FPDFText_GetFontInfo)
_get_mode: Final = _bare(pdfium.FPDFTextObj_GetTextRenderMode)
_get_code: Final = _bare(pdfium.FPDFText_GetUnicode)
_is_generated: Final = _bare(pdfium.FPDFText_IsGenerated)


class Style:
    """What the characters of one text object share. `turn` is in quarter turns."""

    def __init__(self, index: int, size: float, turn: int) -> None:
        self.index = index
        """Of one of them."""
        self.size = size
        self.turn = turn
        self.bold: bool | None = None


class Characters:
    """Places are in the frame of a `turn`, in which text of that direction is upright."""

    def __init__(self, textpage: pypdfium2.PdfTextPage, bounds: tuple[float, ...]) -> None:
        self.x0, self.y0, self.x1, self.y1 = bounds
        self._page = ctypes.byref(textpage.raw.contents)
        self._floats = (ctypes.c_float * 6)()
        self._to_floats = ctypes.byref(self._floats)
        self._x, self._y, self._flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
        self._to_x, self._to_y = ctypes.byref(self._x), ctypes.byref(self._y)
        self._font = ctypes.create_string_buffer(256)
        self._font_arguments = (
            ctypes.byref(self._font),
            ctypes.c_ulong(len(self._font)),
            ctypes.byref(self._flags),
        )
        self._styles: dict[int | None, Style] = {}
        self._bold_names: dict[bytes, bool] = {}
        count = textpage.count_chars()
        self.text: str = textpage.get_text_range(errors="replace")
        if len(self.text) != count:
            codes = [_get_code(self._page, i) for i in range(count)]
            self.text = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])

    def extent(self, turn: int) -> tuple[float, float]:
        """The page's width and height."""
        width, height = self.x1 - self.x0, self.y1 - self.y0
        return (height, width) if turn % 2 else (width, height)

    def place(self, index: int, turn: int) -> tuple[float, float, float]:
        """A character's left, right and middle height."""
        _get_box(self._page, index, self._to_floats)
        left, top, right, bottom = _FOUR_FLOATS(self._floats)
        if not turn:
            return left - self.x0, right - self.x0, self.y1 - (top + bottom) / 2
        xa, ya = self._turn(left, top, turn)
        xb, yb = self._turn(right, bottom, turn)
        return min(xa, xb), max(xa, xb), (ya + yb) / 2

    def words(self, line: str, start: int, turn: int) -> list[Word]:
        """The words of a line that begins at index `start`."""
        words = []
        page, floats, to_floats = self._page, self._floats, self._to_floats
        x0, y1 = self.x0, self.y1
        first = start
        for text in WORD.findall(line) if "\0" in line else line.split():
            first = start + line.find(text, first - start)
            last = first + len(text) - 1
            if turn:
                left, right, y = self.place(first, turn)
                right = max(right, self.place(last, turn)[1])
            else:
                # As `place`, written out: most of the calls to PDFium are these two.
                _get_box(page, first, to_floats)
                left, top, right, bottom = _FOUR_FLOATS(floats)
                if last > first:
                    _get_box(page, last, to_floats)
                    if (end := floats[2]) > right:
                        right = end
                left, right, y = left - x0, right - x0, y1 - (top + bottom) / 2
            words.append(Word(text, first, last, left, right, y))
            first = last + 1
        return words

    def baseline(self, index: int, turn: int) -> float:
        _get_origin(self._page, index, self._to_x, self._to_y)
        return self._turn(self._x.value, self._y.value, turn)[1]

    def is_invented(self, index: int) -> bool:
        """Whether it is a space that PDFium has put in a gap."""
        return bool(_is_generated(self._page, index) == 1)

    def style(self, index: int) -> Style:
        address = _get_object(self._page, index)
        style = self._styles.get(address)
        if style is None or address is None:
            _get_matrix(self._page, index, self._to_floats)
            a, b, c, d = _FOUR_FLOATS(self._floats)
            scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
            size = abs(_get_size(self._page, index)) * scale
            style = self._styles[address] = Style(
                index,
                max(1.0, round(size * 2) / 2) if math.isfinite(size) else 1.0,
                0 if b == 0 and a > 0 else round(math.atan2(b, a) / (math.pi / 2)) % 4,
            )
        return style

    def is_bold(self, style: Style) -> bool:
        """PDFium's font weight is guessed from stem widths, and often says 700 of regular type."""
        if style.bold is None:
            style.bold = self._has_bold_font(style.index) or (
                self._mode(style.index) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
            )
        return style.bold

    def is_ocr_layer(self) -> bool:
        """Whether the text is invisible, as when OCR has laid it over a scan."""
        word = WORD.search(self.text, len(self.text) // 2)
        return bool(word and self._mode(word.start()) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    def _mode(self, index: int) -> int:
        return int(_get_mode(ctypes.c_void_p(_get_object(self._page, index))))

    def _has_bold_font(self, index: int) -> bool:
        if not 0 < _get_font(self._page, index, *self._font_arguments) <= len(self._font):
            return False
        name = self._font.value
        if name not in self._bold_names:
            self._bold_names[name] = _BOLD.search(name) is not None
        return self._bold_names[name] or bool(self._flags.value & _FORCE_BOLD)

    def _turn(self, x: float, y: float, turn: int) -> tuple[float, float]:
        if turn == 0:
            return x - self.x0, self.y1 - y
        if turn == 1:
            return y - self.y0, x - self.x0
        if turn == 2:
            return self.x1 - x, y - self.y0
        return self.y1 - y, self.x1 - x
