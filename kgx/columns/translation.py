"""A SPARQL query as SQL, step by step as SPARQL's algebra evaluates it."""

from collections.abc import Callable, Sequence
from itertools import groupby

from pyoxigraph import Literal, Variable

from kgx.columns import values
from kgx.columns.layout import Kind
from kgx.columns.scope import Catalogue, Scope
from kgx.columns.syntax import (
    Bind,
    Call,
    Element,
    Exists,
    Expression,
    Group,
    Optional,
    Select,
    Triple,
    Union,
    Unsupported,
    Values,
)
from kgx.columns.values import Value
from kgx.rdf.terms import CONTAINS

Solutions = tuple[str, dict[Variable, Value]]
"""A query, and what its columns hold."""


def translate(select: Select, catalogue: Catalogue, cell: Callable[[Value], str]) -> str:
    return _select(select, catalogue, cell)[0]


def _select(
    select: Select, catalogue: Catalogue, cell: Callable[[Value], str] = lambda value: value.sql
) -> Solutions:
    scope = _evaluated(select.where, Scope(catalogue))
    if select.keys or select.aggregates:
        scope = _grouped(scope, select)
    for variable, expression in select.shown:
        scope.bound[variable] = _value(expression, scope)
    variables = [variable for variable, _ in select.shown]
    if select.distinct:
        scope = _grouped(scope, select._replace(keys=variables, aggregates=[]))
    columns = {variable: scope.bound[variable] for variable in variables}
    sql = scope.select(map(cell, columns.values()))
    if keys := [values.sort_key(_sorted_by(key, scope), down) for key, down in select.order]:
        sql += f" ORDER BY {', '.join(keys)}"
    return " ".join([sql, *(f"{word} {number}" for word, number in select.slice)]), columns


def _sorted_by(key: Expression, scope: Scope) -> Value:
    """A term's number sorts as its IRI does, and needs no looking up."""
    if isinstance(key, Call) and key.name == "STR":
        inner = _value(key.arguments[0], scope)
        if inner.kind is Kind.TERM:
            return inner
    return _value(key, scope)


def _grouped(scope: Scope, select: Select) -> Scope:
    columns = {key: _value(key, scope) for key in select.keys}
    keys = ", ".join(str(number) for number, _ in enumerate(columns, 1)) or "()"
    for variable, function, distinct, argument in select.aggregates:
        value = _value(argument, scope)
        columns[variable] = values.aggregate(function, distinct, value, bool(select.keys))
    groups = Scope(scope.catalogue)
    sql = scope.select(value.sql for value in columns.values())
    groups.add_solutions(f"{sql} GROUP BY {keys}", columns)
    return groups


def _evaluated(group: Group, scope: Scope) -> Scope:
    for joined, elements in groupby(group.elements, lambda e: not isinstance(e, Optional | Bind)):
        if joined:
            _join(list(elements), scope)
            continue
        for element in elements:
            if isinstance(element, Bind):
                scope.match(element.variable, _value(element.expression, scope))
            elif isinstance(element, Optional):
                inner = _inside(element.group, scope, Triple, Values, Union, Select)
                scope.add_optional(inner)
    for condition in (_value(expression, scope) for expression in group.filters):
        if condition.kind is not Kind.BOOLEAN:
            raise Unsupported
        scope.conditions.append(condition.sql)
    return scope


def _inside(group: Group, outer: Scope, *allowed: type) -> Scope:
    """Evaluate a group with the outer variables, if it holds nothing that must not see them."""
    if not all(isinstance(element, allowed) for element in group.elements):
        raise Unsupported
    return _evaluated(group, Scope(outer.catalogue, outer.bound))


def _join(elements: Sequence[Element], scope: Scope) -> None:
    """In any order. VALUES come last if they can, where they are conditions and not tables."""
    for element in elements:
        if isinstance(element, Select):
            scope.add_solutions(*_select(element, scope.catalogue))
        elif isinstance(element, Union):
            scope.add_solutions(*_union(element, scope.catalogue))
    triples = [element for element in elements if isinstance(element, Triple)]
    lists = [element for element in elements if isinstance(element, Values)]
    while triples or lists:
        waiting = list(scope.add_triples(triples))
        if len(waiting) == len(triples):
            if not lists:
                raise Unsupported
            scope.add_values(lists.pop())
        triples = waiting


def _union(union: Union, catalogue: Catalogue) -> Solutions:
    branches = [_evaluated(branch, Scope(catalogue)) for branch in union.branches]
    columns = {variable: value for scope in branches for variable, value in scope.bound.items()}
    rows: list[list[str]] = [[] for _ in branches]
    for variable, (_, kind, *_) in columns.items():
        found = [scope.bound.get(variable, Value("NULL", kind, False)) for scope in branches]
        if any(value.kind is not kind for value in found):
            raise Unsupported
        columns[variable] = Value("", kind, all(value.certain for value in found))
        for row, value in zip(rows, found, strict=True):
            row.append(value.sql)
    return " UNION ALL ".join(map(Scope.select, branches, rows)), columns


def _value(expression: Expression, scope: Scope) -> Value:
    if isinstance(expression, Call) and expression.name == CONTAINS:
        return _contains(expression.arguments, scope)
    if isinstance(expression, Call) and expression.name == "IF" and len(expression.arguments) == 3:
        test, then, otherwise = expression.arguments
        if isinstance(otherwise, Variable) and otherwise not in scope.bound:  # SPARQL's NULL.
            value = _value(then, scope)
            return values.call("IF", [_value(test, scope), value, Value("NULL", value.kind, False)])
    if isinstance(expression, Call):
        return values.call(expression.name, [_value(e, scope) for e in expression.arguments])
    if isinstance(expression, Exists):
        inner = _inside(expression.group, scope, Triple, Values)
        sql = f"EXISTS ({inner.select([])})" if inner.tables else f"({inner.condition} IS TRUE)"
        return Value(sql, Kind.BOOLEAN)
    if not isinstance(expression, Variable):
        return scope.catalogue.constant(expression)
    if expression not in scope.bound:
        raise Unsupported
    return scope.bound[expression]


def _contains(arguments: Sequence[Expression], scope: Scope) -> Value:
    document, words = _value(arguments[0], scope), arguments[-1]
    if len(arguments) != 2 or document.kind is not Kind.DOCUMENT or not document.row:
        raise Unsupported
    if not isinstance(words, Literal):
        raise Unsupported
    keys = values.quoted(" ".join(scope.catalogue.containing(words.value)))
    found = f"SELECT unnest(string_split({keys}, ' '))"
    ids = f"SELECT id FROM document WHERE split_part(iri, '/', -1) IN ({found})"
    return Value(f"({document.sql} IN ({ids}))", Kind.BOOLEAN)
