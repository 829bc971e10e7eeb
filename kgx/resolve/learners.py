"""What `kgx learn` runs for the models of people: documents, and a table of what is known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kgx.errors import InputError, UsageError
from kgx.learn.folds import Progress, assign, splits
from kgx.learn.linear import Attributes, Identity
from kgx.learn.scores import Row
from kgx.model import Document
from kgx.pipeline import extract
from kgx.profile import Profile
from kgx.read.table import read_table
from kgx.relate.attributes.features import MODELS
from kgx.resolve import identity, seeds
from kgx.resolve.persons import exclusive_attributes, sighter


@dataclass(frozen=True)
class Figures:
    """As the scores of relations."""

    columns: tuple[str, ...]
    rows: list[Row]
    listing: list[Row]


class AttributeLearner:
    def __init__(self, documents: Sequence[Document], table: Path, profile: Profile) -> None:
        known, self._profile = seeds.read_seeds(table, profile), profile
        self._found = list(seeds.examples(documents, known, profile))
        if not (met := len({example.seed for example in self._found})):
            raise InputError(table, "none of its names is in the documents; check both")
        self.summary = f"{len(documents):,} documents; {met:,} of {len(known):,} seeds are in them"

    def train(self, progress: Progress = lambda done, total: None) -> Attributes:
        """An attribute that has no seed keeps the profile's model."""
        kept = self._profile.attributes.models if self._profile.attributes else {}
        learned = seeds.train(self._found, self._profile).models
        progress(1, 1)
        return Attributes(kept | learned)

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Figures:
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
        return Figures(("attribute", "model", "seeds", "accuracy"), rows, listing)


class IdentityLearner:
    def __init__(self, documents: Sequence[Document], table: Path, profile: Profile) -> None:
        ids = {document.id: document for document in documents}
        labels: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
        for line, row in read_table(table, ("name", "document", "person")):
            if row["document"] not in ids:
                cause = f'no document is called "{row["document"]}"; kgx resolve prints their names'
                raise InputError(table, cause, line)
            if row["person"]:
                own = labels[row["name"]]
                own[row["document"]] = own.get(row["document"], frozenset()) | {row["person"]}
        if not labels:
            raise InputError(table, "no row has a person; label some")
        self._exclusive, self._blocks = exclusive_attributes(profile), {}
        for name, persons in labels.items():
            sight = sighter(profile, name)
            sightings = [sight(extract(ids[document], profile)) for document in persons]
            self._blocks[name] = identity.Block.of(sightings, persons, profile)
        self.summary = f"{sum(map(len, labels.values())):,} documents of {len(labels):,} names"

    def train(self, progress: Progress = lambda done, total: None) -> Identity:
        model = identity.train(list(self._blocks.values()), self._exclusive)
        progress(1, 1)
        return model

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Figures:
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
        return Figures(columns, rows, [columns, *rows])
