"""The answer to a query, as plain values."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import inf
from typing import TYPE_CHECKING, overload

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from kgx.output.tables import Cell
from kgx.rdf.terms import PREFIXES

if TYPE_CHECKING:
    import pandas

_NUMBERS: dict[NamedNode, type[int] | type[float]] = {
    NamedNode(PREFIXES["xsd"] + name): kind
    for kind, names in (
        (int, "integer int long nonNegativeInteger"),
        (float, "decimal double float"),
    )
    for name in names.split()
}
_DAY = r"\d{4}-\d\d-\d\d"
_BOOLEAN = NamedNode(PREFIXES["xsd"] + "boolean")


@dataclass(frozen=True)
class Answer:
    """Iterating and indexing give each row as a dictionary. Dates and IRIs are strings."""

    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    verdict: bool | None = None
    """The answer to an ASK query."""

    @classmethod
    def from_results(
        cls, results: QuerySolutions | QueryBoolean | QueryTriples, most: int | None = None
    ) -> "Answer":
        if isinstance(results, QueryBoolean):
            return cls.from_verdict(bool(results))
        columns: tuple[str, ...] = ("subject", "predicate", "object")
        if isinstance(results, QuerySolutions):
            columns = tuple(variable.value for variable in results.variables)
        return cls.from_terms(columns, islice(results, most))

    @classmethod
    def from_verdict(cls, verdict: bool) -> "Answer":
        return cls(("answer",), [(verdict,)], verdict)

    @classmethod
    def from_terms(cls, columns: tuple[str, ...], rows: Iterable[Iterable[object]]) -> "Answer":
        return cls(columns, [tuple(map(_cell, row)) for row in rows])

    def to_pandas(self) -> "pandas.DataFrame":
        """Whole numbers stay whole where some are missing, and a column of days holds dates."""
        import pandas

        frame = pandas.DataFrame(self.rows, columns=list(self.columns)).convert_dtypes()
        for name in self.columns:
            column = frame[name]
            if column.dtype == "string" and column.dropna().str.fullmatch(_DAY).all():
                with suppress(ValueError):
                    frame[name] = pandas.to_datetime(column, format="%Y-%m-%d")
        return frame

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return map(self._named, self.rows)

    @overload
    def __getitem__(self, index: int) -> dict[str, Cell]: ...
    @overload
    def __getitem__(self, index: slice) -> list[dict[str, Cell]]: ...
    def __getitem__(self, index: int | slice) -> dict[str, Cell] | list[dict[str, Cell]]:
        if isinstance(index, slice):
            return list(map(self._named, self.rows[index]))
        return self._named(self.rows[index])

    def __bool__(self) -> bool:
        return bool(self.rows) if self.verdict is None else self.verdict

    def __len__(self) -> int:
        return len(self.rows)

    def _named(self, row: tuple[Cell, ...]) -> dict[str, Cell]:
        return dict(zip(self.columns, row, strict=True))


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
