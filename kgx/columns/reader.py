"""Ask a graph's tables."""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import duckdb
import msgspec
from pyoxigraph import NamedNode, Store

from kgx.columns.database import connect, prepared
from kgx.columns.layout import Layout
from kgx.columns.scope import Catalogue, Search
from kgx.columns.syntax import Unsupported, parse
from kgx.columns.translation import translate
from kgx.columns.values import Value, shown
from kgx.rdf.terms import CONTAINS


class Columns:
    """Several threads may ask at once."""

    def __init__(self, path: Path, prefixes: Mapping[str, str], containing: Search) -> None:
        self._db = connect(path, "READ_ONLY")
        ((layout,),) = self._db.execute("SELECT json FROM layout").fetchall()
        terms = dict(self._db.execute("SELECT iri, id FROM term").fetchall())
        decoded = msgspec.json.decode(layout, type=Layout)
        self._catalogue = Catalogue(decoded, terms, prefixes, containing)

    def ask(
        self, sparql: str, prefixes: dict[str, str], cell: Callable[[Value], str] = shown
    ) -> tuple[tuple[str, ...], list[tuple[Any, ...]]] | None:
        """The names of the columns and the rows, or None for a query that is left to Oxigraph."""
        try:
            select = parse(sparql, prefixes)
            sql = translate(select, self._catalogue, cell)
        except (Unsupported, ValueError, OverflowError, RecursionError):
            return None
        functions: dict[NamedNode, Any] = {NamedNode(CONTAINS): lambda *terms: None}
        Store().query(sparql, prefixes=prefixes, custom_functions=functions)  # Raises any fault.
        with closing(prepared(self._db.cursor())) as cursor:
            try:
                rows = cursor.execute(sql).fetchall()
            except (duckdb.DataError, duckdb.ParserException):  # Too large a number, or too deep.
                return None
        return tuple(variable.value for variable, _ in select.shown), rows
