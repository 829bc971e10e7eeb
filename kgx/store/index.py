"""Derive the next index from the record, and publish it."""

import os
import shutil
import traceback
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import zstandard
from msgspec.structs import replace
from pyoxigraph import RdfFormat, Store, parse, serialize

from kgx.columns.rows import name_cells
from kgx.columns.writer import Writer
from kgx.errors import GraphError
from kgx.profile import Profile
from kgx.rdf.dataset import dataset_iri, description
from kgx.rdf.mapping import Node, document_iri, names, turtle
from kgx.rdf.ontology import stored_ontology
from kgx.rdf.terms import Terms
from kgx.store import triples
from kgx.store.folder import COLUMNS, TRIPLES, TURTLE, State, derived, index_path, write_state
from kgx.store.record import Record
from kgx.store.snapshot import Snapshot

_MOST_LOADS = 2
"""At once. Each takes 500 MB."""
_MOST_PATCHED = 0.5
"""With a larger share of the documents to change, it is quicker to start afresh."""


class Changes(NamedTuple):
    """For each fact, the number of documents that were in the graph and have gained or lost it."""

    gained: dict[str, int]
    lost: dict[str, int]


def publish(
    folder: Path, record: Record, profile: Profile, last: State | None, new: State, jobs: int
) -> Changes:
    """Bring the index up to date with the record, unless it is. The last one is left as it is."""
    old = _opened(folder, last)
    is_same = last and old and (last.fingerprint, last.profile) == (new.fingerprint, new.profile)
    pending, scrub = record.pending(), bool(record.removing())
    current = {index_path(folder, new.generation - back) for back in (1, 2)}
    _delete(set(derived(folder)) - current)  # What an interrupted build left.
    if is_same and not pending and not scrub:
        return Changes({}, {})
    index = _Index(folder, record, profile, new)
    # Oxigraph keeps the strings of the triples that it removes.
    is_patch = is_same and not scrub and len(pending) <= _MOST_PATCHED * len(index.documents)
    try:
        count, changes = index.write(old, pending if is_patch else None, not is_same, jobs)
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # They hold the store open, and its lock.
        _delete([index.path])
        raise
    size = (index.path / TURTLE).stat().st_size
    write_state(folder, replace(new, triples=count, turtle_size=size))
    # A reader may still be at work on the last index, so that one stays unless it must go.
    kept = [index.path] if scrub else [index.path, index.last]
    _delete(set(derived(folder)).difference(kept))
    record.settle()
    return changes


def _opened(folder: Path, last: State | None) -> Snapshot | None:
    try:
        return Snapshot(folder, last) if last else None
    except GraphError:
        return None  # Lost or damaged: the record has all that it held.


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


class _Index:
    def __init__(self, folder: Path, record: Record, profile: Profile, state: State) -> None:
        self.path, self.last = (index_path(folder, state.generation - back) for back in (0, 1))
        self._record, self._state, self._terms = record, state, Terms(state.settings)
        self._prologue = self._terms.prologue.encode()
        quads = parse(self._terms.prologue + stored_ontology(profile), RdfFormat.TURTLE)
        self._ontology = list(dict.fromkeys(quad.triple for quad in quads))
        self.documents: Mapping[str, Node] = {
            key: names(state.base, key, sources) for key, sources in record.names().items()
        }

    def write(
        self, old: Snapshot | None, patch: list[str] | None, compare: bool, jobs: int
    ) -> tuple[int, Changes]:
        """Make it afresh, or from the last one and the keys to `patch`. Count its triples."""
        self.path.mkdir()
        base, loads = self._state.base, min(jobs, _MOST_LOADS)
        keys = list(self.documents if patch is None else filter(self.documents.get, patch))
        dropped = [document_iri(base, key) for key in patch or ()]
        if old and patch is not None:
            old.triples.backup(self.path / TRIPLES)
        store = Store(self.path / TRIPLES)
        # In threads, Oxigraph's long calls leave this one free to answer Ctrl-C.
        with ThreadPoolExecutor(loads) as pool:
            if patch is None:
                store.bulk_load(self._ontology_turtle(), RdfFormat.TURTLE)
            triples.drop(store, [dataset_iri(base), *dropped])
            parts = (self._record.unpacked("turtle", key) + self._names(key) for key in keys)
            triples.load(store, self._prologue, parts, pool, loads)
            tidied = pool.submit(store.optimize if patch is None else store.flush)
            copied = None if patch is None else self.last / COLUMNS
            with closing(Writer(self.path / COLUMNS, copied, self._state.settings)) as columns:
                if patch is None:
                    columns.start(self._ontology)
                else:
                    columns.drop(dropped)
                columns.add(map(self._rows, keys))
                count, days = columns.finish()
                changes = (
                    columns.changes_since(self.last / COLUMNS) if old and compare else ({}, {})
                )
            about = (
                self._prologue
                + description(self._state.settings, base, self.documents, days).encode()
            )
            self._write_turtle(about)
            tidied.result()
        described = list(parse(about, RdfFormat.TURTLE))
        store.extend(described)
        store.flush()
        return count + len(self._ontology) + len(described), Changes(*changes)

    def _ontology_turtle(self) -> bytes:
        return (
            serialize(self._ontology, None, RdfFormat.TURTLE, prefixes=self._terms.prefixes) or b""
        )

    def _names(self, key: str) -> bytes:
        return turtle([self.documents[key]]).encode()

    def _rows(self, key: str) -> bytes:
        return name_cells(self.documents[key]).encode() + self._record.unpacked("rows", key)

    def _write_turtle(self, about: bytes) -> None:
        """The record's frames go in as they are."""
        with (self.path / TURTLE).open("wb") as file:
            file.write(zstandard.compress(about + self._ontology_turtle()))
            file.writelines(self._record.packed("turtle", key) for key in self.documents)
            file.write(zstandard.compress(turtle(self.documents.values()).encode()))
            file.flush()
            os.fsync(file.fileno())
