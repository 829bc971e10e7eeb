"""A built graph, open for reading."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import Quad

from kgx.errors import GraphError, UsageError
from kgx.files import DEFAULT_GRAPH, Output
from kgx.model import STATUSES
from kgx.profile import AnyProfile, Manifest
from kgx.profile.manifest import SHIPPED
from kgx.rdf import export
from kgx.rdf.terms import literal
from kgx.store.answer import Answer
from kgx.store.asking import Askable, manifest_of
from kgx.store.folder import finished_state, read_state
from kgx.store.snapshot import FAULTS, Snapshot

if TYPE_CHECKING:
    import rdflib

_COUNTS = """
SELECT (COUNT(*) AS ?documents) (SUM(IF(BOUND(?day), 0, 1)) AS ?undated)
  (SUM(IF(BOUND(?regions), 0, 1)) AS ?unplaced)
  (MIN(COALESCE(STR(?day), "~")) AS ?first) (MAX(COALESCE(STR(?day), "")) AS ?last)
{ ?d a kgx:Document OPTIONAL { ?d dct:date ?day } OPTIONAL { ?d dct:coverage ?regions } }"""
_NAMESAKES = """
SELECT (SUM(?n) AS ?all) {
  { SELECT (COUNT(*) AS ?n) { ?d dct:identifier ?id ; dct:date ?day } GROUP BY ?id ?day }
  FILTER (?n > 1)
}"""
_RELATION_COUNTS = """
SELECT ?type ?status ?n {
  { SELECT ?class ?value (COUNT(*) AS ?n) { ?r kgx:status ?value ; a ?class }
    GROUP BY ?class ?value }
  ?class rdfs:label ?type . ?value rdfs:label ?status
} ORDER BY ?type"""


@dataclass(frozen=True)
class Contents:
    """What a graph holds."""

    profile: str
    base: str
    documents: int
    first_date: str | None
    last_date: str | None
    undated: int
    unplaced: int
    """Documents with no region."""
    namesakes: int
    """Documents that share their id and date with another, as a PDF and its HTML twin do."""
    triples: int
    relations: dict[str, dict[str, int]]
    """The number of relations, by type and then by status."""


@dataclass(frozen=True)
class Loaded:
    """What a triple store was given."""

    named_graph: str
    triples: int


class Graph(Askable):
    """The last finished build in a folder. Open it again to see a later one.

    If the graph's profile has moved, `profile` gives its live questions and date grammar.
    """

    def __init__(self, folder: str | Path = DEFAULT_GRAPH, profile: AnyProfile | None = None):
        self.folder = Path(folder)
        state = finished_state(self.folder)
        try:
            self._index = Snapshot(self.folder, state)
        except GraphError:  # A removal may have published the next one, and deleted this one.
            self._index = Snapshot(self.folder, state := finished_state(self.folder))
        reference = state.profile
        if profile:
            state.check_name(self.folder, given := manifest_of(profile))
            reference = given.reference
        self._state = state
        super().__init__(Manifest.recall(reference, state.settings), self.folder)

    def _ask(self, sparql: str) -> Answer:
        try:
            if found := self._index.columns.ask(sparql, self._prefixes):
                return Answer(*found)
            return Answer.from_results(self._index.results(sparql, self._prefixes))
        except FAULTS as error:
            raise GraphError(f"{self.folder}: the query failed: {error}") from None

    def is_current(self) -> bool:
        """False once a later build or removal has finished."""
        return read_state(self.folder) == self._state

    def gaps(self) -> tuple[int, int]:
        """How many documents have no date, and how many no region."""
        counts = self._ask(_COUNTS)[0]
        return int(counts["undated"] or 0), int(counts["unplaced"] or 0)

    def status(self) -> Contents:
        documents, undated, unplaced, first, last = self._ask(_COUNTS).rows[0]
        relations: dict[str, dict[str, int]] = {}
        for kind, status, number in self._ask(_RELATION_COUNTS).rows:
            counts = relations.setdefault(str(kind), dict.fromkeys(STATUSES, 0))
            counts[str(status)] = int(number or 0)
        return Contents(
            profile=self._state.profile.removeprefix(SHIPPED),
            base=self._state.base,
            documents=int(documents or 0),
            first_date=str(first) if last else None,
            last_date=str(last) if last else None,
            undated=int(undated or 0),
            unplaced=int(unplaced or 0),
            namesakes=int(self._ask(_NAMESAKES).rows[0][0] or 0),
            triples=self._state.triples,
            relations=relations,
        )

    def text(self, document: str) -> str:
        """The text in which the offsets of a document count, given its IRI or its `source`."""
        from kgx.store.record import open_record

        query = f"SELECT ?d {{ ?d rdfs:label {literal(document)} ; a kgx:Document }} ORDER BY ?d"
        iris = [str(iri) for (iri,) in self._ask(query).rows] or [document]
        if len(iris) > 1:
            raise UsageError(f'"{document}" names several documents; give one: {", ".join(iris)}')
        with open_record(self.folder) as record:
            if stored := record.document(iris[0].rpartition("/")[2]):
                return stored.text
        raise UsageError(f"{self.folder} holds no document {document}")

    def export(self, path: Output) -> None:
        """Stream every triple to a .ttl, .nt, .rdf, .owl or .jsonld file; add .gz to compress."""
        with self._index.turtle() as turtle:
            export.copy(turtle, path, self._terms.prefixes)

    def load_into(
        self,
        url: str,
        named_graph: str | None = None,
        *,
        replace: bool = False,
        timeout: float | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Loaded:
        """Replace a named graph, by default that of the base IRI, at a Graph Store address.

        One that holds anything but an earlier load of this graph is refused, unless `replace`.
        """
        from kgx.remote.graph_store import GraphStore

        name = self._state.base if named_graph is None else named_graph
        store, total = GraphStore(url, name, timeout), self._state.triples
        owner = self._state.identity
        with ExitStack() as streams:

            def triples() -> Iterable[Quad]:
                return export.quads(streams.enter_context(self._index.turtle()))

            store.replace(triples, lambda done: progress(done, total), owner=owner, force=replace)
        return Loaded(name, total)

    def to_rdflib(self) -> "rdflib.Graph":
        """A copy of the whole graph, in memory."""
        with self._index.turtle() as turtle:
            return export.to_rdflib(export.quads(turtle), self._terms.prefixes)
