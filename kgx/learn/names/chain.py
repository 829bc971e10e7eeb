"""The best tags of sentences, by Viterbi's algorithm."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def best_tags(
    scores: NDArray[np.float64], sentences: Sequence[range], transitions: NDArray[np.float64]
) -> list[list[int]]:
    """`scores` has a row a word and a column a tag, and a sentence is a range of its rows.

    The first words of all the sentences take one step together, then the second ones, and so on.
    """
    columns: list[list[int]] = [[] for _ in range(max(map(len, sentences), default=0))]
    for sentence in sorted(sentences, key=len, reverse=True):
        for column, row in zip(columns, sentence, strict=False):
            column.append(row)
    rows = [row for column in columns for row in column]
    totals, previous = scores[rows], np.zeros((len(rows), len(transitions)), np.intp)
    into, before, at = transitions.T.copy(), 0, len(columns[0]) if columns else 0
    offsets = np.arange(0, at * into.size, len(into)).reshape(at, len(into))
    for count in map(len, columns[1:]):
        paths = totals[before : before + count, None] + into
        previous[at : at + count] = best = paths.argmax(2)
        totals[at : at + count] += paths.take(best + offsets[:count])
        before, at = at, at + count
    places, found = {row: place for place, row in enumerate(rows)}, []
    for sentence in sentences:
        tags = [int(totals[places[row]].argmax()) for row in sentence[-1:]]
        for row in sentence[:0:-1]:
            tags.append(previous.item(places[row], tags[-1]))
        found.append(tags[::-1])
    return found
