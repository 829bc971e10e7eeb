"""Find the names of dictionaries in a text, with Aho-Corasick: whole words, longest first."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Final, final

import ahocorasick

from kgx.lexicon import shapes as shape
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import lower
from kgx.lexicon.pieces import offsets
from kgx.lexicon.tokens import Tokens
from kgx.lexicon.vocabulary import Vocabulary
from kgx.model import Concept, Mention

LATIN: Final = "la"
_WIDTH: Final = 4
_INNER: Final = 1
_FIRST: Final = 2
_LONGEST_TAIL: Final = 6
_BINOMIAL: Final = re.compile(r"([A-Z])[a-z]+ ([a-z]{4,})")
_BRACKETED: Final = shape.OPENING + shape.UPPER + shape.CLOSING
_CAPITALS: Final = shape.UPPER + shape.UPPER_LINK


@final
class _Name:
    def __init__(self, length: int, concept: Concept | None, proper: bool) -> None:
        self.length, self.proper = length, proper
        self.concept = concept
        """None for a phrase that holds a name but is not one."""


@final
class NameMatcher:
    """All the dictionaries of a profile, searched in one pass."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        dictionaries: Iterable[Dictionary],
        proper: Collection[str] = (),
        ignored: Iterable[str] = (),
        acronyms: Collection[str] = (),
    ) -> None:
        """`ignored` phrases hide their names.

        The names of the `proper` types need a capital, and so do the acronyms of the `acronyms`.
        """
        self._ordinary = vocabulary.language.ordinary
        self._doubtful = set(map(vocabulary.learn, self._ordinary))
        self._conjunctions = set(map(vocabulary.learn, vocabulary.language.conjunctions))
        self._known: dict[str, _Name] = {}
        self._automaton = ahocorasick.Automaton()
        self.spellings: dict[str, list[str]] = defaultdict(list)
        """For each type, the symbols of all its names."""
        concepts = [c for dictionary in dictionaries for c in dictionary.concepts.values()]
        names: list[tuple[str, Concept | None]] = [*_names(concepts)]
        for name, concept in [*names, *((phrase, None) for phrase in ignored)]:
            symbols = vocabulary.learn(name)
            if symbols not in self._known:
                is_proper = concept is not None and (
                    concept.type in proper
                    or (concept.type in acronyms and name.isupper() and name.isalpha())
                )
                self._known[symbols] = known = _Name(len(symbols), concept, is_proper)
                self._automaton.add_word(_spelled_out(symbols), known)
            if concept:
                self.spellings[concept.type].append(symbols)
        self._automaton.make_automaton()
        roles = bytearray(sys.maxunicode + 1)
        for symbol in set("".join(self._known)):
            roles[ord(symbol)] = _INNER
        for symbols in filter(None, self._known):
            roles[ord(symbols[0])] = _FIRST
        self._roles = bytes(roles)
        """By code point, the part that a symbol can play in a name, if any."""

    def find(self, tokens: Tokens) -> list[Mention]:
        if not len(self._automaton):
            return []
        starting = self._hits(tokens)
        mentions, free = [], 0
        for first in sorted(starting):
            for name in reversed(starting[first]):
                stop = first + name.length
                if first >= free and self._stands(name, tokens, first, stop):
                    free = stop
                    if (concept := name.concept) is not None:
                        mentions.append(tokens.mention(concept.type, concept.label, first, stop))
                        head = tokens.symbols[first : stop - 1]
                        while head and (more := self._elided(tokens, head, free, concept)):
                            mentions.append(more)
                            free = more.stop
        return mentions

    def _hits(self, tokens: Tokens) -> dict[int, list[_Name]]:
        """By first token, all the names there, shortest first. `iter_long` would miss some."""
        searched = self._worth_searching(tokens.codes)
        symbols = "".join([tokens.symbols[at] for at in searched])
        hits: Iterable[tuple[int, _Name]] = self._automaton.iter(_spelled_out(symbols))
        starting: dict[int, list[_Name]] = {}
        for last, name in hits:
            if last % _WIDTH == _WIDTH - 1:
                starting.setdefault(searched[last // _WIDTH + 1 - name.length], []).append(name)
        return starting

    def _worth_searching(self, codes: list[int]) -> list[int]:
        """The tokens from each first word of a name to the next word that is in no name."""
        searched, roles, is_open = [], self._roles, False
        for at, code in enumerate(codes):
            if is_open or roles[code] == _FIRST:
                searched.append(at)
                is_open = roles[code] > 0
        return searched

    def _elided(self, tokens: Tokens, head: str, at: int, before: Concept) -> Mention | None:
        """A name that shares its first words with the one before: "type A or B"."""
        if tokens.symbols[at] not in self._conjunctions:
            return None
        for stop in range(min(at + 1 + _LONGEST_TAIL, tokens.count), at + 1, -1):
            tail = tokens.symbols[at + 1 : stop]
            if tail in self._known and self._known[tail].concept is not None:
                return None
            for length in range(len(head), 0, -1):
                name = self._known.get(head[:length] + tail)
                if name and name.concept and name.concept is not before:
                    return tokens.mention(name.concept.type, name.concept.label, at + 1, stop)
        return None

    def _stands(self, name: _Name, tokens: Tokens, first: int, stop: int) -> bool:
        if name.proper:
            return tokens.shapes[first] not in shape.SMALL
        if name.length > 1:
            return not any(_starts_afresh(tokens, at) for at in range(first + 1, stop))
        if tokens.symbols[first] not in self._doubtful:
            return True
        return lower(tokens.quote(first, stop)) not in self._ordinary or _is_title(tokens, first)


def defined_acronyms(tokens: Tokens, names: list[Mention], types: Collection[str]) -> list[Mention]:
    """Each use of the capitals that follow a name in brackets, if they start as it does."""
    taken = {at for name in names for at in range(name.first, name.stop)}
    meant: dict[str, Mention] = {}
    for name in names:
        if name.type in types and tokens.shapes.startswith(_BRACKETED, name.stop):
            acronym = tokens.quote(name.stop + 1, name.stop + 2)
            if name.stop + 1 not in taken and acronym[0] == name.text[0].upper():
                meant.setdefault(acronym, name)
    found = []
    for at in offsets(shape.UPPER, tokens.shapes) if meant else []:
        if at not in taken and (known := meant.get(tokens.quote(at, at + 1))):
            found.append(tokens.mention(known.type, known.label, at, at + 1))
    return found


def _spelled_out(symbols: str) -> str:
    """Symbols as bytes. pyahocorasick tries a node's branches one by one, so keep them few."""
    return symbols.encode("utf-32-be").decode("latin-1")


def _names(concepts: list[Concept]) -> Iterator[tuple[str, Concept]]:
    """Every spelling. Where two concepts share one, the first given here keeps it."""
    yield from ((concept.label, concept) for concept in concepts)
    yield from ((name, concept) for concept in concepts for name in concept.synonyms)
    short_forms = defaultdict(set)
    for concept in concepts:
        for name, tag in concept.translations:
            if tag == LATIN:
                yield name, concept
                if binomial := _BINOMIAL.fullmatch(name):
                    short_forms[f"{binomial[1]}. {binomial[2]}"].add(concept)
    yield from ((name, owners.pop()) for name, owners in short_forms.items() if len(owners) == 1)


def _starts_afresh(tokens: Tokens, at: int) -> bool:
    """Whether a token begins a sentence under a heading, and does not go on with a name."""
    return (
        tokens.gaps[at] in shape.NEW_LINE
        and tokens.shapes[at : at + 2].lstrip(shape.INITIAL)[:1] not in _CAPITALS
        and tokens.shapes[at] in shape.CAPITAL + shape.CAPITAL_LINK + shape.INITIAL
        and tokens.shapes[at - 1] != shape.LINK
    )


def _is_title(tokens: Tokens, at: int) -> bool:
    """Whether a word is set as a title: alone on its line, or in capitals but not amid them."""
    opens = tokens.gaps[at] in shape.NEW_LINE
    closes = tokens.gaps[at + 1] in shape.NEW_LINE or at + 1 == tokens.count
    before, word, after = tokens.shapes[at - 1], tokens.shapes[at], tokens.shapes[at + 1]
    if word != shape.UPPER:
        alone = closes and after not in shape.SMALL
        return word == shape.CAPITAL and opens and (alone or after == shape.COLON)
    amid = not opens and before in shape.UPPER + shape.COMMA and after in _CAPITALS + shape.INITIAL
    return closes or not (amid or after in shape.SMALL)
