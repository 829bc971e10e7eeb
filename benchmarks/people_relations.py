"""Score the family ties of the `people` profile on Re-DocRED's pairs of people.

python benchmarks/people_relations.py redocred-dev.json even
python benchmarks/people_relations.py redocred-dev.json odd --profile people

By default, the rules get the corpus's own mentions, which include no pronoun. With a profile,
kgx gets only the text, and a chain stands for the person whose mentions it overlaps most.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import kgx
from kgx.learn import parsing
from kgx.learn.model import Model
from kgx.learn.sentences import Entity, Sentence

MODEL = Path(__file__).parents[1] / "dictionaries/people/relations.pl"
PROPERTIES = {
    "P26": "spouse",
    "P22": "parent",
    "P25": "parent",
    "P40": "parent",
    "P3373": "sibling",
}
Tie = tuple[str, str, str]


def tie(name: str, one: str, other: str) -> Tie:
    return (name, one, other) if name == "parent" else (name, min(one, other), max(one, other))


def sentences_of(document: dict[str, Any]) -> Iterator[Sentence]:
    """An entity's id is the number of its person."""
    for number, words in enumerate(document["sents"]):
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        entities = {
            Entity(starts[m["pos"][0]], starts[m["pos"][1]] - 1, "person", str(person))
            for person, mentions in enumerate(document["vertexSet"])
            for m in mentions
            if m["sent_id"] == number and m["type"] == "PER"
        }
        yield Sentence("", "", " ".join(words), sorted(entities))


def labelled(document: dict[str, Any], people: set[str]) -> Iterator[Tie]:
    for label in document["labels"]:
        ends = str(label["h"]), str(label["t"])
        if label["r"] in PROPERTIES and people.issuperset(ends):
            yield tie(PROPERTIES[label["r"]], *(ends[::-1] if label["r"] == "P40" else ends))


def by_names(sentences: list[Sentence]) -> Iterator[tuple[Tie, str]]:
    parsing.parse(sentences, parsing.NO_PARSER)
    for part in (p for p in Model.load(MODEL).parts if p.target.name in PROPERTIES.values()):
        candidates = [c for s in sentences for c in part.target.candidates(s)]
        for (sentence, one, other), verdict in zip(
            candidates, part.predict(candidates), strict=True
        ):
            if verdict.holds and other and one.id != other.id:
                yield tie(part.target.name, one.id, other.id), sentence.text


def by_profile(sentences: list[Sentence], profile: kgx.Profile) -> Iterator[tuple[Tie, str]]:
    extraction = kgx.extract_text(" ".join(s.text for s in sentences), profile=profile)
    starts = accumulate((len(s.text) + 1 for s in sentences), initial=0)
    votes = Counter(
        (mention.label, entity.id)
        for sentence, start in zip(sentences, starts, strict=False)
        for entity in sentence.entities
        for mention in extraction.mentions
        if mention.type == "person"
        and mention.start < start + entity.end
        and start + entity.start < mention.end
    )
    people = dict(pair for pair, _ in reversed(votes.most_common()))
    for relation in extraction.relations:
        if relation.type in PROPERTIES.values():
            one, other = (people.get(own[0].label, own[0].label) for own in relation.roles.values())
            yield tie(relation.type, one, other), relation.evidence[0].quote


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("half", choices=("even", "odd"))
    parser.add_argument("--profile")
    parser.add_argument("--errors", action="store_true", help="print each wrong tie")
    options, tally = parser.parse_args(), Counter[tuple[str, str]]()
    profile = kgx.Profile.load(options.profile) if options.profile else None
    for document in json.loads(options.corpus.read_text("utf-8"))[options.half == "odd" :: 2]:
        sentences = list(sentences_of(document))
        groups = [{entity.id for entity in sentence.entities} for sentence in sentences]
        true = set(labelled(document, set().union(*groups)))
        near = {t for t in true if any(group.issuperset(t[1:]) for group in groups)}
        found = dict(by_profile(sentences, profile) if profile else by_names(sentences))
        sets = {"true": true, "near": near, "found": set(found), "right": true & set(found)}
        for count, ties in (sets | {"right near": near & set(found)}).items():
            tally.update((name, count) for own, *_ in ties for name in (own, "all"))
        for name, *ends in sorted(set(found) - true) * options.errors:
            people = [document["vertexSet"][int(e)][0]["name"] if e.isdigit() else e for e in ends]
            print(name, people, found[name, *ends])
    print("| Relation | Precision | Recall, in one sentence | Recall, all |\n|---|---|---|---|")
    for name in *dict.fromkeys(PROPERTIES.values()), "all":
        shares = ("right", "found"), ("right near", "near"), ("right", "true")
        cells = ((tally[name, part], tally[name, whole]) for part, whole in shares)
        print(f"| {name} |", *(f"{a / max(b, 1):.1%} ({a}/{b}) |" for a, b in cells))


if __name__ == "__main__":
    main()
