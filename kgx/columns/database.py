"""Open the DuckDB file that holds a graph's tables."""

from pathlib import Path

import duckdb

from kgx.columns.values import quoted

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,  # kgx never downloads code.
    "temp_directory": "",
}


def connect(path: Path, options: str, **settings: str) -> duckdb.DuckDBPyConnection:
    """Attached to a database of its own, as DuckDB would share an earlier file of that path."""
    database = duckdb.connect(config=_SETTINGS | settings)
    database.execute(f"ATTACH {named(path)} AS graph (TYPE duckdb, {options})")
    return prepared(database)


def prepared(database: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """With the settings that each connection has for itself. The bar would go to stdout."""
    database.execute("USE graph; SET enable_progress_bar = false")
    return database


def named(path: Path) -> str:
    return quoted(str(path.absolute()))
