"""A text as a string of one symbol a token, which dictionaries and grammars both search.

Whole words, case, accents and plurals are settled once, when a word gets its symbol. Repairs keep
the text's length, so a token's offsets hold in the original.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, filterfalse

from kgx.lexicon.language import GAPS, HYPHEN_GAP, LETTER, SOFT_HYPHEN, Language, lower, pieces
from kgx.model import Document, Mention, Value

# Symbols. Numbers count from ZERO, and known words come after them.
OTHER_WORD, OTHER_SIGN = "\x01", "\x02"
ZERO, LARGEST_NUMBER = 0x100, 10_000
_FIRST_WORD = 0x3000
_SURROGATES = range(0xD800, 0xE000)

# A token's code is three characters: its symbol, the gap before it, and its shape.
GLUED, SPACE, LINE, PARAGRAPH = "_ \n¶"
NEW_LINE = LINE + PARAGRAPH
LOWER, LINK, CAPITAL, CAPITAL_LINK, UPPER, UPPER_LINK, INITIAL, NUMBER = "alALUVI0"
STOP, COLON, COMMA, BULLET, OPENING, CLOSING, SIGN = ".:,-()?"
LETTERS = LOWER + LINK + CAPITAL + CAPITAL_LINK + UPPER + UPPER_LINK + INITIAL
NOT_LETTERS = NUMBER + STOP + COLON + COMMA + BULLET + OPENING + CLOSING + SIGN
_END = OTHER_SIGN + PARAGRAPH + SIGN
"""Follows the last token, so that looking one token ahead is always safe."""
_SIGNS = (
    dict.fromkeys(".!?…", STOP)
    | dict.fromkeys("-–—*•·", BULLET)
    | dict.fromkeys(",;/&", COMMA)
    | {":": COLON, "(": OPENING, ")": CLOSING}
)
# Over the codes of a text, three characters a token. Each ends on the first token of a sentence.
# A full stop does not end an initial, an abbreviation, or the number of a section.
_AFTER_STOP = re.compile(r"\.(?<![Il]..\.)(?<![\n¶]0..\.). (?=[ALUVI0-])")
_AT_NEW_LINE = re.compile(
    r"""[\n¶](?: (?<=\..\n)(?=[^al])             # after a full stop
              | (?<=[^lLV,(].\n)(?=[ALUVI-]|0._\.(?:._0)?.[ ][ALUV])  # a capital, bullet or number
              | (?<=[^l,].¶)(?=[^al]) | (?<=[^al,].¶)  # a blank line, unless the sentence goes on
        )""",
    re.VERBOSE,
)

_IS_WORD = re.compile(LETTER).match
_IS_SMALL_NUMBER = re.compile("[0-9]{1,4}").fullmatch
_GLYPH_CODE = re.compile(r"\(cid:\d{1,5}\)")
_LINE_END = r"[ \t]*+\r?\n\s{0,20}+"
_BROKEN_WORD = re.compile(rf"[-\xad\u2010](?<={LETTER}.){_LINE_END}(?=({LETTER}{{1,40}}))")
_LAST_WORD = re.compile(rf"(?<!{LETTER}){LETTER}+\Z")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\ue000-\uf8ff\ufeff\ufffe\uffff]")
_LIGATURES = re.compile("[\ufb00-\ufb06]")
_REMEMBERED_PIECES = 300_000


class Vocabulary(dict[str, str]):
    """Gives each word of a profile a symbol, and maps a piece of text to symbol and layout."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._symbols: dict[str, str] = {}
        self._bounds = [0]
        """Numbers that no pattern or name tells apart share the symbol of the lowest."""
        self.word_codes = {ord(OTHER_WORD)}
        """The code points of the symbols that stand for words, not numbers or signs."""

    def learn(self, name: str) -> str:
        """The symbols of a name, giving new ones to its unknown words."""
        symbols = self._symbols
        return "".join([symbols.get(stem) or self._add(stem) for stem in self.language.key(name)])

    def learn_numbers(self, low: int, high: int) -> range:
        """The code points of the numbers from `low` to `high`."""
        self.clear()
        self._bounds = sorted({*self._bounds, low, high + 1})
        return range(ZERO + low, ZERO + high + 1)

    def knows(self, word: str) -> bool:
        return self.language.stem(word) in self._symbols

    def _add(self, stem: str) -> str:
        self.clear()
        code = _FIRST_WORD + len(self._symbols)
        if code >= _SURROGATES.start:
            code += len(_SURROGATES)
        if _IS_SMALL_NUMBER(stem):
            code = self.learn_numbers(int(stem), int(stem)).start
        elif _IS_WORD(stem):
            self.word_codes.add(code)
        return self._symbols.setdefault(stem, chr(code))

    def __missing__(self, piece: str) -> str:
        if len(self) > _REMEMBERED_PIECES:
            self.clear()
        word = piece.lstrip(GAPS)
        if (spaced := f" {word}") != piece:
            code = self[spaced].replace(SPACE, _gap(piece.removesuffix(word)))
        elif (shape := self._shape(word)) != NUMBER:
            unknown = OTHER_WORD if shape in LETTERS else OTHER_SIGN
            code = self._symbols.get(self.language.stem(word), unknown) + SPACE + shape
        else:
            value = int(word) if _IS_SMALL_NUMBER(word) else LARGEST_NUMBER
            lowest = self._bounds[bisect_right(self._bounds, value) - 1]
            code = self._symbols.get(word, chr(ZERO + lowest)) + SPACE + NUMBER
        self[piece] = code
        return code

    def _shape(self, word: str) -> str:
        if not _IS_WORD(word):
            if word[0] in "0123456789":
                return NUMBER
            pictogram = word > "\u2100" and unicodedata.category(word) in ("So", "Co", "Sm")
            return _SIGNS.get(word, BULLET if pictogram else SIGN)
        plain = word.lower()
        link = plain in self.language.linking or plain in self.language.abbreviations
        if not word[0].isupper():
            return LINK if link else LOWER
        if len(word) == 1:
            return INITIAL
        if word.isupper():
            return UPPER_LINK if link else UPPER
        return CAPITAL_LINK if link else CAPITAL


def _gap(gap: str) -> str:
    lines = gap.count("\n") + 2 * gap.count("\f")
    if not lines or gap[0] == HYPHEN_GAP:
        return SPACE if gap else GLUED
    return LINE if lines == 1 else PARAGRAPH


class Tokens:
    """One document's tokens and sentences."""

    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self.document = document
        self.repaired = _repair(document.text, vocabulary)
        self._pieces = pieces(self.repaired)
        self.count = len(self._pieces)
        coded = "".join(map(vocabulary.__getitem__, self._pieces)) + _END
        self.symbols = coded[0::3]
        self.codes = memoryview(self.symbols.encode("utf-32")).cast("I").tolist()[1:]
        """The symbols as numbers."""
        self.gaps = PARAGRAPH + coded[4::3]
        self.shapes = coded[2::3]
        self._bounds = list(accumulate(map(len, self._pieces), initial=0))
        self.marks = [
            (mark, self.index(mark.start), self.index(mark.end)) for mark in document.marks
        ]
        """Each mark, with its first token and the one after its last."""
        self.sentences = self._sentences(coded)
        """The first token of each sentence, then `count`."""

    def _sentences(self, codes: str) -> list[int]:
        codes = codes[:1] + PARAGRAPH + codes[2:]
        found = [*_AFTER_STOP.finditer(codes), *_AT_NEW_LINE.finditer(codes)]
        starts = {match.end() // 3 for match in found}
        for mark, first, stop in self.marks:
            if mark.kind == "heading":
                starts.difference_update(range(first, stop))
            starts.update((first, stop))
        return [*sorted(at for at in starts | {0} if at < self.count), self.count]

    def keep_whole(self, mentions: Iterable[Mention]) -> None:
        """Let no sentence start inside a name."""
        inside = {at for m in mentions if m.stop - m.first > 1 for at in range(m.first + 1, m.stop)}
        self.sentences = list(filterfalse(inside.__contains__, self.sentences))

    def index(self, offset: int) -> int:
        """The first token that ends after a character offset."""
        return bisect_right(self._bounds, offset) - 1

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.sentences, token) - 1

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """The character offsets of a run of tokens."""
        bounds = self._bounds
        return bounds[first + 1] - len(self._pieces[first].lstrip(GAPS)), bounds[stop]

    def quote(self, first: int, stop: int) -> str:
        """A run of tokens as one line of repaired text."""
        return self.readable(*self.span(first, stop))

    def readable(self, start: int, end: int) -> str:
        text = self.repaired[start:end]
        if "  " in text or not text.isprintable():
            text = " ".join(text.replace("-\n", "-").split())
        if text.isprintable() and unicodedata.is_normalized("NFKC", text):
            return text
        text = _CONTROLS.sub(" ", text.replace(SOFT_HYPHEN, "").replace("\x92", "’"))
        text = _LIGATURES.sub(lambda found: lower(found[0]), text)
        return unicodedata.normalize("NFC", " ".join(text.split()))

    def mention(
        self,
        kind: str,
        label: str,
        first: int,
        stop: int,
        values: tuple[tuple[str, Value], ...] = (),
    ) -> Mention:
        start, end = self.span(first, stop)
        return Mention(kind, label, self.document.text[start:end], start, end, first, stop, values)


def _repair(text: str, vocabulary: Vocabulary) -> str:
    """Blank out glyph codes, and join broken words with soft hyphens, which fold to nothing."""
    text = _GLYPH_CODE.sub(lambda code: " " * len(code[0]), text)

    def join(hyphen: re.Match[str]) -> str:
        found = _LAST_WORD.search(text, max(hyphen.start() - 40, 0), hyphen.start())
        head, tail = found[0] if found else "", hyphen[1]
        compound = not vocabulary.knows(head + tail) and (
            (tail[0].isupper() and not head.isupper())
            or (vocabulary.knows(head) and vocabulary.knows(tail))
        )
        return hyphen[0] if compound else SOFT_HYPHEN * len(hyphen[0])

    return _BROKEN_WORD.sub(join, text)
