"""A finished index, open for reading."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import duckdb
import msgspec
import zstandard
from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from kgx.columns.reader import Columns
from kgx.errors import GraphError
from kgx.profile import Manifest
from kgx.rdf.terms import CONTAINS, Terms
from kgx.store.archive import Archive
from kgx.store.folder import COLUMNS, WORDS, State, index_path, open_triples, read_state
from kgx.store.words import Words

FAULTS = OSError, RuntimeError, duckdb.Error, sqlite3.Error
"""What Oxigraph, DuckDB and SQLite raise for a file that they cannot read or write."""


class Snapshot:
    def __init__(self, folder: Path, state: State) -> None:
        self._folder, self._generation = folder, state.generation
        path = index_path(folder, state.generation).absolute()
        language = Manifest.recall(state.profile, state.settings).language
        prefixes = Terms(state.settings).prefixes
        with self._reading(*FAULTS, msgspec.DecodeError):
            self.triples = open_triples(folder, state)
            self.words = Words(path / WORDS, language)
            self.columns = Columns(path / COLUMNS, prefixes, self.words.containing)
            self.archive = Archive(path)

    def results(
        self, sparql: str, prefixes: dict[str, str], **dataset: list[NamedNode]
    ) -> QuerySolutions | QueryBoolean | QueryTriples:
        """From Oxigraph."""
        functions: dict[NamedNode, Any] = {NamedNode(CONTAINS): self._contains}
        given: dict[str, Any] = dataset
        return self.triples.query(sparql, prefixes=prefixes, custom_functions=functions, **given)

    def _contains(self, document: object, words: object) -> Literal | None:
        if not (isinstance(document, NamedNode) and isinstance(words, Literal)):
            return None
        return Literal(document.value.rpartition("/")[2] in self.words.containing(words.value))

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
