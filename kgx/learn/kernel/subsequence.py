"""Bunescu and Mooney's generalised subsequence kernel for relations (2005), compiled by numba.

A word is a row of features, and two words match as much as the weights of those that they share.
A pattern has up to `LONGEST` words: before and between the pair, between it, or between and after.
"""

from typing import Any

import numpy as np

from kgx.learn.compiled import compiled

Array = Any
Sequences = tuple[Array, Array]
"""The rows of all the sequences, and where each starts, with the end of the last."""
LONGEST = 4
DECAY = 0.75
MOST_WORDS = 60
"""Of one sequence."""


@compiled
def _count(
    one: Sequences,
    s: int,
    other: Sequences,
    t: int,
    weights: Array,
    decay: float,
    longest: int,
    work: Array,
    out: Array,
) -> None:
    """`out[n]` is the weight of the common subsequences of n words, each decayed by its lengths
    from its first word to the ends of the two sequences: their K'. With no decay it is their K."""
    (rows, starts), (other_rows, other_starts) = one, other
    first, size = other_starts[t], other_starts[t + 1] - other_starts[t]
    for j in range(size + 1):
        for n in range(LONGEST + 1):
            work[j, n] = n == 0
    along = work[-1]
    for i in range(starts[s], starts[s + 1]):
        for n in range(LONGEST + 1):
            along[n], out[n] = 0, n == 0  # `out` holds the last row's value at the column before.
        for j in range(1, size + 1):
            shared = 0.0
            for feature in range(len(weights)):
                if rows[i, feature] == other_rows[first + j - 1, feature] and rows[i, feature]:
                    shared += weights[feature]
            shared *= decay * decay
            for n in range(longest, 0, -1):
                along[n] = decay * along[n] + shared * out[n - 1]
                out[n] = work[j, n]
                work[j, n] = decay * work[j, n] + along[n]
    for n in range(LONGEST + 1):
        out[n] = work[size, n]


@compiled
def _three(
    one: Sequences, s: int, other: Sequences, t: int, weights: Array, work: Array, out: Array
) -> None:
    """A candidate has three sequences: before, between, and after in reverse. The kernels of the
    three kinds of pattern go to `out[3]`. Their decay over the whole length between the pair is
    left out, as it is a factor of each candidate, which normalising cancels."""
    _count(one, 3 * s + 1, other, 3 * t + 1, weights, 1.0, LONGEST, work, out[1])
    out[3, 1] = out[1].sum()
    for side in (0, 2):
        _count(one, 3 * s + side, other, 3 * t + side, weights, DECAY, LONGEST - 1, work, out[side])
        out[3, side] = 0
        for outside in range(1, LONGEST):
            for inside in range(LONGEST - outside + 1):
                out[3, side] += out[side, outside] * out[1, inside]


@compiled
def diagonal(one: Sequences, weights: Array) -> Array:
    """The three kernels of each candidate with itself."""
    work, out = np.zeros((MOST_WORDS + 2, LONGEST + 1)), np.zeros((4, LONGEST + 1))
    found = np.zeros((len(one[1]) // 3, 3))
    for s in range(len(found)):
        _three(one, s, one, s, weights, work, out)
        found[s] = out[3, :3]
    return found


@compiled
def add_row(
    row: Array,
    one: Sequences,
    s: int,
    scales: Array,
    other: Sequences,
    other_scales: Array,
    weights: Array,
) -> None:
    """Add the scaled kernels of one candidate with the first `len(row)` of the others."""
    work, out = np.zeros((MOST_WORDS + 2, LONGEST + 1)), np.zeros((4, LONGEST + 1))
    for t in range(len(row)):
        _three(one, s, other, t, weights, work, out)
        for kind in range(3):
            row[t] += out[3, kind] * scales[s, kind] * other_scales[t, kind]
