"""Ask HermiT, which comes with owlready2 and needs Java, whether a graph is consistent."""

import shutil
from io import BytesIO

import owlready2
from pyoxigraph import NamedNode, Quad, RdfFormat, Store, parse, serialize

from kgx.errors import KgxError
from kgx.profile import Settings
from kgx.rdf.axioms import restrictions
from kgx.rdf.terms import PREFIXES, Terms
from kgx.validate.outcome import Fault, Outcome
from kgx.validate.parts import Parts, quads_of

_MOST_DOCUMENTS = 20
_ANNOTATION, _IMPORTS, _ONTOLOGY = (
    NamedNode(PREFIXES["owl"] + name) for name in ("AnnotationProperty", "imports", "Ontology")
)
_INCONSISTENT = "no model satisfies both the axioms and the data; the shacl check may name the node"


def check(store: Store, settings: Settings, parts: Parts) -> Outcome:
    """A reasoner cannot hold a large graph, so it gets the vocabulary and a sample of documents."""
    if not shutil.which(owlready2.JAVA_EXE):
        return Outcome("owl", "skipped", "HermiT needs Java; install it, and put java on the PATH")
    total, terms = len(parts.documents), Terms(settings)
    size = min(total, _MOST_DOCUMENTS)
    sample = [node for n in range(size) for node in parts.documents[n * total // size]]
    quads = _logical(quads_of(store, [*parts.vocabulary, *sample]))
    quads += parse(terms.prologue + "\n".join(restrictions(settings)), RdfFormat.TURTLE)
    detail = f"the ontology, and documents: {size} of {total:,}"
    return Outcome.of("owl", detail, _reason(quads, terms.namespace))


def _logical(quads: list[Quad]) -> list[Quad]:
    """Annotations bear on nothing, and owlready2 would fetch an import."""
    idle = {_IMPORTS, *(quad.subject for quad in quads if quad.object == _ANNOTATION)}
    return [quad for quad in quads if quad.predicate not in idle and quad.object != _ONTOLOGY]


def _reason(quads: list[Quad], namespace: str) -> list[Fault]:
    world, data = owlready2.World(), BytesIO()
    serialize(quads, data, RdfFormat.N_TRIPLES)
    data.seek(0)
    try:
        world.get_ontology("urn:kgx:graph#").load(fileobj=data, format="ntriples")
        owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
        empty = {kind.iri for kind in world.inconsistent_classes()} - {owlready2.Nothing.iri}
        return [Fault(iri, "this class can have no member") for iri in empty]
    except owlready2.OwlReadyInconsistentOntologyError:
        return [Fault(namespace, _INCONSISTENT)]
    except (owlready2.OwlReadyJavaError, OSError) as error:
        cause = " ".join(str(error).split())[:300]
        remedy = "check that java runs, or give --check shacl --check skos"
        raise KgxError(f"HermiT failed ({cause}); {remedy}") from None
    finally:
        world.close()
