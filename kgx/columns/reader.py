"""Ask a graph's tables."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import duckdb
import msgspec
from pyoxigraph import Store

from kgx.columns.database import connect, prepared
from kgx.columns.layout import Layout
from kgx.columns.scope import Catalogue
from kgx.columns.syntax import Unsupported, parse
from kgx.columns.translation import translate


class Columns:
    """Several threads may ask at once."""

    def __init__(self, path: Path, prefixes: Mapping[str, str]) -> None:
        self._db = connect(path, "READ_ONLY")
        ((layout,),) = self._db.execute("SELECT json FROM layout").fetchall()
        terms = dict(self._db.execute("SELECT iri, id FROM term").fetchall())
        self._catalogue = Catalogue(msgspec.json.decode(layout, type=Layout), terms, prefixes)

    def ask(
        self, sparql: str, prefixes: dict[str, str]
    ) -> tuple[tuple[str, ...], list[tuple[Any, ...]]] | None:
        """The names of the columns and the rows, or None for a query that is left to Oxigraph."""
        try:
            select = parse(sparql, prefixes)
            sql = translate(select, self._catalogue)
        except (Unsupported, ValueError, OverflowError, RecursionError):
            return None
        Store().query(sparql, prefixes=prefixes)  # Raises what is wrong with it.
        with closing(prepared(self._db.cursor())) as cursor:
            try:
                rows = cursor.execute(sql).fetchall()
            except (duckdb.DataError, duckdb.ParserException):  # Too large a number, or too deep.
                return None
        return tuple(variable.value for variable, _ in select.shown), rows
