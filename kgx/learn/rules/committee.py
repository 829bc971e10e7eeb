"""Theories that vote. Each gives a candidate the confidence of its best rule that fires."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kgx.learn.options import Reading
from kgx.learn.rules.background import Background
from kgx.learn.rules.facts import Facts, Word, ends
from kgx.learn.rules.prolog import COMPARISONS, Clause, Goal, Var, clause_text
from kgx.learn.rules.solve import Index, Query
from kgx.learn.sentences import Candidate, Sentence, Verdict
from kgx.learn.tasks import Target


class Rule(NamedTuple):
    clause: Clause
    right: int = 0
    wrong: int = 0
    """The examples that it covered when it was learned."""


class _Test(NamedTuple):
    clause: Clause
    query: Query
    needs: frozenset[tuple[str, object]]
    """Predicates with constants that the facts must have, which is quick to check."""


def _test(clause: Clause) -> _Test:
    goals = (goal for goal in clause.body if not goal.negated and goal.name not in COMPARISONS)
    needs = ((goal.name, t) for goal in goals for t in goal.arguments if not isinstance(t, Var))
    return _Test(clause, Query(clause, clause.head or Goal(""), True), frozenset(needs))


def _constants(facts: Facts, names: set[str]) -> set[tuple[str, object]]:
    return {(n, v) for n in names for r in facts.get(n, ()) for v in r if not isinstance(v, Word)}


@dataclass
class Committee:
    target: Target
    theories: list[list[Rule]]
    threshold: float
    background: Background
    reading: Reading
    shared: Sequence[Rule] = ()
    """Rules that every theory has."""

    @cached_property
    def _tests(self) -> list[list[_Test]]:
        def ranked(rules: Sequence[Rule]) -> list[_Test]:
            return sorted((_test(rule.clause) for rule in rules), key=lambda t: -t.clause.weight)

        return [ranked([*self.shared, *theory]) for theory in self.theories or [[]]]

    @cached_property
    def _named(self) -> set[str]:
        """The predicates of which some rule needs a constant."""
        return {name for theory in self._tests for test in theory for name, _ in test.needs}

    def may_hold(self, sentence: Sentence) -> bool:
        """Whether the rules that find their words in it could reach the threshold. It is quick."""
        return (
            self._ceiling(self.background.lexical_facts(sentence, self.reading)) >= self.threshold
        )

    def _ceiling(self, facts: Facts) -> float:
        """The highest score that the lexical facts allow."""
        lexical = self.background.lexical
        constants = _constants(facts, self._named & lexical)

        def is_possible(test: _Test) -> bool:
            return all(name not in lexical for name, _ in test.needs - constants)

        best = (next(filter(is_possible, theory), None) for theory in self._tests)
        return sum(test.clause.weight for test in best if test) / len(self._tests)

    def predict(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        return list(map(self._verdict, candidates))

    def _verdict(self, candidate: Candidate) -> Verdict:
        if not self._ceiling(facts := self.background.first_facts(candidate, self.reading)):
            return Verdict(0, False)
        facts, given = self.background.completed(facts), ends(candidate)
        constants, index, fired = _constants(facts, self._named), Index(facts), []
        for theory in self._tests:
            for clause, query, needs in theory:
                if needs <= constants and query.solutions(index, given):
                    fired.append(clause)
                    break
        if not fired:
            return Verdict(0, False)
        score = sum(clause.weight for clause in fired) / len(self._tests)
        best = max(fired, key=lambda clause: (clause.weight, -len(clause.body)))
        return Verdict(score, score >= self.threshold, clause_text(best))
