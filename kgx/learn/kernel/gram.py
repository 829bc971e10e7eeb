"""The kernel between candidates: the mean of several, each normalised."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kgx.learn.kernel import subsequence
from kgx.learn.kernel.views import View

Gram = NDArray[np.float32]
WEIGHTS = np.array([1, 0.25, 0.25, 0.25])
"""Of a shared stem, tag, general class and entity type."""
_ROWS_AT_ONCE = 256


class Space:
    """Numbers the features of some views, to compare others with them."""

    def __init__(self, views: Sequence[View]) -> None:
        self._views, self._numbers = views, {"": 0}
        self._columns = {key: n for n, key in enumerate({k: 0 for v in views for k in _keys(v)})}
        self._words, self._scales = self._sequences(views, self._numbers)
        self._bags = self._vectors(views).T.tocsr()

    def gram(self, views: Sequence[View] | None = None, jobs: int = 1) -> Gram:
        """A row for each of `views`, by default its own."""
        is_own, views = views is None, self._views if views is None else views
        words, scales = self._sequences(views, dict(self._numbers))
        gram = np.zeros((len(views), len(self._views)), np.float32)

        def fill(s: int) -> None:
            row = gram[s, : s + 1] if is_own else gram[s]
            subsequence.add_row(row, words, s, scales, self._words, self._scales, WEIGHTS)
            if is_own:
                gram[:s, s] = row[:s]

        with ThreadPoolExecutor(jobs) as pool:
            list((pool.map if jobs > 1 else map)(fill, range(len(views))))
        vectors, frames = self._vectors(views), np.array([view.frame for view in self._views])
        for start in range(0, len(views), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            gram[rows] += (vectors[rows] @ self._bags).toarray()
            gram[rows] *= np.array([view.frame for view in views[rows]])[:, None] == frames
        gram /= 1 + len(self._views[0].bags)
        return gram

    def _sequences(self, views: Sequence[View], numbers: dict[str, int]) -> tuple[Any, Any]:
        parts = [part for view in views for part in view.words]
        cells = [numbers.setdefault(c, len(numbers)) for part in parts for row in part for c in row]
        words = (
            np.array(cells, np.int32).reshape(-1, len(WEIGHTS)),
            np.cumsum([0, *map(len, parts)]),
        )
        own = subsequence.diagonal(words, WEIGHTS)
        return words, np.divide(1, np.sqrt(3 * own), where=own > 0, out=np.zeros_like(own))

    def _vectors(self, views: Sequence[View]) -> Any:
        """Each bag has the length 1, counting the features that this space lacks."""
        starts, columns, values = [0], [], []
        for view in views:
            for number, bag in enumerate(view.bags):
                length = sum(weight * weight for weight in bag.values()) ** 0.5 or 1
                for name, weight in bag.items():
                    if (column := self._columns.get((number, name))) is not None:
                        columns.append(column)
                        values.append(weight / length)
            starts.append(len(columns))
        shape = len(views), len(self._columns)
        return sparse.csr_matrix((values, columns, starts), shape, np.float32)


def _keys(view: View) -> list[tuple[int, str]]:
    return [(number, name) for number, bag in enumerate(view.bags) for name in bag]
