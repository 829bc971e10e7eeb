"""Background knowledge: the modes, the classes of the ontology, and users' own predicates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError, unknown
from kgx.learn.ontology import key
from kgx.learn.options import Reading
from kgx.learn.rules import prolog
from kgx.learn.rules.facts import BOUNDS, SPELLINGS, UNDECLARED, Facts, facts_of, spellings_of
from kgx.learn.rules.prolog import COMPARISONS, Clause, Goal
from kgx.learn.rules.solve import ANY, Index, Query, variables
from kgx.learn.sentences import Candidate, Sentence

PAIR, INPUT, OUTPUT = ("+first", "+second"), "+token", "-token"
SUBCLASS = "subclass"
_MODES = Path(__file__).with_name("modes.pl")
_MODE_SHAPE = (
    "expected a mode such as modeb(1, name(+token, #value)) or modeb(*, name(+token, -token)), "
    "with two tokens at most, or one after +first, +second"
)


class Mode(NamedTuple):
    recall: int | None
    name: str
    places: tuple[str, ...]


def _mode(directive: Clause, path: Path) -> Mode:
    match directive.body:
        case [Goal("modeb", (int() | "*" as recall, Goal(name, arguments)))]:
            places = tuple(map(str, arguments))
            tokens = [place for place in places if place in (INPUT, OUTPUT)]
            others = [place for place in places if place not in tokens and place[:1] != "#"]
            is_of_pair = tuple(others) == PAIR and len(tokens) < 2
            if is_of_pair or (not others and INPUT in tokens and len(tokens) <= 2):
                return Mode(recall if isinstance(recall, int) else None, name, places)
    raise InputError(path, _MODE_SHAPE, directive.line)


def _check_constant(goal: Goal, path: Path, line: int) -> None:
    """A goal that could never hold is a mistake."""
    if not goal.arguments or isinstance(last := goal.arguments[-1], prolog.Var):
        return
    if goal.name in BOUNDS and last not in BOUNDS[goal.name]:
        numbers = ", ".join(map(str, BOUNDS[goal.name]))
        raise InputError(path, f'"{goal.name}" takes one of {numbers}', line)
    if goal.name == "is_a" and last != (name := key(str(last))):
        raise InputError(path, f"write the class as {prolog.written(name)}", line)


@cache
def built_in() -> list[Mode]:
    return [_mode(clause, _MODES) for clause in prolog.read(_MODES.read_text("utf-8"), _MODES)]


def _lexical(clauses: Sequence[Clause]) -> set[str]:
    """With no negation, so that more words never make them hold less."""
    names = {*SPELLINGS, *(clause.head.name for clause in clauses if clause.head)}
    for head, body, *_ in clauses:
        if head and any(goal.negated or goal.name not in names for goal in body):
            names.discard(head.name)
    return names


class Background:
    """A predicate may use only those above it, so none is recursive."""

    def __init__(self, clauses: Iterable[Clause], path: Path) -> None:
        self.clauses: list[Clause] = []
        self.arities = {mode.name: len(mode.places) for mode in built_in()} | UNDECLARED
        self._above: dict[str, list[str]] = defaultdict(list)
        self._queries: list[tuple[str, Query]] = []
        self._listed: Facts = defaultdict(list)
        fixed, used, declared = set(self.arities), set[str](), []
        for clause in clauses:
            if not (head := clause.head):
                declared.append((_mode(clause, path), clause.line))
                continue
            used |= {goal.name for goal in clause.body}
            if head.name in fixed | used or self.arities.get(head.name) not in (
                None,
                len(head.arguments),
            ):
                cause = f'"{head.name}" is built in, used above, or has other arguments; rename it'
                raise InputError(path, cause, clause.line)
            self.check(clause, path)
            self.arities[head.name] = len(head.arguments)
            self.clauses.append(clause)
            query = Query(clause, head, False)
            if clause.body:
                self._queries.append((head.name, query))
            else:
                self._listed[head.name] += query.solutions(Index({}))
            if head.name == SUBCLASS and not clause.body:
                self._above[str(head.arguments[0])].append(str(head.arguments[-1]))
        for mode, line in declared:
            self._check_goal(Goal(mode.name, mode.places), path, line)
        names = {mode.name for mode, _ in declared}
        self.modes = [m for m in built_in() if m.name not in names] + [m for m, _ in declared]
        """Those that a user declares replace the built-in ones of their name."""
        self.lexical = _lexical(self.clauses)
        """The predicates that rest on the spelling of words alone."""

    def check(self, clause: Clause, path: Path, given: Sequence[prolog.Var] = ()) -> None:
        """Every goal is known, and every variable has a value where it needs one."""
        bound, head = set(given), clause.head or Goal("")
        for goal in (*clause.body, head):
            if any(isinstance(term, Goal) for term in goal.arguments):
                raise InputError(path, f'"{goal.name}" has a term as an argument', clause.line)
            needs_all = goal is head or goal.name in COMPARISONS
            if not needs_all:
                self._check_goal(goal, path, clause.line)
                _check_constant(goal, path, clause.line)
            free = (variables(goal) - bound) | ({ANY} & set(goal.arguments) if needs_all else set())
            if free and (needs_all or goal.negated):
                cause = f'{min(free).name} has no value in "{prolog.written(goal)}"'
                raise InputError(path, f"{cause}; bind it in an earlier goal", clause.line)
            bound |= variables(goal)
        if head.negated or head.name in COMPARISONS:
            raise InputError(path, "a clause must start with a predicate", clause.line)

    def _check_goal(self, goal: Goal, path: Path, line: int) -> None:
        if goal.name not in self.arities:
            cause = unknown("predicate", goal.name, self.arities)
            raise InputError(path, f"{cause} (define your own above its use)", line)
        if len(goal.arguments) != (arity := self.arities[goal.name]):
            raise InputError(path, f'"{goal.name}" takes {arity} arguments', line)

    def facts(self, candidate: Candidate, reading: Reading) -> Facts:
        return self.completed(self.first_facts(candidate, reading))

    def first_facts(self, candidate: Candidate, reading: Reading) -> Facts:
        """The built-in ones, and the `lexical` ones."""
        return self._derived(facts_of(candidate, reading, self._above) | self._listed, True)

    def completed(self, first_facts: Facts) -> Facts:
        return self._derived(first_facts, False)

    def lexical_facts(self, sentence: Sentence, reading: Reading) -> Facts:
        """Of the `lexical` predicates, all that any candidate of the sentence may have."""
        return self._derived(spellings_of(sentence, reading.language) | self._listed, True)

    def _derived(self, facts: Facts, lexical: bool) -> Facts:
        """One index serves, as a predicate is whole before it is used."""
        index = Index(facts)
        for name, query in self._queries:
            if (name in self.lexical) == lexical:
                facts[name] = list(dict.fromkeys([*facts.get(name, ()), *query.solutions(index)]))
        return facts
