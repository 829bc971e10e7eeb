"""Gather the names, short forms and pronouns of each person in a document into a chain.

A mention's label is its chain's. Gender comes from titles and pronouns, and from nothing else.
"""

import re
from collections import Counter
from typing import Final, final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Match
from kgx.lexicon.gazetteer import fold
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.model.mention import BY_POSITION, Values
from kgx.profile import Profile
from kgx.profile.settings import ChainSettings
from kgx.structure.personhood import weigh
from kgx.structure.persons import Name, NameReader

_FADING: Final = 0.5
"""What is left of a person's salience after a sentence."""
_SUBJECT, _OTHER, _PRONOUN, _OPENING = 1.0, 0.4, 0.6, 0.24
_SURE: Final = 0.7
"""The share of all salience from which a pronoun settles a chain's gender."""
_ASIDE: Final = re.compile(rf"(\([^()]{{0,20}}\))?{shape.LINK}")
_MOST_RECENT: Final = 8
_OPENS: Final = 6
"""A chain that starts within so many tokens is what the text is about."""


@final
class Chain:
    def __init__(self, name: Name) -> None:
        self.name = name
        """The fullest."""
        self.spans: list[tuple[int, int, Values]] = []
        self.gender = ""
        self.salience, self.sentence = 0.0, 0
        self.is_main = name.first < _OPENS


def are_compatible(one: list[str], other: list[str]) -> bool:
    """Whether two full names may be one: each word of the shorter fits the other's, in order."""
    short, long = sorted((one, other), key=len)
    rest = iter(long[:-1])
    fit = all(any(_fits(word, known) for known in rest) for word in short[:-1])
    is_start = len(long) < 3 or len(long[1]) > 1 or _fits(short[0], long[0])
    return fit and is_start and short[-1] == long[-1]


def _fits(one: str, other: str) -> bool:
    """An initial fits a word, and so does the start of one."""
    short, long = sorted((one, other), key=len)
    return (long.startswith(short) and len(short) != 2) or short == long


def _is_alias(short: list[str], long: list[str]) -> bool:
    """As "Ana Ruiz" is for "Ana Maria Ruiz Gil"."""
    return len(long) > 2 and set(short) <= set(long)


def name_reader(
    tokens: Tokens, mentions: list[Mention], chains: ChainSettings, profile: Profile
) -> NameReader:
    cues = profile.lexicon.patterns[chains.cues].scan_sentences(tokens)
    given, common = profile.given_names, profile.common_words
    return NameReader(tokens, cues, mentions, chains.titles, given, common)


def with_chains(
    tokens: Tokens, mentions: list[Mention], chains: ChainSettings, profile: Profile
) -> list[Mention]:
    """The mentions, those of persons, and the other names. A person's name hides those in it."""
    reader = name_reader(tokens, mentions, chains, profile)
    names, cues = reader.names(), reader.cues
    if profile.persons and not reader.is_caseless:
        weigh(reader, names, profile.persons.weights)
    pronouns = [cue for cue in cues if (cue.value or "").startswith("pronoun-")]
    firsts = {cue.first for cue in pronouns}
    names = [name for name in names if firsts.isdisjoint(range(name.first, name.stop))]
    supplied: dict[Name, Chain] = {}
    if tokens.document.chains:
        supplied = _supplied(tokens, names, pronouns)
        pronouns = [] if any(not name.words for name in supplied) else pronouns
    joined = {cue.stop for cue in cues if cue.value == "joining"}
    found = _Linker(tokens, list(supplied) or names, pronouns, supplied, joined).chains
    persons = _labelled(tokens, found, chains.type)
    taken = {at for person in persons for at in range(person.first, person.stop)}
    kept = [mention for mention in mentions if mention.first not in taken]
    listed = {(mention.first, mention.stop) for mention in kept if mention.value("value")}
    for kind in (name for name, kind in profile.settings.types.items() if kind.found == "names"):
        spans = ((n.first, n.stop) for n in names if n.first not in taken)
        kept += [tokens.mention(kind, tokens.quote(*s), *s) for s in spans if s not in listed]
    tokens.keep_whole(persons)
    return sorted(kept + persons, key=BY_POSITION)


def _labelled(tokens: Tokens, chains: list[Chain], kind: str) -> list[Mention]:
    """Namesakes get a number."""
    mentions, used = [], Counter[str]()
    for chain in chains:
        name = tokens.quote(chain.name.first, chain.name.stop)
        used[name] += 1
        label = f"{name} ({used[name]})" if used[name] > 1 else name
        words: Values = (("words", " ".join(chain.name.words)),)
        words += (("suffix", chain.name.suffix),) if chain.name.suffix else ()
        mentions += [tokens.mention(kind, label, a, b, own + words) for a, b, own in chain.spans]
    return mentions


def _said_by(name: Name) -> Values:
    form: Values = () if name.words else (("pronoun", True),)
    return (*form, ("gender", name.gender), ("weight", 1.0)) if name.gender else form


def _supplied(tokens: Tokens, names: list[Name], pronouns: list[Match]) -> dict[Name, Chain]:
    """The document's own chains, with the gender of their titles and pronouns."""
    genders = {cue.first: (cue.value or "").removeprefix("pronoun-") for cue in pronouns}
    titled = {at: name.gender for name in names for at in range(name.first - 1, name.stop)}
    chains: dict[Name, Chain] = {}
    for spans in tokens.document.chains:
        own = []
        for start, end in sorted(set(spans)):
            first = min(tokens.index(start), tokens.count - 1)
            stop = min(max(tokens.index(end - 1), first) + 1, tokens.count)
            is_pronoun = first in genders and stop - first == 1
            words = [fold(tokens.quote(at, at + 1)) for at in range(first, stop) if not is_pronoun]
            own.append(name := Name(first, stop, [word for word in words if word.isalnum()]))
            name.gender = genders[first] if is_pronoun else titled.get(first, "")
        chains |= dict.fromkeys(own, Chain(own[0]))
    return chains


