"""Derive the next index from the record, and publish it."""

import shutil
import traceback
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache
from itertools import chain
from pathlib import Path

import zstandard
from msgspec.structs import replace
from pyoxigraph import RdfFormat, Store, parse, serialize

from kgx.columns.changes import Changes, compare
from kgx.columns.layout import layout
from kgx.columns.rows import Rows, name_cells
from kgx.columns.writer import Writer
from kgx.errors import GraphError
from kgx.profile import Profile
from kgx.rdf.dataset import dataset_iri, description
from kgx.rdf.mapping import document_iri, names, turtle
from kgx.rdf.ontology import stored_ontology
from kgx.rdf.terms import Terms
from kgx.resolve import Group, group_nodes, joiner_of
from kgx.store import archive, triples, words
from kgx.store.folder import COLUMNS, TRIPLES, WORDS, State, derived, index_path, write_state
from kgx.store.record import Record
from kgx.store.snapshot import Snapshot

_MOST_LOADS = 2
"""At once. Each takes 700 MB."""
_MOST_PATCHED = 0.5
"""With a larger share of the documents to change, it is quicker to start afresh."""


def publish(
    folder: Path,
    record: Record,
    profile: Profile,
    states: tuple[State | None, State],
    jobs: int,
    erase: bool,
) -> Changes | None:
    """Go from the last state to a new one, unless nothing has changed. Commit the record.

    With `erase`, nothing is left of what the graph no longer holds.
    """
    last, new = states
    old = _opened(folder, last)
    is_same = last and (last.fingerprint, last.profile) == (new.fingerprint, new.profile)
    # They differ after a kill between the writing of the state and the record's commit.
    is_in_step = old and is_same and record.generation == new.generation - 1
    current = {index_path(folder, new.generation - back) for back in (1, 2)}
    _delete(set(derived(folder)) - current)  # What an interrupted build left.
    if is_in_step and not record.changed and not erase:
        record.commit()
        return None
    index = _Index(folder, record, profile, new)
    # Oxigraph and DuckDB keep the strings of what they remove.
    is_patch = is_in_step and not erase and len(record.changed) <= _MOST_PATCHED * len(index.keys)
    try:
        count = index.write(old if is_patch else None, jobs)
        changes = (
            compare(index.last / COLUMNS, index.path / COLUMNS) if old and not is_same else None
        )
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # They hold the store open, and its lock.
        _delete([index.path])
        raise
    write_state(folder, replace(new, triples=count))
    # A reader may still be at work on the last index, so that one stays, with its texts.
    _delete(set(derived(folder)).difference([index.path] if erase else [index.path, index.last]))
    record.settle(new.generation, spared=() if erase else record.changed)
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
    """Made afresh, or from an `old` one and the documents that have changed since."""

    def __init__(self, folder: Path, record: Record, profile: Profile, state: State) -> None:
        self.path, self.last = (index_path(folder, state.generation - back) for back in (0, 1))
        self._record, self._state, self._terms = record, state, Terms(state.settings)
        self._language, self._joiner = profile.manifest.language, joiner_of(profile, state.base)
        self._prologue = self._terms.prologue.encode()
        quads = parse(self._terms.prologue + stored_ontology(profile), RdfFormat.TURTLE)
        self._ontology = list(dict.fromkeys(quad.triple for quad in quads))
        self._names = cache(lambda key: names(state.base, key, record.names(key)))
        self.keys = record.keys()

    def write(self, old: Snapshot | None, jobs: int) -> int:
        """Return the number of its triples."""
        self.path.mkdir()
        base, loads, prefixes = self._state.base, min(jobs, _MOST_LOADS), self._terms.prefixes
        changed = sorted(self._record.changed) if old else []
        added = list(filter(self._record.names, changed)) if old else self.keys
        dropped = [document_iri(base, key) for key in changed]
        ontology = serialize(self._ontology, None, RdfFormat.TURTLE, prefixes=prefixes) or b""
        kept = old.archive.segments_but(changed) if old else None
        groups = self._joiner.groups(self._record.notes()) if self._joiner else []
        grouped = group_nodes(groups)
        if old:
            old.triples.backup(self.path / TRIPLES)
        store = Store(self.path / TRIPLES)
        # In threads, Oxigraph's long calls leave this one free to answer Ctrl-C.
        with ThreadPoolExecutor(loads) as pool:
            triples.drop(store, [dataset_iri(base), *dropped])
            last = self.last if old else None
            fresh = triples.regroup(store, self._prologue, grouped, (last, self.path), dropped)
            parts = chain([] if old else [ontology], map(self._turtle, added), fresh)
            triples.load(store, self._prologue, parts, pool, loads)
            tidied = pool.submit(store.flush if old else store.optimize)
            count, days = self._write_columns(added, dropped if old else None, groups)
            about = (
                self._prologue + description(self._state.settings, base, self.keys, days).encode()
            )
            archive.write(
                self.path,
                about + turtle(grouped).encode() + ontology,
                self.keys,
                self._frames,
                kept,
            )
            copied = self.last / WORDS if old else None
            words.write(self.path / WORDS, copied, changed, self._texts(added), self._language)
            tidied.result()
        described = list(parse(about, RdfFormat.TURTLE))
        store.extend(described)
        store.flush()
        count += sum(len(pairs) for _, pairs in grouped)
        return count + len(self._ontology) + len(described)

    def _write_columns(
        self, added: list[str], dropped: list[str] | None, groups: list[Group]
    ) -> tuple[int, list[str]]:
        copied = None if dropped is None else self.last / COLUMNS
        with closing(Writer(self.path / COLUMNS, copied, self._state.settings)) as columns:
            if dropped is None:
                columns.start(self._ontology)
            else:
                columns.drop(dropped)
            columns.add(map(self._rows, added))
            if self._joiner:
                row = Rows(settings := self._state.settings, layout(settings)).row
                members = ((m[1:-1], g.node[0][1:-1]) for g in groups for m in g.members)
                columns.regroup([row(*group.node, {}, "") for group in groups], members)
            return columns.finish()

    def _texts(self, keys: Iterable[str]) -> Iterator[tuple[str, str]]:
        return ((key, found.text) for key in keys if (found := self._record.document(key)))

    def _turtle(self, key: str) -> bytes:
        return self._record.unpacked("turtle", key) + turtle([self._names(key)]).encode()

    def _rows(self, key: str) -> bytes:
        return name_cells(self._names(key)).encode() + self._record.unpacked("rows", key)

    def _frames(self, keys: Collection[str]) -> bytes:
        """The record's, as they are, and one for the names."""
        named = zstandard.compress(turtle(map(self._names, keys)).encode())
        return b"".join([*(self._record.packed("turtle", key) for key in keys), named])
