"""Score the people profile's models, and with --write learn the shipped ones again.

python benchmarks/people.py FOLDER persons|attributes|identity [--write]

FOLDER holds birth-dates.jsonl, redocred-dev.json, wikibio/, john-smith/ and weps/.
"""

import sys
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from statistics import fmean

import people_data as data

import kgx
from kgx.model import Document
from kgx.pipeline import extract
from kgx.read import read
from kgx.relate.attributes.features import MODELS
from kgx.resolve import identity, personhood, seeds
from kgx.resolve.chains import chains_in
from kgx.resolve.persons import Sighter, exclusive_attributes

ROOT = Path(__file__).parents[1]
SHIPPED, INVENTED = ROOT / "dictionaries" / "people", ROOT / "examples" / "people-training"


def is_for_training(document: Document) -> bool:
    return sha256(document.id.encode()).digest()[0] % 4 < 2


def found_in(labelled: list, profile: kgx.Profile) -> list[seeds.Example]:
    known = [seed for _, own in labelled for seed in own]
    return list(seeds.examples([document for document, _ in labelled], known, profile))


def is_stated(seed: seeds.Seed, text: str, profile: kgx.Profile) -> bool:
    """WikiBio's first sentences often lack what the infobox has."""
    kind = profile.settings.relations[seed.attribute].values
    values = [f"in {text}"] if kind == "name" else seeds.labels_of(text, kind, profile)
    return any(seeds.is_right(value, seed.values) for value in values)


def persons(folder: Path, profile: kgx.Profile, write: bool) -> None:
    """Chains against Re-DocRED's persons. One is right if it overlaps one of theirs."""
    labelled = [document for document, _ in data.redocred(folder, profile, with_chains=True)]
    own = (e for d in labelled if is_for_training(d) for e in personhood.examples(d, profile))
    model = personhood.train(list(own))
    for title, profile.persons in ("cues alone", None), ("with the model", model):
        right, found = [], []
        for document in (d for d in labelled if not is_for_training(d)):
            chains = chains_in(extract(Document(document.id, document.text), profile), "person")
            ours = [
                {at for m in chain if not m.value("pronoun") for at in range(m.start, m.end)}
                for chain in chains.values()
            ]
            theirs = [{at for span in chain for at in range(*span)} for chain in document.chains]
            right += [any(one & other for other in theirs) for one in ours]
            found += [any(one & other for one in ours) for other in theirs]
        print(f"{title}: precision {fmean(right):.1%}, recall {fmean(found):.1%} of {len(found)}")
    if write:
        model.save(SHIPPED / "persons.json")


def attributes(folder: Path, profile: kgx.Profile, write: bool) -> None:
    """Half of each set trains, and the other half is scored. No scored name is trained on."""
    sets = {
        n: list(getattr(data, n)(folder, profile)) for n in ("birth_dates", "redocred", "wikibio")
    }
    sets["redocred, its chains"] = list(data.redocred(folder, profile, with_chains=True))
    tested = {n: [pair for pair in own if not is_for_training(pair[0])] for n, own in sets.items()}
    names = {seed.name.lower() for own in tested.values() for _, known in own for seed in known}
    training = [pair for name in list(sets)[:3] for pair in sets[name] if is_for_training(pair[0])]
    training += [
        (d, list(data.by_rule(d, s[0].name, profile)))
        for d, s in training
        if d.id.startswith("dob")
    ]
    training += [
        pair
        for d, s in sets["birth_dates"]
        if is_for_training(d)
        for pair in data.asides(d, s[0].name)
    ]
    training = [
        (d, [seed for seed in own if seed.name.lower() not in names]) for d, own in training
    ]
    own = seeds.read_seeds(INVENTED / "seeds.csv", profile)
    found = found_in(training, profile) + list(
        seeds.examples(read(INVENTED / "news.jsonl"), own, profile)
    )
    examples = {name: found_in(labelled, profile) for name, labelled in tested.items()}
    for letters, title in (MODELS | {"".join(MODELS): "combined"}).items():
        model, right = seeds.train(found, profile, letters), defaultdict(lambda: defaultdict(list))
        for name, labelled in tested.items():
            answers = {s: answer for s, *answer in seeds.answers(examples[name], model, profile)}
            for document, seed in ((d, seed) for d, known in labelled for seed in known):
                value, is_given = answers.get(seed, ("", False))
                is_right = bool(value) and seeds.is_right(value, seed.values)
                right[name, "precision"][seed.attribute] += [is_right] * is_given
                if seed.values and name == "wikibio":
                    right["wikibio, stated or not", "best"][seed.attribute].append(is_right)
                if seed.values and (name != "wikibio" or is_stated(seed, document.text, profile)):
                    right[name, "best"][seed.attribute].append(is_right)
                    right[name, "given"][seed.attribute].append(is_right and is_given)
        for name in "redocred", "redocred, its chains":
            for measure in "best", "given", "precision":
                for part in name, "wikibio":
                    for attribute, results in right[part, measure].items():
                        right[f"wikibio and {name}", measure][attribute] += results
        for (name, measure), results in sorted(right.items()):
            if title == "combined" or (measure == "best" and name.startswith("wikibio and")):
                shares = {a: 100 * fmean(own) for a, own in sorted(results.items()) if own}
                cells = [f"{a} {share:.1f} of {len(results[a])}" for a, share in shares.items()]
                print(
                    f"{title}; {name}; {measure}: mean {fmean(shares.values()):.1f};",
                    ", ".join(cells),
                )
    if write:
        model.save(SHIPPED / "attributes.json")


def identities(folder: Path, profile: kgx.Profile, write: bool) -> None:
    """John Smith is never trained on. Each other name is scored by a model of the other five."""
    blocks = {}
    for name, documents, persons in data.namesakes(folder):
        sight, known = Sighter(profile, name), {d: frozenset(own) for d, own in persons.items()}
        blocks[name] = identity.Block.of(
            [sight(extract(d, profile, sight.methods)) for d in documents], known, profile
        )
    exclusive = exclusive_attributes(profile)
    results = defaultdict(list)
    for name, block in blocks.items():
        others = [own for other, own in blocks.items() if other not in (name, "John Smith")]
        results["all in one"].append(identity.b_cubed([list(block.persons)], block.persons))
        results["one each"].append(identity.b_cubed([], block.persons))
        for title, apart in ("without attributes", []), ("with attributes", exclusive):
            model = identity.train(others, apart, bool(apart))
            results[title].append(identity.score(block, model.weights, apart))
        if write and name == "John Smith":
            model.save(SHIPPED / "identity.json")
    print(", ".join(blocks))
    for title, (smith, *others) in results.items():
        print(f"{title}: {smith:.1f}; WePS {fmean(others):.1f}:", *(f"{own:.1f}" for own in others))


if __name__ == "__main__":
    task = {"persons": persons, "attributes": attributes, "identity": identities}[sys.argv[2]]
    task(Path(sys.argv[1]), kgx.Profile.load("people"), "--write" in sys.argv)
