"""A group of relations that are about one thing, and its triples."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple, Protocol

from kgx.model import Extraction
from kgx.rdf.mapping import Node, Nodes, Pairs
from kgx.rdf.schema import PART_OF
from kgx.rdf.terms import Terms


class Group(NamedTuple):
    node: Node
    members: list[str]
    """As Turtle spells their IRIs."""

    @classmethod
    def of(cls, name: str, base: str, members: list[str], pairs: Pairs) -> "Group":
        """Its IRI comes from its first member, so it holds while later ones come and go."""
        key = blake2b(members[0].removeprefix(f"<{base}").encode(), digest_size=10).hexdigest()
        return cls((f"<{base}{name}/{key}>", [("a", Terms.of_class(name)), *pairs]), members)


class Joiner(Protocol):
    def notes(self, extraction: Extraction, nodes: Nodes) -> bytes:
        """All that `groups` needs of a document. Empty if it is in no group."""

    def groups(self, notes: Iterable[bytes]) -> list[Group]:
        """The same for the same notes, in whatever order they come."""


def group_nodes(groups: Iterable[Group]) -> list[Node]:
    return [
        node
        for group in groups
        for node in (group.node, *((m, [(PART_OF, group.node[0])]) for m in group.members))
    ]
