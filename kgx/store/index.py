"""Derive the next Oxigraph index from the record, and publish it."""

import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from kgx.profile import Profile
from kgx.rdf.dataset import dataset_iri, description
from kgx.rdf.mapping import document_iri, name_turtle
from kgx.rdf.ontology import stored_ontology
from kgx.rdf.terms import PREFIXES, Terms
from kgx.store.folder import State, index_path, open_index, write_state
from kgx.store.record import Record

_DERIVED_FROM = NamedNode(PREFIXES["prov"] + "wasDerivedFrom")
_DATE = NamedNode(PREFIXES["dct"] + "date")
_BYTES_A_LOAD = 24_000_000


def publish(folder: Path, record: Record, profile: Profile, last: State | None, new: State) -> None:
    """Bring the index up to date with the record, unless it is. The last one is left as it is."""
    pending = record.pending()
    previous = _reusable(folder, last, new)
    if previous is not None and not pending:
        return
    path = index_path(folder, new.generation)
    shutil.rmtree(path, ignore_errors=True)  # What an interrupted build left.
    prologue = Terms(profile.settings).prologue.encode()
    if previous is None:
        store, pending = Store(path), record.keys()
        store.bulk_load(prologue + stored_ontology(profile).encode(), RdfFormat.TURTLE)
    else:
        previous.backup(path)
        store = Store(path)
        for iri in (dataset_iri(new.base), *(document_iri(new.base, key) for key in pending)):
            for quad in _quads_of(previous, iri):
                store.remove(quad)
    for chunk in _chunks(record, pending, new.base):
        store.bulk_load(prologue + chunk, RdfFormat.TURTLE, lenient=True)
    dates = (quad.object for quad in store.quads_for_pattern(None, _DATE, None))
    days = {date.value for date in dates if isinstance(date, Literal)}
    about = description(profile.settings, new.base, record.keys(), days)
    store.load(prologue + about.encode(), RdfFormat.TURTLE)
    store.flush()
    if previous is None:
        store.optimize()
    del store, previous
    write_state(folder, new)
    record.clear_pending()
    record.commit()
    # A reader may just have been told of the last index, so that one stays.
    for old in set(folder.glob("index-*")) - {path, index_path(folder, new.generation - 1)}:
        shutil.rmtree(old, ignore_errors=True)


def _reusable(folder: Path, last: State | None, new: State) -> Store | None:
    if last is None or (last.fingerprint, last.profile) != (new.fingerprint, new.profile):
        return None
    try:
        return open_index(folder, last)
    except (OSError, RuntimeError):
        return None  # Lost or damaged: the record has all that it held.


def _quads_of(store: Store, document: str) -> Iterator[Quad]:
    """The triples of a document, of its relations, and of their phrases and evidence."""
    root = NamedNode(document)
    nodes = [root, *(quad.subject for quad in store.quads_for_pattern(None, _DERIVED_FROM, root))]
    seen = set(nodes)
    for node in nodes:
        for quad in store.quads_for_pattern(node, None, None):
            yield quad
            target = quad.object
            if not isinstance(target, NamedNode) or target in seen:
                continue
            if target.value.startswith(document):
                seen.add(target)
                nodes.append(target)


def _chunks(record: Record, keys: Collection[str], base: str) -> Iterator[bytes]:
    chunk = bytearray()
    for key, sources, turtle in record.triples(keys):
        chunk += name_turtle(base, key, sources).encode() + turtle
        if len(chunk) > _BYTES_A_LOAD:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)
