"""A profile's dictionaries and grammars, over one vocabulary."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Final

from kgx.lexicon.automaton import Automaton, Match
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.grammar import Grammar
from kgx.lexicon.language import Language
from kgx.lexicon.names import NameMatcher, defined_acronyms
from kgx.lexicon.network import Network
from kgx.lexicon.tokens import Tokens
from kgx.lexicon.vocabulary import Vocabulary
from kgx.model import Document, Mention, typed
from kgx.model.mention import BY_POSITION, Values

_WORD: Final = re.compile(r"[^\W\d]{2,}")


class Lexicon:
    """Finds mentions, and holds the automata of the `patterns` that later steps run.

    `phrases` gives the pattern of each type that has no dictionary, and `values` the parts of
    that pattern which its mentions carry.
    """

    def __init__(
        self,
        language: Language,
        dictionaries: Mapping[str, Dictionary],
        grammar: Grammar,
        *,
        patterns: Iterable[str] = (),
        phrases: Mapping[str, str] = {},
        values: Mapping[str, Mapping[str, str]] = {},
        proper: Collection[str] = (),
        acronyms: Collection[str] = (),
        ignored: Iterable[str] = (),
    ) -> None:
        self._vocabulary = vocabulary = Vocabulary(language)
        self._names = NameMatcher(vocabulary, dictionaries.values(), proper, ignored, acronyms)
        self._phrases, self._values, self._acronyms = phrases, values, acronyms
        networks = {
            name: Network(name, grammar, vocabulary, self._names.spellings)
            for name in dict.fromkeys([*patterns, *phrases.values()])
        }
        self.patterns = {name: Automaton(network) for name, network in networks.items()}

    def tokenize(self, document: Document) -> Tokens:
        return Tokens(document, self._vocabulary)

    def find(self, tokens: Tokens) -> list[Mention]:
        """All mentions, in order. Names never overlap; a phrase may hold other mentions."""
        mentions = self._names.find(tokens)
        if self._acronyms:
            mentions += defined_acronyms(tokens, mentions, self._acronyms)
        tokens.keep_whole(mentions)
        for kind, pattern in self._phrases.items():
            automaton, parts = self.patterns[pattern], self._values.get(kind)
            for match in automaton.scan_sentences(tokens):
                if match.value != "ignore":
                    value = None if parts else match.value
                    label = value or _label(tokens.quote(match.first, match.stop))
                    values = _values(tokens, automaton, match, parts) if parts else ()
                    mentions.append(tokens.mention(kind, label, match.first, match.stop, values))
        return sorted(mentions, key=BY_POSITION)


def _values(tokens: Tokens, automaton: Automaton, match: Match, parts: Mapping[str, str]) -> Values:
    """Each part's own value, or else its words."""
    values = []
    for name, pattern in parts.items():
        part = automaton.part(tokens, match, pattern)
        if part and part.stop > part.first:
            values.append((name, typed(part.value or _label(tokens.quote(part.first, part.stop)))))
    return tuple(values)


def _label(phrase: str) -> str:
    """A phrase in lower case, but for the single letters of codes."""
    return phrase if phrase.islower() else _WORD.sub(lambda word: word[0].lower(), phrase)
