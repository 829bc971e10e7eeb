"""Score the animal-health dictionaries on BAND's sentences.

python benchmarks/outbreaks.py band-dev.jsonl
"""

import json
import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

import kgx
from kgx.model.score import Score

KINDS = {"country": "Country", "area": "Province", "district": "City", "town": "City"}
"""BAND's type for each kind of place. It has two types for a disease, which count as one."""


def main(path: Path) -> None:
    profile, tally = kgx.Profile.load("animal-health"), Counter[tuple[str, str]]()
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        (words,), (names,) = line["sentences"], line["ner"]
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        true = {
            (starts[a], starts[b + 1] - 1, t.replace("Virus", "Disease")) for a, b, t, *_ in names
        }
        extraction = kgx.extract_text(" ".join(words), profile=profile)
        typed = (
            (m, "Disease" if m.type == "disease" else KINDS.get(str(m.value("kind"))))
            for m in extraction.mentions
        )
        found = {(m.start, m.end, kind) for m, kind in typed if kind}
        for count, spans in (("true", true), ("found", found), ("right", true & found)):
            tally.update((kind, count) for *_, own in spans for kind in (own, "all"))
    for kind in sorted({kind for kind, _ in tally}):
        score = Score(*(tally[kind, count] for count in ("right", "found", "true")))
        print(f"{kind:9} P {score.precision:.1f}  R {score.recall:.1f}  F1 {score.f1:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
