"""A graph cut into its documents and its vocabulary, to be checked a few parts at a time."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, cast

from pyoxigraph import NamedNode, Quad, QuerySolutions, Store

from kgx.rdf.mapping import document_iri


class Parts(NamedTuple):
    """The IRIs of all the graph's subjects."""

    vocabulary: list[str]
    documents: list[list[str]]
    """Each document with its relations, phrases and passages."""


def split(store: Store, base: str) -> Parts:
    in_document = re.compile(re.escape(document_iri(base, "")) + "[^/#]+")
    groups: dict[str, list[str]] = defaultdict(list)
    for (node,) in cast(QuerySolutions, store.query("SELECT DISTINCT ?s { ?s ?p ?o }")):
        if isinstance(node, NamedNode):
            groups[found[0] if (found := in_document.match(node.value)) else ""].append(node.value)
    return Parts(groups.pop("", []), [groups[iri] for iri in sorted(groups)])


def quads_of(store: Store, nodes: Iterable[str]) -> list[Quad]:
    return [quad for n in nodes for quad in store.quads_for_pattern(NamedNode(n), None, None)]
