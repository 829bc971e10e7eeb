"""Refuse a PDF whose streams expand beyond reason, before PDFium holds them in memory."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from kgx.read import limits

_START = re.compile(rb">>\s{0,99}stream\r?\n?")
_FLATE = re.compile(rb"/Fl(?:ateDecode)?\b")
# PDFium decompresses a picture only to draw it, and an attachment never.
_UNREAD = re.compile(rb"/Subtype\s*/Image\b|/Type\s*/EmbeddedFile\b")
_CHUNK = 1 << 20
_BEST_RATIO = 1032
_MOST_LAYERS = 8
_REMEDY = "print it to a new PDF, or split it"


def check_streams(data: bytes, path: Path) -> None:
    streams = sorted(_streams(data), key=lambda stream: _bound(*stream), reverse=True)
    unmeasured = sum(_bound(*stream) for stream in streams)
    total = 0
    for content, layers in streams:
        bound = _bound(content, layers)
        if bound <= limits.STREAM and total + unmeasured <= limits.STREAMS:
            return
        unmeasured -= bound
        chunks: Iterable[bytes | memoryview] = (
            content[i : i + _CHUNK] for i in range(0, len(content), _CHUNK)
        )
        for _ in range(layers):
            chunks = _inflated(chunks, path)
        total += sum(map(len, chunks))
        if total > limits.STREAMS:
            raise limits.exceeded(path, "its streams expand to", limits.STREAMS, "bytes", _REMEDY)


def _bound(content: memoryview, layers: int) -> int:
    """The most that a stream can expand to. It spares measuring the small ones."""
    return len(content) * int(_BEST_RATIO**layers)


def _streams(data: bytes) -> Iterator[tuple[memoryview, int]]:
    """Each deflated stream, with the number of times that it was deflated."""
    view = memoryview(data)
    done = 0
    while start := _START.search(data, done):
        entries = data[max(done, data.rfind(b" obj", done, start.start())) : start.start()]
        done = data.find(b"endstream", start.end())
        if done < 0:
            done = len(data)
        if (layers := len(_FLATE.findall(entries))) and not _UNREAD.search(entries):
            yield view[start.end() : done], min(layers, _MOST_LAYERS)


def _inflated(chunks: Iterable[bytes | memoryview], path: Path) -> Iterator[bytes]:
    """As far as the data is sound, as PDFium does."""
    inflater = zlib.decompressobj()
    size = 0
    for chunk in chunks:
        while chunk and not inflater.eof:
            try:
                piece = inflater.decompress(chunk, _CHUNK)
            except zlib.error:
                return
            if (size := size + len(piece)) > limits.STREAM:
                raise limits.exceeded(path, "a stream expands to", limits.STREAM, "bytes", _REMEDY)
            yield piece
            chunk = inflater.unconsumed_tail
