"""The method "combined": a machine's log-odds, plus the weighted vote of rules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kgx.learn.decision import Decision, Floats, decide, sigmoid
from kgx.learn.kernel.machine import Machine
from kgx.learn.kernel.rivals import contrast
from kgx.learn.options import Reading
from kgx.learn.rules.committee import Committee
from kgx.learn.sentences import Candidate, Verdict
from kgx.learn.tasks import Example, Target


@dataclass(frozen=True)
class Blend:
    machine: Machine
    committee: Committee

    @property
    def target(self) -> Target:
        return self.machine.target

    @property
    def reading(self) -> Reading:
        return self.machine.reading

    def predict(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        """The rule of a verdict is the best that fired, if any did."""
        machine, votes = self.machine, self.committee.predict(candidates)
        shifts = _signals(candidates, [vote.score for vote in votes]) @ machine.vote_weights
        scores = sigmoid(machine.log_odds(candidates) + shifts).tolist()
        pairs = zip(scores, votes, strict=True)
        return [Verdict(s, s >= machine.threshold, vote.rule or "kernel") for s, vote in pairs]


def _signals(candidates: Sequence[Candidate], votes: ArrayLike) -> Floats:
    """Two columns: each vote, and its lead over those of its rivals."""
    return np.column_stack([votes, contrast(candidates) @ np.asarray(votes)])


def blended(
    machine: Machine, committee: Committee, examples: Sequence[Example], odds: Floats, votes: Floats
) -> Blend:
    """Weigh the two by the `odds` and `votes` that they gave to examples that they had not seen."""
    from sklearn.linear_model import LogisticRegression

    signals = _signals([example.candidate for example in examples], votes)
    truths, weights = np.array([example.true for example in examples]), np.zeros(2)
    if 0 < truths.sum() < len(truths):
        columns = np.column_stack([odds, signals])
        spreads = columns.std(0) + 1e-9
        # So strong a penalty shares the weight between signals that agree.
        own, *others = LogisticRegression(C=0.02).fit(columns / spreads, truths).coef_[0] / spreads
        weights = np.array(others) / own if own > 0 else weights
    decision = decide(odds + signals @ weights, truths, Decision(1, 0, 0))
    return Blend(machine.calibrated(decision, weights.tolist()), committee)
