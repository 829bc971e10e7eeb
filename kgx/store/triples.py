"""Fill the Oxigraph store of an index."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from pathlib import Path

import zstandard
from pyoxigraph import NamedNode, Quad, RdfFormat, Store, parse

from kgx.rdf.mapping import Node, turtle
from kgx.rdf.terms import PREFIXES

_DERIVED_FROM = NamedNode(PREFIXES["prov"] + "wasDerivedFrom")
_GROUPS = "groups.zst"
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


def regroup(
    store: Store,
    prologue: bytes,
    nodes: Sequence[Node],
    indexes: tuple[Path | None, Path],
    dropped: Collection[str],
) -> list[bytes]:
    """Remove what the last index had of groups and the new one has not. Return what it lacks.

    The `dropped` documents have already lost their part.
    """
    last, new = indexes
    statements = [turtle([node]).encode() for node in nodes]
    (new / _GROUPS).write_bytes(zstandard.compress(b"\0".join(statements)))
    before = zstandard.decompress((last / _GROUPS).read_bytes()).split(b"\0") if last else []
    gone = {f"<{document}".encode() for document in dropped}
    held = {s for s in before if s.partition(b">")[0].rpartition(b"/")[0] not in gone}
    for quad in parse(b"".join([prologue, *held.difference(statements)]), RdfFormat.TURTLE):
        store.remove(quad)
    return [statement for statement in statements if statement not in held]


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
