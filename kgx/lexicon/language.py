"""Cut text into words, and fold away the differences that do not matter to a match."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Final, Literal

from kgx.lexicon.pieces import after_gap, piece_bounds

SOFT_HYPHEN: Final = "\xad"
_SHORTEST_STEM: Final = 3
_NORMALIZED_AT_ONCE: Final = 2_000
_REMEMBERED: Final = 100_000
_PLAIN: Final = str.maketrans(
    {"œ": "oe", "æ": "ae", "º": "°", SOFT_HYPHEN: None}
    | dict.fromkeys("\u2010\u2011\u2012–—\u2212", "-")
)
_IS_PLAIN: Final = re.compile("[ -~ß-åç-ÿ]*").fullmatch
_ACCENTS: Final = re.compile("[\u0300-\u036f]")
# A PDF font with a broken map turns accented letters into these, é far more often than any other.
_STRAY_CAPITALS: Final = re.compile("[ÄÅÇÉÑÖÜ]")
_GARBLED: Final = re.compile("[a-z][ÄÅÇÉÑÖÜ]").search
_DIGIT: Final = re.compile(r"\d").search

Key = tuple[str, ...]


def words(text: str) -> list[str]:
    """The words, numbers and signs of a text."""
    bounds = piece_bounds(text)
    return [
        text[after_gap(text, bounds[at - 1], bounds[at]) : bounds[at]]
        for at in range(1, len(bounds))
    ]


def normalized(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """A long text goes in stretches, as sorting a run of accents takes quadratic time."""
    step = _NORMALIZED_AT_ONCE
    if len(text) <= step:
        return unicodedata.normalize(form, text)
    return "".join([normalized(form, text[at : at + step]) for at in range(0, len(text), step)])


def lower(word: str) -> str:
    """A word in lower case, with its accents, without ligatures or soft hyphens."""
    word = word.lower()
    if word.isascii() or _IS_PLAIN(word):
        return word
    return normalized("NFKC", word.translate(_PLAIN))


def unaccented(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", normalized("NFD", word))


@dataclass(frozen=True)
class Language:
    """What a profile says about its language. All words are in lower case."""

    code: str = "en"
    endings: tuple[tuple[str, str], ...] = ()
    """Replacements tried in turn at the end of a word, so that its inflections fold together."""
    invariable: frozenset[str] = frozenset()
    """Words that keep their ending, written without accents."""
    accented: frozenset[str] = frozenset()
    """Words that their accents set apart from another word."""
    ordinary: frozenset[str] = frozenset()
    """Common words that fold to the same form as a name."""
    linking: frozenset[str] = frozenset()
    """Articles, prepositions and conjunctions: a line that ends in one goes on."""
    abbreviations: frozenset[str] = frozenset()
    """Words after which a full stop does not end the sentence."""
    conjunctions: frozenset[str] = frozenset()
    """Words after which a name may leave out the words that it shares with the one before."""
    repairs: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    """Stray markup, each with what to read in its place."""
    run_on: bool = field(default=False, kw_only=True)
    """Whether a sentence may start at a quotation mark, or with no space after a full stop."""
    garbled: str = field(default="", kw_only=True)
    """The letter to read where a PDF's broken font gives an accented capital within a word."""
    _stems: dict[str, str] = field(default_factory=dict, init=False, repr=False, compare=False)
    _keys: dict[str, Key] = field(default_factory=dict, init=False, repr=False, compare=False)

    def stem(self, word: str) -> str:
        """The form under which a word is compared."""
        if word.isascii():
            word = word.lower()
        else:
            is_garbled = self.garbled and _GARBLED(word)
            word = lower(_STRAY_CAPITALS.sub(self.garbled, word) if is_garbled else word)
        if _is_overprinted(word):
            word = word[::3]
        if word in self.accented:
            return next(form for form in _prefixes(word) if form in self.accented)
        word = unaccented(word)
        if word in self.invariable:
            return word
        for ending, replacement in self.endings:
            if word.endswith(ending):
                stem = word.removesuffix(ending) + replacement
                word = stem if len(stem) >= _SHORTEST_STEM else word
        return word

    def key(self, name: str) -> Key:
        """The form under which a name is compared."""
        if (key := self._keys.get(name)) is None:
            if len(self._keys) > _REMEMBERED:
                self._keys.clear()
                self._stems.clear()
            key = self._keys[name] = tuple([self._known_stem(word) for word in words(name)])
        return key

    def _known_stem(self, word: str) -> str:
        if (stem := self._stems.get(word)) is None:
            stem = self._stems[word] = self.stem(word)
        return stem


def _is_overprinted(word: str) -> bool:
    """Fake bold type prints each letter three times."""
    if len(word) < 9 or word[0] != word[1]:
        return False
    return word[::3] == word[1::3] == word[2::3] and not _DIGIT(word)


def _prefixes(word: str) -> list[str]:
    """Shortest first: the inflections of an accented word fold to the shortest one listed."""
    return [word[:length] for length in range(1, len(word) + 1)]
