"""Entries to and from an OWL class hierarchy."""

import io
import types
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import owlready2
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from kgx.curate.entries import Entries, labelled
from kgx.curate.rdffiles import local_names
from kgx.lexicon.dictionary import Name

_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_LABELS = (
    SKOS.prefLabel,
    RDFS.label,
    SKOS.altLabel,
    SKOS.hiddenLabel,
    URIRef(f"{_OBO}hasExactSynonym"),
)


def read(graph: Graph, own: str, notes: list[str]) -> Entries:
    notes += (f"the import of {iri} is not followed" for iri in graph.objects(None, OWL.imports))
    with closing(owlready2.World()) as world:
        data = io.BytesIO(_hierarchy(graph).serialize(format="nt", encoding="utf-8"))
        ontology = world.get_ontology("urn:kgx:input#").load(fileobj=data, format="ntriples")

        def names(kind: Any, label: URIRef) -> Iterator[Name]:
            for name in world[str(label)][kind]:
                yield Name(str(name), getattr(name, "lang", ""))

        entries = {}
        for kind in sorted(ontology.classes(), key=lambda kind: str(kind.iri)):
            best, *others = [found for label in _LABELS if (found := [*names(kind, label)])] or [[]]
            entry = labelled(kind.iri, best, [n for found in others for n in found], own, notes)
            entry.children = sorted(child.iri for child in kind.subclasses())
            entries[kind.iri] = entry
        return entries


def links(graph: Graph) -> list[tuple[URIRef, URIRef]]:
    """Each named class with each of its named parents."""
    return [
        (child, parent)
        for child, parent in graph.subject_objects(RDFS.subClassOf)
        if isinstance(child, URIRef) and isinstance(parent, URIRef)
        if child != parent and OWL.Thing not in (child, parent)
    ]


def _hierarchy(graph: Graph) -> Graph:
    """Only classes, parents and names: owlready2 would fetch imports, and run Python modules."""
    kept = Graph()
    classes = {kind for kind in graph.subjects(RDF.type, OWL.Class) if isinstance(kind, URIRef)}
    for child, parent in links(graph):
        kept.add((child, RDFS.subClassOf, parent))
        classes |= {child, parent}
    for label in _LABELS:
        kept.add((label, RDF.type, OWL.AnnotationProperty))
    for kind in classes - {OWL.Thing, OWL.Nothing}:
        kept.add((kind, RDF.type, OWL.Class))
        for label in _LABELS:
            for name in graph.objects(kind, label):
                if isinstance(name, Literal):
                    kept.add((kind, label, Literal(str(name), name.language)))
    return kept


def ntriples(entries: Entries, base: str, own: str) -> bytes:
    with closing(owlready2.World()) as world:
        ontology = world.get_ontology(base)
        with ontology.get_namespace(str(SKOS)):
            synonym: Any = types.new_class("altLabel", (owlready2.AnnotationProperty,))
        with ontology.get_namespace(base):
            classes: dict[str, Any] = {
                key: types.new_class(name, (owlready2.Thing,))
                for key, name in local_names(entries).items()
            }
            for key, entry in entries.items():
                for name, preferred in entry.ranked(own):
                    label = owlready2.label if preferred else synonym
                    label[classes[key]].append(owlready2.locstr(*name))
                for child in entry.children:
                    classes[child].is_a.append(classes[key])
        ontology.save(stream := io.BytesIO(), format="ntriples")
    return stream.getvalue()
