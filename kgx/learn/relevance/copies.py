"""Group the texts that are near-duplicates, in time and memory that grow with their number."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

_RUN = 5
_SHARED = 0.5
_SKETCH = 64


def originals(texts: Iterable[Sequence[str]]) -> list[int]:
    """For the words of each text, the position of the first text of its group.

    Two texts are joined if half of the shorter one's runs of five words are in the other. Each is
    compared only with the last texts that had one of its smallest hashes (a bottom-k MinHash).
    """
    runs = list(map(_runs, texts))
    sketches = [hashes[:_SKETCH] for hashes in runs]
    hashes = np.concatenate(sketches)
    order = np.argsort(hashes, kind="stable")
    owners = np.repeat(np.arange(len(runs)), list(map(len, sketches)))[order]
    alike = np.flatnonzero(np.diff(hashes[order]) == 0)
    groups = DisjointSet(range(len(runs)))
    for pair in np.unique(owners[alike] * len(runs) + owners[alike + 1]):
        one, other = divmod(int(pair), len(runs))
        if not groups.connected(one, other) and _are_copies(runs[one], runs[other]):
            groups.merge(one, other)
    firsts: dict[int, int] = {}
    return [firsts.setdefault(groups[at], at) for at in range(len(runs))]


def _runs(words: Sequence[str]) -> NDArray[np.uint32]:
    starts = range(max(1, len(words) - _RUN + 1))
    hashes = [crc32(" ".join(words[at : at + _RUN]).encode()) for at in starts]
    return np.unique(np.array(hashes, np.uint32))


def _are_copies(one: NDArray[np.uint32], other: NDArray[np.uint32]) -> bool:
    shared = np.intersect1d(one, other, assume_unique=True)
    return len(shared) >= _SHARED * min(len(one), len(other))
