"""Print as N-Triples a folder of labels-LANG.tsv (IRI, label) and hierarchy-2017.json.

The shipped AGROVOC mappings were generated from this. The tables do not say which label is
preferred, so a concept's first in each language is taken for it.
"""

import json
import sys
from pathlib import Path

from kgx.rdf.terms import PREFIXES, literal

AGROVOC, SKOS = "http://aims.fao.org/aos/agrovoc/", PREFIXES["skos"]

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for table in sorted(folder.glob("labels-*.tsv")):
        tag, seen = table.stem.removeprefix("labels-"), set()
        for line in table.read_text(encoding="utf-8").rstrip("\n").split("\n"):
            iri, text = line.split("\t", 1)
            print(
                f"<{iri}> <{SKOS}{'alt' if iri in seen else 'pref'}Label> {literal(text)}@{tag} ."
            )
            seen.add(iri)
    for name, concept in json.loads((folder / "hierarchy-2017.json").read_bytes()).items():
        for parent in concept.get("parents", ()):
            print(f"<{AGROVOC}{name}> <{SKOS}broader> <{AGROVOC}{parent}> .")
