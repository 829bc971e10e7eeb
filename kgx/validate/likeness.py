"""Group the nodes that the shapes cannot tell apart, so that one may be checked for all."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cache, lru_cache

import rdflib
from pyoxigraph import Literal, NamedNode, Store
from rdflib import RDF, XSD

_TYPE = NamedNode(str(RDF.type))
_STRING, _INTEGER = NamedNode(str(XSD.string)), NamedNode(str(XSD.integer))


def alike(store: Store, nodes: Iterable[str], listed: Collection[str]) -> list[list[str]]:
    """Nodes are alike if each property has none, one or several of each sort of value, and their
    integers stand in the same order to each other and to 0. Each `listed` IRI is a sort.

    A test checks that the shapes ask for nothing else.
    """

    @cache
    def classes(node: NamedNode) -> Hashable:
        if node.value in listed:
            return node
        return frozenset([quad.object for quad in store.quads_for_pattern(node, _TYPE, None)])

    groups = defaultdict(list)
    for node in nodes:
        sorts: dict[Hashable, int] = {}
        numbers = [(0, "")]
        for _, name, value, _ in store.quads_for_pattern(NamedNode(node), None, None):
            sort: Hashable = value
            if isinstance(value, Literal):
                sort = datatype = value.datatype
                if (
                    datatype == _INTEGER
                    and value.value.removeprefix("-").isdecimal()
                    and value.value.isascii()
                ):
                    numbers.append((int(value.value), name.value))
                elif datatype != _STRING:
                    sort = datatype, _is_ill_typed(value)
            elif isinstance(value, NamedNode) and name != _TYPE:
                sort = classes(value)
            sorts[name, sort] = 2 if (name, sort) in sorts else 1
        order = sorted({number for number, _ in numbers})
        ranks = frozenset([(order.index(number), name) for number, name in numbers])
        groups[frozenset(sorts.items()), ranks].append(node)
    return list(groups.values())


@lru_cache(20_000)
def _is_ill_typed(value: Literal) -> bool:
    is_typed = not value.language
    return is_typed and bool(rdflib.Literal(value.value, datatype=value.datatype.value).ill_typed)
