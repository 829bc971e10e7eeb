"""The names that labels give to concepts, where they come from other dictionaries."""

from collections import defaultdict
from collections.abc import Iterable

from kgx.lexicon.dictionary import Key
from kgx.profile import Profile
from kgx.review.facts import Names, Sheet


class Vocabulary:
    """The dictionaries of a profile, from any spelling to the labels that it stands for."""

    def __init__(self, profile: Profile) -> None:
        self._key, self._types = profile.manifest.language.key, profile.dictionaries.keys()
        self._labels: dict[Key, list[str]] = defaultdict(list)
        for dictionary in profile.dictionaries.values():
            labels = {self._key(label): label for label in dictionary.concepts}
            for key, label in labels.items():
                self._labels[key].append(label)
                for synonym in map(self._key, dictionary.concepts[label].synonyms):
                    if synonym not in labels:  # As in matching, a label wins.
                        self._labels[synonym].append(label)

    def labels(self, names: Names) -> Names:
        return tuple(label for name in names for label in self._labels.get(self._key(name), ()))

    def strangers(self, sheets: Iterable[Sheet]) -> list[str]:
        """The labelled entities that these dictionaries should name, and do not."""
        entities = (f.names[0] for sheet in sheets for f in sheet.facts if f.type in self._types)
        return list(dict.fromkeys(names[0] for names in entities if not self.labels(names)))
