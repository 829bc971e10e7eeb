"""A text as a string of one symbol a token, which dictionaries and grammars both search.

Repairs keep the text's length, so a token's offsets hold in the original.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Final, final

from kgx.lexicon.language import SOFT_HYPHEN, lower, normalized
from kgx.lexicon.pieces import after_gap, is_letter, piece_bounds
from kgx.lexicon.shapes import PARAGRAPH, SIGN, run_on_starts, sentence_starts
from kgx.lexicon.vocabulary import OTHER_SIGN, Vocabulary
from kgx.model import Document, Mention
from kgx.model.mention import Values

_END: Final = OTHER_SIGN + PARAGRAPH + SIGN
"""Follows the last token, so that looking one token ahead is always safe."""
_GLYPH_CODE: Final = re.compile(r"\(cid:\d{1,5}\)")
_BREAKS: Final = {h: re.compile(rf"{h}[ \t]*+\r?\n\s{{0,20}}+") for h in "-\xad\u2010"}
"""One for each hyphen: a pattern that starts with a literal is searched fastest."""
_LONGEST_HALF: Final = 40
"""In letters, of a word that a line's end breaks."""
_CONTROLS: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\ue000-\uf8ff\ufeff\ufffe\uffff]")
_LIGATURES: Final = re.compile("[\ufb00-\ufb06]")


@final
class Tokens:
    """One document's tokens and sentences."""

    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self.document = document
        self.repaired = text = _repair(document.text, vocabulary)
        self._bounds = bounds = piece_bounds(text)
        self.count = len(bounds) - 1
        coded = vocabulary.encode(text, bounds) + _END
        self.symbols = coded[0::3]
        self.codes: list[int] = memoryview(self.symbols.encode("utf-32")).cast("I")[1:].tolist()
        """The symbols as numbers."""
        self.gaps = PARAGRAPH + coded[4::3]
        self.shapes = coded[2::3]
        self.marks = [
            (mark, self.index(mark.start), self.index(mark.end)) for mark in document.marks
        ]
        """Each mark, with its first token and the one after its last."""
        self.sentences = self._sentences(vocabulary.language.run_on)
        """The first token of each sentence, then `count`."""

    def _sentences(self, run_on: bool) -> list[int]:
        starts = set(sentence_starts(self.gaps, self.shapes))
        if run_on:
            starts.update(run_on_starts(self.gaps, self.shapes))
        for mark, first, stop in self.marks:
            if mark.kind == "heading":
                starts.difference_update(range(first, stop))
            starts.update((first, stop))
        starts.update((0, self.count))
        return sorted(starts)

    def keep_whole(self, mentions: Iterable[Mention]) -> None:
        """Let no sentence start inside a name."""
        inside = {at for mention in mentions for at in range(mention.first + 1, mention.stop)}
        if not inside.isdisjoint(self.sentences):
            self.sentences = [at for at in self.sentences if at not in inside]

    def index(self, offset: int) -> int:
        """The first token that ends after a character offset."""
        return bisect_right(self._bounds, offset) - 1

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.sentences, token) - 1

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """The character offsets of a run of tokens."""
        bounds = self._bounds
        return after_gap(self.repaired, bounds[first], bounds[first + 1]), bounds[stop]

    def piece(self, token: int) -> str:
        """A token with the gap before it, which is the quickest key to remember it by."""
        return self.repaired[self._bounds[token] : self._bounds[token + 1]]

    def quote(self, first: int, stop: int) -> str:
        """A run of tokens as one line of repaired text."""
        start, end = self.span(first, stop)
        return self.readable(start, end)

    def readable(self, start: int, end: int) -> str:
        text = self.repaired[start:end]
        if "  " in text or not text.isprintable():
            text = " ".join(text.replace("-\n", "-").split())
        if text.isprintable() and (text.isascii() or normalized("NFKC", text) == text):
            return text
        text = _CONTROLS.sub(" ", text.replace(SOFT_HYPHEN, "").replace("\x92", "’"))
        text = _LIGATURES.sub(lambda found: lower(found[0]), text)
        return normalized("NFC", " ".join(text.split()))

    def mention(self, kind: str, label: str, first: int, stop: int, values: Values = ()) -> Mention:
        start, end = self.span(first, stop)
        return Mention(kind, label, self.document.text[start:end], start, end, first, stop, values)


def _repair(text: str, vocabulary: Vocabulary) -> str:
    """Blank out glyph codes, and join broken words with soft hyphens, which fold to nothing."""
    text = _GLYPH_CODE.sub(lambda code: " " * len(code[0]), text)
    for markup, meant in vocabulary.language.repairs:
        text = text.replace(markup, meant[: len(markup)].ljust(len(markup)))
    patterns = [pattern for hyphen, pattern in _BREAKS.items() if hyphen in text]
    parts, done = [], 0
    for start, end in sorted([found.span() for p in patterns for found in p.finditer(text)]):
        parts += [text[done:start], _mended(text, start, end, vocabulary)]
        done = end
    return "".join([*parts, text[done:]])


def _mended(text: str, start: int, end: int, vocabulary: Vocabulary) -> str:
    """What stands for a hyphen and the line end after it: themselves, unless they break a word."""
    first, stop = start, end
    while start - first <= _LONGEST_HALF and is_letter(text, first - 1):
        first -= 1
    while stop - end < _LONGEST_HALF and is_letter(text, stop):
        stop += 1
    if first == start or stop == end:
        return text[start:end]
    head, tail = text[first:start] if start - first <= _LONGEST_HALF else "", text[end:stop]
    compound = not vocabulary.knows(head + tail) and (
        (tail[0].isupper() and not head.isupper())
        or (vocabulary.knows(head) and vocabulary.knows(tail))
    )
    return text[start:end] if compound else SOFT_HYPHEN * (end - start)
