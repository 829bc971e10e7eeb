"""The layout of tokens, one character each: the gap before a token, and its shape."""

import re
import unicodedata
from typing import Final

from kgx.lexicon.language import Language
from kgx.lexicon.pieces import HYPHENS, is_letter, offsets

# Gaps.
GLUED: Final = "_"
SPACE: Final = " "
LINE: Final = "\n"
PARAGRAPH: Final = "¶"
NEW_LINE: Final = LINE + PARAGRAPH

# Shapes. A link is a linking word or an abbreviation.
LOWER: Final = "a"
LINK: Final = "l"
CAPITAL: Final = "A"
CAPITAL_LINK: Final = "L"
UPPER: Final = "U"
UPPER_LINK: Final = "V"
INITIAL: Final = "I"
NUMBER: Final = "0"
STOP: Final = "."
COLON: Final = ":"
COMMA: Final = ","
BULLET: Final = "-"
OPENING: Final = "("
CLOSING: Final = ")"
SIGN: Final = "?"
SMALL: Final = LOWER + LINK
CAPITALS: Final = CAPITAL + CAPITAL_LINK + UPPER + UPPER_LINK + INITIAL
LINKS: Final = LINK + CAPITAL_LINK + UPPER_LINK
LETTERS: Final = SMALL + CAPITALS
NOT_LETTERS: Final = NUMBER + STOP + COLON + COMMA + BULLET + OPENING + CLOSING + SIGN

_SIGNS: Final = (
    dict.fromkeys(".!?…", STOP)
    | dict.fromkeys("-–—*•·", BULLET)
    | dict.fromkeys(",;/&", COMMA)
    | {":": COLON, "(": OPENING, ")": CLOSING}
)
_JOINS: Final = HYPHENS + "\x1f"
"""A gap that starts with one of these joins two words, even across lines."""
_RUN_ON: Final = re.compile(
    rf"\.(?<=[{LOWER}{CAPITAL}{UPPER}{NUMBER})?].)\?{{0,2}}(?=[{CAPITALS}])"
)


def gap_of(gap: str) -> str:
    lines = gap.count("\n") + 2 * gap.count("\f")
    if not lines or gap[0] in _JOINS:
        return SPACE if gap else GLUED
    return LINE if lines == 1 else PARAGRAPH


def shape_of(word: str, language: Language) -> str:
    if not is_letter(word, 0):
        if word[0] in "0123456789":
            return NUMBER
        pictogram = word > "\u2100" and unicodedata.category(word) in ("So", "Co", "Sm")
        return _SIGNS.get(word, BULLET if pictogram else SIGN)
    plain = word.lower()
    link = plain in language.linking or plain in language.abbreviations
    if not word[0].isupper():
        return LINK if link else LOWER
    if len(word) == 1:
        return INITIAL
    if word.isupper():
        return UPPER_LINK if link else UPPER
    return CAPITAL_LINK if link else CAPITAL


def sentence_starts(gaps: str, shapes: str) -> list[int]:
    """The later tokens that start a sentence, in no order. The last token only marks the end."""
    starts = [at + 1 for at in offsets(STOP, shapes) if gaps[at + 1] == SPACE]
    starts = [at for at in starts if _starts_after_stop(gaps, shapes, at)]
    lines = offsets(LINE, gaps) + offsets(PARAGRAPH, gaps)
    last = len(gaps) - 1
    return starts + [at for at in lines if 0 < at < last and _starts_with_line(gaps, shapes, at)]


def run_on_starts(gaps: str, shapes: str) -> list[int]:
    """Those after a full stop that no space follows. A closing quotation mark stays behind."""
    starts = []
    for found in _RUN_ON.finditer(shapes):
        first, last = found.start() + 1, found.end()
        if shapes[last : last + 2] != INITIAL + STOP and (last > first or gaps[first] == GLUED):
            starts.append(next((at for at in range(first, last + 1) if gaps[at] != GLUED), first))
    return starts


def _starts_after_stop(gaps: str, shapes: str, at: int) -> bool:
    """A full stop does not end an initial, an abbreviation, or the number of a section."""
    if at > 1 and gaps[at - 1] != LINE:
        ended = shapes[at - 2]
        if ended in INITIAL + LINK + CAPITAL_LINK or (ended == NUMBER and gaps[at - 2] in NEW_LINE):
            return False
    return shapes[at] in CAPITALS + NUMBER + BULLET


def _starts_with_line(gaps: str, shapes: str, at: int) -> bool:
    before, first = shapes[at - 1], shapes[at]
    if gaps[at] == PARAGRAPH:  # Unless the sentence goes on.
        return before not in LINK + COMMA and not (before == LOWER and first in SMALL)
    if before == STOP:
        return first not in SMALL
    if before in LINKS + COMMA + OPENING:
        return False
    return first in CAPITALS + BULLET or (first == NUMBER and _is_numbering(gaps, shapes, at))


def _is_numbering(gaps: str, shapes: str, at: int) -> bool:
    """Whether a number is that of a section: "2." or "2.1", and then a capitalised word."""
    if gaps[at + 1] != GLUED or shapes[at + 1] != STOP:
        return False
    at += 3 if gaps[at + 2] == GLUED and shapes[at + 2] == NUMBER else 2
    return gaps[at] == SPACE and shapes[at] in CAPITALS and shapes[at] != INITIAL
