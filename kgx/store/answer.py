"""The answer to a query, as plain values."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from kgx.output.tables import Cell
from kgx.rdf.terms import PREFIXES

_NUMBERS: dict[NamedNode, type[int] | type[float]] = {
    NamedNode(PREFIXES["xsd"] + name): kind
    for kind, names in ((int, "integer nonNegativeInteger"), (float, "decimal double float"))
    for name in names.split()
}
_BOOLEAN = NamedNode(PREFIXES["xsd"] + "boolean")


@dataclass(frozen=True)
class Answer:
    """Iterating gives each row as a dictionary. Dates and IRIs are strings."""

    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]

    @classmethod
    def from_results(cls, results: QuerySolutions | QueryBoolean | QueryTriples) -> "Answer":
        if isinstance(results, QueryBoolean):
            return cls(("answer",), [(bool(results),)])
        columns: tuple[str, ...] = ("subject", "predicate", "object")
        if isinstance(results, QuerySolutions):
            columns = tuple(variable.value for variable in results.variables)
        return cls(columns, [tuple(map(_cell, row)) for row in results])

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def _cell(term: object) -> Cell:
    if isinstance(term, Literal):
        datatype = term.datatype
        if datatype in _NUMBERS:
            with suppress(ValueError):
                number = _NUMBERS[datatype](term.value)
                return number if abs(number) < inf else term.value  # JSON has no INF or NaN.
        return term.value in ("true", "1") if datatype == _BOOLEAN else term.value
    if isinstance(term, NamedNode):
        return term.value
    return None if term is None else str(term)
