"""A set of filters, and the SPARQL patterns that keep what passes them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kgx.explore.families import FROM, REGION, STATUS, TEXT, TO, Family
from kgx.rdf.terms import Terms

_OWN_VARIABLES = {
    *("absent", "alike", "at", "class", "date", "day", "document", "documents", "end", "file"),
    *("id", "in", "iri", "m", "month", "name", "on", "present", "quote", "rank", "region"),
    *("filed", "relation", "report", "source", "start", "total", "year"),
}


def variable(role: str) -> str:
    """The name of a role's or an attribute's column. With "Iri", that of its concept."""
    name = role if role == STATUS else Terms.of_property(role)[1:]
    if name == "date":
        return "ownDate"
    return f"{name}Role" if name in _OWN_VARIABLES else name


def values(name: str, terms: Iterable[str]) -> str:
    return f"VALUES ?{name} {{ {' '.join(dict.fromkeys(terms))} }}"


@dataclass(frozen=True)
class Selection:
    family: Family
    relations: tuple[str, ...]
    given: dict[str, dict[str, list[str]]]
    """By filter: each value as it was typed, with the RDF terms that it stands for."""
    statuses: list[str]
    """The terms of those that are kept, given or not."""

    def terms(self, name: str) -> list[str]:
        return [term for terms in self.given.get(name, {}).values() for term in terms]

    def groups(self, role: str) -> dict[str, list[str]]:
        """The names given for a role, each with its concepts."""
        facets = (facet for facet in self.family.facets if facet.role == role)
        return {n: terms for f in facets for n, terms in self.given.get(f.name, {}).items()}

    def without(self, *names: str) -> "Selection":
        return replace(self, given={n: v for n, v in self.given.items() if n not in names})

    def documents(self) -> list[str]:
        """What `?document` must be, of its period and its regions."""
        lines = []
        if regions := self.terms(REGION):
            placed = f"{values('in', regions)} ?document dct:spatial ?in"
            lines.append(f"{{ SELECT DISTINCT ?document {{ {placed} }} }}")
        return lines + ([] if self.family.is_event else self.within("?document dct:date"))

    @property
    def period(self) -> tuple[str, str]:
        """The first and last days that were chosen. Either may be empty."""
        first, last = ("".join(term[1:11] for term in self.terms(name)) for name in (FROM, TO))
        return first, last

    def within(self, dated: str) -> list[str]:
        """That the day which a subject and a property give lies in the period."""
        limits = [f"?day {s} {day}" for n, s in ((FROM, ">="), (TO, "<=")) for day in self.terms(n)]
        return [f"{dated} ?day . FILTER ({' && '.join(limits)})"] if limits else []

    def reports(self, roles: Sequence[str] = ()) -> list[str]:
        """Each `?report` and its `?document`, whatever its status and attributes.

        It binds the concepts of the filtered roles, and of `roles`.
        """
        lines = [values("class", map(Terms.of_class, self.relations))]
        lines.append("?report prov:wasDerivedFrom ?document ; a ?class ; kgx:status ?statusIri .")
        for role in dict.fromkeys(
            [*self.family.roles, *roles, *(f.role for f in self.family.facets)]
        ):
            concept = f"{variable(role)}Iri"
            held = f"?report {Terms.of_property(role)} ?{concept}"
            terms = [term for terms in self.groups(role).values() for term in terms]
            if role in roles or (terms and role in self.family.roles):
                lines += [*[values(concept, terms)] * bool(terms), f"{held} ."]
            elif terms:  # It may have several, and must count once.
                lines.append(f"FILTER EXISTS {{ {values(concept, terms)} {held} }}")
        lines += self.within("?report :day") if self.family.is_event else []
        for name in self.family.attributes:
            lines.append(f"OPTIONAL {{ ?report {Terms.of_property(name)} ?{variable(name)}Iri }}")
        return lines + [f"FILTER (kgx:contains(?document, {words}))" for words in self.terms(TEXT)]

    def is_kept(self) -> str:
        """The test of a report's status and attributes."""
        tests = [f"?statusIri IN ({', '.join(self.statuses)})"]
        for name in self.family.attributes:
            if terms := self.terms(name):
                concept = f"?{variable(name)}Iri"
                tests.append(f"BOUND({concept}) && {concept} IN ({', '.join(terms)})")
        return " && ".join(tests)

    def pattern(self, roles: Sequence[str] = ()) -> list[str]:
        """The reports that pass every filter."""
        return [*self.documents(), *self.reports(roles), f"FILTER ({self.is_kept()})"]
