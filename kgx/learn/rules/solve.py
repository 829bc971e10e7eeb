"""Prove a clause's body from facts. It applies any rule that a person may write."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from kgx.learn.rules.facts import Fact, Facts, Value
from kgx.learn.rules.prolog import COMPARISONS, Clause, Goal, Term, Var

ANY = Var("_")
_ORDERS: dict[str, Callable[[float, float], bool]]
_ORDERS = {"<": operator.lt, "=<": operator.le, ">": operator.gt, ">=": operator.ge}

_Picker = Callable[[Sequence[Any]], Fact]


def variables(goal: Goal) -> set[Var]:
    return {term for term in goal.arguments if isinstance(term, Var)} - {ANY}


def _picker(places: Sequence[int]) -> _Picker:
    if len(places) > 1:
        return operator.itemgetter(*places)
    return operator.itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class Index(dict[tuple[str, tuple[int, ...]], dict[Fact, list[Fact]]]):
    """A predicate's facts by their values at some places, made when first asked for."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def __missing__(self, wanted: tuple[str, tuple[int, ...]]) -> dict[Fact, list[Fact]]:
        found, key = self.setdefault(wanted, {}), _picker(wanted[1])
        for fact in self._facts.get(wanted[0], ()):
            found.setdefault(key(fact), []).append(fact)
        return found


class _Step(NamedTuple):
    """`key` and `kept` pick from a solution so far, then the constants, then a matching fact."""

    goal: Goal
    constants: tuple[Any, ...]
    wanted: tuple[str, tuple[int, ...]]
    key: _Picker
    kept: _Picker
    repeats: list[tuple[int, int]]
    """The places of a new variable that the goal has twice."""


class Query:
    """A solution keeps only the variables that are still needed, so that the parts of a rule that
    share none are not tried in every combination."""

    def __init__(self, clause: Clause, head: Goal, is_given: bool) -> None:
        """If the head `is_given`, its arguments are distinct variables."""
        slots: list[Term] = list(head.arguments) if is_given else []
        goals = list(_ordered(clause.body, variables(head) if is_given else set()))
        self._steps = []
        for done, goal in enumerate(goals, 1):
            terms = goal.arguments
            constants = tuple(term for term in terms if not isinstance(term, Var))
            known = [*slots, *constants]
            bound = tuple(at for at, term in enumerate(terms) if term in known)
            needed = variables(head).union(*map(variables, goals[done:]))
            slots = sorted(needed.intersection([*known, *terms]))
            new = ((terms.index(t), at) for at, t in enumerate(terms) if t not in (*known, ANY))
            key = _picker([known.index(terms[at]) for at in bound])
            kept = _picker([[*known, *terms].index(slot) for slot in slots])
            repeats = [(first, at) for first, at in new if first != at]
            self._steps.append(_Step(goal, constants, (goal.name, bound), key, kept, repeats))
        self._constants: tuple[Any, ...] = head.arguments
        self._head = _picker([[*slots, *head.arguments].index(term) for term in head.arguments])

    def solutions(self, index: Index, given: Fact = ()) -> list[Fact]:
        """The head's arguments."""
        found = [given]
        for goal, constants, wanted, key, kept, repeats in self._steps:
            longer: dict[Fact, None] = {}
            is_test, facts = goal.name in COMPARISONS, index[wanted]
            for solution in found:
                known = solution + constants
                rows = _compared(goal.name, *key(known)) if is_test else facts.get(key(known), ())
                if repeats:
                    rows = [row for row in rows if all(row[a] == row[b] for a, b in repeats)]
                for row in [()] * (not rows) if goal.negated else rows:
                    longer[kept(known + row)] = None
            if not (found := list(longer)):
                return []
        return [self._head(solution + self._constants) for solution in found]


def _ordered(body: Sequence[Goal], given: set[Var]) -> Iterator[Goal]:
    """Tests first, then what goes on from the latest variables."""
    waiting, ages, clock = list(body), dict.fromkeys(given, 0), count(1)

    def cost(goal: Goal) -> tuple[bool, int, int]:
        new = variables(goal) - ages.keys()
        latest = max((ages.get(variable, -1) for variable in variables(goal)), default=0)
        return bool(new) and (goal.negated or goal.name in COMPARISONS), len(new), -latest

    while waiting:
        waiting.remove(goal := min(waiting, key=cost))
        ages |= {variable: next(clock) for variable in sorted(variables(goal) - ages.keys())}
        yield goal


def _compared(sign: str, one: Value, other: Value) -> Sequence[Fact]:
    if sign not in _ORDERS:
        return [()] * ((one == other) == (sign == "="))
    if isinstance(one, int | float) and isinstance(other, int | float):
        return [()] * _ORDERS[sign](one, other)
    return []
