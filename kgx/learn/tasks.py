"""A corpus as yes-or-no tasks: one for each relation, or for each class of entity."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import msgspec

from kgx.errors import UsageError
from kgx.learn.ontology import Ontology, key
from kgx.learn.sentences import Candidate, Entity, Link, Sentence


class Target(msgspec.Struct, frozen=True):
    """What is to be found."""

    name: str
    arity: int = 2
    directed: bool = True
    signatures: tuple[tuple[str, ...], ...] = ()
    """The types of the pairs that it may join."""

    def allows(self, candidate: Candidate) -> bool:
        types = candidate.types
        is_turned = not self.directed and types[::-1] in self.signatures
        return self.arity == 1 or types in self.signatures or is_turned

    def candidates(self, sentence: Sentence) -> Iterator[Candidate]:
        """With no direction, a pair comes once, in the order of the text."""
        entities = sorted(sentence.entities)
        if self.arity == 1:
            return (Candidate(sentence, entity, None) for entity in entities)
        pairs = permutations(entities, 2) if self.directed else combinations(entities, 2)
        return (Candidate(sentence, *pair) for pair in pairs)


class Example(NamedTuple):
    id: str
    candidate: Candidate
    true: bool


def find_targets(sentences: Sequence[Sentence], ontology: Ontology, classes: bool) -> list[Target]:
    """A relation joins the types that the ontology allows, or else those that it joins here."""
    types = sorted({entity.type for sentence in sentences for entity in sentence.entities})
    if classes:
        return [Target(name, 1) for name in types]
    links = [link for sentence in sentences for link in sentence.links if link.true]
    targets = []
    for name in sorted({link.type for link in links}):
        own = [link for link in links if link.type == name]
        if len({link.directed for link in own}) > 1:
            raise UsageError(
                f'only some relations "{name}" have "directed": false; mark all or none'
            )
        pairs = {(link.first.type, link.second.type) for link in own}
        if key(name) in ontology.ends:
            pairs = {(a, b) for a in types for b in types if ontology.allows(name, (a, b))}
        if not pairs:
            raise UsageError(
                f'the ontology lets "{name}" join none of the types {", ".join(types)}'
            )
        targets.append(Target(name, 2, own[0].directed, tuple(sorted(pairs))))
    return targets


def examples(target: Target, sentences: Collection[Sentence]) -> list[Example]:
    """Every pair that the target allows, and every true one, so that none is spared a miss."""
    found = []
    for sentence in sentences:
        links: dict[tuple[Entity, Entity | None], Link] = {}
        for link in sorted(sentence.links, key=lambda link: link.true):
            if key(link.type) == key(target.name):
                links[link.first, link.second] = link
                links |= {} if target.directed else {(link.second, link.first): link}
        for candidate in target.candidates(sentence):
            _, first, second = candidate
            own = links.get((first, second))
            true = bool(own and own.true) if second else key(first.type) == key(target.name)
            if own or not second or (target.allows(candidate) and not sentence.is_listed):
                name = "/".join(
                    [sentence.id, first.id, *([second.id] if second else []), target.name]
                )
                found.append(Example((own and own.id) or name, candidate, true))
    return found
