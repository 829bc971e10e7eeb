"""The symbols of a profile's words. Case, accents and plurals are settled once, here."""

import sys
from bisect import bisect_right
from typing import Final, final

from kgx.lexicon.language import Language
from kgx.lexicon.pieces import after_gap, is_letter
from kgx.lexicon.shapes import LETTERS, NUMBER, SPACE, gap_of, shape_of

# Numbers count from ZERO, and known words come after them.
OTHER_WORD: Final = "\x01"
OTHER_SIGN: Final = "\x02"
ZERO: Final = 0x100
LARGEST_NUMBER: Final = 10_000
_FIRST_WORD: Final = 0x3000
_SURROGATES: Final = 0xD800
_SURROGATE_COUNT: Final = 0x800

_REMEMBERED_PIECES: Final = 300_000
_LONGEST_REMEMBERED: Final = 200


@final
class Vocabulary:
    """Gives each word of a profile a symbol, and maps a piece of text to symbol and layout."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._symbols: dict[str, str] = {}
        self._codes: dict[str, str] = {}
        self._bounds = [0]
        """Numbers that no pattern or name tells apart share the symbol of the lowest."""
        self.word_codes = {ord(OTHER_WORD)}
        """The code points of the symbols that stand for words, not numbers or signs."""

    @property
    def size(self) -> int:
        """The code point after that of the last symbol."""
        code = _FIRST_WORD + len(self._symbols)
        return code if code < _SURROGATES else code + _SURROGATE_COUNT

    def learn(self, name: str) -> str:
        """The symbols of a name, giving new ones to its unknown words."""
        symbols = self._symbols
        return "".join([symbols.get(stem) or self._add(stem) for stem in self.language.key(name)])

    def learn_numbers(self, low: int, high: int) -> range:
        """The code points of the numbers from `low` to `high`."""
        self._codes.clear()
        for bound in low, high + 1:
            if self._bounds[(at := bisect_right(self._bounds, bound)) - 1] != bound:
                self._bounds.insert(at, bound)
        return range(ZERO + low, ZERO + high + 1)

    def knows(self, word: str) -> bool:
        return self.language.stem(word) in self._symbols

    def _add(self, stem: str) -> str:
        self._codes.clear()
        code = self.size
        if _is_small_number(stem):
            code = self.learn_numbers(int(stem), int(stem)).start
        elif is_letter(stem, 0):
            self.word_codes.add(code)
        return self._symbols.setdefault(stem, chr(code))

    def encode(self, text: str, bounds: list[int]) -> str:
        """Three characters for each piece of a text: its symbol, its gap and its shape."""
        codes, known, start = [], self._codes, 0
        for end in bounds[1:]:
            piece, start = text[start:end], end
            codes.append(known.get(piece) or self._code(piece))
        return "".join(codes)

    def _code(self, piece: str) -> str:
        if (code := self._codes.get(piece)) is None:
            code = sys.intern(self._new_code(piece))
            if len(self._codes) > _REMEMBERED_PIECES:
                self._codes.clear()
            if len(piece) <= _LONGEST_REMEMBERED:
                self._codes[piece] = code
        return code

    def _new_code(self, piece: str) -> str:
        start = after_gap(piece, 0, len(piece))
        gap, word = piece[:start], piece[start:]
        if gap != " ":
            return self._code(f" {word}").replace(SPACE, gap_of(gap))
        if (shape := shape_of(word, self.language)) != NUMBER:
            unknown = OTHER_WORD if shape in LETTERS else OTHER_SIGN
            return self._symbols.get(self.language.stem(word), unknown) + SPACE + shape
        value = int(word) if _is_small_number(word) else LARGEST_NUMBER
        lowest = self._bounds[bisect_right(self._bounds, value) - 1]
        return self._symbols.get(word, chr(ZERO + lowest)) + SPACE + NUMBER


def _is_small_number(word: str) -> bool:
    return len(word) <= 4 and word.isascii() and word.isdigit()
