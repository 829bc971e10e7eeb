"""What `kgx learn` runs for the models of people: documents, and a table of what is known."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from kgx.errors import InputError, UsageError
from kgx.learn.folds import Progress, assign, splits
from kgx.learn.linear import Attributes, Identity, Persons
from kgx.learn.scores import Row, Scores
from kgx.model import Document
from kgx.pipeline import extract
from kgx.profile import Profile
from kgx.read.table import read_table
from kgx.relate.attributes.features import MODELS
from kgx.resolve import identity, personhood, seeds
from kgx.resolve.persons import Sighter, exclusive_attributes


class PersonLearner:
    def __init__(self, documents: Sequence[Document], profile: Profile) -> None:
        self._found = [e for document in documents for e in personhood.examples(document, profile)]
        persons = sum(example.is_person for example in self._found)
        self.summary = f"{len(documents):,} documents; {persons:,} of {len(self._found):,} names"
        self.summary += " are in their chains"

    def train(self, progress: Progress = lambda done, total: None) -> Persons:
        return personhood.train(self._found)

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Scores:
        """The share of names that are rightly taken for a person's or not, in other documents."""
        places = assign((example.document for example in self._found), folds)
        listing: list[Row] = [("document", "name", "person", "cues right", "model right")]
        rights = []
        for _, rest, held in splits(
            self._found, [places[e.document] for e in self._found], progress
        ):
            model = personhood.train(rest)
            for e in held:
                rights.append(own := personhood.is_right(e, model))
                listing.append((e.document, " ".join(e.name.words), *map(int, (e.is_person, *own))))
        shares = (round(100 * fmean(column), 1) for column in zip(*rights, strict=True))
        return Scores(("names", "cues", "model"), [(len(rights), *shares)], listing)


class AttributeLearner:
    def __init__(self, documents: Sequence[Document], table: Path, profile: Profile) -> None:
        known = seeds.read_seeds(table, profile, {document.id for document in documents})
        self._profile = profile
        self._found = list(seeds.examples(documents, known, profile))
        if not (met := {example.seed for example in self._found}):
            raise InputError(table, "none of its names is in the documents; check both")
        self.summary = (
            f"documents: {len(documents):,}; seeds in them: {len(met):,} of {len(known):,}"
        )
        if lost := sorted({seed.name for seed in known} - {seed.name for seed in met}):
            self.summary += f"; not found: {', '.join(lost[:10])}{'…' * bool(lost[10:])}"

    def train(self, progress: Progress = lambda done, total: None) -> Attributes:
        """An attribute that has no seed keeps the profile's model."""
        kept = self._profile.attributes.models if self._profile.attributes else {}
        return Attributes(kept | seeds.train(self._found, self._profile).models)

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Scores:
        """Each model alone and all together, on people that were not trained on."""
        names = [example.seed.name for example in self._found]
        places, results = assign(names, folds), defaultdict(list)
        listing: list[Row] = [("name", "attribute", "fold", "predicted", "right")]
        for fold, rest, held in splits(self._found, [places[n] for n in names], progress):
            for letters, title in (MODELS | {"".join(MODELS): "combined"}).items():
                model = seeds.train(rest, self._profile, letters)
                for seed, value, _ in seeds.answers(held, model, self._profile):
                    if not seed.values:
                        continue
                    is_right = bool(value) and seeds.is_right(value, seed.values)
                    results[seed.attribute, title].append(is_right)
                    if title == "combined":
                        listing.append((seed.name, seed.attribute, fold, value, int(is_right)))
        rows: list[Row] = [
            (*key, len(own), round(100 * sum(own) / len(own), 1))
            for key, own in sorted(results.items())
        ]
        return Scores(("attribute", "model", "seeds", "accuracy"), rows, listing)


class IdentityLearner:
    def __init__(self, documents: Sequence[Document], table: Path, profile: Profile) -> None:
        ids = {document.id: document for document in documents}
        labels: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
        for line, row in read_table(table, ("name", "document", "person")):
            document = seeds.named(row["document"], ids, table, line)
            if row["person"]:
                own = labels[row["name"]]
                own[document] = own.get(document, frozenset()) | {row["person"]}
        if not labels:
            raise InputError(table, "no row has a person; label some")
        self._exclusive, self._blocks = exclusive_attributes(profile), {}
        for name, persons in labels.items():
            sight = Sighter(profile, name)
            sightings = [
                sight(extract(ids[document], profile, sight.methods)) for document in persons
            ]
            self._blocks[name] = identity.Block.of(sightings, persons, profile)
        self.summary = f"documents: {sum(map(len, labels.values())):,}; names: {len(labels):,}"

    def train(self, progress: Progress = lambda done, total: None) -> Identity:
        return identity.train(list(self._blocks.values()), self._exclusive)

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Scores:
        """B-cubed F1 of each name, by a model of the other folds' names."""
        names, rows = list(self._blocks), list[Row]()
        if isinstance(folds, int) and not 2 <= folds <= len(names):
            raise UsageError(f"--folds takes 2 or more, and at most the {len(names)} names")
        places = assign(names, folds)
        for _, rest, held in splits(names, [places[name] for name in names], progress):
            model = identity.train([self._blocks[name] for name in rest], self._exclusive)
            for name in held:
                persons = self._blocks[name].persons
                scores = (
                    identity.score(self._blocks[name], model.weights, self._exclusive),
                    identity.b_cubed([list(persons)], persons),
                    identity.b_cubed([], persons),
                )
                rows.append((name, len(persons), *(round(score, 1) for score in scores)))
        columns = "name", "documents", "f1", "all-in-one", "one-each"
        return Scores(columns, rows, [columns, *rows])


PeopleLearner = PersonLearner | AttributeLearner | IdentityLearner
