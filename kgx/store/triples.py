"""Fill the Oxigraph store of an index."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future

from pyoxigraph import NamedNode, Quad, RdfFormat, Store

from kgx.rdf.terms import PREFIXES

_DERIVED_FROM = NamedNode(PREFIXES["prov"] + "wasDerivedFrom")
_BYTES_A_LOAD = 36_000_000
"""Oxigraph needs about twenty times as much memory."""


def load(store: Store, prologue: bytes, parts: Iterable[bytes], pool: Executor, loads: int) -> None:
    """Load Turtle in chunks, with up to `loads` of them under way."""
    running: deque[Future[None]] = deque()
    for chunk in _chunks(prologue, parts):
        if len(running) == loads:
            running.popleft().result()
        running.append(pool.submit(store.bulk_load, chunk, RdfFormat.TURTLE, lenient=True))
    for future in running:
        future.result()


def _chunks(prologue: bytes, parts: Iterable[bytes]) -> Iterator[bytes]:
    chunk = bytearray(prologue)
    for part in parts:
        chunk += part
        if len(chunk) > _BYTES_A_LOAD:
            yield bytes(chunk)
            chunk = bytearray(prologue)
    if chunk != prologue:
        yield bytes(chunk)


def drop(store: Store, documents: Iterable[str]) -> None:
    for document in documents:
        for quad in list(_quads_of(store, document)):
            store.remove(quad)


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
