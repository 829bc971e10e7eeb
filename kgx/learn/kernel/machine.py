"""A trained support-vector machine, as data."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np

from kgx.learn.decision import Decision, Floats, sigmoid
from kgx.learn.kernel.gram import Space
from kgx.learn.kernel.rivals import contrast
from kgx.learn.kernel.views import View, views_of
from kgx.learn.options import Reading
from kgx.learn.sentences import Candidate, Verdict
from kgx.learn.tasks import Target

_AT_ONCE = 2_000


class Machine(msgspec.Struct, dict=True):
    """A candidate's log-odds are `bias`, its kernels with `views` times `weights`, and the amount
    by which they exceed those of its rivals times `contrasts`."""

    target: Target
    reading: Reading
    has_graph: bool
    bias: float
    weights: list[float]
    contrasts: list[float]
    views: list[View]
    threshold: float = 0.5
    vote_weights: tuple[float, float] = 0, 0
    """For a `Blend`."""

    def __post_init__(self) -> None:
        if not self.views or {len(self.weights), len(self.contrasts)} != {len(self.views)}:
            raise ValueError("expected one weight for each view")
        if not all(view.is_sound for view in self.views):
            raise ValueError("a view has too many words")

    @cached_property
    def _space(self) -> Space:
        return Space(self.views)

    def calibrated(self, decision: Decision, vote_weights: Sequence[float] = (0, 0)) -> "Machine":
        slope, intercept, cut = decision
        return msgspec.structs.replace(
            self,
            bias=slope * self.bias + intercept,
            weights=[round(slope * weight, 6) for weight in self.weights],
            contrasts=[round(slope * weight, 6) for weight in self.contrasts],
            threshold=float(sigmoid(np.array(slope * cut + intercept))),
            vote_weights=tuple(slope * weight for weight in vote_weights),
        )

    def log_odds(self, candidates: Sequence[Candidate]) -> Floats:
        """They must be all the candidates of their sentences."""
        sums, weights = np.zeros((len(candidates), 2)), np.array([self.weights, self.contrasts]).T
        views = views_of(candidates, self.reading, self.has_graph)
        for start in range(0, len(candidates), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            sums[some] = self._space.gram(views[some]) @ weights
        return np.asarray(self.bias + sums[:, 0] + contrast(candidates) @ sums[:, 1])

    def predict(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        scores = sigmoid(self.log_odds(candidates)).tolist()
        return [Verdict(score, score >= self.threshold, "kernel") for score in scores]
