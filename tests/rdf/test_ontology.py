import owlready2
import pytest
from rdflib import DCAT, DCTERMS, OWL, PROV, RDF, RDFS, SKOS, VANN, VOID, Literal, URIRef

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


def test_a_concept_has_one_label_and_is_in_its_parents_scheme(ontology):
    for concept in ontology.subjects(RDF.type, SKOS.Concept):
        assert len(list(ontology.objects(concept, RDFS.label))) == 1, concept
        (scheme,) = ontology.objects(concept, SKOS.inScheme)
        for child in ontology.objects(concept, SKOS.narrower):
            assert ontology.value(child, SKOS.inScheme) == scheme


@pytest.mark.parametrize("name", ["plant-health", "play", "tiny"])
def test_every_term_of_ours_is_described(name, profile, tiny):
    graph = kgx.ontology({"plant-health": profile, "tiny": tiny}.get(name, name))
    terms = {term for term in graph.subjects() if str(term).startswith((KGX, f"{HOME}{name}#"))}
    assert any(not term.startswith(KGX) for term in terms)
    for term in terms:
        kinds = set(graph.objects(term, RDF.type))
        assert kinds, term
        needed = [RDFS.label, SKOS.definition]
        assert [len(list(graph.objects(term, p))) for p in needed] == [1, 1], term
        if kinds & {OWL.ObjectProperty, OWL.DatatypeProperty}:
            assert {RDFS.domain, RDFS.range, RDFS.isDefinedBy} <= set(graph.predicates(term)), term
    for header in graph.subjects(RDF.type, OWL.Ontology):
        assert {DCTERMS.title, DCTERMS.description} <= set(graph.predicates(header))


def test_axioms_follow_from_the_profile(ontology):
    def ph(name):
        return URIRef(f"{PH}#{name}")

    assert ontology.value(ph("damage"), RDFS.range) == ph("Damage")
    assert ontology.value(ph("substance"), RDFS.domain) == ph("AgentSubstance")
    assert ontology.value(ph("bbch"), RDFS.domain) == PROV.Entity
    assert (ph("Pest"), OWL.disjointWith, ph("Disease")) in ontology
    functional = set(ontology.subjects(RDF.type, OWL.FunctionalProperty))
    assert {ph("crop"), ph("risk")} <= functional
    assert not {ph("stage"), ph("damage")} & functional
    required = {
        ontology.value(parent, OWL.onProperty)
        for parent in ontology.objects(ph("CropStage"), RDFS.subClassOf)
        if ontology.value(parent, OWL.cardinality)
    }
    assert required == {ph("crop"), ph("stage")}


def test_former_regions_link_to_their_successors(ontology, tiny):
    pairs = set(ontology.subject_objects(DCTERMS.isReplacedBy))
    old, new = (URIRef(f"{PH}/region/{s}") for s in ("bourgogne", "bourgogne-franche-comte"))
    assert (old, new) in pairs
    assert pairs == {p for p in ontology.subject_objects(SKOS.broader) if "/region/" in p[0]}
    assert (None, DCTERMS.isReplacedBy, None) not in kgx.ontology(tiny)


def test_borrowed_dcat_terms_exist(ontology):
    used = {term for term in ontology.subjects() if term.startswith(str(DCAT))}
    assert used - set(dir(DCAT)) <= {URIRef(f"{DCAT}version")}  # DCAT 3; rdflib lists DCAT 2.


def test_every_term_used_in_data_is_declared(examples_graph, ontology):
    data = examples_graph.to_rdflib()
    for subject, predicate, value in data:
        if predicate == RDF.type:
            assert value in OWL or (value, RDF.type, OWL.Class) in ontology, value
        elif predicate not in RDFS and predicate not in OWL:
            kind = OWL.DatatypeProperty if isinstance(value, Literal) else OWL.ObjectProperty
            declared = set(ontology.objects(predicate, RDF.type))
            assert declared & {kind, OWL.AnnotationProperty}, predicate
            # INSEE and AGROVOC describe their own things.
            is_external = predicate == URIRef(f"{KGX}denotes") or predicate.endswith("Match")
            if OWL.ObjectProperty in declared and not is_external:
                assert (value, RDF.type, None) in data, (subject, predicate, value)


@pytest.mark.parametrize("vocabulary", [DCTERMS, OWL, PROV, RDFS, SKOS, VANN, VOID], ids=str)
def test_borrowed_terms_exist(ontology, vocabulary):
    used = {term for triple in ontology for term in triple if term.startswith(str(vocabulary))}
    assert used
    assert used <= {*dir(vocabulary), VOID["class"]}  # A keyword is no attribute.


def test_a_dictionary_becomes_a_scheme(tiny):
    (tiny / "crops.txt").write_text("cereal:N:corn:wheat:\nwheat:L:blé@fr:froment@fr:\n", "utf-8")
    graph = kgx.ontology(tiny)
    cereal, wheat = (URIRef(f"{HOME}tiny/crop/{name}") for name in ("cereal", "wheat"))
    assert list(graph.objects(cereal, SKOS.altLabel)) == [Literal("corn", "en")]
    assert list(graph.objects(cereal, SKOS.narrower)) == [wheat]
    assert {str(label) for label in graph.objects(wheat, SKOS.prefLabel)} == {"wheat", "blé"}
    assert list(graph.objects(wheat, SKOS.altLabel)) == [Literal("froment", "fr")]
    assert (wheat, RDF.type, URIRef(f"{HOME}tiny#Crop")) in graph
