"""The proto-ontology: a profile's types as OWL classes, and its dictionaries as SKOS schemes."""

from collections.abc import Iterator

from kgx.lexicon.dictionary import Dictionary
from kgx.profile import Profile
from kgx.rdf.terms import Terms, literal
from kgx.resources import shipped


def ontology(profile: Profile) -> str:
    """The whole ontology, as Turtle that needs the prefixes of `Terms`.

    It is kgx's core, the terms and concepts that follow from the profile, and the definitions in
    the shipped module of the profile's name, if there is one.
    """
    terms = Terms(profile.settings)
    files = [shipped("ontology") / f"{name}.ttl" for name in ("kgx", terms.module) if name]
    parts = [path.read_text(encoding="utf-8") for path in files if path.exists()]
    parts.append(terms.prologue)
    parts += dict.fromkeys(_declarations(profile, terms))
    for dictionary in profile.dictionaries.values():
        parts += _scheme(dictionary, terms, profile.settings.language.code)
    parts += dict.fromkeys(_usual_subjects(profile, terms))
    return "\n".join(parts) + "\n"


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


def _declarations(profile: Profile, terms: Terms) -> Iterator[str]:
    settings = profile.settings

    def declare(term: str, kind: str, name: str, rest: str) -> str:
        return f'{term} a owl:{kind} ; rdfs:label "{name}"@en ; {rest} .'

    def declare_value(name: str) -> str:
        return f'{terms.of_property(name)} a owl:DatatypeProperty ; rdfs:label "{name}"@en .'

    yield f"<{terms.namespace}> a owl:Ontology ."
    for name, kind in settings.types.items():
        parent = "skos:Concept" if kind.dictionary else "kgx:Phrase"
        yield declare(terms.of_class(name), "Class", name, f"rdfs:subClassOf {parent}")
        yield from map(declare_value, kind.values)
    domain = "rdfs:domain kgx:Relation"
    for name, relation in settings.relations.items():
        yield declare(terms.of_class(name), "Class", name, "rdfs:subClassOf kgx:Relation")
        for role in (*relation.roles, *relation.details, *relation.context, *relation.attributes):
            yield declare(terms.of_property(role), "ObjectProperty", role, domain)
        yield from map(declare_value, relation.codes)
        for role in (*relation.details, *relation.context):
            summary = terms.of_property(f"{role}-text")
            yield declare(summary, "DatatypeProperty", f"{role} text", domain)
    for name, attribute in settings.attributes.items():
        scheme = terms.scheme(name)
        yield f'{scheme} a skos:ConceptScheme, owl:NamedIndividual ; rdfs:label "{name}"@en .'
        for value in attribute.values:
            yield (
                f"{terms.concept(name, value)} a skos:Concept, owl:NamedIndividual ; "
                f"skos:inScheme {scheme} ; skos:topConceptOf {scheme} ; "
                f'rdfs:label "{value}"@en ; skos:prefLabel "{value}"@en .'
            )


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
