"""A graph, open for its views."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from kgx.errors import UsageError, unknown
from kgx.explore.concepts import Concepts, Entry
from kgx.explore.families import FROM, REGION, RELATION, STATUS, TEXT, TO, Family, families
from kgx.explore.looks import Wording, read_looks
from kgx.explore.outlines import Atlas, Ring, read_atlas, read_polygons
from kgx.explore.persons import Persons
from kgx.explore.queries import Queries
from kgx.explore.selection import Selection
from kgx.files import DEFAULT_GRAPH
from kgx.model import Document
from kgx.profile import AnyProfile
from kgx.rdf.mapping import document_iri
from kgx.read import holds_many
from kgx.store import filters
from kgx.store.filters import Values, listed
from kgx.store.graph import Graph
from kgx.store.paths import is_unchanged
from kgx.store.questions import Filter, Question, question_files
from kgx.store.record import open_record

_REMEMBERED = 256


class Explorer(Graph):
    """Several threads may use it at once. `answer` asks SPARQL, and remembers the last answers."""

    def __init__(self, folder: str | Path = DEFAULT_GRAPH, profile: AnyProfile | None = None):
        super().__init__(folder, profile)
        self.settings, self.looks = self._manifest.settings, read_looks(self._manifest)
        self.families, self.queries = families(self.settings), Queries(self.settings)
        self.answer = lru_cache(_REMEMBERED)(self._ask)
        if not self.families:
            raise UsageError(f'the profile "{self.settings.name}" has no relation to explore')

    def wording(self, language: str) -> Wording:
        return Wording(language, self.looks)

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self._manifest, self._ask)

    @cached_property
    def region_type(self) -> str | None:
        """The dictionary of the documents' regions."""
        for (iri,) in self._ask("SELECT ?region { ?d dct:spatial ?region } LIMIT 1").rows:
            return self.concepts.by_iri[str(iri)].type
        return REGION if self.settings.header.regions and self.concepts.of_type(REGION) else None

    @cached_property
    def regions(self) -> list[Entry]:
        return self.concepts.of_type(self.region_type or "")

    @cached_property
    def atlas(self) -> Atlas:
        if not (self.looks.outlines and self.region_type):
            return Atlas({}, 1)
        return read_atlas(Path(self.looks.outlines), self.concepts, self.region_type)

    @cached_property
    def mapped(self) -> Family | None:
        """The events that each have a place, if the profile has them."""
        kinds = self.settings.relations
        events = (family for family in self.families if family.is_event and family.roles)
        return next((f for f in events if len(kinds[f.relations[0]].roles) > 1), None)

    @cached_property
    def networked(self) -> Family | None:
        """The first relations that make a network."""
        return next((family for family in self.families if family.ends), None)

    @cached_property
    def persons(self) -> Persons | None:
        chains, kinds = self.settings.chains, self.settings.relations.values()
        if chains and any(kind.method == "chain" and kind.linked for kind in kinds):
            return Persons(self.settings, chains, self.queries, self.looks.glance)
        return None

    @cached_property
    def land(self) -> list[Ring]:
        return read_polygons(Path(self.looks.outlines)) if self.looks.outlines else []

    @cached_property
    def period(self) -> tuple[str, str] | None:
        """The first and last dates, if any document has one."""
        dated = "?d dct:date ?day"
        if any(family.is_event for family in self.families):
            dated = f"{{ {dated} }} UNION {{ ?e :day ?day }}"
        query = f"SELECT (MIN(?day) AS ?first) (MAX(?day) AS ?last) {{ {dated} }}"
        ((first, last),) = self._ask(query).rows
        return (str(first), str(last)) if first else None

    @cached_property
    def questions(self) -> dict[str, Question]:
        files = question_files(self._manifest, self.folder)
        return {name: Question.from_file(path) for name, path in files.items()}

    def document_iri(self, key: str) -> str:
        return document_iri(self._state.base, key)

    def group_iri(self, kind: str, key: str) -> str:
        return f"{self._state.base}{kind}/{key}"

    def stored(self, key: str) -> tuple[Document, Path | None]:
        """A document, and a file that still holds it and nothing else."""
        with open_record(self.folder) as record:
            document, stamps = record.document(key), record.stamps(key)
        if not document:
            raise UsageError(f"the graph no longer holds the document {key}")
        files = (path for path, stamp in stamps.items() if is_unchanged(path, stamp))
        return document, next((path for path in files if not holds_many(path)), None)

    def kinds(self, family: Family) -> dict[str, str]:
        """The kind of each filter that a family takes, as a question declares it."""
        kinds = {facet.name: facet.type for facet in family.facets}
        kinds |= {REGION: self.region_type} if self.region_type else {}
        kinds |= {FROM: filters.FIRST_DAY, TO: filters.LAST_DAY, STATUS: STATUS}
        return kinds | {name: name for name in family.attributes} | {TEXT: filters.TEXT}

    def family(self, given: Mapping[str, list[str]]) -> tuple[Family, tuple[str, ...]]:
        """The relations that are named, or else the first family that takes all the filters."""
        names = [n.strip().lower() for v in given.get(RELATION, ()) for n in v.split(",")]
        for name in names:
            if name not in self.settings.relations:
                raise UsageError(unknown(RELATION, name, self.settings.relations))
        fitting = [family for family in self.families if set(names) <= set(family.relations)]
        if not fitting:
            raise UsageError(f"{' and '.join(names)} have different roles; ask for one at a time")
        family = max(fitting, key=lambda family: sum(map(family.takes, given)))
        return family, tuple(name for name in family.relations if name in names or not names)

    def select(self, chosen: Mapping[str, Values]) -> Selection:
        """Take filters as `Graph.query` does."""
        given = {name: [str(v) for v in found] for name, found in listed(chosen).items() if found}
        family, relations = self.family(given)
        given.pop(RELATION, None)
        declared = {name: Filter(kind, "") for name, kind in self.kinds(family).items()}
        question = Question(", ".join(relations), "", declared, "")
        self._filters.terms(question, given)  # Raises what is wrong with them together.
        for words in given.get(TEXT, ()):
            self._index.words.containing(words)

        def terms(name: str, value: Values) -> list[str]:
            return list(map(str, self._filters.terms(question, {name: value})[name]))

        found = {
            name: {self._label(declared[name].kind, value): terms(name, value) for value in values}
            for name, values in given.items()
        }
        return Selection(
            family, relations, found, terms(STATUS, given.get(STATUS, family.statuses))
        )

    def _label(self, kind: str, name: str) -> str:
        """A synonym gives way to the label, if it has only one concept."""
        if kind in self.settings.scales:
            return name.strip().lower()
        entries = self.concepts.named(kind, name)
        return entries[0].label if len(entries) == 1 else name
