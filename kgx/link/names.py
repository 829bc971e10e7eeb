"""Look a name up among the labels of a thesaurus."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kgx.lexicon.language import Language
from kgx.link.thesaurus import Thesaurus, primary
from kgx.output.tables import inert
from kgx.profile.mappings import is_iri

LATIN = "la"
_ENGLISH = Language("en", (("ies", "y"), ("oes", "o"), ("s", "")))
_RANK = re.compile(r"\b(?:x|var|subsp|ssp|pv|f|spp?)\b\.?|×|\((?:genus|species)\)")
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


def taxon(name: str) -> tuple[str, ...]:
    """The words of a scientific name. Its capital tells a genus from a common word."""
    first, *others = _RANK.sub(" ", name).split() or [""]
    return first, *map(str.lower, others)


class Names:
    """The label of a retired concept leads to those that replace it."""

    def __init__(self, thesaurus: Thesaurus, language: Language) -> None:
        self._labels = thesaurus.labels
        self._language, self.own = language, primary(language.code)
        self._taxa: dict[tuple[str, ...], dict[str, bool]] = defaultdict(dict)
        self._words: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._qualified: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for iri, labels in thesaurus.labels.items():
            # Unlike a label, an IRI that holds a formula cannot be disarmed and stay the same.
            current = {c for c in thesaurus.current(iri) if is_iri(c) and inert(c) == c}
            for text, tag, preferred in labels:
                self._words[self._key(text, tag)] |= current
                if (bare := _QUALIFIER.sub("", text)) != text:
                    self._qualified[self._key(bare, tag)] |= current
                hits = self._taxa[taxon(text)]
                for target in current:
                    hits[target] = hits.get(target) or (preferred and target == iri)

    def taxa(self, name: tuple[str, ...]) -> set[str]:
        """The concepts with this name in any language. Those that prefer it hide the others."""
        hits = self._taxa.get(name, {})
        return {iri for iri, preferred in hits.items() if preferred} or set(hits)

    def labelled(self, name: str, tag: str) -> set[str]:
        return self._words.get(self._key(name, tag), set())

    def qualified(self, name: str, tag: str) -> set[str]:
        """The concepts whose label is the name and then something in brackets."""
        return self._qualified.get(self._key(name, tag), set())

    def prefers(self, iri: str, names: Iterable[tuple[str, str]]) -> bool:
        """Whether one of the names, each with its tag, is a preferred label of the concept."""
        preferred = (label for label in self._labels.get(iri, ()) if label.preferred)
        keys = {self._key(label.text, label.language) for label in preferred}
        return any(self._key(*name) in keys for name in names)

    def _key(self, name: str, tag: str) -> tuple[str, ...]:
        tag = primary(tag) or self.own
        return tag, *(self._language if tag == self.own else _ENGLISH).key(name)
