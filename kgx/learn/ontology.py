"""What a domain ontology tells learning: superclasses, and the domains and ranges of relations."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from kgx.errors import InputError
from kgx.read.text import read_text


def key(name: str) -> str:
    """`Work_For`, `work-for` and `workFor` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


@dataclass(frozen=True)
class Ontology:
    """All by `key`."""

    above: dict[str, set[str]] = field(default_factory=dict)
    """A class's superclasses, at any distance."""
    ends: dict[str, tuple[set[str], set[str]]] = field(default_factory=dict)
    """A property's domain and range. Any of the classes will do, and none means any."""

    def allows(self, relation: str, types: tuple[str, ...]) -> bool:
        lineages = ({key(name), *self.above.get(key(name), ())} for name in types)
        pairs = zip(self.ends[key(relation)], lineages, strict=True)
        return all(not classes or classes & lineage for classes, lineage in pairs)


def read_ontology(path: Path) -> Ontology:
    """A class or a property is known by the end of its IRI, and by its labels."""
    import rdflib
    from rdflib import OWL, RDFS

    text = read_text(path)
    # Ontology editors save any syntax as .owl.
    is_xml = rdflib.util.guess_format(path.name.lower()) == "xml" and text.lstrip().startswith("<")
    try:
        graph = rdflib.Graph().parse(data=text, format="xml" if is_xml else "turtle")
    except Exception as error:  # Each of rdflib's parsers has errors of its own.
        cause = " ".join(str(error).split())[:200]
        raise InputError(path, f"not Turtle or RDF/XML: {cause}") from None

    def own(node: rdflib.term.Node) -> str:
        return key(re.split("[#/:]", str(node))[-1])

    def names(node: rdflib.term.Node) -> set[str]:
        return {own(node), *(key(str(label)) for label in graph.objects(node, RDFS.label))}

    def classes(node: rdflib.term.Node, end: rdflib.URIRef) -> set[str]:
        found = set(graph.objects(node, end)) - {OWL.Thing}
        unions = (graph.items(u) for one in found for u in graph.objects(one, OWL.unionOf))
        return set(map(own, found.union(*unions)))

    above: dict[str, set[str]] = defaultdict(set)
    for node in {*graph.subjects(RDFS.subClassOf), *graph.subjects(rdflib.RDF.type, OWL.Class)}:
        found = graph.transitive_objects(node, RDFS.subClassOf)
        named = {own(c) for c in found if isinstance(c, rdflib.URIRef) and c != OWL.Thing}
        for name in names(node):
            above[name] |= named - {name}
    properties = {*graph.subjects(RDFS.domain), *graph.subjects(RDFS.range)}
    ends = {
        n: (classes(p, RDFS.domain), classes(p, RDFS.range)) for p in properties for n in names(p)
    }
    return Ontology(dict(above), ends)
