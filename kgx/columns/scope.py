"""A graph pattern as the FROM and WHERE of SQL. The triples of one node are read from one row."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import count

from pyoxigraph import Literal, NamedNode, Variable

from kgx.columns import syntax
from kgx.columns.layout import Kind, Layout, Property
from kgx.columns.syntax import TYPE, Term, Triple, Unsupported
from kgx.columns.values import Value, call, quoted
from kgx.rdf.terms import PREFIXES, expanded

_KEYS = {Kind.DOCUMENT: "id", Kind.RELATION: "iri"}
"""The kinds that have a table of their name."""
_NO_TERM = -1
_DERIVED_FROM = PREFIXES["prov"] + "wasDerivedFrom"

Search = Callable[[str], Collection[str]]
"""Gives the keys, which end their IRIs, of the documents that have some words."""


class Catalogue:
    """A graph's layout and terms, by IRI."""

    def __init__(
        self,
        layout: Layout,
        terms: Mapping[str, int],
        prefixes: Mapping[str, str],
        containing: Search,
    ):
        self.terms, self.containing = terms, containing
        self.properties = {(p.owner, expanded(p.name, prefixes)): p for p in layout.properties}
        self.owners = {iri: owner for (owner, iri), p in self.properties.items() if not p.is_shared}
        self.classes = {expanded(name, prefixes): kind for name, kind in layout.classes.items()}
        self.has_more_classes = layout.has_more_classes
        self.aliases = map("t{}".format, count())

    def constant(self, term: Term, compared_with: Kind | None = None) -> Value:
        """An IRI that the ontology lacks has no number, and is only known to be no term of it."""
        if isinstance(term, NamedNode) and (term.value in self.terms or compared_with is Kind.TERM):
            return Value(str(self.terms.get(term.value, _NO_TERM)), Kind.TERM)
        if isinstance(term, Literal):
            match term.datatype.value.removeprefix(PREFIXES["xsd"]):
                case "string":
                    return Value(quoted(term.value), Kind.TEXT)
                case "integer":
                    return Value(str(int(term.value)), Kind.INTEGER)
                case "date" if date.fromisoformat(term.value).isoformat() == term.value:
                    return Value(quoted(term.value), Kind.DATE)
        raise Unsupported


