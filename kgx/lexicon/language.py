"""Cut text into words, and fold away the differences that do not matter to a match."""

import re
import unicodedata
from dataclasses import dataclass, field

SOFT_HYPHEN = "\xad"
LETTER = (
    r"[^\x00-\x40\x5b-\x60\x7b-\xac\xae-\xbf×÷\u02bc\u2000-\u2bff\u3000-\u303f"
    r"\ue000-\uf8ff\ufe00-\ufe6f\ufeff\ufffd]"
)
_SPACE = r"\x00-\x20\x7f-\xa0\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufeff"
_APOSTROPHES = "'’‘`´\u02bc"
# A hyphen that follows a letter separates words as a space does.
GAP = rf"(?:[-\u2010\u2011](?<={LETTER}.))?[{_SPACE}{_APOSTROPHES}]*+"
WORD = rf"{LETTER}+|[0-9]+|.|\Z"
TOKEN = re.compile(f"{GAP}({WORD})", re.DOTALL)

_SHORTEST_STEM = 3
_PLAIN = str.maketrans(
    {"œ": "oe", "æ": "ae", "º": "°", SOFT_HYPHEN: None}
    | dict.fromkeys("\u2010\u2011\u2012–—\u2212", "-")
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_OVERPRINTED = re.compile(r"(?:(\D)\1\1){3,}")


def words(text: str) -> list[str]:
    """The words, numbers and punctuation marks of a text."""
    return [word for word in TOKEN.findall(text) if word]


def lower(word: str) -> str:
    """A word in lower case, with its accents, without ligatures or soft hyphens."""
    word = word.lower()
    return word if word.isascii() else unicodedata.normalize("NFKC", word.translate(_PLAIN))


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
    _stems: dict[str, str] = field(default_factory=dict, init=False, compare=False, repr=False)

    def stem(self, word: str) -> str:
        """The form under which a word is compared."""
        word = lower(word)
        if len(word) >= 9 and _OVERPRINTED.fullmatch(word):
            word = word[::3]  # Fake bold type prints each letter three times.
        if word in self.accented:
            return next(form for form in _prefixes(word) if form in self.accented)
        word = unaccented(word)
        if word in self.invariable:
            return word
        for ending, replacement in self.endings:
            stem = word.removesuffix(ending) + replacement
            if word.endswith(ending) and len(stem) >= _SHORTEST_STEM:
                word = stem
        return word

    def key(self, name: str) -> tuple[str, ...]:
        """The form under which a name is compared."""
        stems = self._stems
        return tuple(stems.get(w) or stems.setdefault(w, self.stem(w)) for w in words(name))


def _prefixes(word: str) -> list[str]:
    """Shortest first: the inflections of an accented word fold to the shortest one listed."""
    return [word[:length] for length in range(1, len(word) + 1)]
