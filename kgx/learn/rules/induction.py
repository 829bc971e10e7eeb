"""Induce theories by covering. Each learns from a sample of the documents, and then they vote."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from string import ascii_uppercase

import numpy as np

from kgx.learn.decision import Decision, Floats, Indexes, decide
from kgx.learn.options import Options, Reading
from kgx.learn.rules import search
from kgx.learn.rules.background import Background
from kgx.learn.rules.committee import Committee, Rule
from kgx.learn.rules.prolog import Clause, Goal, Var
from kgx.learn.rules.table import Literals, Table
from kgx.learn.tasks import Example, Target

_SHARE, _MOST_EXAMPLES = 0.7, 1_500
"""Of the documents, for one theory. The cap keeps a large corpus from slowing each theory."""
_STEPS, _DRAWS = 6, 6
"""Of the beam search, and the positives that each step tries."""
_MOST_MISSES = 25
"""The seeds in a row that may give no rule."""
_VARIABLES = [Var(name) for name in (*ascii_uppercase, *(f"V{n}" for n in range(10)))]


class Inducer:
    """Holds the examples of one target, to learn from any part of them."""

    def __init__(
        self,
        examples: Sequence[Example],
        background: Background,
        reading: Reading,
        options: Options,
    ) -> None:
        self._options, self._background, self._reading = options, background, reading
        self._arity = 2 if examples[0].candidate.second else 1
        facts = (background.facts(example.candidate, reading) for example in examples)
        self._table = table = Table(facts, background.modes, options.minpos)
        self._bits = table.nodes, table.rows, table.targets
        self._truths = np.array([example.true for example in examples])
        documents = [example.candidate.sentence.document for example in examples]
        self._documents = np.unique(documents, return_inverse=True)[1]

    def fit(self, target: Target, part: Indexes) -> tuple[Committee, Floats]:
        """Also each example's vote from the theories that have not seen it."""
        options, truths = self._options, self._truths[part]
        with ThreadPoolExecutor(options.jobs) as pool:
            samples = [self._sample(part, seed) for seed in range(options.ensemble)]
            theories = list(pool.map(self._theory, samples, range(options.ensemble)))
        rules: list[list[Rule]] = []
        votes, voters = np.zeros(len(part)), np.zeros(len(part))
        for sample, theory in zip(samples, theories, strict=True):
            best: Floats = np.zeros(len(part))
            rules.append([])
            is_unseen = ~np.isin(part, sample)
            for literals in theory:
                covered = search.covered(literals, self._arity, self._bits, part)
                right, wrong = int(truths[covered].sum()), int((~truths[covered]).sum())
                weight = round((right + 1) / (right + wrong + 2), 2)
                rules[-1].append(Rule(self._clause(target, literals, weight), right, wrong))
                best = np.maximum(best, covered * weight)
            votes, voters = votes + best * is_unseen, voters + is_unseen
        known, votes = voters > 0, votes / np.maximum(voters, 1)
        decision = decide(votes[known], truths[known], Decision(1, 0, 0.5))
        threshold = round(max(decision.threshold, 0.001), 3)
        return Committee(target, rules, threshold, self._background, self._reading), votes

    def _sample(self, part: Indexes, seed: int) -> Indexes:
        if self._options.ensemble == 1:
            return part
        documents = np.random.default_rng(seed).permutation(np.unique(self._documents[part]))
        share = min(_SHARE, _MOST_EXAMPLES / len(part))
        return part[np.isin(self._documents[part], documents[: round(share * len(documents))])]

    def _theory(self, sample: Indexes, seed: int) -> list[Literals]:
        options, arity, bits = self._options, self._arity, self._bits
        chance, cost = np.random.default_rng(seed), options.minprec / max(1 - options.minprec, 0.01)
        yes, no = sample[self._truths[sample]], sample[~self._truths[sample]]
        theory, left, misses = [], yes, 0
        for example in chance.permutation(yes):
            if misses == _MOST_MISSES:
                break
            if example not in left:
                continue
            bottom = self._table.bottom(example, arity, options.depth, chance)
            draws = chance.choice(left, (_STEPS, _DRAWS))
            clause = search.best_generalisation(
                bottom, arity, bits, left, no, cost, draws, options.beam, options.minpos
            )
            clause = search.reduced(clause, arity, bits, left, no, cost)
            new, right, wrong = (
                search.covered(clause, arity, bits, some) for some in (left, yes, no)
            )
            is_precise = right.sum() >= options.minprec * (right.sum() + wrong.sum())
            is_quiet = wrong.sum() <= options.noise * len(no)
            misses += 1
            if (
                is_precise
                and is_quiet
                and right.sum() >= options.minpos
                and new.sum() > wrong.sum()
            ):
                theory.append(clause)
                left, misses = left[~new], 0
        return theory

    def _clause(self, target: Target, literals: Literals, weight: float) -> Clause:
        used = [*range(self._arity), *(int(v) for v in literals[:, 1:3].flat if v >= 0)]
        names = dict(zip(dict.fromkeys(used), _VARIABLES, strict=False))
        pair, predicates = _VARIABLES[: self._arity], self._table.predicates
        body = (predicates[p].goal(names[x], names.get(y), pair) for p, x, y, _ in literals)
        return Clause(Goal(target.name, tuple(pair)), tuple(body), weight)
