"""A profile's dictionaries and grammars, over one vocabulary."""

import re
from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter

from kgx.lexicon.automaton import Automaton, Match
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.grammar import Grammar
from kgx.lexicon.language import Language
from kgx.lexicon.names import NameMatcher
from kgx.lexicon.network import Network
from kgx.lexicon.tokens import Tokens, Vocabulary
from kgx.model import Document, Mention, Value, typed

_WORD = re.compile(r"[^\W\d]{2,}")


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
        ignored: Iterable[str] = (),
    ) -> None:
        self._vocabulary = vocabulary = Vocabulary(language)
        self._names = NameMatcher(vocabulary, dictionaries.values(), proper, ignored)
        self._phrases, self._values = phrases, values
        self.patterns = {
            name: Automaton(Network(name, grammar, vocabulary, self._names.spellings))
            for name in dict.fromkeys([*patterns, *phrases.values()])
        }

    def tokenize(self, document: Document) -> Tokens:
        return Tokens(document, self._vocabulary)

    def find(self, tokens: Tokens) -> list[Mention]:
        """All mentions, in order. Names never overlap; a phrase may hold other mentions."""
        mentions = self._names.find(tokens)
        tokens.keep_whole(mentions)
        for kind, pattern in self._phrases.items():
            automaton = self.patterns[pattern]
            for match in automaton.scan(tokens, 0, tokens.count, tokens.sentences):
                if match.value != "ignore":
                    value = None if self._values.get(kind) else match.value
                    label = value or _label(tokens.quote(match.first, match.stop))
                    parts = self._values.get(kind)
                    values = _values(tokens, automaton, match, parts) if parts else ()
                    mentions.append(tokens.mention(kind, label, match.first, match.stop, values))
        return sorted(mentions, key=attrgetter("first"))


def _values(
    tokens: Tokens, automaton: Automaton, match: Match, parts: Mapping[str, str]
) -> tuple[tuple[str, Value], ...]:
    """Each part's own value, or else its words."""
    found = ((name, automaton.part(tokens, match, part)) for name, part in parts.items())
    return tuple(
        (name, typed(part.value or _label(tokens.quote(part.first, part.stop))))
        for name, part in found
        if part and part.stop > part.first
    )


def _label(phrase: str) -> str:
    """A phrase in lower case, but for the single letters of codes."""
    return phrase if phrase.islower() else _WORD.sub(lambda word: word[0].lower(), phrase)
