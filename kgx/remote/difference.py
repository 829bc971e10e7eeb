"""What a store's graph has too much of, and what it lacks, at nine bytes of memory a triple."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import compress, islice
from typing import IO

import numpy
from numpy.typing import NDArray
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

_STEP = 50_000
Hashes = NDArray[numpy.int64]


class Difference:
    """Give it the wanted triples, then pass the held ones through `noting`.

    A store may spell a number in its own way. That triple is then both stale and lacking, so
    delete before you add.
    """

    def __init__(self, wanted: Iterable[Quad], spool: IO[bytes]) -> None:
        self.properties, self._spool, hashes = set[NamedNode](), spool, array("q")
        for step in steps(wanted):
            hashes.extend(map(hash, step))
            self.properties |= {triple.predicate for triple in step}
        self._wanted: Hashes = numpy.frombuffer(hashes, numpy.int64)
        self._wanted.sort()
        self._is_held = numpy.zeros(len(self._wanted), bool)

    @property
    def kept(self) -> int:
        return int(self._is_held.sum())

    def _find(self, step: list[Quad]) -> tuple[NDArray[numpy.intp], NDArray[numpy.bool_]]:
        """The place of each among the wanted, and whether it is there."""
        hashes = numpy.fromiter(map(hash, step), numpy.int64)
        places = self._wanted.searchsorted(hashes) % len(self._wanted)
        return places, self._wanted[places] == hashes

    def noting(self, held: Iterable[Quad]) -> Iterator[Quad]:
        for step in steps(held):
            places, is_wanted = self._find(step)
            self._is_held[places[is_wanted]] = True
            serialize(compress(step, ~is_wanted), self._spool, RdfFormat.N_TRIPLES)
            yield from step

    def stale(self) -> Iterator[Quad]:
        self._spool.seek(0)
        return parse(self._spool, RdfFormat.N_TRIPLES, lenient=True)

    def lacking(self, wanted: Iterable[Quad]) -> Iterator[Quad]:
        for step in steps(wanted):
            yield from compress(step, ~self._is_held[self._find(step)[0]])


def steps(triples: Iterable[Quad], size: int = _STEP) -> Iterator[list[Quad]]:
    rest = iter(triples)
    return iter(lambda: list(islice(rest, size)), [])
