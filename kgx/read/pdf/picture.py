"""A page as grey pixels."""

import math
from typing import NamedTuple

import pypdfium2

_DPI = 300
_FEWEST_PIXELS, _MOST_PIXELS = 8_600_000, 18_000_000
"""A4 and A3 at that resolution. Scanners often give their pages a wrong size."""
_LONGEST_SIDE = 20_000


class Picture(NamedTuple):
    pixels: bytes
    """A byte a pixel, row after row. 0 is black."""
    width: int
    height: int
    scale: float
    """Pixels a point."""

    def row(self, y: int, left: int, right: int) -> bytes:
        return self.pixels[y * self.width + left : y * self.width + right]

    def transposed(self) -> "Picture":
        columns = (self.pixels[x :: self.width] for x in range(self.width))
        return Picture(b"".join(columns), self.height, self.width, self.scale)


def draw(page: pypdfium2.PdfPage, *, pixels: float | None = None, rotation: int = 0) -> Picture:
    """By default, as finely as OCR needs. `rotation` is clockwise, in degrees."""
    width, height = page.get_size()
    if pixels is None:
        pixels = min(max(width * height * (_DPI / 72) ** 2, _FEWEST_PIXELS), _MOST_PIXELS)
    scale = min(math.sqrt(pixels / (width * height)), _LONGEST_SIDE / max(width, height))
    bitmap = page.render(scale=scale, rotation=rotation, grayscale=True)
    if not _DPI / 4 <= 72 * scale <= 2 * _DPI:  # No paper has that size.
        scale = _DPI / 72
    return Picture(bytes(bitmap.buffer), bitmap.stride, bitmap.height, scale)
