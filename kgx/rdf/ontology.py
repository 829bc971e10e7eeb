"""The proto-ontology: a profile's types as OWL classes, and its dictionaries as SKOS schemes."""

from collections.abc import Iterator
from itertools import combinations

from kgx.lexicon.dictionary import Dictionary
from kgx.profile import Profile, Settings
from kgx.rdf.axioms import axioms, restrictions
from kgx.rdf.links import links
from kgx.rdf.regions import countries, successors
from kgx.rdf.terms import PREFIXES, Terms, literal
from kgx.resources import shipped

_DESCRIBING = (PREFIXES["skos"] + "definition", PREFIXES["dct"] + "description")


def ontology(profile: Profile) -> str:
    """The whole ontology, as Turtle that needs the prefixes of `Terms`."""
    return stored_ontology(profile) + "\n".join(restrictions(profile.settings)) + "\n"


def stored_ontology(profile: Profile) -> str:
    """What a graph holds of it: all but the class restrictions, which are blank nodes.

    It is kgx's core, the terms and concepts that follow from the profile, and the definitions in
    the shipped module of the profile's name, if there is one.
    """
    settings, terms = profile.settings, Terms(profile.settings)
    files = [shipped("ontology") / f"{name}.ttl" for name in ("kgx", terms.module) if name]
    parts = [path.read_text(encoding="utf-8") for path in files if path.exists()]
    described = _described("\n".join(parts))
    parts.append(terms.prologue)
    parts += dict.fromkeys(axioms(settings, described))
    parts += _scales(settings, terms)
    for dictionary in profile.dictionaries.values():
        parts += _scheme(dictionary, terms, settings.language.code)
    parts += dict.fromkeys(_usual_subjects(profile, terms))
    parts += [*successors(profile), *countries(profile), *links(profile)]
    return "\n".join(parts) + "\n"


def _described(turtle: str) -> set[str]:
    from pyoxigraph import RdfFormat, parse

    triples = parse(turtle, RdfFormat.TURTLE)
    return {str(t.subject).strip("<>") for t in triples if t.predicate.value in _DESCRIBING}


def _usual_subjects(profile: Profile, terms: Terms) -> Iterator[str]:
    structure = profile.settings.structure

    def iris(kind: str | None) -> dict[str, str]:
        concepts = profile.dictionaries[kind].concepts.values() if kind else ()
        return {concept.label: terms.concept(concept.type, concept.slug) for concept in concepts}

    subjects = iris(structure.subjects)
    for kind in structure.topics:
        for label, iri in iris(kind).items():
            listed = profile.usual.listed.get(label, ())
            yield from (f"{iri} kgx:usualSubject {subjects[s]} ." for s in listed if s in subjects)


def _scales(settings: Settings, terms: Terms) -> Iterator[str]:
    for name, values in list(settings.scales.items())[1:]:  # The core has the statuses.
        scheme = terms.scheme(name)
        yield f'{scheme} a skos:ConceptScheme, owl:NamedIndividual ; rdfs:label "{name}"@en .'
        for value in values:
            yield (
                f"{terms.concept(name, value)} a skos:Concept, owl:NamedIndividual ; "
                f"skos:inScheme {scheme} ; skos:topConceptOf {scheme} ; "
                f'rdfs:label "{value}"@en ; skos:prefLabel "{value}"@en .'
            )
        for pair in combinations(dict.fromkeys(values), 2):
            yield " owl:differentFrom ".join(terms.concept(name, value) for value in pair) + " ."


def _scheme(dictionary: Dictionary, terms: Terms, language: str) -> Iterator[str]:
    kind, concepts = dictionary.type, dictionary.concepts
    scheme = terms.scheme(kind)
    iris = {label: terms.concept(kind, concept.slug) for label, concept in concepts.items()}
    narrower = {child for concept in concepts.values() for child in concept.children}
    yield f'{scheme} a skos:ConceptScheme, owl:NamedIndividual ; rdfs:label "{kind}"@en .'
    for label, concept in concepts.items():
        iri = iris[label]
        lines = [
            f"{iri} a skos:Concept, {terms.of_class(kind)}, owl:NamedIndividual",
            f"skos:inScheme {scheme}",
            f"rdfs:label {literal(label)}@{language}",
        ]
        names = [(name, language) for name in (label, *concept.synonyms)]
        preferred = set()
        for name, tag in dict.fromkeys([*names, *concept.translations]):
            rank = "alt" if tag in preferred else "pref"
            preferred.add(tag)
            lines.append(f"skos:{rank}Label {literal(name)}@{tag}")
        lines += [f"skos:narrower {iris[child]}" for child in concept.children]
        if label not in narrower:
            lines.append(f"skos:topConceptOf {scheme}")
        yield " ;\n  ".join(lines) + " ."
        yield from (f"{iris[child]} skos:broader {iri} ." for child in concept.children)
