"""The best tags of a sentence, by Viterbi's algorithm."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


class Chain:
    def __init__(self, transitions: Sequence[Sequence[float]]) -> None:
        self._into = np.array(transitions).T.copy()
        self._tags = np.arange(len(transitions))
        # The most that each tag can gain over the tag 0 from the words on each side, if any.
        before = (self._into - self._into[0]).max(1).clip(0)
        after = (self._into - self._into[:, :1]).max(0).clip(0)
        self._gains = before + after

    def best(self, scores: NDArray[np.float64]) -> list[int]:
        """`scores` has a row a word, and a column a tag.

        Most words have the tag 0 whatever their neighbours have, so only the stretches between
        them are searched.
        """
        tags = [0] * len(scores)
        is_open = (scores + self._gains).max(1) > scores[:, 0]
        bounds = [at for at, edge in enumerate(_edges(is_open.tolist())) if edge]
        for first, stop in zip(bounds[::2], bounds[1::2], strict=True):
            totals, steps = scores[first] + (self._into[:, 0] if first else 0), []
            for at in range(first + 1, stop):
                paths = self._into + totals
                steps.append(previous := paths.argmax(1))
                totals = paths[self._tags, previous] + scores[at]
            tags[stop - 1] = int((totals + (self._into[0] if stop < len(tags) else 0)).argmax())
            for at in range(stop - 1, first, -1):
                tags[at - 1] = int(steps.pop()[tags[at]])
        return tags


def _edges(flags: list[bool]) -> list[bool]:
    return [one != other for one, other in zip([False, *flags], [*flags, False], strict=True)]