@final
class _Linker:
    """Reads from left to right. A pronoun goes to the most salient person that it fits."""

    def __init__(
        self,
        tokens: Tokens,
        names: list[Name],
        pronouns: list[Match],
        supplied: dict[Name, Chain],
        joined: set[int],
    ) -> None:
        self.chains, self._supplied = list(dict.fromkeys(supplied.values())), supplied
        self.chains.sort(key=lambda chain: chain.name.first)
        self._tokens, self._recent, self._joined = tokens, list[Chain](), joined
        self._by_word: dict[str, list[Chain]] = {}
        self._sentence, self._is_first = -1, True
        # A short form may come before the full name, or only the short form may tell a person.
        persons = [name for name in names if name.is_person]
        self._known = {word for name in persons for word in (name.words[0], name.words[-1])}
        told = min([name.first for name in persons], default=tokens.count)
        self._has_pronoun_first = bool(pronouns) and pronouns[0].first < told
        items: list[Name | Match] = [*names, *pronouns]
        for item in sorted(items, key=lambda item: item.first):
            if (sentence := tokens.sentence_of(item.first)) != self._sentence:
                self._sentence, self._is_first = sentence, True
            if isinstance(item, Name):
                self._add_name(item)
            else:
                self._add_pronoun(item)

    def _salience(self, chain: Chain) -> float:
        return chain.salience * _FADING ** min(self._sentence - chain.sentence, 30)

    def _rank(self, chain: Chain) -> float:
        return self._salience(chain) + _OPENING * chain.is_main

    def _mention(self, chain: Chain, first: int, stop: int, values: Values, weight: float) -> None:
        chain.spans.append((first, stop, values))
        chain.salience, chain.sentence = self._salience(chain) + weight, self._sentence
        others = [other for other in self._recent if other is not chain]
        self._recent = [*others[-_MOST_RECENT:], chain]
        self._is_first = False

    def _add_name(self, name: Name) -> None:
        if name.is_thing or not (chain := self._supplied.get(name) or self._chain_of(name)):
            return
        chain.gender = chain.gender or name.gender
        if len(name.words) > len(chain.name.words):
            name.suffix = name.suffix or chain.name.suffix
            chain.name = name
        for word in name.words:
            if chain not in (holders := self._by_word.setdefault(word, []))[-_MOST_RECENT:]:
                holders.append(chain)
        self._mention(
            chain, name.first, name.stop, _said_by(name), _SUBJECT if self._is_first else _OTHER
        )

    def _chain_of(self, name: Name) -> Chain | None:
        ends = (self._by_word.get(word, []) for word in (name.words[-1], name.words[0]))
        holders = [chain for found in ends for chain in (*found[:1], *found[1:][-_MOST_RECENT:])]
        if fitting := [chain for chain in holders if self._is_form(name, chain)]:
            return max(fitting, key=lambda c: (c.name.words[-1:] == name.words[-1:], self._rank(c)))
        is_known = name.words[-1] in self._known and (len(name.words) == 1 or name.first < _OPENS)
        is_subject = name.first < 2 and self._has_pronoun_first
        if not (name.is_person or is_subject or (is_known and len(name.words[-1]) > 1)):
            return None
        if self.chains and not (first := self.chains[0]).name.words and self._is_first:
            return first  # The text began with a pronoun.
        self.chains.append(Chain(name))
        return self.chains[-1]

    def _is_form(self, name: Name, chain: Chain) -> bool:
        known = chain.name
        if name.gender and chain.gender and name.gender != chain.gender:
            return False
        if name.suffix and known.suffix and name.suffix != known.suffix:
            return False
        if len(name.words) == 1:
            return len(name.words[0]) > 1
        short, long = sorted((name.words, known.words), key=len)
        is_part = short in (long[: len(short)], long[-len(short) :])
        return is_part or are_compatible(short, long) or (chain.is_main and _is_alias(short, long))

    def _follows(self, cue: Match, chain: Chain) -> bool:
        """As in "Ana Ruiz (1901-77) and her son"."""
        between = self._tokens.shapes[chain.spans[-1][1] : cue.first]
        return cue.first in self._joined and _ASIDE.fullmatch(between) is not None

    def _add_pronoun(self, cue: Match) -> None:
        gender = (cue.value or "").removeprefix("pronoun-")
        if not self.chains and self._sentence < 2 and not self._supplied:
            self.chains.append(Chain(Name(cue.first, cue.stop, [])))
            self.chains[0].is_main = True
        near = dict.fromkeys(
            [*(c for c in self.chains[:1] if c.is_main and c.spans), *self._recent]
        )
        near |= dict.fromkeys(self.chains[:1] * (not self._recent and not self._supplied))
        ranks = {
            c: rank for c in near if c.gender in ("", gender) and (rank := self._rank(c)) > 0.05
        }
        if ranks:
            if (last := self._recent[-1:]) and last[0] in ranks and self._follows(cue, last[0]):
                ranks = {last[0]: _SUBJECT}
            chain = max(ranks, key=lambda c: ranks[c] * (1.5 if c.gender else 1))
            share = round(ranks[chain] / sum(ranks.values()) * min(ranks[chain] / _OTHER, 1), 2)
            chain.gender = gender if share >= _SURE else chain.gender
            values: Values = (("pronoun", True), ("gender", gender), ("weight", share**2))
            self._mention(chain, cue.first, cue.stop, values, _PRONOUN)
