"""The persons of a profile with chains, and the SPARQL of what documents say of each."""

from collections.abc import Iterable, Mapping

from kgx.explore.queries import Queries
from kgx.explore.selection import values, variable
from kgx.explore.sparql import among, select
from kgx.output.tables import Cell
from kgx.profile import Settings
from kgx.profile.settings import ChainSettings
from kgx.rdf.terms import Terms, literal
from kgx.resolve.chains import plain_name

_SOURCED = [
    "OPTIONAL { ?report :confidence ?confidence }",
    "OPTIONAL { ?report kgx:evidence/oa:exact ?quote }",
    "OPTIONAL { ?document rdfs:label ?source }",
    "OPTIONAL { ?document dct:date ?date }",
]
_BY_SOURCE = "DESC(?confidence) ?source ?report"


class Persons:
    def __init__(
        self, settings: Settings, chains: ChainSettings, queries: Queries, glance: Iterable[str]
    ) -> None:
        self._kinds, self._whole, self.name = settings.relations, queries.whole, chains.name
        self.type = chains.type
        self._chain, chain = next(
            (n, r) for n, r in self._kinds.items() if r.method == "chain" and r.linked
        )
        self.group, self._called = chain.linked or "", _text(next(iter(chain.roles)))
        attributes = [name for name, kind in self._kinds.items() if kind.method == "attribute"]
        termed = [name for name in attributes if self._kinds[name].term]
        self.glance = [name for name in glance if name in termed] or termed
        """The attributes that tell namesakes apart."""
        self.attributes = list(dict.fromkeys([*self.glance, *attributes]))
        self.columns = [name for name in self.attributes if name in termed]
        """Those of which a person has one best value."""

    def ends(self, second: str) -> list[str]:
        """Binds `?one` and `?another`, the two persons of a `?report` in a `?document`."""
        return [
            f"?report kgx:partOf ?one ; {_text(second)} ?called .",
            f"?chain a {Terms.of_class(self._chain)} ; prov:wasDerivedFrom ?document ;",
            f"  {self._called} ?called ; kgx:partOf ?another .",
        ]

    def hint(self, person: Mapping[str, Cell]) -> str:
        """For a row of `listed`."""
        return ", ".join(str(v) for name in self.glance if (v := person[variable(name)]))

    def _known(self, tests: Iterable[str]) -> list[str]:
        known = f"?iri a {Terms.of_class(self.group)} ; {self.name} ?name ; :reports ?documents ."
        return [known, "?iri :plainName ?plain .", *(f"FILTER ({test})" for test in tests)]

    def _described(self, title: str, tests: Iterable[str], end: str = "") -> str:
        best = [f"OPTIONAL {{ ?iri {self._kinds[n].term} ?{variable(n)} }}" for n in self.columns]
        shown = f"?name {' '.join(f'?{variable(name)}' for name in self.columns)} ?documents ?iri"
        order = f"ORDER BY DESC(?documents) ?name STR(?iri) {end}"
        return self._whole(title, select(shown, [*self._known(tests), *best], order))

    def listed(self, words: str, rows: range | None = None) -> str:
        """Those whose name holds all the words. The most mentioned come first."""
        end = f"LIMIT {len(rows)} OFFSET {rows.start}" if rows else ""
        return self._described("Who is known?", _holding(words), end)

    def counted(self, words: str) -> str:
        return select("(COUNT(*) AS ?persons)", self._known(_holding(words)))

    def these(self, iris: Iterable[str]) -> str:
        return self._described("Who are these?", [among("iri", iris)])

    def namesakes(self, name: str) -> str:
        return self._described("Who has this name?", [f"?name = {literal(name)}"])

    def stated(self, iri: str) -> str:
        """Every value of every attribute."""
        lines = [*_parts(iri, self.attributes), "?report :value ?value .", *_SOURCED]
        shown = "?relation ?value ?confidence ?date ?source ?quote ?report"
        query = select(shown, lines, f"ORDER BY STR(?relation) {_BY_SOURCE}")
        return self._whole("What do documents say of this person?", query)

    def mentions(self, iri: str) -> str:
        lines = [*_parts(iri, [self._chain]), f"?report {self._called} ?name .", *_SOURCED[1:]]
        order = 'ORDER BY DESC(COALESCE(STR(?date), "")) ?source ?report'
        query = select("?date ?source ?name ?quote ?report", lines, order)
        return self._whole("Which documents mention this person?", query)

    def ties(self, iri: str, pattern: Iterable[str], second: str) -> str:
        """The reports of a `pattern` that have the person at either end."""
        lines = [
            *pattern,
            *self.ends(second),
            f"?one {self.name} ?from . ?another {self.name} ?to . ?class rdfs:label ?relation .",
            f"FILTER ({among('one', [iri])} || {among('another', [iri])})",
            *_SOURCED,
        ]
        shown = "?from ?relation ?to ?confidence ?date ?source ?quote ?one ?another ?report"
        query = select(shown, lines, f"ORDER BY STR(?relation) {_BY_SOURCE}")
        return self._whole("To whom is this person related?", query)


def _text(role: str) -> str:
    return Terms.of_property(f"{role}-text")


def _holding(words: str) -> list[str]:
    return [f"CONTAINS(?plain, {literal(w)})" for w in dict.fromkeys(plain_name(words).split())]


def _parts(iri: str, relations: Iterable[str]) -> list[str]:
    return [
        values("class", map(Terms.of_class, relations)),
        "?report prov:wasDerivedFrom ?document ; a ?class ; kgx:partOf ?iri .",
        f"FILTER ({among('iri', [iri])})",
        "?class rdfs:label ?relation .",
    ]