class Scope:
    """The solutions so far. Those of an OPTIONAL or an EXISTS start with the `outer` variables."""

    def __init__(self, catalogue: Catalogue, outer: Mapping[Variable, Value] = {}) -> None:
        self.catalogue, self.bound = catalogue, dict(outer)
        self.tables, self.is_join = "", False
        self.conditions: list[str] = []
        self.witness = ""
        """A column of the tables that is never NULL."""
        self._derived: set[Term] = set()

    @property
    def condition(self) -> str:
        return f"({' AND '.join(self.conditions) or 'true'})"

    def select(self, columns: Iterable[str]) -> str:
        tables = f" FROM {self.tables}" if self.tables else ""
        return f"SELECT {', '.join(columns) or 'NULL'}{tables} WHERE {self.condition}"

    def add_table(self, table: str, witness: str) -> str:
        alias = next(self.catalogue.aliases)
        self.is_join = bool(self.tables)
        self.tables += f"{' CROSS JOIN ' * self.is_join}{table} {alias}"
        self.witness = self.witness or f"{alias}.{witness}"
        return alias

    def add_solutions(self, sql: str, columns: Mapping[Variable, Value]) -> None:
        """Join a subquery, whose columns are in the order of `columns`."""
        names = [f"c{number}" for number in range(len(columns))]
        renamed = f"({sql}) s({', '.join(names)})" if names else f"({sql})"
        alias = self.add_table(f"(SELECT *, 1 AS found FROM {renamed})", "found")
        for name, (variable, value) in zip(names, columns.items(), strict=True):
            self.match(variable, Value(f"{alias}.{name}", value.kind, value.certain))

    def add_optional(self, inner: "Scope") -> None:
        """`inner` started with the variables of this scope."""
        found = inner.condition
        if inner.tables:
            tables = f"({inner.tables})" if inner.is_join else inner.tables
            self.tables = self.tables or f"(SELECT 1) {next(self.catalogue.aliases)}"
            self.tables += f" LEFT JOIN {tables} ON {found}"
            found = f"{inner.witness} IS NOT NULL"
        for variable, value in inner.bound.items():
            sql = f"CASE WHEN {found} THEN {value.sql} END"
            self.bound.setdefault(variable, Value(sql, value.kind, certain=False))

    def add_values(self, values: syntax.Values) -> None:
        known = self.bound.get(values.variable)
        terms = [self.catalogue.constant(term, known and known.kind) for term in values.terms]
        kinds, repeats = {term.kind for term in terms}, len(set(values.terms)) < len(terms)
        if len(kinds) != 1 or repeats or (known and not known.certain):
            raise Unsupported
        if known:
            self.conditions.append(call("IN", [known, *terms]).sql)
        else:
            rows = ", ".join(f"({term.sql})" for term in terms)
            self.add_solutions(f"VALUES {rows}", {values.variable: terms[0]})

    def match(self, term: Term, value: Value) -> None:
        """Bind a new variable to a value, or else require that they are the same."""
        if isinstance(term, Variable) and term not in self.bound:
            if value.certain and value.kind in _KEYS and not value.row:
                row = self._any_node(value.kind)
                self.conditions.append(f"{row.sql} = {value.sql}")
                value = row
            self.bound[term] = value
            return
        known = self._known(term, value.kind)
        if not (known.certain and value.certain):
            raise Unsupported  # An unbound variable joins with anything, and NULL with nothing.
        self.conditions.append(call("=", [known, value]).sql)

    def add_triples(self, triples: Sequence[Triple]) -> Iterator[Triple]:
        """Add those whose subject's kind is known, and yield the others."""
        for triple in triples:
            if not (kind := self._kind_of_subject(triple)):
                yield triple
                continue
            if kind is Kind.RELATION and self._may_miss_a_class(triple, triples):
                raise Unsupported
            found = [self.catalogue.properties.get((kind, iri)) for iri in triple.predicates]
            properties = list(filter(None, found))
            sorts = {(p.kind, p.is_link) for p in properties}
            if len(set(properties)) < len(found) or len(sorts) > 1:
                raise Unsupported
            read = self._link if properties[0].is_link else self._column
            self.match(triple.object, read(triple.subject, properties))

    def _may_miss_a_class(self, triple: Triple, beside: Sequence[Triple]) -> bool:
        """Only what has a document is surely no group."""
        if not (self.catalogue.has_more_classes and TYPE in triple.predicates):
            return False
        if isinstance(triple.object, NamedNode):
            return triple.object.value not in self.catalogue.classes
        self._derived.update(t.subject for t in beside if t.predicates == (_DERIVED_FROM,))
        return triple.subject not in self._derived

    def _known(self, term: Term, kind: Kind | None = None) -> Value:
        return (
            self.bound[term] if isinstance(term, Variable) else self.catalogue.constant(term, kind)
        )

    def _kind_of_subject(self, triple: Triple) -> Kind | None:
        if not isinstance(triple.subject, Variable) or triple.subject in self.bound:
            return self._known(triple.subject).kind
        if triple.predicates == (TYPE,) and isinstance(triple.object, NamedNode):
            return self.catalogue.classes.get(triple.object.value)
        kind, *others = set(map(self.catalogue.owners.get, triple.predicates))
        return None if others else kind

    def _any_node(self, kind: Kind, table: str = "") -> Value:
        alias = self.add_table(table or kind, _KEYS[kind])
        return Value(f"{alias}.{_KEYS[kind]}", kind, row=alias)

    def _link(self, subject: Term, properties: Sequence[Property]) -> Value:
        owner, kind = properties[0].owner, properties[0].kind
        alias = self.add_table("detail" if owner is Kind.RELATION else "link", "p")
        self.conditions.append(f"{alias}.p IN ({', '.join(quoted(p.name) for p in properties)})")
        self.match(subject, Value(f"{alias}.s", owner))
        return Value(f"{alias}.{'label' if kind is Kind.LABEL else 'o'}", kind)

    def _column(self, subject: Term, properties: Sequence[Property]) -> Value:
        owner, kind = properties[0].owner, properties[0].kind
        column, *others = columns = [f'"{p.name}"' for p in properties]
        if isinstance(subject, Variable) and subject not in self.bound:
            tables = " UNION ALL ".join(f"SELECT *, {name} AS one FROM {owner}" for name in columns)
            self.bound[subject] = self._any_node(owner, f"({tables})" if others else "")
            column = "one" if others else column
        elif others:
            raise Unsupported
        if not (row := self._known(subject).row):
            raise Unsupported
        self.conditions.append(f"{row}.{column} IS NOT NULL")
        return Value(f"{row}.{column}", kind, row=row if kind is Kind.PASSAGE else "")
