"""Fit a labeller with CRFsuite. Only its weights are kept: its own file is not safe to load."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite  # type: ignore[import-untyped]

from kgx.learn.folds import Progress
from kgx.learn.names.features import EDGE, features
from kgx.learn.names.model import Weights
from kgx.learn.names.tags import Span, as_tags

_ROUNDS = 100
_SETTINGS = {"c1": 0.1, "c2": 0.1, "max_iterations": _ROUNDS, "feature.possible_transitions": True}


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    progress: Progress

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.progress(len(self.logparser.iterations), _ROUNDS)


def fit(examples: Sequence[tuple[Sequence[str], Sequence[Span]]], progress: Progress) -> Weights:
    types = tuple(sorted({kind for _, spans in examples for *_, kind in spans}))
    numbers: dict[str, int] = {}

    @cache
    def numbered(word: str) -> list[list[str]]:
        """CRFsuite reports its weights as text, which not every word would survive."""
        return [[str(numbers.setdefault(n, len(numbers))) for n in row] for row in features(word)]

    trainer = _Trainer("lbfgs", _SETTINGS)
    trainer.progress = progress
    for words, spans in examples:
        trainer.append(_windows(words, numbered), list(map(str, as_tags(spans, len(words), types))))
    with TemporaryDirectory() as folder, pycrfsuite.Tagger().open(_trained(trainer, folder)) as crf:
        found = crf.info()
    tags, names = list(map(str, range(2 * len(types) + 1))), list(numbers)
    transitions = [[found.transitions.get((one, other), 0.0) for other in tags] for one in tags]
    weights: dict[str, dict[int, float]] = {}
    for (number, tag), weight in found.state_features.items():
        weights.setdefault(names[int(number)], {})[int(tag)] = weight
    return Weights(types, transitions, weights)


def _windows(words: Sequence[str], seen: Callable[[str], list[list[str]]]) -> list[list[str]]:
    padded = list(map(seen, (*EDGE, *words, *EDGE)))
    places = range(len(padded[0]))
    return [[n for place in places for n in padded[at + place][place]] for at in range(len(words))]


def _trained(trainer: _Trainer, folder: str) -> str:
    trainer.train(file := str(Path(folder) / "model"))
    return file
