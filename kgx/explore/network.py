"""Who is related to whom, where two roles of a relation have one type."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kgx.errors import UsageError
from kgx.explore.explorer import Explorer
from kgx.explore.selection import Selection, variable
from kgx.explore.sparql import among, select, subquery
from kgx.rdf.terms import Terms

DEFAULT_NODES, MOST_NODES = 20, 100


class Edge(NamedTuple):
    """Its ends are the keys of nodes: an IRI, or a text that stands for nothing else."""

    start: str
    relation: str
    end: str
    observations: int


class Network:
    """The `top` most related nodes, and all the edges between them.

    `around` is the key of a node, whose neighbours alone are then taken.
    """

    def __init__(
        self, explorer: Explorer, selection: Selection, top: int | None = None, around: str = ""
    ) -> None:
        if not (ends := selection.family.ends):
            names = selection.family.name
            raise UsageError(f"a network needs two roles of one type, which {names} lacks")
        if not 2 <= (top := DEFAULT_NODES if top is None else top) <= MOST_NODES:
            raise UsageError(f"a network has 2 to {MOST_NODES} nodes, not {top}")
        self._explorer, self._selection, self._ends = explorer, selection, ends
        kind = explorer.settings.relations[selection.relations[0]].roles[ends[0]]
        self.persons = (
            explorer.persons if explorer.persons and explorer.persons.type == kind else None
        )
        self.around = around
        touching = f"{among('fromKey', [around])} || {among('toKey', [around])}"
        self._ask(touching if around else "")
        self.total = len(_strengths(self.edges))
        """How many nodes there are, drawn or not."""
        if (kept := _strongest(self.edges, top)) and (around or len(kept) < self.total):
            self._ask(f"{among('fromKey', kept)} && {among('toKey', kept)}")
        self.strengths = _strengths(self.edges)
        self.names = {
            str(row[f"{end}Key"]): str(row[end]) for row in self.answer for end in ("from", "to")
        }
        self.hints: dict[str, str] = {}
        if self.persons and self.names:
            rows = explorer.answer(self.persons.these(self.names))
            self.hints = {str(row["iri"]): self.persons.hint(row) for row in rows}
        self._uses = Counter(self.names.values())

    def distinction(self, key: str) -> str:
        """What tells a node from others of its name, if there are any."""
        return self.hints.get(key, "") if self._uses[self.names[key]] > 1 else ""

    def is_mutual(self, relation: str) -> bool:
        return relation in self._explorer.looks.mutual

    def _ask(self, test: str) -> None:
        self.sparql = self._query(test)
        self.answer = self._explorer.answer(self.sparql)
        self.edges = [
            Edge(str(start), str(relation), str(end), int(count or 0))
            for _, relation, _, count, start, end in self.answer.rows
        ]

    def _query(self, test: str) -> str:
        selection, (first, second) = self._selection, self._ends
        one, another = "?one", "?another"
        if self.persons:
            lines, label = [*selection.pattern(), *self.persons.ends(second)], self.persons.name
        elif first in selection.family.roles:
            lines, label = selection.pattern(self._ends), "rdfs:label"
            one, another = (f"?{variable(role)}Iri" for role in self._ends)
        else:
            texts = [Terms.of_property(f"{role}-text") for role in self._ends]
            lines = [*selection.pattern(), f"?report {texts[0]} ?one ; {texts[1]} ?another ."]
            label = ""
        start, end = one, another
        if mutual := [Terms.of_class(name) for name in selection.relations if self.is_mutual(name)]:
            turned = f"?class IN ({', '.join(mutual)}) && STR({one}) > STR({another})"
            start, end = (f"IF({turned}, {a}, {b})" for a, b in ((another, one), (one, another)))
        lines += [f"BIND ({start} AS ?fromKey)", f"BIND ({end} AS ?toKey)"]
        lines += [f"FILTER ({test})" for test in ("?fromKey != ?toKey", test) if test]
        keys = "?fromKey ?class ?toKey"
        named = (
            f"?{end}Key {label} ?{end} ." if label else f"BIND (?{end}Key AS ?{end})"
            for end in ("from", "to")
        )
        counts = subquery(f"{keys} (COUNT(*) AS ?observations)", lines, f"GROUP BY {keys}")
        query = select(
            "?from ?relation ?to ?observations ?fromKey ?toKey",
            [counts, "?class rdfs:label ?relation .", *named],
            "ORDER BY DESC(?observations) STR(?from) STR(?relation) STR(?to) ?fromKey ?toKey",
        )
        return self._explorer.queries.whole("Who is related to whom?", query)


def _strengths(edges: Sequence[Edge]) -> Counter[str]:
    found = Counter[str]()
    for edge in edges:
        found[edge.start] += edge.observations
        found[edge.end] += edge.observations
    return found


def _strongest(edges: Sequence[Edge], top: int) -> list[str]:
    """Nodes come in by their edges, so that none is alone, and those of one hub stay together."""
    strengths, kept = _strengths(edges), set[str]()

    def weight(edge: Edge) -> tuple[int, tuple[int, str]]:
        weaker, stronger = sorted((strengths[key], key) for key in (edge.start, edge.end))
        return weaker[0], stronger

    for edge in sorted(edges, key=weight, reverse=True):
        if len(more := kept | {edge.start, edge.end}) <= top:
            kept = more
    return sorted(kept)
