"""A linear-chain conditional random field, and its file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray

from kgx.learn import saved
from kgx.learn.names.chain import best_tags
from kgx.learn.names.features import EDGE, WINDOW, features
from kgx.learn.names.tags import Span, as_spans
from kgx.read.text import read_text

_REMEMBERED, _WORDS_AT_ONCE = 50_000, 2_000
_Filled = msgspec.Meta(min_length=1)


class Weights(msgspec.Struct, frozen=True):
    types: Annotated[tuple[Annotated[str, _Filled], ...], _Filled]
    transitions: list[list[saved.Weight]]
    """From each tag to each."""
    features: dict[str, dict[int, saved.Weight]]
    """By tag."""
    boldness: saved.Weight = 0
    """Taken from each word's score for being in no name."""

    def __post_init__(self) -> None:
        size = 2 * len(self.types) + 1
        if {len(self.transitions), *map(len, self.transitions)} != {size}:
            raise ValueError("its transitions do not fit its types")
        if not all(0 <= tag < size for weights in self.features.values() for tag in weights):
            raise ValueError("its features do not fit its types")


class Labeller:
    def __init__(self, weights: Weights) -> None:
        self.weights, self.types = weights, weights.types
        self._transitions = np.array(weights.transitions)
        self._known: dict[str, NDArray[np.float64]] = {}

    def __repr__(self) -> str:
        return f"<Labeller of {', '.join(self.types)}>"

    def label(self, words: Sequence[str]) -> list[Span]:
        """The names among the words of one sentence, as (first, stop, type). None overlap."""
        return self._label_together([words])[0]

    def label_all(self, sentences: Iterable[Sequence[str]]) -> list[list[Span]]:
        """As `label` for each sentence, and faster."""
        found, batch, size = list[list[Span]](), [], 0
        for words in sentences:
            batch.append(words)
            if (size := size + len(words) + len(EDGE)) > _WORDS_AT_ONCE:
                found += self._label_together(batch)
                batch, size = [], 0
        return found + self._label_together(batch)

    def _label_together(self, sentences: Sequence[Sequence[str]]) -> list[list[Span]]:
        padded, rows = [*EDGE], []
        for words in sentences:
            rows.append(range(first := len(padded) - len(EDGE), first + len(words)))
            padded += *words, *EDGE
        votes = np.array(list(map(self._votes, padded)))
        count = max(0, len(padded) - 2 * len(EDGE))
        scores = np.sum([votes[at : at + count, at] for at in range(len(WINDOW))], axis=0)
        scores[:, 0] -= self.weights.boldness
        return [as_spans(tags, self.types) for tags in best_tags(scores, rows, self._transitions)]

    def _votes(self, word: str) -> NDArray[np.float64]:
        """What a word adds to each tag, from each place of the window."""
        if (votes := self._known.get(word)) is None:
            votes = np.zeros((len(WINDOW), len(self.weights.transitions)))
            for row, names in zip(votes, features(word), strict=True):
                for name in names:
                    for tag, weight in self.weights.features.get(name, {}).items():
                        row[tag] += weight
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            self._known[word] = votes
        return votes

    def save(self, path: str | Path) -> None:
        saved.save(path, saved.NAMES, self.weights)

    @classmethod
    def load(cls, path: Path) -> "Labeller":
        return cls(saved.decode(read_text(path), path, saved.NAMES, Weights))
