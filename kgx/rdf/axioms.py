"""A profile's classes and properties in OWL, as Turtle that needs the prefixes of `Terms`."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations

from kgx.profile import Settings
from kgx.rdf.schema import ANY_VALUE, CONCEPT, GROUP, PHRASE, RELATION, Slot, parents, slots
from kgx.rdf.terms import CORE, Terms

_DEFINITIONS = {
    CONCEPT: "An entry of the dictionary {}.",
    PHRASE: "Words of the type {}, at one place in a document.",
    RELATION: "All that one document says of one {} relation.",
    GROUP: "One {}, which any number of documents may report.",
}


def axioms(settings: Settings, described: Collection[str]) -> Iterator[str]:
    """Those with no blank node. The IRIs in `described` have their definitions elsewhere."""
    namespace = Terms(settings).namespace

    def declare(term: str, kind: str, label: str, definition: str) -> Iterator[str]:
        yield f'{term} a owl:{kind} ; rdfs:label "{label}"@en ; rdfs:isDefinedBy <{namespace}> .'
        if f"{namespace}#{term[1:]}" not in described:
            yield f'{term} skos:definition "{definition}"@en .'

    yield f"<{namespace}> a owl:Ontology ; dct:requires <{CORE}> ."
    if namespace not in described:
        yield (
            f'<{namespace}> dct:title "The {settings.name} ontology"@en ; dct:description '
            f'"The terms and concepts that kgx derives from the profile {settings.name}."@en .'
        )
    above = {}
    for name, parent in parents(settings).items():
        above[term := Terms.of_class(name)] = parent
        yield from declare(term, "Class", name, _DEFINITIONS[parent].format(name))
        yield f"{term} rdfs:subClassOf {parent} ."
    for one, other in combinations(above, 2):
        if above[one] == above[other]:
            yield f"{one} owl:disjointWith {other} ."
    uses = defaultdict(list)
    for slot in slots(settings):
        uses[slot.term].append(slot)
    for term, alike in uses.items():
        first = alike[0]
        if ":" in first.name:  # Another vocabulary's term takes no axiom of ours.
            yield f"{term} a owl:DatatypeProperty ."
            continue
        kind = "DatatypeProperty" if first.is_literal else "ObjectProperty"
        yield from declare(term, kind, first.name.replace("-text", " text"), first.definition)
        domain = _covering({slot.owner for slot in alike}, above, "prov:Entity")
        fillers = {filler for slot in alike for filler in slot.fillers}
        reach = _covering(fillers, above, ANY_VALUE if first.is_literal else "owl:Thing")
        yield f"{term} rdfs:domain {domain} ; rdfs:range {reach} ."
        if all(slot.number != "any" for slot in alike):
            yield f"{term} a owl:FunctionalProperty ."


def restrictions(settings: Settings) -> Iterator[str]:
    """What each class requires. OWL 2 DL needs blank nodes for that, so no graph holds these."""
    core = [("kgx:status", "kgx:Status"), ("kgx:evidence", "oa:TextQuoteSelector")]
    for number, (term, filler) in enumerate([*core, ("prov:wasDerivedFrom", "kgx:Document")]):
        yield _restriction(RELATION, f"_:core{number}", term, f"owl:someValuesFrom {filler}")
    for number, slot in enumerate(slots(settings)):
        if not slot.is_literal:
            yield from _slot_restrictions(slot, f"_:slot{number}")


def _slot_restrictions(slot: Slot, node: str) -> Iterator[str]:
    if slot.number == "one":
        rule = 'owl:cardinality "1"^^xsd:nonNegativeInteger'
        yield _restriction(slot.owner, f"{node}count", slot.term, rule)
    if len(slot.fillers) == 1:
        yield _restriction(slot.owner, node, slot.term, f"owl:allValuesFrom {slot.fillers[0]}")


def _restriction(owner: str, node: str, term: str, rule: str) -> str:
    return (
        f"{owner} rdfs:subClassOf {node} .\n"
        f"{node} a owl:Restriction ; owl:onProperty {term} ; {rule} ."
    )


def _covering(classes: set[str], above: dict[str, str], top: str) -> str:
    """The narrowest named class that holds them all."""
    for candidates in (classes, {above.get(name, name) for name in classes}):
        if len(candidates) == 1:
            return min(candidates)
    return top
