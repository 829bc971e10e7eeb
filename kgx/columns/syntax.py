"""Read the part of SPARQL that questions use. Oxigraph judges whether it is valid."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import NamedTuple, TypeVar

from pyoxigraph import Literal, NamedNode, Variable

from kgx.errors import KgxError
from kgx.rdf.terms import PREFIXES


class Unsupported(KgxError):
    """The columns cannot vouch for the answer to this query."""


T = TypeVar("T")
Term = NamedNode | Literal | Variable


class Call(NamedTuple):
    """An operator or a function, by its name in capitals or its IRI."""

    name: str
    arguments: tuple["Expression", ...]


class Exists(NamedTuple):
    group: "Group"


Expression = Term | Call | Exists


class Triple(NamedTuple):
    subject: Term
    predicates: tuple[str, ...]
    """Alternatives."""
    object: Term


class Values(NamedTuple):
    variable: Variable
    terms: list[Term]


class Bind(NamedTuple):
    variable: Variable
    expression: Expression


class Optional(NamedTuple):
    group: "Group"


class Union(NamedTuple):
    """One branch or more."""

    branches: list["Group"]


class Aggregate(NamedTuple):
    variable: Variable
    function: str
    distinct: bool
    argument: Expression


class Select(NamedTuple):
    distinct: bool
    shown: list[Bind]
    where: "Group"
    keys: list[Variable]
    aggregates: list[Aggregate]
    """Each has given its place, in `shown` or `order`, to its variable."""
    order: list[tuple[Expression, bool]]
    """With True for descending."""
    slice: list[tuple[str, int]]
    """LIMIT and OFFSET."""


Element = Triple | Values | Bind | Optional | Union | Select


class Group(NamedTuple):
    elements: list[Element]
    filters: list[Expression]


TYPE = PREFIXES["rdf"] + "type"

_TOKEN = re.compile(
    r"""\s+ | \#[^\r\n]* | (
          <[a-z]+:[^<>"{}|^`\\\s]*> | "(?:[^"\\\x00-\x1f]|\\["\\nrt])*"(?!") | [?$]\w+
        | (?:[A-Za-z][\w-]*)?:[\w-]*(?![.:%\\][^\s?]) | [0-9]+(?!\.[0-9]|\w) | [A-Za-z_]+\b
        | \^\^ | && | \|\| | [<>!]=? | [-+*/|=(){},;] | \.(?![0-9]) ) | (.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_OPERATORS = ("||",), ("&&",), ("=", "!=", "<", "<=", ">", ">="), ("+", "-"), ("*", "/")
"""From the loosest."""
_AGGREGATES = ("COUNT", "SUM", "MIN", "MAX")
_SLICE = ("LIMIT", "OFFSET")
_END = ""


def parse(sparql: str, prefixes: Mapping[str, str]) -> Select:
    return _Parser(sparql, prefixes).query()


class _Parser:
    def __init__(self, sparql: str, prefixes: Mapping[str, str]) -> None:
        found = _TOKEN.findall(sparql)
        if any(stray for _, stray in found):
            raise Unsupported
        self._tokens = [_END, *(token for token, _ in reversed(found) if token)]
        self._prefixes = dict(prefixes)
        self._aggregates: list[Aggregate] = []
        # No query can spell these names, as `_TOKEN` reads only ASCII in one.
        self._fresh = (Variable(f"é{number}") for number in count())

    def _peek(self) -> str:
        return self._tokens[-1].upper()

    def _next(self) -> str:
        if self._tokens[-1] == _END:
            raise Unsupported
        return self._tokens.pop()

    def _take(self, *words: str) -> str:
        """The next token, if it is one of these."""
        return self._next().upper() if self._peek() in words else ""

    def _expect(self, word: str) -> None:
        if not self._take(word):
            raise Unsupported

    def query(self) -> Select:
        while self._take("PREFIX"):
            name = self._next().removesuffix(":")
            self._prefixes[name] = self._iri()
        select = self._select()
        if self._peek() != _END:
            raise Unsupported
        return select

    def _select(self) -> Select:
        self._expect("SELECT")
        outer, self._aggregates = self._aggregates, []
        distinct, shown = bool(self._take("DISTINCT")), []
        while not (self._take("WHERE") or self._peek() == "{"):
            if self._peek() == "(":
                shown.append(self._bind())
            else:
                shown.append(Bind(variable := self._variable(), variable))
        where, keys, order = self._group(), [], []
        if self._take("GROUP") and self._take("BY"):
            while self._peek().startswith(("?", "$")):
                keys.append(self._variable())
        if self._take("ORDER") and self._take("BY"):
            while self._peek() not in (*_SLICE, "}", _END):
                descending = self._take("ASC", "DESC") == "DESC"
                order.append((self._primary(), descending))
        bounds = []
        while word := self._take(*_SLICE):
            bounds.append((word, int(self._next())))
        aggregates, self._aggregates = self._aggregates, outer
        return Select(distinct, shown, where, keys, aggregates, order, bounds)

    def _bind(self) -> Bind:
        self._expect("(")
        expression = self._expression()
        self._expect("AS")
        variable = self._variable()
        self._expect(")")
        return Bind(variable, expression)

    def _group(self) -> Group:
        self._expect("{")
        group = Group([], [])
        while not self._take("}"):
            if self._take("FILTER"):
                group.filters.append(self._primary())
            elif not self._take("."):
                group.elements.extend(self._elements())
        return group

    def _elements(self) -> Iterator[Element]:
        if self._peek() == "SELECT":
            yield self._select()
        elif self._peek() == "{":
            first, *others = self._separated(self._group, "UNION")
            is_subquery = [type(element) for element in first.elements] == [Select]
            is_bare = is_subquery and not (others or first.filters)
            yield first.elements[0] if is_bare else Union([first, *others])
        elif self._take("OPTIONAL"):
            yield Optional(self._group())
        elif self._take("BIND"):
            yield self._bind()
        elif self._take("VALUES"):
            values = Values(self._variable(), [])
            self._expect("{")
            while not self._take("}"):
                values.terms.append(self._term())
            yield values
        else:
            subject = self._term()
            for triples in self._separated(lambda: [*self._triples(subject)], ";"):
                yield from triples

    def _triples(self, subject: Term) -> Iterator[Triple]:
        """One verb with its objects. Each step of a path is a triple."""
        paths = [*self._separated(lambda: [*self._separated(self._iri, "/")], "|")]
        if paths[1:] and any(path[1:] for path in paths):
            raise Unsupported
        steps = list(zip(*paths, strict=True))
        for last in self._separated(self._term, ","):
            nodes = [subject, *(next(self._fresh) for _ in steps[1:]), last]
            yield from map(Triple, nodes, steps, nodes[1:])

    def _separated(self, read: Callable[[], T], separator: str) -> Iterator[T]:
        yield read()
        while self._take(separator):
            yield read()

    def _expression(self, level: int = 0) -> Expression:
        if level == len(_OPERATORS):
            return Call("!", (self._primary(),)) if self._take("!") else self._primary()
        left = self._expression(level + 1)
        if "=" in _OPERATORS[level] and self._take("IN"):
            return Call("IN", (left, *self._arguments()))
        while operator := self._take(*_OPERATORS[level]):
            left = Call(operator, (left, self._expression(level + 1)))
        return left

    def _primary(self) -> Expression:
        if self._take("("):
            inner = self._expression()
            self._expect(")")
            return inner
        if self._take("NOT"):
            return Call("!", (self._primary(),))
        if self._take("EXISTS"):
            return Exists(self._group())
        if function := self._take(*_AGGREGATES):
            return self._aggregate(function)
        if self._peek().isalpha():
            return Call(self._next().upper(), self._arguments())
        term = self._term()
        is_call = isinstance(term, NamedNode) and self._peek() == "("
        return Call(term.value, self._arguments()) if is_call else term

    def _arguments(self) -> tuple[Expression, ...]:
        self._expect("(")
        arguments = tuple(self._separated(self._expression, ","))
        self._expect(")")
        return arguments

    def _aggregate(self, function: str) -> Variable:
        self._expect("(")
        distinct = bool(self._take("DISTINCT"))
        argument = Literal(1) if not distinct and self._take("*") else self._expression()
        self._expect(")")
        self._aggregates.append(Aggregate(next(self._fresh), function, distinct, argument))
        return self._aggregates[-1].variable

    def _term(self) -> Term:
        token = self._peek()
        if token.startswith(("?", "$")):
            return self._variable()
        if token.isdigit():
            return Literal(int(self._next()))
        if not token.startswith('"'):
            return NamedNode(self._iri())
        text: str = json.loads(self._next())
        return Literal(text, datatype=NamedNode(self._iri()) if self._take("^^") else None)

    def _variable(self) -> Variable:
        if not (token := self._next()).startswith(("?", "$")):
            raise Unsupported
        return Variable(token[1:])

    def _iri(self) -> str:
        token = self._next()
        if token.endswith(">") and token[1:]:
            return token[1:-1]
        prefix, colon, name = token.partition(":")
        if colon and prefix in self._prefixes:
            return self._prefixes[prefix] + name
        if token != "a":
            raise Unsupported
        return TYPE
