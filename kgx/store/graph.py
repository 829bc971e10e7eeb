"""A built graph, open for reading."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kgx.errors import GraphError, InputError, UsageError, unknown
from kgx.model import STATUSES
from kgx.profile import Manifest
from kgx.rdf import export
from kgx.rdf.terms import PREFIXES, Terms
from kgx.store.answer import Answer
from kgx.store.filters import Filters, Values
from kgx.store.folder import DEFAULT_GRAPH, open_index, read_state
from kgx.store.questions import Question, question_files

if TYPE_CHECKING:
    import rdflib

_SPARQL = re.compile(r"\{|\bdescribe\s*(<|\w*:)", re.IGNORECASE)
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
    triples: int
    relations: dict[str, dict[str, int]]
    """The number of relations, by type and then by status."""


class Graph:
    """The last finished build in a folder. Open it again to see a later one.

    `profile` is needed only if the profile that built the graph has moved.
    """

    def __init__(self, folder: str | Path = DEFAULT_GRAPH, profile: str | Path | None = None):
        self.folder = Path(folder)
        state = read_state(self.folder)
        if state is None:
            raise GraphError(f"{folder}: no graph here; run kgx build, or name one with --graph")
        try:
            self._store = open_index(self.folder, state)
        except (OSError, RuntimeError) as error:
            cause = f"the index is lost or damaged ({error})"
            raise GraphError(f"{folder}: {cause}; run kgx build to make it again") from None
        self._state, self._profile = state, profile
        self._prefixes = {"": f"{state.namespace}#", **PREFIXES}

    @cached_property
    def _manifest(self) -> Manifest:
        manifest = Manifest.find(self._profile or self._state.checked_profile(self.folder))
        if Terms(manifest.settings).namespace != self._state.namespace:
            built_with = self._state.profile
            raise UsageError(f"{self.folder} was built with another profile: {built_with}")
        return manifest

    @cached_property
    def _filters(self) -> Filters:
        return Filters(self._manifest, self._ask)

    def query(self, question: str | Path, /, **filters: Values) -> Answer:
        """Ask a question by its name, the path of a `.rq` file, or SPARQL.

        A filter takes one value or several. Write `from_` for `from`, and `_` for `-`.
        """
        given = {name.rstrip("_").replace("_", "-"): value for name, value in filters.items()}
        if isinstance(question, str) and _SPARQL.search(question):
            found = Question("SPARQL", "", {}, question)
        else:
            found = Question.from_file(self._question_file(question))
        terms = self._filters.terms(found, given) if given else {}
        try:
            return self._ask(found.bind(terms))
        except (SyntaxError, UnicodeError) as error:
            cause = f"not a SPARQL query: {str(error)[:200]}"
            if found.text is question:
                raise UsageError(cause) from None
            raise InputError(question, cause) from None

    def _question_file(self, question: str | Path) -> Path:
        if isinstance(question, Path) or question.lower().endswith((".rq", ".sparql")):
            return Path(question)
        files = question_files(self._manifest)
        if question.lower() not in files:
            raise UsageError(unknown("question", question, files))
        return files[question.lower()]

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
            profile=self._state.profile,
            base=self._state.base,
            documents=documents,
            first_date=min(dates, default=None),
            last_date=max(dates, default=None),
            undated=documents - len(dates),
            unplaced=documents - count("?d dct:coverage ?regions"),
            triples=len(self._store),
            relations=relations,
        )

    def text(self, document: str) -> str:
        """The text in which the offsets of a document count, given the document's IRI."""
        from kgx.store.record import open_record

        with open_record(self.folder) as record:
            for stored in record.documents([document.rpartition("/")[2]]):
                return stored.text
        raise UsageError(f"{self.folder} holds no document {document}")

    def export(self, path: str | Path) -> None:
        """Stream every triple to a .ttl, .nt, .rdf, .owl or .jsonld file; add .gz to compress."""
        export.write(self._store, Path(path), self._prefixes)

    def to_rdflib(self) -> "rdflib.Graph":
        """A copy of the whole graph, in memory."""
        return export.to_rdflib(self._store, self._prefixes)
