"""A candidate against its rivals: the pairs of its sentence that share one entity with it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from kgx.learn.sentences import Candidate


def rivals_of(candidates: Sequence[Candidate]) -> list[list[int]]:
    holders = defaultdict(set)
    for at, (sentence, *pair) in enumerate(candidates):
        for entity in pair:
            holders[sentence, entity].add(at)
    return [sorted(holders[s, first] ^ holders[s, second]) for s, first, second in candidates]


def contrast(candidates: Sequence[Candidate]) -> Any:
    """The sparse matrix that takes from each candidate's value the mean of its rivals'."""
    rivals = rivals_of(candidates)
    shares = [1 / len(some) for some in rivals for _ in some]
    columns, starts = [at for some in rivals for at in some], np.cumsum([0, *map(len, rivals)])
    means = sparse.csr_matrix((shares, columns, starts), (len(rivals),) * 2, np.float32)
    return sparse.identity(len(rivals), np.float32, "csr") - means
