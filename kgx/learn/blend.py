"""The method "combined": a machine's log-odds, plus the weighted vote of rules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kgx.learn.decision import Decision, Flags, Floats, decide, sigmoid
from kgx.learn.kernel.machine import Machine
from kgx.learn.kernel.rivals import contrast
from kgx.learn.options import Reading
from kgx.learn.rules.committee import Committee
from kgx.learn.sentences import Candidate, Verdict
from kgx.learn.tasks import Target

_SHARE_OF_RULES = 0.3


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
        shifts = machine.rules_weight * sharpened(candidates, [vote.score for vote in votes])
        scores = sigmoid(machine.log_odds(candidates) + shifts).tolist()
        pairs = zip(scores, votes, strict=True)
        return [Verdict(s, s >= machine.threshold, vote.rule or "kernel") for s, vote in pairs]


def sharpened(candidates: Sequence[Candidate], votes: ArrayLike) -> Floats:
    """Each vote, plus its lead over those of its rivals."""
    return np.asarray(votes + contrast(candidates) @ np.asarray(votes))


def blended(
    machine: Machine, committee: Committee, odds: Floats, votes: Floats, truths: Flags
) -> Blend:
    """`odds` and `votes` are what the two gave to examples that they had not seen."""
    weight = (
        _SHARE_OF_RULES / (1 - _SHARE_OF_RULES) * odds.std() / votes.std() if votes.std() else 0
    )
    decision = decide(odds + weight * votes, truths, Decision(1, 0, weight / 2))
    return Blend(machine.calibrated(decision, float(weight)), committee)
