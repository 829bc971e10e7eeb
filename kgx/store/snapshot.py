"""A finished index, open for reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import duckdb
import msgspec
import zstandard

from kgx.columns.reader import Columns
from kgx.errors import GraphError
from kgx.rdf.terms import Terms
from kgx.store.archive import Archive
from kgx.store.folder import COLUMNS, State, index_path, open_triples, read_state

FAULTS = OSError, RuntimeError, duckdb.Error
"""What Oxigraph and DuckDB raise for a file that they cannot read or write."""


class Snapshot:
    def __init__(self, folder: Path, state: State) -> None:
        self._folder, self._generation = folder, state.generation
        path = index_path(folder, state.generation).absolute()
        with self._reading(*FAULTS, msgspec.DecodeError):
            self.triples = open_triples(folder, state)
            self.columns = Columns(path / COLUMNS, Terms(state.settings).prefixes)
            self.archive = Archive(path)

    @contextmanager
    def turtle(self) -> Iterator[BinaryIO]:
        """The whole graph."""
        with self._reading(OSError):
            stream = self.archive.open()
        with stream, self._reading(zstandard.ZstdError):
            yield stream

    @contextmanager
    def _reading(self, *faults: type[Exception]) -> Iterator[None]:
        try:
            yield
        except faults as error:
            cause = f"the index is lost or damaged ({error})"
            remedy = "delete its index-N folders, then run kgx build to make it again"
            if (now := read_state(self._folder)) and now.generation != self._generation:
                cause, remedy = "the graph has changed since it was opened", "open it again"
            raise GraphError(f"{self._folder}: {cause}; {remedy}") from None
