"""Precision, recall and F1, for whatever is counted against labels."""

from dataclasses import dataclass


@dataclass
class Score:
    """Precision, recall and F1 are percentages. A share of nothing is 0."""

    right: int = 0
    found: int = 0
    labelled: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.right / (self.found or 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / (self.labelled or 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.labelled or 1)
