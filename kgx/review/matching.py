"""Decide which facts found answer which labels."""

from collections.abc import Iterable, Sequence

from kgx.profile import Profile
from kgx.review.facts import Fact, Matching, Names, detail_type
from kgx.review.vocabulary import Vocabulary

Words = tuple[str, ...]


class Matcher:
    """label:    the labels are the same.
    spelling: the two have a label or a spelling in common.
    loose:    the dictionaries' synonyms count too, and phrases need only be alike.

    With the labels' `vocabulary`, a name found also answers to the labels that it has there.
    """

    def __init__(self, profile: Profile, vocabulary: Vocabulary | None = None) -> None:
        self._vocabulary = vocabulary
        self._key, self._dictionaries = profile.manifest.language.key, profile.dictionaries
        self._phrases = {name for name, kind in profile.settings.types.items() if kind.pattern}
        self._fillers = {name: [name] for name in profile.settings.types}
        for name, kind in profile.settings.relations.items():
            self._fillers[name] = list(kind.roles.values())
            for role, filler in kind.details.items():
                self._fillers[detail_type(name, role)] = [*kind.roles.values(), filler]
        self._words: dict[str, Words] = {}

    def words(self, name: str) -> Words:
        """A name without case, accents, inflections or punctuation."""
        if name not in self._words:
            self._words[name] = tuple(word for word in self._key(name) if word.isalnum())
        return self._words[name]

    def distinct(self, facts: Iterable[Fact], matching: Matching) -> list[Fact]:
        """A fact that is listed twice counts once, as it was last listed."""
        if matching == "loose":
            return list({tuple(self.words(n[0]) for n in f.names): f for f in facts}.values())
        return list({fact.names: fact for fact in facts}.values())

    def pairs(
        self, found: Sequence[Fact], wanted: Sequence[Fact], matching: Matching
    ) -> dict[int, int]:
        """As many pairs as can be made, one to one: from a label's index to a found fact's."""
        labels = [[self._forms(names, matching) for names in fact.names] for fact in wanted]
        candidates = []
        for fact in found:
            fitting = list(range(len(wanted)))
            for role, kind in enumerate(self._fillers[fact.type]):
                forms = self._forms(fact.names[role], matching, kind)
                if matching == "loose" and kind in self._phrases:
                    fitting = [at for at in fitting if _alike(forms, labels[at][role])]
                else:
                    fitting = [at for at in fitting if not forms.isdisjoint(labels[at][role])]
            candidates.append(fitting)
        return _largest_matching(candidates)

    def _forms(self, names: Names, matching: Matching, kind: str = "") -> set[Words]:
        """`kind` is given for what was found, and not for a label."""
        if matching == "label":
            names = names[:1]
        if kind and kind not in self._phrases and self._vocabulary:
            names += self._vocabulary.labels(names)
        if matching == "loose" and kind in self._dictionaries:
            concept = self._dictionaries[kind].concepts.get(names[0])
            names += concept.synonyms if concept else ()
        return set(map(self.words, names))


def _alike(found: Iterable[Words], wanted: Iterable[Words]) -> bool:
    """Half of two phrases' words are shared, and so is every figure of the label."""
    return any(
        4 * len(got & want) >= len(got) + len(want)
        and not any(character.isdigit() for word in want - got for character in word)
        for want in map(set, wanted)
        for got in map(set, found)
    )


def _largest_matching(candidates: Sequence[Sequence[int]]) -> dict[int, int]:
    """Kuhn's algorithm: a fact takes a label from another only if that one can move."""
    owners: dict[int, int] = {}
    for newcomer in range(len(candidates)):
        visited: set[int] = set()
        facts, labels = [newcomer], list[int]()
        while facts:
            label = next((at for at in candidates[facts[-1]] if at not in visited), None)
            if label is None:
                facts, labels = facts[:-1], labels[:-1]
                continue
            visited.add(label)
            labels.append(label)
            if label not in owners:
                owners.update(zip(labels, facts, strict=True))
                break
            facts.append(owners[label])
    return owners
