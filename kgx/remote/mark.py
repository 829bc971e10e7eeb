"""The note that a load leaves beside its named graph, by which the next load knows its own."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, serialize

from kgx.rdf.terms import HOME

_SUBJECT, _OWNER = (NamedNode(f"http://purl.org/dc/terms/{n}") for n in ("subject", "identifier"))
_PROPERTY, _TRIPLES = (NamedNode(f"http://rdfs.org/ns/void#{n}") for n in ("property", "triples"))


def mark_name(graph: str) -> str:
    """The named graph that holds the mark of `graph`."""
    return f"{HOME}loads/{sha256(graph.encode()).hexdigest()[:32]}"


class Mark(NamedTuple):
    owner: str = ""
    """The identity of the graph folder."""
    properties: frozenset[NamedNode] = frozenset()
    """All that the load may have written."""
    triples: int | None = None
    """None until the load has finished."""

    @classmethod
    def from_triples(cls, triples: Iterable[Quad]) -> "Mark":
        mark = cls()
        for triple in triples:
            match triple.object:
                case NamedNode() as node if triple.predicate == _PROPERTY:
                    mark = mark._replace(properties=mark.properties | {node})
                case Literal(value=owner) if triple.predicate == _OWNER:
                    mark = mark._replace(owner=owner)
                case Literal(value=count) if triple.predicate == _TRIPLES and count.isdecimal():
                    mark = mark._replace(triples=int(count))
        return mark

    def to_bytes(self, graph: str) -> bytes:
        node = NamedNode(mark_name(graph))
        triples = [
            Triple(node, _SUBJECT, NamedNode(graph)),
            Triple(node, _OWNER, Literal(self.owner)),
            *(Triple(node, _PROPERTY, used) for used in self.properties),
            *([] if self.triples is None else [Triple(node, _TRIPLES, Literal(self.triples))]),
        ]
        return serialize(triples, format=RdfFormat.N_TRIPLES) or b""

    def objection(self, owner: str, held: Iterable[Quad]) -> str | None:
        """Why what a graph holds is not `owner`'s to replace, if it is not."""
        changed, count = "has been changed since this graph folder was loaded into it", 0
        for triple in held:
            if not self.owner:
                return "holds data that was not loaded from this graph folder"
            if self.owner != owner:
                return "was loaded from another graph folder"
            if triple.predicate not in self.properties:
                return changed
            count += 1
        if not count or self.triples in (None, count):
            return None
        # Virtuoso stops at its limit of rows, or one beyond, with no sign of it.
        is_cut = 1000 <= count < (self.triples or 0) and count % 1000 < 2
        return None if is_cut else changed
