"""Who is who: one person for the chains that are of them, in a graph or for one name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from kgx.errors import UsageError
from kgx.model import Extraction
from kgx.profile import Profile
from kgx.profile.settings import ChainSettings
from kgx.rdf.mapping import Nodes
from kgx.rdf.terms import Terms, literal
from kgx.resolve.chains import Chain, Page, Pager, plain_name
from kgx.resolve.groups import Group

_NUMBERED = re.compile(r" \([0-9]+\)\Z")
_BATCH = 300
"""So many chains of small blocks are compared in one go."""


class Sighting(NamedTuple):
    """A document, and its page with the chain that bears a name, if it has one."""

    document: str
    page: Page


def chain_settings(profile: Profile) -> ChainSettings:
    if not (chains := profile.settings.chains):
        raise UsageError(
            f'the profile "{profile.settings.name}" finds no persons; use --profile people'
        )
    return chains


def exclusive_attributes(profile: Profile) -> list[str]:
    return [name for name, kind in profile.settings.relations.items() if kind.exclusive]


class Sighter:
    """Turns an extraction into a sighting."""

    methods = ("attribute",)

    def __init__(self, profile: Profile, name: str = "") -> None:
        self._pager, self._name = Pager(profile, chain_settings(profile)), name

    def __call__(self, extraction: Extraction) -> Sighting:
        return Sighting(extraction.document.id, self._pager.page(extraction, self._name))


def identify(sightings: Sequence[Sighting], name: str, profile: Profile) -> list[tuple[str, str]]:
    """Each document with each of its persons. Namesakes are numbered, the most mentioned first."""
    pages = [sighting.page for sighting in sightings]
    named, used = defaultdict(list), Counter[str]()
    for person in sorted(persons_of(pages, profile), key=len, reverse=True):
        label = name or best_name([chain for _, chain in person])
        used[label] += 1
        for page, _ in person:
            named[id(page)].append(f"{label} {used[label]}")
    missing = [""] if name else []
    return [(d, person) for d, page in sightings for person in sorted(named[id(page)] or missing)]


def _blocks(pages: Iterable[Page]) -> Iterable[list[tuple[Page, Chain]]]:
    """By first and last name. One word is too little to look for namesakes by, unless asked."""
    blocks: dict[object, list[tuple[Page, Chain]]] = defaultdict(list)
    for page in pages:
        for chain in page.chains:
            key = (chain.words[0], chain.words[-1]) if chain.words[1:] else len(blocks)
            blocks[None if page.is_asked else key].append((page, chain))
    return blocks.values()


def persons_of(pages: Iterable[Page], profile: Profile) -> Iterator[list[tuple[Page, Chain]]]:
    """Only the chains that share a name are compared."""
    # These import numpy and scipy, which a worker that only extracts can do without.
    from kgx.resolve.clusters import Scores, cluster
    from kgx.resolve.pairs import Member, Pairs

    if not profile.identity:
        raise UsageError('the profile has no model of identity; name one as "identity" in [chains]')
    weights, exclusive = profile.identity.weights, exclusive_attributes(profile)
    batches: list[list[Member]] = [[]]
    for block in sorted(_blocks(pages), key=len):
        if len(block) == 1:
            yield list(block)
            continue
        batches += [[]] * (len(batches[-1]) + len(block) > _BATCH)
        number = len(batches[-1])
        batches[-1] += [Member(number, *pair) for pair in block]
    for members in filter(None, batches):
        scores = Scores(Pairs(members, profile.common_words), weights)
        for group in cluster(members, scores, exclusive):
            yield [(members[at].page, members[at].chain) for at in group]


def best_values(chains: Iterable[Chain]) -> dict[str, str]:
    """For each attribute, the value with the most confidence. A date supports a fuller one."""
    support: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for chain in chains:
        for name, (value, confidence) in chain.values.items():
            support[name][value] += confidence

    def best(values: dict[str, float]) -> str:
        return max(
            values, key=lambda v: sum(n for o, n in values.items() if f"{v}-".startswith(f"{o}-"))
        )

    return {name: best(values) for name, values in support.items()}


def best_name(chains: Sequence[Chain]) -> str:
    """The commonest, and then the longest."""
    names = Counter(_NUMBERED.sub("", chain.label) for chain in chains)
    return max(names, key=lambda name: (names[name], len(name)))


class PersonJoiner:
    def __init__(self, name: str, profile: Profile, base: str) -> None:
        self._profile, self._base, self._chains = profile, base, chain_settings(profile)
        self._kinds, self._name = profile.settings.relations, name
        self._pager = Pager(profile, self._chains)

    def notes(self, extraction: Extraction, nodes: Nodes) -> bytes:
        page = self._pager.page(extraction)
        chains = {chain.label: chain for chain in page.chains}
        for relation, (iri, _) in zip(extraction.relations, nodes.relations, strict=True):
            kind = self._kinds[relation.type]
            first, *others = (relation.roles[role][0] for role in kind.roles)
            if first.type == self._chains.type and (chain := chains.get(first.label)):
                chain.iris.insert(0 if relation.type == self._name else len(chain.iris), iri)
                is_stated = kind.term and relation.attributes["status"] == "present"
                chain.ties += [(kind.term or "", other.label) for other in others if is_stated]
        page.chains = [chain for chain in page.chains if chain.iris]
        return msgspec.msgpack.encode(page) if page.chains else b""

    def groups(self, notes: Iterable[bytes]) -> list[Group]:
        pages = sorted(
            map(msgspec.msgpack.Decoder(Page).decode, notes), key=lambda p: p.chains[0].iris
        )
        persons = sorted(persons_of(pages, self._profile), key=lambda p: p[0][1].iris)
        groups = [self._group([chain for _, chain in person]) for person in persons]
        iris = {
            (id(page), chain.label): group.node[0]
            for person, group in zip(persons, groups, strict=True)
            for page, chain in person
        }
        for person, group in zip(persons, groups, strict=True):
            ties = ((term, iris.get((id(p), other))) for p, c in person for term, other in c.ties)
            group.node[1].extend((term, iri) for term, iri in dict.fromkeys(ties) if iri)
        return groups

    def _group(self, chains: list[Chain]) -> Group:
        pairs = [(self._chains.name, literal(name := best_name(chains)))]
        pairs.append((Terms.of_property("plain-name"), literal(plain_name(name))))
        pairs.append((Terms.of_property("reports"), str(len(chains))))
        values = ((self._kinds[name].term, value) for name, value in best_values(chains).items())
        pairs += [(term, literal(value)) for term, value in values if term]
        members = [iri for chain in chains for iri in chain.iris]
        group = Group.of(self._kinds[self._name].linked or "", self._base, members, pairs)
        group.node[1].insert(0, ("a", self._chains.class_))  # A row keeps the last class.
        return group
