"""Entries to and from a SKOS concept scheme."""

from collections.abc import Iterator

from rdflib import RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from kgx.curate.entries import Entries, labelled
from kgx.curate.rdffiles import local_names
from kgx.lexicon.dictionary import Name

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")


def concepts(graph: Graph) -> list[Node]:
    """Whatever is typed as a concept, or is used as one."""
    found = set(graph.subjects(RDF.type, SKOS.Concept))
    for link in (SKOS.broader, SKOS.narrower, SKOS.topConceptOf, SKOS.inScheme):
        found.update(graph.subjects(link))
    found.update(n for n in graph.objects(None, SKOS.narrower) if (n, None, None) in graph)
    found.update(n for n in graph.objects(None, SKOS.broader) if (n, None, None) in graph)
    for kind in (SKOS.ConceptScheme, SKOS.Collection, _XL.Label):
        found.difference_update(graph.subjects(RDF.type, kind))
    return sorted(found, key=str)


def read(graph: Graph, own: str, notes: list[str]) -> Entries:
    def names(node: Node, *kinds: str) -> Iterator[Name]:
        for kind in kinds:
            plain = RDFS.label if kind == "label" else SKOS[kind]
            for name in graph.objects(node, plain | _XL[kind] / _XL.literalForm):
                if isinstance(name, Literal):
                    yield Name(str(name), name.language or "")

    entries = {}
    for node in concepts(graph):
        preferred = list(names(node, "prefLabel"))
        others = list(names(node, "altLabel", "hiddenLabel"))
        (others if preferred else preferred).extend(names(node, "label"))
        entries[str(node)] = labelled(str(node), preferred, others, own, notes)
    links = graph.subject_objects(SKOS.narrower | ~SKOS.broader)
    for parent, child in sorted({(str(parent), str(child)) for parent, child in links}):
        if parent in entries and child in entries:
            entries[parent].children.append(child)
        else:
            notes.append(f"the link from {parent} to {child} is left out: one is not in the file")
    return entries


def ntriples(entries: Entries, base: str, own: str) -> bytes:
    graph, scheme = Graph(), URIRef(base)
    iris = {key: URIRef(base + name) for key, name in local_names(entries).items()}
    narrower = {child for entry in entries.values() for child in entry.children}
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    for key, entry in entries.items():
        graph.add((iris[key], RDF.type, SKOS.Concept))
        graph.add((iris[key], SKOS.inScheme, scheme))
        if key not in narrower:
            graph.add((iris[key], SKOS.topConceptOf, scheme))
        for name, preferred in entry.ranked(own):
            graph.add((iris[key], SKOS.prefLabel if preferred else SKOS.altLabel, Literal(*name)))
        for child in entry.children:
            graph.add((iris[key], SKOS.narrower, iris[child]))
            graph.add((iris[child], SKOS.broader, iris[key]))
    return graph.serialize(format="nt", encoding="utf-8")
