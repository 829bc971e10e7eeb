"""Train a machine. Its cost and its threshold are chosen on inner folds of its own examples."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sklearn.metrics import average_precision_score
from sklearn.svm import SVC

from kgx.errors import UsageError
from kgx.learn.decision import Decision, Floats, Indexes, decide
from kgx.learn.kernel.gram import Space
from kgx.learn.kernel.machine import Machine
from kgx.learn.kernel.rivals import contrast
from kgx.learn.kernel.views import views_of
from kgx.learn.options import Options, Reading
from kgx.learn.tasks import Example, Target

MOST_EXAMPLES = 12_000
"""Of one relation. Memory grows with their square."""
_COSTS = (1, 3, 10)
_INNER_FOLDS = 5


class Trainer:
    """Holds the kernel between all the examples of one target, which no label enters."""

    def __init__(self, examples: Sequence[Example], reading: Reading, options: Options) -> None:
        if len(examples) > MOST_EXAMPLES:
            raise UsageError(
                f"{len(examples):,} candidates for one relation are over a kernel's limit of "
                f"{MOST_EXAMPLES:,}; take fewer sentences, or --method rules"
            )
        self._reading, self._options = reading, options
        candidates, has_graph = [e.candidate for e in examples], options.method != "kernel"
        self._views = views_of(candidates, reading, has_graph)
        self._gram = Space(self._views).gram(jobs=options.jobs)
        self._contrast = contrast(candidates) * has_graph
        if self._contrast.count_nonzero():
            self._gram += self._contrast @ (self._contrast @ self._gram).T
        self._truths = np.array([example.true for example in examples])
        documents = [example.candidate.sentence.document for example in examples]
        self._documents = np.unique(documents, return_inverse=True)[1]

    def fit(self, target: Target, part: Indexes) -> tuple[Machine, Floats]:
        """Also each example's log-odds from the inner fold that has not seen it."""
        truths = self._truths[part]
        documents = np.unique(self._documents[part], return_inverse=True)[1]
        folds = np.random.default_rng(0).permutation(documents.max() + 1)[documents] % _INNER_FOLDS
        scores = np.zeros((len(_COSTS), len(part)))

        def try_fold(fold: int) -> None:
            held, rest = part[folds == fold], part[folds != fold]
            for at, (weights, bias) in enumerate(self._solve(rest, _COSTS)):
                scores[at, folds == fold] = self._gram[held][:, rest] @ weights + bias

        with ThreadPoolExecutor(self._options.jobs if len(part) < MOST_EXAMPLES / 2 else 1) as pool:
            list(pool.map(try_fold, np.unique(folds)))
        merits = [average_precision_score(truths, row) if truths.any() else 0 for row in scores]
        best = int(np.argmax(merits))
        decision = decide(scores[best], truths, Decision(2, 0, 0))
        ((weights, bias),) = self._solve(part, _COSTS[best : best + 1])
        both = np.array([weights, self._contrast[part][:, part].T @ weights])
        kept = np.flatnonzero(both.any(0)) if weights.any() else np.array([0])
        views, has_graph = [self._views[at] for at in part[kept]], bool(self._views[0].bags)
        own, contrasts = both[:, kept].tolist()
        machine = Machine(target, self._reading, has_graph, bias, own, contrasts, views)
        return machine.calibrated(decision), decision.slope * scores[best] + decision.intercept

    def _solve(self, part: Indexes, costs: Sequence[float]) -> list[tuple[Floats, float]]:
        """For each cost: the weight of each example, and the bias."""
        truths = self._truths[part]
        if truths.all() or not truths.any():
            return [(np.zeros(len(part)), 1 if truths.any() else -1)] * len(costs)
        gram, found = np.empty((len(part), len(part))), []
        for row, example in zip(gram, part, strict=True):
            row[:] = self._gram[example, part]
        for cost in costs:
            machine = SVC(C=cost, kernel="precomputed", class_weight="balanced").fit(gram, truths)
            weights = np.zeros(len(part))
            weights[machine.support_] = machine.dual_coef_[0]
            found.append((weights, float(machine.intercept_[0])))
        return found
