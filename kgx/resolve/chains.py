"""What is kept of a document's chains, to tell their persons from namesakes elsewhere."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from kgx.lexicon.gazetteer import fold, key
from kgx.model import Extraction, Mention
from kgx.profile import Profile
from kgx.profile.settings import CONFIDENCE, VALUE, ChainSettings
from kgx.structure.chains import are_compatible

_TOKEN = re.compile(r"\w+|[^\w\s]")
NO_WORD = "."


class Chain(msgspec.Struct, array_like=True, gc=False):
    label: str
    words: list[str]
    suffix: str
    places: list[int]
    """Of its names, among the tokens of its page."""
    values: dict[str, tuple[str, float]]
    """By attribute, with their confidence."""
    iris: list[str] = []
    """Of the relations that are about it."""
    ties: list[tuple[str, str]] = []
    """Each relation to another chain, with that chain's label."""


class Page(msgspec.Struct, array_like=True, gc=False):
    """A document, as far as identity needs it."""

    tokens: str
    """With spaces between them. Signs and stop words are `NO_WORD`."""
    names: list[tuple[int, str]]
    titles: list[tuple[int, str]]
    """The labels of its names and of its titles, each with its place."""
    chains: list[Chain]
    is_asked: bool = False
    """Whether it has only the chain of a name that the user gave."""


def words_of(name: str) -> list[str]:
    return [word for word in key(name).split() if word.isalpha()]


def plain_name(name: str) -> str:
    """The form in which a name is searched for."""
    return " ".join(words_of(name)) or name


def bearer(chains: Mapping[str, Sequence[Mention]], name: str) -> str:
    """The chain that has a name: in full if any does, and then the most mentioned. Or else ""."""
    wanted = words_of(name)
    if name in chains or not wanted:
        return name if wanted else ""
    own = {label: str(found[0].value("words")).split() for label, found in chains.items()}
    fitting = [
        label
        for label, words in own.items()
        if words and (are_compatible(words, wanted) or set(wanted) <= set(words))
    ] or [
        label for label, found in chains.items() if any(words_of(m.text) == wanted for m in found)
    ]
    return max(fitting, key=lambda label: (len(own[label]) > 1, len(chains[label])), default="")


def chains_in(extraction: Extraction, kind: str) -> dict[str, list[Mention]]:
    chains: dict[str, list[Mention]] = {}
    for mention in extraction.mentions:
        if mention.type == kind:
            chains.setdefault(mention.label, []).append(mention)
    return chains


def _bearing(
    chain: Chain, wanted: list[str], tokens: list[str], others: list[Chain]
) -> list[Chain]:
    """A page's menus and headings run into names, so the name that was asked for sets the ends."""
    ends = [at for at, word in enumerate(chain.words) if word in (wanted[0], wanted[-1])]
    middle = chain.words[ends[0] + 1 : ends[1]] if ends[1:] else []
    chain.words = [*wanted[:-1][:1], *(middle or wanted[1:-1]), wanted[-1]]
    folded = list(map(fold, tokens))
    last = [at for at, word in enumerate(folded) if word == wanted[-1]]
    full = [at for at in last if wanted[0] in folded[max(at - 3, 0) : at]]
    own = [at for at in last if not {at, at - 1}.isdisjoint(chain.places)]
    is_another = any(other.words[1:] and other.words[-1] == wanted[-1] for other in others)
    chain.places = sorted({*full, *own}) or chain.places or last * (not is_another)
    return [chain] if chain.places else []


class Pager:
    def __init__(self, profile: Profile, settings: ChainSettings) -> None:
        self._settings, self._stops = settings, frozenset(settings.stop_words.split())
        self._named = {name for name, kind in profile.settings.types.items() if kind.found}

    def page(self, extraction: Extraction, name: str = "") -> Page:
        """With a `name`, of the one chain that bears it. Failing a chain, its last word is one."""
        found = list(_TOKEN.finditer(extraction.document.text))
        starts, tokens = [token.start() for token in found], [token[0] for token in found]

        def placed(mentions: Iterable[Mention]) -> list[tuple[int, str]]:
            own = (mention for mention in mentions if not mention.value("pronoun"))
            return [(bisect_left(starts, mention.start), mention.label) for mention in own]

        mentions = chains_in(extraction, self._settings.type)
        chains = {
            label: Chain(
                label,
                str(own[0].value("words")).split(),
                str(own[0].value("suffix") or ""),
                [place for place, _ in placed(own)],
                {},
            )
            for label, own in mentions.items()
        }
        for relation in extraction.relations:
            value, confidence = map(relation.attributes.get, (VALUE, CONFIDENCE))
            first = next(iter(relation.roles.values()))[0].label
            if isinstance(value, str) and isinstance(confidence, float) and first in chains:
                chains[first].values[relation.type] = value, confidence
        kept = list(chains.values())
        if name:
            chain = chains.get(bearer(mentions, name)) or Chain(name, [], "", [], {})
            others = [other for other in kept if other is not chain]
            kept = _bearing(chain, words_of(name), tokens, others)
        plain = (t if t[1:].isalnum() and t.lower() not in self._stops else NO_WORD for t in tokens)
        return Page(
            " ".join(plain),
            placed(m for m in extraction.mentions if m.type in self._named),
            placed(m for m in extraction.mentions if m.type == self._settings.titles),
            kept,
            bool(name),
        )
