"""A built graph, open for reading."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kgx.errors import GraphError, InputError, UsageError
from kgx.files import DEFAULT_GRAPH, Output
from kgx.model import STATUSES
from kgx.profile import Manifest, Profile
from kgx.profile.manifest import SHIPPED
from kgx.rdf import export
from kgx.rdf.modules import preferred_prefixes, rebound
from kgx.rdf.terms import Terms, literal
from kgx.store.answer import Answer
from kgx.store.filters import Filters, Values
from kgx.store.folder import open_index, read_state
from kgx.store.questions import find_question

if TYPE_CHECKING:
    import rdflib

AnyProfile = str | Path | Profile
"""A shipped profile's name, the path of a profile, or a loaded one."""

_POSITION = re.compile(r"error at (\d+):(\d+)")
_REASON = re.compile(r"\b[A-Z][a-z]*(?: [A-Za-z*]+){2,}")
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


def manifest_of(profile: AnyProfile) -> Manifest:
    return profile.manifest if isinstance(profile, Profile) else Manifest.find(profile)


class Graph:
    """The last finished build in a folder. Open it again to see a later one.

    If the graph's profile has moved, `profile` gives its live questions and date grammar.
    """

    def __init__(self, folder: str | Path = DEFAULT_GRAPH, profile: AnyProfile | None = None):
        self.folder = Path(folder)
        state = read_state(self.folder)
        if state is None:
            raise GraphError(f"{folder}: no graph here; run kgx build, or name one with --graph")
        try:
            self._store = open_index(self.folder, state)
        except (OSError, RuntimeError) as error:
            cause = f"the index is lost or damaged ({error})"
            raise GraphError(f"{folder}: {cause}; run kgx build to make it again") from None
        reference = state.profile
        if profile:
            state.check_name(self.folder, given := manifest_of(profile))
            reference = given.reference
        self._state, self._terms = state, Terms(state.settings)
        self._manifest = Manifest.recall(reference, state.settings)
        self._filters = Filters(self._manifest, self._ask)
        own = dict.fromkeys(preferred_prefixes(state.settings.name), self._terms.prefixes[""])
        self._prefixes = own | self._terms.prefixes

    def query(self, question: str | Path, /, **filters: Values) -> Answer:
        """Ask a question by its name, the path of a `.rq` file, or SPARQL.

        A filter takes one value or several. Write `from_` for `from`, and `_` for `-`.
        """
        given = {name.rstrip("_").replace("_", "-"): value for name, value in filters.items()}
        found = find_question(question, self._manifest, self.folder)
        sparql = rebound(found.bind(self._filters.terms(found, given)), self._terms.namespace)
        try:
            return self._ask(sparql)
        except (SyntaxError, UnicodeError) as error:
            cause = f"not a SPARQL query: {_brief(str(error))}"
            if found.text is question:
                raise UsageError(cause) from None
            raise InputError(question, cause) from None

    def _ask(self, sparql: str) -> Answer:
        try:
            return Answer.from_results(self._store.query(sparql, prefixes=self._prefixes))
        except (OSError, RuntimeError) as error:
            raise GraphError(f"{self.folder}: the query failed: {error}") from None

    def status(self) -> Contents:
        def count(pattern: str) -> int:
            return int(self._ask(f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}").rows[0][0] or 0)

        dates = [str(day) for (day,) in self._ask("SELECT ?day { ?d dct:date ?day }").rows]
        documents = count("?d a kgx:Document")
        relations: dict[str, dict[str, int]] = {}
        for kind, status, number in self._ask(_RELATION_COUNTS).rows:
            counts = relations.setdefault(str(kind), dict.fromkeys(STATUSES, 0))
            counts[str(status)] = int(number or 0)
        return Contents(
            profile=self._state.profile.removeprefix(SHIPPED),
            base=self._state.base,
            documents=documents,
            first_date=min(dates, default=None),
            last_date=max(dates, default=None),
            undated=documents - len(dates),
            unplaced=documents - count("?d dct:coverage ?regions"),
            namesakes=int(self._ask(_NAMESAKES).rows[0][0] or 0),
            triples=len(self._store),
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
            for stored in record.documents([iris[0].rpartition("/")[2]]):
                return stored.text
        raise UsageError(f"{self.folder} holds no document {document}")

    def export(self, path: Output) -> None:
        """Stream every triple to a .ttl, .nt, .rdf, .owl or .jsonld file; add .gz to compress."""
        export.write(self._store, path, self._terms.prefixes)

    def to_rdflib(self) -> "rdflib.Graph":
        """A copy of the whole graph, in memory."""
        return export.to_rdflib(self._store, self._terms.prefixes)


def _brief(error: str) -> str:
    """Oxigraph lists every token and character range that it expected."""
    if not (position := _POSITION.match(error)):
        return error[:100]
    cause = reason[0] if (reason := _REASON.search(error)) else "a syntax error"
    return f"{cause}, at or before line {position[1]}, column {position[2]}"
