"""What a Python user would assemble: spaCy's PhraseMatcher, five rdflib triples a mention, Turtle.

    python benchmarks/baseline.py NAMES.json FOLDER OUTPUT.ttl

NAMES.json maps each concept's IRI to its names, so that this program pays for nothing of kgx.
"""

import json
import sys
from pathlib import Path

import spacy
from rdflib import RDF, Graph, Literal, Namespace, URIRef
from spacy.matcher import PhraseMatcher
from spacy.util import filter_spans

EX = Namespace("https://example.org/")


def main(names: Path, folder: Path, output: Path) -> None:
    nlp = spacy.blank("fr")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    for iri, spellings in json.loads(names.read_bytes()).items():
        matcher.add(iri, list(nlp.tokenizer.pipe(spellings)))
    graph = Graph()
    graph.bind("ex", EX)
    for number, path in enumerate(sorted(folder.rglob("*.txt"))):
        document = EX[f"d{number}"]
        tokens = nlp.make_doc(path.read_text(encoding="utf-8"))
        for span in filter_spans(matcher(tokens, as_spans=True)):
            # One namespace for all: with one a document, rdflib writes Turtle five times slower.
            mention = EX[f"d{number}-{span.start_char}"]
            graph.add((mention, RDF.type, EX.Mention))
            graph.add((mention, EX.document, document))
            graph.add((mention, EX.concept, URIRef(span.label_)))
            graph.add((mention, EX.text, Literal(span.text)))
            graph.add((mention, EX.start, Literal(span.start_char)))
    graph.serialize(output, format="turtle")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
