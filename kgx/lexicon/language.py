"""Cut text into words, and fold away the differences that do not matter to a match."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

SOFT_HYPHEN = "\xad"
LETTER = (
    r"[^\x00-\x40\x5b-\x60\x7b-\xac\xae-\xbf×÷\u02bc\u2000-\u2bff\u3000-\u303f"
    r"\ue000-\uf8ff\ufe00-\ufe6f\ufeff-\uff20\ufffd-\uffff\U0001f000-\U0001fbff]"
)
HYPHEN_GAP = "\x1f"
_GAP_RANGES = (0, 0x20), (0x7F, 0xA0), (0x2000, 0x200F), (0x2028, 0x202F), (0x205F, 0x206F)
GAPS = " '’‘`´\u02bc\u3000\ufeff" + "".join(
    chr(code) for low, high in _GAP_RANGES for code in range(low, high + 1)
)
"""White space, control characters and apostrophes."""
_PIECE = re.compile(rf"[{GAPS}]*+(?:{LETTER}++|[0-9]++|.)", re.DOTALL)
_HYPHENS = {hyphen: re.compile(f"{hyphen}(?<={LETTER}.)") for hyphen in "-\u2010\u2011"}

_SHORTEST_STEM = 3
_REMEMBERED = 100_000
_PLAIN = str.maketrans(
    {"œ": "oe", "æ": "ae", "º": "°", SOFT_HYPHEN: None}
    | dict.fromkeys("\u2010\u2011\u2012–—\u2212", "-")
)
_IS_PLAIN = re.compile("[ -~ß-åç-ÿ]*").fullmatch
_ACCENTS = re.compile("[\u0300-\u036f]")
# A PDF font with a broken map turns accented letters into these, é far more often than any other.
_STRAY_CAPITALS = re.compile("[ÄÅÇÉÑÖÜ]")
_GARBLED = re.compile("[a-z][ÄÅÇÉÑÖÜ]").search
_OVERPRINTED = re.compile(r"(?:(\D)\1\1){3,}")


def pieces(text: str) -> list[str]:
    """Each word, number and sign, with the gap before it. A hyphen after a letter is a gap."""
    for hyphen, after_letter in _HYPHENS.items():
        if hyphen in text:
            text = after_letter.sub(HYPHEN_GAP, text)
    return _PIECE.findall(text.rstrip(GAPS))


def words(text: str) -> list[str]:
    """The words, numbers and signs of a text."""
    return [piece.lstrip(GAPS) for piece in pieces(text)]


def lower(word: str) -> str:
    """A word in lower case, with its accents, without ligatures or soft hyphens."""
    word = word.lower()
    if _IS_PLAIN(word):
        return word
    return unicodedata.normalize("NFKC", word.translate(_PLAIN))


def unaccented(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))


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

    def stem(self, word: str) -> str:
        """The form under which a word is compared."""
        if word.isascii():
            word = word.lower()
        else:
            word = lower(_STRAY_CAPITALS.sub("é", word) if _GARBLED(word) else word)
        if len(word) >= 9 and word[0] == word[1] and _OVERPRINTED.fullmatch(word):
            word = word[::3]  # Fake bold type prints each letter three times.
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

    @cached_property
    def key(self) -> Callable[[str], tuple[str, ...]]:
        """Gives the form under which a name is compared."""
        stem = lru_cache(_REMEMBERED)(self.stem)
        return lru_cache(_REMEMBERED)(lambda name: tuple(map(stem, words(name))))


def _prefixes(word: str) -> list[str]:
    """Shortest first: the inflections of an accented word fold to the shortest one listed."""
    return [word[:length] for length in range(1, len(word) + 1)]
