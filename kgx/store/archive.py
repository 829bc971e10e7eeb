"""An index's copy of its graph as Turtle, which an export only has to decompress.

It is a run of Zstandard frames: a head, then the documents in the order of their keys. Those whose
keys start alike make a segment, and the next index copies the segments that have not changed.
"""

import io
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import msgspec
import zstandard

_TURTLE, _SEGMENTS = "graph.ttl.zst", "segments.json"
_PREFIX = 3

Spans = dict[str, tuple[int, int]]
"""The offsets of each segment, by the start of its keys."""


class Archive:
    def __init__(self, index: Path) -> None:
        self._path = index / _TURTLE
        size, self._spans = msgspec.json.decode(
            (index / _SEGMENTS).read_bytes(), type=tuple[int, Spans]
        )
        if self._path.stat().st_size != size:
            raise OSError(f"{_TURTLE} is cut short")

    def open(self) -> BinaryIO:
        frames = zstandard.ZstdDecompressor().stream_reader(
            self._path.open("rb"), read_across_frames=True
        )
        return io.BufferedReader(frames, 1 << 20)

    def segments_but(self, keys: Iterable[str]) -> Callable[[str], bytes | None]:
        """Gives a segment's frames, unless it has one of these keys."""
        changed = {key[:_PREFIX] for key in keys}

        def segment(prefix: str) -> bytes | None:
            if prefix in changed:
                return None
            start, end = self._spans[prefix]
            with self._path.open("rb") as file:
                file.seek(start)
                return file.read(end - start)

        return segment


def write(
    index: Path,
    head: bytes,
    keys: Sequence[str],
    frames: Callable[[Collection[str]], bytes],
    kept: Callable[[str], bytes | None] | None,
) -> None:
    """`frames` makes the segment of some of the sorted `keys`, if it is not `kept`."""
    spans: Spans = {}
    with _synced(index / _TURTLE) as file:
        end = file.write(zstandard.compress(head))
        for prefix, group in groupby(keys, lambda key: key[:_PREFIX]):
            segment = (kept and kept(prefix)) or frames(list(group))
            spans[prefix] = end, (end := end + file.write(segment))
    with _synced(index / _SEGMENTS) as file:
        file.write(msgspec.json.encode((end, spans)))


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
