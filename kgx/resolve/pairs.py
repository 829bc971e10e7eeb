"""The features of two chains of one name: how alike their contexts and attributes are."""

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from kgx.resolve.chains import NO_WORD, Chain, Page

Matrix = NDArray[numpy.float32]
_UNSEEN = 10
"""So many more chains are assumed, so that a word which two of two have still tells."""
_RARE = 2
"""How much more a word weighs if it is no common one."""


class Member(NamedTuple):
    block: int
    """Only the members of one block are compared."""
    page: Page
    chain: Chain


class _Context:
    def __init__(self, page: Page, chain: Chain) -> None:
        self._page, self._places, self._own = (
            page,
            chain.places,
            {*chain.words[:1], *chain.words[-1:], NO_WORD},
        )
        self._tokens = page.tokens.split(" ")

    @cached_property
    def _plain(self) -> list[str]:
        """With the chain's own name blanked out."""
        words = self._page.tokens.lower().split(" ")
        return [NO_WORD if word in self._own else word for word in words]

    def _near(self, reach: int) -> list[int]:
        places: list[int] = []
        for place in self._places:
            first = max(place - reach, places[-1] + 1 if places else 0)
            places += range(first, min(place + reach + 3, len(self._tokens)))
        return places

    def words(self, reach: int = 0, capitals: bool = False) -> Iterable[str]:
        if not reach:
            return self._plain
        near = self._near(reach)
        return (self._plain[at] for at in near if not (capitals and self._tokens[at].islower()))

    def pairs(self, reach: int) -> Iterator[tuple[str, str]]:
        pairs = (self._plain[at : at + 2] for at in self._near(reach))
        return ((pair[0], pair[1]) for pair in pairs if pair[1:] and NO_WORD not in pair)

    def labels(self, titles: bool, reach: int = 0) -> Iterator[str]:
        near = set(self._near(reach))
        for place, label in self._page.titles if titles else self._page.names:
            if (not reach or place in near) and not self._own.issuperset(label.lower().split()):
                yield label.lower()


CONTEXTS: dict[str, Callable[[_Context], Iterable[Hashable]]] = {
    "words within 8": lambda context: context.words(8),
    "words within 80": lambda context: context.words(80),
    "words": lambda context: context.words(),
    "capitals within 50": lambda context: context.words(50, capitals=True),
    "pairs of words within 40": lambda context: context.pairs(40),
    "names within 100": lambda context: context.labels(False, 100),
    "names": lambda context: context.labels(False),
    "titles within 15": lambda context: context.labels(True, 15),
}
MIDDLE, SUFFIX = "middle initial", "suffix"


def traits(chain: Chain) -> dict[str, str]:
    """What two chains may agree or differ in. Dates are compared by their years."""
    found = {
        name: v[:4] if v[:4].isdecimal() else v.lower() for name, (v, _) in chain.values.items()
    }
    return found | {MIDDLE: chain.words[1][0] if chain.words[2:] else "", SUFFIX: chain.suffix[:1]}


class Pairs:
    def __init__(self, members: Sequence[Member], common: Collection[str]) -> None:
        self.blocks = numpy.array([member.block for member in members])
        bags = {name: _Bags() for name in CONTEXTS}
        for block, page, chain in members:
            context = _Context(page, chain)
            for name, terms in CONTEXTS.items():
                bags[name].add(block, terms(context), common)
        sizes = numpy.bincount(self.blocks)[self.blocks]
        self._vectors = {name: bags.pop(name).weighted(sizes) for name in CONTEXTS}
        self._columns = {name: vectors.T.tocsr() for name, vectors in self._vectors.items()}
        own, codes = [traits(member.chain) for member in members], {"": 0}
        self._traits = {
            name: numpy.array([codes.setdefault(found.get(name, ""), len(codes)) for found in own])
            for name in sorted({name for found in own for name in found})
        }

    def features(self, rows: slice) -> Iterator[tuple[str, Matrix]]:
        """Each feature, for some members against all."""
        for name, vectors in self._vectors.items():
            yield name, numpy.sqrt((vectors[rows] @ self._columns[name]).toarray())
        for name, codes in self._traits.items():
            known, same = numpy.outer(codes[rows] > 0, codes > 0), codes[rows, None] == codes
            yield f"same {name}", (known & same).astype(numpy.float32)
            yield f"other {name}", (known & ~same).astype(numpy.float32)


class _Bags:
    """One bag of terms a member. A term of one block is not that of another."""

    def __init__(self) -> None:
        self._ids: dict[int, dict[Hashable, int]] = {}
        self._terms, self._counts, self._ends = array("i"), array("i"), array("q", [0])
        self._rare = array("b")

    def add(self, block: int, terms: Iterable[Hashable], common: Collection[str]) -> None:
        ids, counts = self._ids.setdefault(block, {}), Counter(terms)
        del counts[NO_WORD]
        for term in counts:
            if term not in ids:
                ids[term] = len(self._rare)
                self._rare.append(isinstance(term, str) and term not in common)
        self._terms.extend(map(ids.__getitem__, counts))
        self._counts.extend(counts.values())
        self._ends.append(len(self._terms))

    def weighted(self, sizes: NDArray[numpy.intp]) -> csr_matrix:
        """TF-IDF, of length 1. The root spares the words of a person who has most of the block."""
        terms, lengths = numpy.array(self._terms, numpy.int32), numpy.diff(self._ends)
        spread = numpy.bincount(terms, minlength=1)[terms] + 0.5
        weights = numpy.sqrt(numpy.log((numpy.repeat(sizes, lengths) + _UNSEEN) / spread))
        weights *= 1 + numpy.log(self._counts)
        weights *= 1 + (_RARE - 1) * numpy.array(self._rare, numpy.int8)[terms]
        rows = numpy.repeat(numpy.arange(len(sizes)), lengths)
        weights /= numpy.sqrt(numpy.bincount(rows, weights**2, minlength=1))[rows]
        shape = len(sizes), max(len(self._rare), 1)
        return csr_matrix((weights.astype(numpy.float32), terms, self._ends), shape)
