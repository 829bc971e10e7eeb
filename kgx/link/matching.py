"""Propose links for one dictionary: by Latin names, then by labels, then by its own groups."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import unaccented
from kgx.link.names import LATIN, Names, taxon
from kgx.link.thesaurus import Thesaurus, primary
from kgx.model import Concept
from kgx.profile.mappings import BROAD, CHAINED, CLOSE, EXACT, MEMBER_OF

LEXICAL = "semapv:LexicalMatching"
_SHARED_EPITHET = 5
"""Two names whose last words start with this many equal letters are taken for synonyms."""


class Proposal(NamedTuple):
    concept: Concept
    predicate: str
    target: str
    reason: str
    doubt: str = ""
    """Why someone must decide. Without one, the link is accepted."""
    justification: str = LEXICAL


class Matcher:
    """`causes` says that a Latin name is that of a concept's cause, and not its own."""

    def __init__(
        self, dictionary: Dictionary, thesaurus: Thesaurus, names: Names, *, causes: bool
    ) -> None:
        self._concepts, self._members = dictionary.concepts, dictionary.members
        self._thesaurus, self._names, self._causes = thesaurus, names, causes
        self._latin = {
            label: [taxon(n) for n, tag in concept.translations if tag == LATIN]
            for label, concept in self._concepts.items()
        }
        self._bearers: dict[str, set[str]] = defaultdict(set)
        """The labels that have the Latin name of each target."""
        self._namers: Counter[str] = Counter()
        """How many entries have a label of each target for their own."""
        self._under: dict[str, set[str]] = defaultdict(set)
        """The labels that have a likely target in each branch of the thesaurus."""
        for label in self._concepts:
            taxa, named = self._taxa(label), names.labelled(label, names.own)
            self._namers.update(named)
            for target in taxa:
                self._bearers[target].add(label)
            for target in taxa | (named if len(named) == 1 else set()):
                for branch in thesaurus.lineage(target):
                    self._under[branch].add(label)

    def proposals(self) -> list[Proposal]:
        found = [p for concept in self._concepts.values() for p in self._direct(concept)]
        claims = Counter(p.target for p in found if p.predicate == EXACT and not p.doubt)
        found = [
            p._replace(doubt=p.doubt or "another entry matches it too")
            if p.predicate == EXACT and claims[p.target] > 1
            else p
            for p in found
        ]
        return [*found, *self._inherited(found)]

    def _taxa(self, label: str) -> set[str]:
        return {target for name in self._latin[label] for target in self._names.taxa(name)}

    def _direct(self, concept: Concept) -> list[Proposal]:
        latin = list(self._by_latin(concept))
        if any(p.predicate == EXACT and not p.doubt for p in latin):
            return latin
        taken = {p.target for p in latin if not p.doubt}
        # Where Latin names gave a link, a doubtful label is not worth anyone's time.
        found = [
            p for p in self._by_label(concept) if not (taken and (p.doubt or p.target in taken))
        ]
        found += latin
        if not self._causes and all(p.doubt for p in found):
            found += self._by_higher_rank(concept)
        return found

    def _by_latin(self, concept: Concept) -> Iterator[Proposal]:
        label = concept.label
        for target in sorted(self._taxa(label)):
            name = next(n for n in self._latin[label] if target in self._names.taxa(n))
            doubt = ""
            if len(self._names.taxa(name)) > 1:
                doubt = "several concepts have this name"
            elif len(name) == 1 and self._neighbours(label, target) == 0:
                doubt = "its place in the hierarchy does not confirm it"
            predicate, note = self._latin_predicate(label, name, target)
            yield Proposal(concept, predicate, target, f"Latin name {' '.join(name)}{note}", doubt)

    def _latin_predicate(self, label: str, name: tuple[str, ...], target: str) -> tuple[str, str]:
        if self._causes:
            return CLOSE, " is that of its cause"
        start = name[-1][:_SHARED_EPITHET]
        if self._taxa(label) != {target} or not all(
            self._names.taxa(other) or other[-1].startswith(start) for other in self._latin[label]
        ):
            return CLOSE, " is one of several"
        if not self._bearers[target] <= self._members[label]:
            return BROAD, " is that of other entries too"
        # An alternative label may name a narrower taxon, and not be a synonym.
        labels = self._thesaurus.labels.get(target, ())
        if not any(x.preferred and taxon(x.text)[-1].startswith(start) for x in labels):
            return CLOSE, " is not the preferred one"
        if len(name) > 1 and unaccented(label.lower()) == name[0].lower():
            return CLOSE, " is one species of the genus that the label names"
        inner = {t for member in self._members[label] for t in self._taxa(member)}
        placed = filter(self._thesaurus.parents.get, inner)
        if any(target not in self._thesaurus.lineage(t) for t in placed) and len(name) > 1:
            return CLOSE, " does not cover all of its members"
        return EXACT, ""

    def _by_higher_rank(self, concept: Concept) -> Iterator[Proposal]:
        """The species of a variety, or the genus of a species, that the thesaurus lacks."""
        latin = self._latin[concept.label]
        for length in (2, 1):
            higher = {name[:length] for name in latin}
            if len(higher) == 1 and len(targets := self._names.taxa(name := min(higher))) == 1:
                if self._neighbours(concept.label, min(targets)):
                    yield Proposal(concept, BROAD, min(targets), f"belongs to {' '.join(name)}")
                return

    def _by_label(self, concept: Concept) -> Iterator[Proposal]:
        names, own = self._names, self._names.own
        foreign = [(n, primary(tag)) for n, tag in concept.translations if tag != LATIN]
        named = names.labelled(concept.label, own)
        local = named.union(
            names.qualified(concept.label, own), *(names.labelled(n, own) for n in concept.synonyms)
        )
        translated = {t for name in foreign for t in names.labelled(*name)}
        agreed = local & translated
        candidates = (agreed & named) or agreed or named or (local | translated)
        for target in sorted(candidates):
            spoken = {label.language for label in self._thesaurus.labels.get(target, ())}
            neighbours, doubt = self._neighbours(concept.label, target), ""
            same = target in named and names.prefers(target, [(concept.label, own), *foreign])
            if len(candidates) > 1:
                doubt = "several concepts have this label"
            elif target not in agreed and any(tag in spoken for _, tag in foreign):
                doubt = "the other language does not confirm it"
            elif target not in named:
                doubt = "only a variant matches"
            elif self._bearers.get(target, {concept.label}) != {concept.label}:
                doubt = "it has the Latin name of another entry"
            elif not same and self._namers[target] > 1:
                doubt = "it has the label of another entry too"
            elif neighbours == 0 or (target not in agreed and (neighbours or 0) < 2):
                doubt = "its place in the hierarchy does not confirm it"
            reason = f"label in {'two languages' if target in agreed else 'one language'}"
            yield Proposal(concept, EXACT if same else CLOSE, target, reason, doubt)

    def _neighbours(self, label: str, target: str) -> int | None:
        """How many other entries match within two levels above the target. None if it has none."""
        parents = self._thesaurus.parents
        if not (near := parents.get(target)):
            return None
        # A top concept holds too much to prove anything.
        near = near | {above for p in near for above in parents.get(p, ()) if parents.get(above)}
        return len({other for branch in near for other in self._under.get(branch, ())} - {label})

    def _inherited(self, found: list[Proposal]) -> Iterator[Proposal]:
        """An entry without a link is narrower than the target of its smallest linked group."""
        linked = {p.concept.label for p in found if not p.doubt}
        covers = {p.concept.label: p for p in found[::-1] if p.predicate != CLOSE and not p.doubt}
        for label, concept in self._concepts.items():
            groups = [g for g in self._concepts if g in covers and label in self._members[g]]
            if groups and label not in linked:
                group = min(groups, key=lambda group: len(self._members[group]))
                # A common name may group species of several families.
                unsure = self._latin[label] and self._latin[group] and not self._causes
                doubt = "its Latin name does not confirm it" if unsure else ""
                target = covers[group].target
                yield Proposal(concept, BROAD, target, MEMBER_OF + group, doubt, CHAINED)
