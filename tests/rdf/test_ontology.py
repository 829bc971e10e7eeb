from collections import Counter
from graphlib import TopologicalSorter

import owlready2
import pytest
from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, Literal, URIRef

import kgx
from kgx.rdf.terms import HOME, KGX

PH = f"{HOME}plant-health"


@pytest.fixture(scope="module")
def ontology(profile):
    return kgx.ontology(profile)


@pytest.mark.parametrize("name", ["kgx.owl", "kgx.nt"])
def test_it_opens_in_owlready2(profile, tmp_path, name):
    kgx.export_ontology(tmp_path / name, profile=profile)
    world = owlready2.World()
    world.get_ontology((tmp_path / name).as_uri()).load()
    classes = {"Crop", "Pest", "Disease", "Region", "CropPest", "Document", "Relation"}
    assert classes <= {kind.name for kind in world.classes()}
    assert issubclass(world[f"{PH}#Pest"], world[f"{PH}#Agent"])
    assert issubclass(world[f"{PH}#CropPest"], world[f"{KGX}Relation"])
    assert len(world[f"{PH}#Crop"].instances()) == len(profile.dictionaries["crop"].concepts)
    wheat, durum = world[f"{PH}/crop/ble"], world[f"{PH}/crop/ble-dur"]
    assert wheat in set(world.individuals())
    assert durum in wheat.narrower
    assert wheat in durum.broader
    assert wheat.prefLabel.fr == ["blé"]


def test_skos_integrity(ontology):
    concepts = set(ontology.subjects(RDF.type, SKOS.Concept))
    schemes = set(ontology.subjects(RDF.type, SKOS.ConceptScheme))
    assert concepts
    assert not concepts & schemes
    for concept in concepts:
        preferred = set(ontology.objects(concept, SKOS.prefLabel))
        assert set(Counter(label.language for label in preferred).values()) == {1}, concept
        assert not preferred & set(ontology.objects(concept, SKOS.altLabel)), concept
        assert len(list(ontology.objects(concept, RDFS.label))) == 1, concept
        (scheme,) = ontology.objects(concept, SKOS.inScheme)
        assert scheme in schemes
        is_top = (concept, SKOS.topConceptOf, scheme) in ontology
        assert is_top != ((concept, SKOS.broader, None) in ontology), concept
        for child in ontology.objects(concept, SKOS.narrower):
            assert ontology.value(child, SKOS.inScheme) == scheme
    narrower = set(ontology.subject_objects(SKOS.narrower))
    assert narrower == {(parent, child) for child, parent in ontology.subject_objects(SKOS.broader)}
    TopologicalSorter({c: set(ontology.objects(c, SKOS.narrower)) for c in concepts}).prepare()


def test_every_term_of_ours_has_a_label_and_a_definition(ontology):
    terms = {term for term in ontology.subjects() if str(term).startswith((KGX, f"{PH}#"))}
    assert URIRef(f"{PH}#crop") in terms
    for term in terms:
        assert (term, RDF.type, None) in ontology, term
        assert (term, RDFS.label, None) in ontology, term
        assert (term, SKOS.definition, None) in ontology, term


def test_every_term_used_in_data_is_declared(examples_graph, ontology):
    data = examples_graph.to_rdflib()
    for subject, predicate, value in data:
        if predicate == RDF.type:
            assert value in OWL or (value, RDF.type, OWL.Class) in ontology, value
        elif predicate not in RDFS and predicate not in OWL:
            kind = OWL.DatatypeProperty if isinstance(value, Literal) else OWL.ObjectProperty
            declared = set(ontology.objects(predicate, RDF.type))
            assert declared & {kind, OWL.AnnotationProperty}, predicate
            is_external = predicate == URIRef(f"{KGX}denotes")  # INSEE describes its own places.
            if OWL.ObjectProperty in declared and not is_external:
                assert (value, RDF.type, None) in data, (subject, predicate, value)


@pytest.mark.parametrize("vocabulary", [DCTERMS, OWL, PROV, RDFS, SKOS], ids=str)
def test_borrowed_terms_exist(ontology, vocabulary):
    used = {term for triple in ontology for term in triple if term.startswith(str(vocabulary))}
    assert used
    assert used <= set(dir(vocabulary))


def test_a_dictionary_becomes_a_scheme(tiny):
    (tiny / "crops.txt").write_text("cereal:N:corn:wheat:\nwheat:L:blé@fr:froment@fr:\n", "utf-8")
    graph = kgx.ontology(tiny)
    cereal, wheat = (URIRef(f"{HOME}tiny/crop/{name}") for name in ("cereal", "wheat"))
    assert list(graph.objects(cereal, SKOS.altLabel)) == [Literal("corn", "en")]
    assert list(graph.objects(cereal, SKOS.narrower)) == [wheat]
    assert {str(label) for label in graph.objects(wheat, SKOS.prefLabel)} == {"wheat", "blé"}
    assert list(graph.objects(wheat, SKOS.altLabel)) == [Literal("froment", "fr")]
    assert (wheat, RDF.type, URIRef(f"{HOME}tiny#Crop")) in graph
