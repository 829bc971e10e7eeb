"""Pair input documents with their labels."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kgx.batch.inputs import Inputs, OnError, find_inputs
from kgx.batch.reading import documents
from kgx.errors import InputError
from kgx.model import Document
from kgx.pipeline import outline_of
from kgx.profile import Profile
from kgx.read import holds_many
from kgx.review.facts import Sheet
from kgx.review.labels import document_key, read_labels
from kgx.review.scores import Evaluation
from kgx.review.vocabulary import Vocabulary
from kgx.structure import Outline


class Corpus:
    """Yields each labelled document once, read and matched, with its labels."""

    def __init__(
        self, inputs: Inputs, labels: Path, profile: Profile, on_error: OnError | None
    ) -> None:
        self.labels, self._warnings = read_labels(labels, profile.settings)
        paths, _ = find_inputs(inputs)
        # Labels kept beside their documents are no input. Records alone bring their own text.
        others = [path for path in paths if path.resolve() != labels.resolve()]
        self._paths = others or list(filter(holds_many, paths))
        self._path, self._profile, self._on_error = labels, profile, on_error
        self._sources: dict[str, str] = {}
        self._unlabelled: list[str] = []

    def __iter__(self) -> Iterator[tuple[Outline, Sheet]]:
        for document in documents(self._paths, self._profile):
            try:
                if isinstance(document, InputError):
                    raise document
                if pair := self._paired(document):
                    yield pair
            except InputError as fault:
                if not self._on_error:
                    raise
                self._on_error(fault)
        if not self._sources:
            example = next(iter(self.labels.values())).id
            cause = f'no input has the id of a labelled document, such as "{example}"'
            raise InputError(self._path, f"{cause}; an id is a file's name without its extension")

    def _paired(self, document: Document) -> tuple[Outline, Sheet] | None:
        key = document_key(document.id)
        if key not in self.labels:
            self._unlabelled.append(document.id)
            return None
        if key in self._sources:
            cause = f'{self._sources[key]} has the id "{document.id}" too; give only one of them'
            raise InputError(document.source, cause)
        pair = outline_of(document, self._profile), self.labels[key]
        self._sources[key] = document.source
        return pair

    def warn_of_strangers(self) -> None:
        """x.ent's labels give one name a concept, and it may be that of other dictionaries."""
        sheets = [sheet for sheet in self.labels.values() if sheet.matching == "loose"]
        if sheets and (names := Vocabulary(self._profile).strangers(sheets)):
            self._warnings.append(
                f'{self._path}: the profile lacks {len(names):,} of its names, such as "{names[0]}"'
                ", and a concept named otherwise counts as both wrong and missed; if the labels "
                "follow other dictionaries, give their profile or ini.json as --labelled-with"
            )

    def completed(self, evaluation: Evaluation) -> Evaluation:
        """The evaluation, with what it had to leave out."""
        missing = [sheet.id for key, sheet in self.labels.items() if key not in self._sources]
        return replace(
            evaluation,
            without_input=missing,
            without_labels=self._unlabelled,
            warnings=self._warnings,
        )
