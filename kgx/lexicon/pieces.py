"""Cut a text into pieces: each word, number and sign, with the gap before it.

A gap is white space, control characters and apostrophes, or a hyphen straight after a letter.
"""

from itertools import chain, compress, count
from typing import Final

HYPHENS: Final = "-\u2010\u2011"

# Kinds of character.
_LETTER: Final = 0
_DIGIT: Final = 1
_GAP: Final = 2
_HYPHEN: Final = 3
_SIGN: Final = 4


def _kinds() -> bytes:
    """The kind of each code point. The soft hyphen is a letter."""
    signs = [(0x21, 0x40), (0x5B, 0x60), (0x7B, 0xAC), (0xAE, 0xBF), (0x2000, 0x2BFF)]
    signs += [(0x3000, 0x303F), (0xE000, 0xF8FF), (0xFE00, 0xFE6F), (0xFEFF, 0xFF20)]
    signs += [(0xFFFD, 0xFFFF), (0x1F000, 0x1FBFF)]
    gaps = [(0, 0x20), (0x7F, 0xA0), (0x2000, 0x200F), (0x2028, 0x202F), (0x205F, 0x206F)]
    kinds = bytearray(0x110000)
    for kind, ranges, characters in (
        (_SIGN, signs, "×÷"),
        (_GAP, gaps, "'’‘`´\u02bc\u3000\ufeff"),
        (_DIGIT, [], "0123456789"),
        (_HYPHEN, [], HYPHENS),
    ):
        for low, high in ranges:
            kinds[low : high + 1] = bytes([kind]) * (high + 1 - low)
        for character in characters:
            kinds[ord(character)] = kind
    return bytes(kinds)


_KINDS: Final = _kinds()
_LATIN_KINDS: Final = _KINDS[:256]
_ENDS_A_PIECE: Final = bytes(
    [kind != _GAP and (kind != then or kind >= _HYPHEN) for kind in range(16) for then in range(16)]
)
"""By the kind of a character times 16, plus that of the next."""
_HYPHENATED: Final = bytes([_LETTER, _HYPHEN])
_OFFSETS: Final = list(range(1, 32_768))
"""Made once, and not again for each character of each text."""
_ONE_GAP: Final = bytes([_GAP])
_JOINED: Final = bytes([_LETTER, _GAP])


def _kinds_in(text: str) -> bytes:
    """Most characters are in Latin-1, which is translated at once. The others become "?"."""
    latin = text.encode("latin-1", "replace")
    kinds = bytearray(latin.translate(_LATIN_KINDS))
    for at in offsets("?", latin.decode("latin-1")):
        kinds[at] = _KINDS[ord(text[at])]
    return bytes(kinds).replace(_HYPHENATED, _JOINED)


def piece_bounds(text: str) -> list[int]:
    """Zero, then the offset at which each piece ends."""
    kinds = _kinds_in(text) + _ONE_GAP
    # As two long integers, all the kinds are paired with their followers in one addition.
    pairs = int.from_bytes(kinds[:-1], "big") * 16 + int.from_bytes(kinds[1:], "big")
    ends = pairs.to_bytes(len(text), "big").translate(_ENDS_A_PIECE)
    return [0, *compress(chain(_OFFSETS, count(len(_OFFSETS) + 1)), ends)]


def after_gap(text: str, start: int, end: int) -> int:
    """Where the word, number or sign of a piece starts."""
    while start < end - 1 and _GAP <= _KINDS[ord(text[start])] <= _HYPHEN:
        start += 1
    return start


def is_letter(text: str, at: int) -> bool:
    """Whether a text has a letter at an offset, which may lie outside it."""
    return 0 <= at < len(text) and _KINDS[ord(text[at])] == _LETTER


def offsets(character: str, text: str) -> list[int]:
    """Where a character stands in a text."""
    found = []
    at = text.find(character)
    while at >= 0:
        found.append(at)
        at = text.find(character, at + 1)
    return found
